//! What a definition and its kind are called.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::{Definition, Names, Scope};
use kindsmith_go::fmt::lower_case;
use kindsmith_go::names::{dns1035_label, dns1123_subdomain};
use kindsmith_go::url::Url;

use super::crd_path::{CrdPath, Hop};
use crate::cause::{invalid, not_supported, required};

const APPROVAL: &str = "api-approved.kubernetes.io";

pub(super) fn check(
    definition: &Definition,
    generate_name: Option<&str>,
    out: &mut Vec<Diagnostic>,
) {
    let spec = &definition.spec;
    let expected = format!("{}.{}", spec.names.plural, spec.group);
    for (key, name) in [
        ("name", &*definition.metadata.name),
        ("generateName", generate_name.unwrap_or_default()),
    ] {
        if !name.is_empty() && name != expected {
            let fault = invalid(name, r#"must be spec.names.plural+"."+spec.group"#);
            out.push(
                CrdPath::METADATA
                    .key(key)
                    .locate(fault.hint(format!("set `name: {expected}`"))),
            );
        }
    }
    out.extend(group_fault(&spec.group).map(|fault| CrdPath::SPEC.key("group").locate(fault)));
    out.extend(
        scope_fault(spec.scope.as_ref()).map(|fault| CrdPath::SPEC.key("scope").locate(fault)),
    );
    check_names(&spec.names, &CrdPath::SPEC.key("names"), out);
    let annotation = CrdPath::METADATA.then(Hop::Entry("annotations", APPROVAL));
    out.extend(approval_fault(definition).map(|fault| annotation.locate(fault)));
}

/// Why `name` is no DNS-1035 label.
pub(super) fn label_fault(name: &str) -> Option<Diagnostic> {
    let faults = dns1035_label(name);
    (!faults.is_empty()).then(|| invalid(name, faults.join(",")))
}

fn group_fault(group: &str) -> Option<Diagnostic> {
    if group.is_empty() {
        return Some(required(""));
    }
    let faults = dns1123_subdomain(group);
    if !faults.is_empty() {
        return Some(invalid(group, faults.join(",")));
    }
    (!group.contains('.')).then(|| invalid(group, "should be a domain with at least one dot"))
}

fn scope_fault(scope: Option<&Scope>) -> Option<Diagnostic> {
    match scope {
        None => Some(required("").hint("set `scope` to `Namespaced` or `Cluster`".to_owned())),
        Some(Scope::Other(word)) => Some(not_supported(word, ["Cluster", "Namespaced"])),
        Some(_) => None,
    }
}

pub(super) fn check_names(names: &Names, at: &CrdPath<'_>, out: &mut Vec<Diagnostic>) {
    let kind = &names.kind;
    // `derived` is the name that the server makes from `kind`, if it is not given.
    let mut check_name = |key: &str, given: &str, derived: Option<String>, fault_of: NameCheck| {
        if !given.is_empty() {
            out.extend(fault_of(given).map(|fault| at.key(key).locate(fault)));
        } else if let Some(derived) = derived
            && !kind.is_empty()
        {
            let hint = format!("the server derives `{key}` from `kind`");
            let fault = fault_of(&derived).map(|fault| fault.hint(hint));
            out.extend(fault.map(|fault| at.renamed(&["kind"], key).locate(fault)));
        } else {
            out.push(at.key(key).locate(required("")));
        }
    };
    check_name("plural", &names.plural, None, label_fault);
    check_name(
        "singular",
        &names.singular,
        Some(lower_case(kind)),
        label_fault,
    );
    check_name("kind", kind, None, kind_fault);
    check_name(
        "listKind",
        &names.list_kind,
        Some(format!("{kind}List")),
        kind_fault,
    );

    if !kind.is_empty() && *kind == names.list_kind {
        let fault = invalid(kind, "kind and listKind may not be the same");
        out.push(at.key("listKind").locate(fault));
    }
    for (key, list) in [
        ("shortNames", &names.short_names),
        ("categories", &names.categories),
    ] {
        for (index, name) in list.iter().enumerate() {
            out.extend(label_fault(name).map(|fault| at.nth(key, index).locate(fault)));
        }
    }
}

type NameCheck = fn(&str) -> Option<Diagnostic>;

fn kind_fault(kind: &str) -> Option<Diagnostic> {
    crate::object::kind_fault(kind).map(|detail| invalid(kind, detail))
}

/// A definition in one of Kubernetes' own groups needs an annotation that says it was approved.
fn approval_fault(definition: &Definition) -> Option<Diagnostic> {
    let group = format!(".{}", definition.spec.group);
    if !group.ends_with(".k8s.io") && !group.ends_with(".kubernetes.io") {
        return None;
    }
    let demand = format!("protected groups must have approval annotation \"{APPROVAL}\"");
    let see = "see https://github.com/kubernetes/enhancements/pull/1111";
    let is_url = |text| Url::parse_request_uri(text).is_ok_and(|url| !url.host().is_empty());

    let approval = definition.metadata.annotations.get(APPROVAL);
    let approval = approval.map_or("", String::as_str);
    if approval.is_empty() {
        let hint = "use a domain of your own".to_owned();
        return Some(required(format!("{demand}, {see}")).hint(hint));
    }
    if approval.starts_with("unapproved") || is_url(approval) {
        return None;
    }
    let detail =
        format!("{demand} with either a URL or a reason starting with \"unapproved\", {see}");
    Some(invalid(approval, detail))
}
