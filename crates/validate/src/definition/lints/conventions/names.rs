//! Conventions for what fields and values are called, and for describing them.

use kindsmith::diagnostic::{Code, Diagnostic};
use serde_json::Value;

use crate::definition::lints::NodeSite;

pub(crate) fn field_name_case(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let Some(name) = site.field_name else { return };
    if !is_joined(name, char::is_ascii_lowercase) {
        let message = "this name is not in camelCase, as every name in Kubernetes' own APIs is";
        let hint = format!("call it `{}`", joined(name, char::to_ascii_lowercase));
        out.push(site.departure(Code::FieldNameCase, message, &hint));
    }
}

pub(crate) fn reference_name(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let renamed = site.field_name.and_then(|name| {
        with_word_replaced(name, "Reference", "Ref").or(with_word_replaced(
            name,
            "References",
            "Refs",
        ))
    });
    if let Some(renamed) = renamed {
        let message = "people know a reference by `Ref`, as in `secretRef`";
        out.push(site.departure(
            Code::ReferenceName,
            message,
            &format!("call it `{renamed}`"),
        ));
    }
}

pub(crate) fn timestamp_name(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let renamed = site.field_name.and_then(|name| {
        with_word_replaced(name, "Timestamp", "Time").or(with_word_replaced(
            name,
            "TimeStamp",
            "Time",
        ))
    });
    if let Some(renamed) = renamed {
        let message = "people know a time by `Time`, as in `startTime`";
        out.push(site.departure(
            Code::TimestampName,
            message,
            &format!("call it `{renamed}`"),
        ));
    }
}

pub(crate) fn phase_field(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let is_phase = |name: &str| name == "phase" || name.ends_with("Phase");
    if site.field_name.is_some_and(is_phase) {
        let message = "clients switch on the values of a phase, so none can be added later";
        let hint = "report each fact as a condition in `status.conditions`";
        out.push(site.departure(Code::PhaseField, message, hint));
    }
}

pub(crate) fn enum_value_case(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    // A value with a dot, a slash or a leading digit is a name from elsewhere, such as a region.
    let is_word =
        |value: &&str| value.starts_with(char::is_alphabetic) && !value.contains(['.', '/', ':']);
    let mut words = site
        .node
        .allowed
        .iter()
        .filter_map(Value::as_str)
        .filter(is_word);
    if let Some(value) = words.find(|value| !is_joined(value, char::is_ascii_uppercase)) {
        let message = format!("`{value}` is not in PascalCase, as Kubernetes' own values are");
        let hint = format!("write `{}`", joined(value, char::to_ascii_uppercase));
        out.push(site.finding(Code::EnumValueCase, "enum", message, &hint));
    }
}

pub(crate) fn no_description(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let node = site.node;
    // The derive reports a field of Rust by itself.
    let is_described = node.description.is_some() || node.notes.rust_field().is_some();
    let needs_none = site.is_top_level("spec") || site.is_top_level("status");
    if site.field_name.is_some() && !is_described && !needs_none && node.notes.doc.is_none() {
        let message = "`kubectl explain` and editors have nothing to say about this field";
        let hint = "add a `description` that says what it is for, and what holds when it is unset";
        out.push(site.departure(Code::NoDescription, message, hint));
    }
}

/// Whether `name` is letters and digits without separators, with a first letter that `fits`.
fn is_joined(name: &str, fits: fn(&char) -> bool) -> bool {
    name.starts_with(|first| fits(&first)) && name.chars().all(|c| c.is_ascii_alphanumeric())
}

/// The words of `name` without separators, each capitalized, and the first letter `cased`.
fn joined(name: &str, cased: fn(&char) -> char) -> String {
    let is_shouted = !name.contains(char::is_lowercase);
    let mut joined = String::new();
    for word in name.split(|c: char| !c.is_alphanumeric()) {
        for (position, letter) in word.chars().enumerate() {
            joined.push(match position {
                0 if joined.is_empty() => cased(&letter),
                0 => letter.to_ascii_uppercase(),
                _ if is_shouted => letter.to_ascii_lowercase(),
                _ => letter,
            });
        }
    }
    joined
}

/// The camelCase `name` with the capitalized `word` replaced, if it has that as a whole word.
fn with_word_replaced(name: &str, word: &str, replacement: &str) -> Option<String> {
    let capitalized = joined(name, char::to_ascii_uppercase);
    let (before, after) = capitalized.split_once(word)?;
    let is_whole_word = !after.starts_with(char::is_lowercase);
    let replaced = format!("{before}{replacement}{after}");
    is_whole_word.then(|| joined(&replaced, char::to_ascii_lowercase))
}
