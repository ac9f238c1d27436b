//! The server's checks of a CRD, pointed at the Rust that the CRD came from.

use kindsmith::diagnostic::{Focus, Path, Reason, Severity, Step};
use kindsmith::model::{Definition, Node, Scope, Type, Version};
use serde_json::Value;

use super::examples::check_field_examples;
use super::wording;
use crate::finding::{Findings, Fragment};

/// Returns whether `definition` is sound.
pub(super) fn check(definition: &Definition, findings: &mut Findings) -> bool {
    let mut faults = kindsmith_validate::definition::check(definition);
    wording::drop_consequences(&mut faults);
    let document = faults
        .first()
        .and_then(|_| serde_json::to_value(definition).ok())
        .unwrap_or_default();
    let mut is_sound = true;
    for mut fault in faults {
        // The server lets these through, but they are never what the author meant.
        if fault.reason == Reason::Declaration && !definition.notes.lenient {
            fault.severity = Severity::Error;
        }
        is_sound &= !fault.is_error();
        let text = text_at(&fault.path, &document);
        let fragment = match &fault.focus {
            Focus::Text(part) => text.and_then(|text| Fragment::new(text, part.clone())),
            _ => None,
        };
        let (origin, subject) = (
            definition.origin(&fault.path).cloned(),
            subject(definition, &fault.path),
        );
        findings.add_about(
            wording::for_rust(fault, text)
                .located(origin)
                .field(subject),
            fragment,
        );
    }
    is_sound
}

/// A settings file is held to the same checks, as the `spec` of a kind that is never installed.
pub(super) fn check_settings(name: &str, root: &Node, findings: &mut Findings) {
    let mut object = Node::of(Type::Object);
    object.properties.insert("spec".to_owned(), root.clone());
    let mut version = Version::default();
    (version.name, version.storage, version.schema) = ("v1".to_owned(), true, Some(object));
    let mut definition = Definition::default();
    definition.metadata.name = "settings.kindsmith.dev".to_owned();
    let spec = &mut definition.spec;
    (spec.group, spec.scope, spec.versions) = (
        "kindsmith.dev".to_owned(),
        Some(Scope::Cluster),
        vec![version],
    );
    (spec.names.kind, spec.names.plural) = ("Setting".to_owned(), "settings".to_owned());
    if check(&definition, findings) {
        check_field_examples(root, name, findings);
    }
}

fn text_at<'a>(path: &Path, document: &'a Value) -> Option<&'a str> {
    let value = path
        .steps()
        .iter()
        .fold(document, |value, step| match step {
            Step::Key(key) => &value[key],
            Step::Index(index) => &value[index],
        });
    value.as_str()
}

/// What a path into the CRD is about, as a manifest would spell it: `Widget.spec.env[].name`.
fn subject(definition: &Definition, path: &Path) -> String {
    let mut subject = definition.spec.names.kind.clone();
    let mut keys = path.steps().iter().filter_map(|step| match step {
        Step::Key(key) => Some(key.as_str()),
        Step::Index(_) => None,
    });
    keys.find(|&key| key == "openAPIV3Schema");
    loop {
        match keys.next() {
            Some("properties") => {
                subject.extend(keys.next().into_iter().flat_map(|name| [".", name]))
            }
            Some("items") => subject += "[]",
            Some("additionalProperties") => subject += ".*",
            _ => return subject,
        }
    }
}
