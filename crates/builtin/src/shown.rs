//! Values as the server's messages show them: in Go's syntax, and from 1.34 as JSON.

use kindsmith_core_schemas::{Feature, Release};
use kindsmith_go::fmt::json;
use kindsmith_validate::internal::cause::{Printed, Verbatim};
use serde_json::Value;

use crate::field::Field;

/// An absent value shows as an empty string. A struct shows as it is written in the manifest,
/// where the server dumps its own form of it.
impl Printed for Field<'_> {
    fn printed(&self) -> String {
        match self.value {
            Value::Null => "".printed(),
            Value::Array(items)
                if !self.since(Feature::PlainMessages) && items.iter().all(Value::is_string) =>
            {
                Verbatim(go_strings(*self)).printed()
            }
            other => other.printed(),
        }
    }
}

pub(crate) fn labels(labels: Field<'_>) -> impl Printed {
    if labels.since(Feature::PlainMessages) {
        Verbatim(json(labels.value))
    } else {
        Verbatim(go_labels(labels))
    }
}

/// A small struct of the server's own, given its `fields` by their Go names.
pub(crate) fn go_struct(
    type_name: &str,
    fields: &[(&str, String)],
    release: Release,
) -> impl Printed + use<> {
    let fields = fields.iter();
    if release.has(Feature::PlainMessages) {
        let fields = fields.map(|(name, value)| format!("\"{name}\":{value}"));
        Verbatim(format!("{{{}}}", Vec::from_iter(fields).join(",")))
    } else {
        let fields = fields.map(|(name, value)| format!("{name}:{value}"));
        Verbatim(format!(
            "{type_name}{{{}}}",
            Vec::from_iter(fields).join(", ")
        ))
    }
}

pub(crate) fn int_or_string(field: Field<'_>) -> impl Printed {
    if field.since(Feature::PlainMessages) {
        return Verbatim(field.printed());
    }
    Verbatim(format!(
        "intstr.IntOrString{{Type:{}, IntVal:{}, StrVal:{}}}",
        u8::from(field.value.is_string()),
        field.count(),
        field.text().printed()
    ))
}

pub(crate) fn selector(selector: Field<'_>) -> impl Printed {
    let labels = selector.get("matchLabels");
    let expressions = selector.get("matchExpressions");
    if selector.since(Feature::PlainMessages) {
        let parts = [("matchLabels", labels), ("matchExpressions", expressions)];
        let filled = parts.iter().filter(|(_, part)| !part.is_empty());
        let filled = filled.map(|(name, part)| format!("\"{name}\":{}", json(part.value)));
        return Verbatim(format!("{{{}}}", Vec::from_iter(filled).join(",")));
    }

    let requirements = expressions.items().map(|requirement| {
        format!(
            "v1.LabelSelectorRequirement{{Key:{}, Operator:{}, Values:{}}}",
            requirement.get("key").printed(),
            requirement.get("operator").printed(),
            go_strings(requirement.get("values"))
        )
    });
    Verbatim(format!(
        "v1.LabelSelector{{MatchLabels:{}, MatchExpressions:{}}}",
        go_labels(labels),
        go_literal("[]v1.LabelSelectorRequirement", expressions, requirements)
    ))
}

fn go_strings(list: Field<'_>) -> String {
    go_literal("[]string", list, list.items().map(|item| item.printed()))
}

fn go_labels(labels: Field<'_>) -> String {
    let mut entries = Vec::from_iter(labels.entries());
    entries.sort_by_key(|&(key, _)| key);
    let entries = entries.iter();
    let entries = entries.map(|(key, value)| format!("{}:{}", key.printed(), value.printed()));
    go_literal("map[string]string", labels, entries)
}

fn go_literal(type_name: &str, whole: Field<'_>, parts: impl Iterator<Item = String>) -> String {
    if whole.is_set() {
        format!("{type_name}{{{}}}", Vec::from_iter(parts).join(", "))
    } else {
        format!("{type_name}(nil)")
    }
}
