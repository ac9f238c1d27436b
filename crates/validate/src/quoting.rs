//! Advice for a scalar that YAML read as another type than its author meant.

use kindsmith::diagnostic::{Diagnostic, Reason, Step};
use kindsmith_yaml::Document;
use serde_json::Value;

use crate::cause::{Printed, abridged};

const QUOTE_IT: &str = "quote it";

/// The advice where a string is wanted in place of `value`.
pub(crate) fn to_text(value: &Value) -> Option<String> {
    (value.is_boolean() || value.is_number()).then(|| QUOTE_IT.to_owned())
}

/// The advice where a number or boolean is wanted in place of `value`.
pub(crate) fn from_text(value: &Value) -> Option<String> {
    let text = value.as_str()?;
    let is_literal = matches!(text, "true" | "false") || text.parse::<serde_json::Number>().is_ok();
    is_literal.then(|| "remove the quotes".to_owned())
}

/// Completes the advice with what only the text can tell: how the scalar was written.
pub(crate) fn explain(found: Diagnostic, document: &Document) -> Diagnostic {
    let hint = match (found.reason, found.path.steps().last()) {
        (Reason::UnknownField, Some(Step::Key(key))) => {
            let written = document
                .key_text(&found.path)
                .filter(|written| written != key);
            written.and_then(|written| misreading("quote the key", written))
        }
        _ if found.hint.as_deref() == Some(QUOTE_IT) => document
            .plain_text(&found.path)
            .and_then(|written| misreading(QUOTE_IT, written)),
        _ => None,
    };
    found.hint(hint)
}

fn misreading(advice: &str, written: &str) -> Option<String> {
    let meaning = match kindsmith_yaml::read("", written).pop()?.ok()?.value {
        Value::Bool(_) if matches!(written, "true" | "false") => "a boolean".to_owned(),
        Value::Number(number) if number.to_string() == written => "a number".to_owned(),
        read @ (Value::Bool(_) | Value::Number(_)) => read.printed(),
        _ => return None,
    };
    Some(format!(
        "{advice}: YAML reads `{}` as {meaning}",
        abridged(written)
    ))
}
