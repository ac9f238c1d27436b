//! The server's checks of a CRD, pointed at the Rust that the CRD came from.

use std::cell::LazyCell;

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Group, Path, Reason, Severity, Step};
use kindsmith::model::{Definition, Node, Scope, Type, Version};
use kindsmith_validate::Kubernetes;
use serde_json::Value;

use super::examples::check_field_examples;
use super::{allow, bounds, wording};
use crate::finding::{Findings, Fragment};

/// Adds what is wrong with `definition` to `findings`. Returns whether none of it is an error.
pub(super) fn check(
    definition: &Definition,
    kubernetes: Kubernetes,
    findings: &mut Findings,
) -> bool {
    let mut faults = kindsmith_validate::definition::check_on(definition, kubernetes);
    if findings.reports_any_of(Group::Conventions) {
        faults.extend(kindsmith_validate::definition::conventions(definition));
    }
    wording::drop_consequences(&mut faults);
    faults.retain(|fault| !allow::in_definition(definition, &fault.path, fault.code));

    let document = LazyCell::new(|| serde_json::to_value(definition).unwrap_or_default());
    let mut is_sound = true;
    for mut fault in faults {
        if is_never_meant(&fault) && !definition.notes.lenient {
            fault.severity = Severity::Error;
        }
        is_sound &= !findings.counts_as_error(&fault);
        let is_about_text =
            matches!(fault.focus, Focus::Text(_)) || fault.code == Code::InvalidRule;
        let text = is_about_text
            .then(|| text_at(&fault.path, &document))
            .flatten();
        add_at_origin(fault, definition, text, findings);
    }
    is_sound
}

/// Whether `fault` is a mistake that the server accepts. What only other tools or newer servers
/// heed may be meant, and so may a column that shows a list's first item.
fn is_never_meant(fault: &Diagnostic) -> bool {
    let may_be_meant = matches!(
        fault.code,
        Code::UncheckedFormat | Code::DroppedByRelease | Code::ColumnOfMany
    );
    fault.reason == Reason::Declaration && !may_be_meant && fault.code.group() != Group::Conventions
}

/// Adds a `fault` of the CRD at its line of Rust, and in terms of Rust. It may be about a `text`.
fn add_at_origin(
    fault: Diagnostic,
    definition: &Definition,
    text: Option<&str>,
    findings: &mut Findings,
) {
    let fragment = match (&fault.focus, text) {
        (Focus::Text(part), Some(text)) => Fragment::new(text, part.clone()),
        _ => None,
    };
    let origin = definition.origin(&fault.path).cloned();
    let subject = subject(definition, &fault.path);
    let attributes =
        bounds::hint(definition, &fault).or_else(|| gate_hint(definition, &fault, text));
    let fault = wording::for_rust(fault, text)
        .hint(attributes)
        .located(origin)
        .field(subject);
    findings.add_about(fault, fragment);
}

/// The advice for a `rule` that does not compile because it reads a field behind a closed gate.
fn gate_hint(definition: &Definition, fault: &Diagnostic, rule: Option<&str>) -> Option<String> {
    let rule = rule.filter(|_| fault.code == Code::InvalidRule)?;
    let is_read = |name: &str| {
        let mut words = rule.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| word == name)
    };
    let versions = definition.spec.versions.iter();
    let mut closed = versions.flat_map(|version| &version.notes.closed_fields);
    let field = closed.find(|field| is_read(&field.name))?;
    Some(format!(
        "`{}` has the gate `{1}`, so some channels lack it: add `gate = \"{1}\"` to this rule",
        field.name, field.gate
    ))
}

/// A settings file is held to the same checks, as the `spec` of a kind that is never installed.
pub(super) fn check_settings(name: &str, root: &Node, findings: &mut Findings) {
    let mut object = Node::of(Type::Object);
    object.properties.insert("spec".to_owned(), root.clone());

    let mut version = Version::default();
    version.name = "v1".to_owned();
    version.storage = true;
    version.schema = Some(object);

    let mut definition = Definition::default();
    definition.metadata.name = "settings.kindsmith.dev".to_owned();
    definition.spec.group = "kindsmith.dev".to_owned();
    definition.spec.scope = Some(Scope::Cluster);
    definition.spec.names.kind = "Setting".to_owned();
    definition.spec.names.plural = "settings".to_owned();
    definition.spec.versions = vec![version];

    // No server reads it, so the project's releases do not matter.
    let kubernetes = Kubernetes::default();
    if check(&definition, kubernetes, findings) {
        check_field_examples(root, name, kubernetes, findings);
    }
}

fn text_at<'a>(path: &Path, document: &'a Value) -> Option<&'a str> {
    let mut value = document;
    for step in path.steps() {
        value = match step {
            Step::Key(key) => &value[key],
            Step::Index(index) => &value[index],
        };
    }
    value.as_str()
}

/// What a path into the CRD is about, as a manifest would spell it: `Widget.spec.env[].name`.
fn subject(definition: &Definition, path: &Path) -> String {
    let keys = path.steps().iter().filter_map(|step| match step {
        Step::Key(key) => Some(key.as_str()),
        Step::Index(_) => None,
    });
    let mut schema_keys = keys.skip_while(|&key| key != "openAPIV3Schema").skip(1);

    let mut subject = definition.spec.names.kind.clone();
    loop {
        match schema_keys.next() {
            Some("properties") => {
                if let Some(name) = schema_keys.next() {
                    subject += &format!(".{name}");
                }
            }
            Some("items") => subject += "[]",
            Some("additionalProperties") => subject += ".*",
            _ => return subject,
        }
    }
}
