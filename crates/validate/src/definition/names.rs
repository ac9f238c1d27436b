//! What a definition and its kind are called.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::{Definition, Names, Scope};
use kindsmith_go::fmt::lower_case;
use kindsmith_go::names::{dns1035_label, dns1123_subdomain};
use kindsmith_go::url::Url;

use super::place::{Hop, Place};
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
                Place::METADATA
                    .key(key)
                    .blame(fault.hint(format!("set `name: {expected}`"))),
            );
        }
    }
    out.extend(group_fault(&spec.group).map(|fault| Place::SPEC.key("group").blame(fault)));
    out.extend(scope_fault(spec.scope.as_ref()).map(|fault| Place::SPEC.key("scope").blame(fault)));
    check_names(&spec.names, &Place::SPEC.key("names"), out);
    let annotation = Place::METADATA.then(Hop::Entry("annotations", APPROVAL));
    out.extend(approval_fault(definition).map(|fault| annotation.blame(fault)));
}

/// Why `name` is no DNS-1035 label.
pub(super) fn label_fault(name: &str) -> Option<Diagnostic> {
    let faults = dns1035_label(name);
    (!faults.is_empty()).then(|| invalid(name, faults.join(",")))
}

fn group_fault(group: &str) -> Option<Diagnostic> {
    match dns1123_subdomain(group) {
        _ if group.is_empty() => Some(required("")),
        faults if !faults.is_empty() => Some(invalid(group, faults.join(","))),
        _ if !group.contains('.') => {
            Some(invalid(group, "should be a domain with at least one dot"))
        }
        _ => None,
    }
}

fn scope_fault(scope: Option<&Scope>) -> Option<Diagnostic> {
    match scope {
        None => Some(required("").hint("set `scope` to `Namespaced` or `Cluster`".to_owned())),
        Some(Scope::Other(word)) => Some(not_supported(word, ["Cluster", "Namespaced"])),
        Some(_) => None,
    }
}

fn check_names(names: &Names, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    let Names { kind, plural, .. } = names;
    let or_derived = |given: &String, derived: String| match given.is_empty() && !kind.is_empty() {
        true => derived,
        false => given.clone(),
    };
    let singular = or_derived(&names.singular, lower_case(kind));
    let list_kind = or_derived(&names.list_kind, format!("{kind}List"));
    let checks = [
        ("plural", plural, false, label_fault(plural)),
        (
            "singular",
            &singular,
            names.singular.is_empty(),
            label_fault(&singular),
        ),
        ("kind", kind, false, kind_fault(kind)),
        (
            "listKind",
            &list_kind,
            names.list_kind.is_empty(),
            kind_fault(&list_kind),
        ),
    ];
    for (key, name, is_derived, fault) in checks {
        let fault = if name.is_empty() {
            Some(required(""))
        } else {
            fault
        };
        out.extend(fault.map(|fault| {
            match is_derived {
                true => at
                    .renamed(&["kind"], key)
                    .blame(fault.hint(format!("the server derives `{key}` from `kind`"))),
                false => at.key(key).blame(fault),
            }
        }));
    }
    if !kind.is_empty() && *kind == list_kind {
        out.push(
            at.key("listKind")
                .blame(invalid(kind, "kind and listKind may not be the same")),
        );
    }
    for (key, list) in [
        ("shortNames", &names.short_names),
        ("categories", &names.categories),
    ] {
        for (index, name) in list.iter().enumerate() {
            out.extend(label_fault(name).map(|fault| at.nth(key, index).blame(fault)));
        }
    }
}

fn kind_fault(kind: &str) -> Option<Diagnostic> {
    let faults = dns1035_label(&lower_case(kind)).join(",");
    let detail = format!("may have mixed case, but should otherwise match: {faults}");
    (!faults.is_empty()).then(|| invalid(kind, detail))
}

fn approval_fault(definition: &Definition) -> Option<Diagnostic> {
    let group = format!(".{}", definition.spec.group);
    if !group.ends_with(".k8s.io") && !group.ends_with(".kubernetes.io") {
        return None;
    }
    let demand = format!("protected groups must have approval annotation \"{APPROVAL}\"");
    let see = "see https://github.com/kubernetes/enhancements/pull/1111";
    let is_url = |text| Url::parse_request_uri(text).is_ok_and(|url| !url.host().is_empty());
    match definition
        .metadata
        .annotations
        .get(APPROVAL)
        .map_or("", String::as_str)
    {
        "" => {
            Some(required(format!("{demand}, {see}")).hint("use a domain of your own".to_owned()))
        }
        reason if reason.starts_with("unapproved") || is_url(reason) => None,
        reason => Some(invalid(
            reason,
            format!("{demand} with either a URL or a reason starting with \"unapproved\", {see}"),
        )),
    }
}
