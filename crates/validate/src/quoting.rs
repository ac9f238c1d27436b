//! Advice for a scalar that YAML read as another type than its author meant.

use kindsmith::diagnostic::{Code, Diagnostic, Step};
use kindsmith_yaml::Document;
use serde_json::Value;

use crate::cause::{Printed, abridged};

const QUOTE_IT: &str = "quote it";

/// Completes the `error` for a `value` that should be a string, if quotes would make it one.
pub fn advise_quotes(error: Diagnostic, value: &Value) -> Diagnostic {
    if !value.is_boolean() && !value.is_number() {
        return error;
    }
    error
        .with_code(Code::UnquotedString)
        .hint(QUOTE_IT.to_owned())
}

/// The advice where a number or boolean is wanted in place of `value`.
pub fn from_text(value: &Value) -> Option<String> {
    let text = value.as_str()?;
    let is_literal = matches!(text, "true" | "false") || text.parse::<serde_json::Number>().is_ok();
    is_literal.then(|| "remove the quotes".to_owned())
}

/// Completes the advice with how the scalar is written in `document`.
pub fn explain(found: Diagnostic, document: &Document) -> Diagnostic {
    let hint = match (found.code, found.path.steps().last()) {
        (Code::UnknownField, Some(Step::Key(key))) => {
            let written = document
                .key_text(&found.path)
                .filter(|written| written != key);
            written.and_then(|written| misreading("quote the key", written))
        }
        (Code::UnquotedString, _) => document
            .plain_text(&found.path)
            .and_then(|written| misreading(QUOTE_IT, written)),
        _ => None,
    };
    found.hint(hint)
}

/// `advice`, with what YAML makes of the text as `written`, if that is a boolean or a number.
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
