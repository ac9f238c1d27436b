//! The format for programs: one result a document, each on a line of its own.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use kindsmith::diagnostic::{Code, Diagnostic, Reason, Severity};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{CompactFormatter, Formatter, Serializer};

use super::{MAX_MESSAGE, Tally};
use crate::inert::{COMMAND_MARKERS, clipped, is_terminal_control};
use crate::outcome::{Outcome, Role};

pub(super) const OPENING: &str = r#"{"results":["#;

#[derive(Serialize)]
struct DocumentResult<'a> {
    file: &'a str,
    #[serde(rename = "renderedFrom", skip_serializing_if = "Option::is_none")]
    rendered_from: Option<&'a str>,
    kind: &'a str,
    name: &'a str,
    valid: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    skipped: bool,
    errors: Vec<JsonDiagnostic<'a>>,
    warnings: Vec<JsonDiagnostic<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<JsonDiagnostic<'a>>,
    #[serde(flatten)]
    extras: BTreeMap<&'a str, &'a Value>,
}

#[derive(Serialize)]
struct JsonDiagnostic<'a> {
    field: Cow<'a, str>,
    reason: Reason,
    code: Code,
    /// Only where it is not the result's.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
    message: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kubernetes: Option<&'a str>,
}

pub(super) fn entry(outcome: &Outcome) -> String {
    let findings = |severity| {
        let chosen = outcome
            .diagnostics
            .iter()
            .filter(|found| found.severity == severity);
        chosen
            .map(|diagnostic| finding(diagnostic, &outcome.file))
            .collect()
    };
    let result = DocumentResult {
        file: &outcome.file,
        rendered_from: outcome.rendered_from.as_deref(),
        kind: &outcome.kind,
        name: &outcome.name,
        valid: outcome.is_valid(),
        skipped: outcome.role == Role::Skipped && outcome.is_valid(),
        errors: findings(Severity::Error),
        warnings: findings(Severity::Warning),
        notes: findings(Severity::Note),
        extras: outcome
            .extras
            .iter()
            .map(|(key, value)| (*key, value))
            .collect(),
    };
    line(&result)
}

#[derive(Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    tally: &'a Tally,
    #[serde(flatten)]
    extras: &'a BTreeMap<&'static str, Value>,
}

pub(super) fn closing(tally: &Tally, extras: &BTreeMap<&'static str, Value>) -> String {
    let summary = line(&Summary { tally, extras });
    format!("\n],\"summary\":{}}}\n", summary.trim_start())
}

fn finding<'a>(diagnostic: &'a Diagnostic, file: &str) -> JsonDiagnostic<'a> {
    let location = diagnostic.location.as_ref();
    JsonDiagnostic {
        field: clipped(&diagnostic.field, MAX_MESSAGE),
        reason: diagnostic.reason,
        code: diagnostic.code,
        file: location.map(|at| &*at.file).filter(|&other| other != file),
        line: location.map(|at| at.line),
        column: location.map(|at| at.column),
        message: clipped(&diagnostic.message, MAX_MESSAGE),
        hint: diagnostic
            .hint
            .as_deref()
            .map(|hint| clipped(hint, MAX_MESSAGE)),
        kubernetes: diagnostic.kubernetes.as_deref(),
    }
}

/// `value` as one line of JSON that cannot act on a terminal or a CI runner.
pub fn to_json(value: &Value) -> String {
    line(value).split_off(1)
}

/// A line break and `value`, which must be of a type that always has a JSON form.
pub(super) fn line(value: &impl Serialize) -> String {
    let mut json = Vec::from(b"\n");
    let written = value.serialize(&mut Serializer::with_formatter(&mut json, Escaping));
    debug_assert!(written.is_ok());
    String::from_utf8_lossy(&json).into_owned()
}

/// Escapes whatever a terminal or a CI runner would act on.
struct Escaping;

impl Formatter for Escaping {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (at, c) in text.char_indices() {
            let opens_command = || {
                COMMAND_MARKERS
                    .iter()
                    .any(|marker| text[..=at].ends_with(marker))
            };
            if is_terminal_control(c) || c == '[' && opens_command() {
                write!(out, "{}\\u{:04x}", &text[written..at], c as u32)?;
                written = at + c.len_utf8();
            }
        }
        out.write_all(&text.as_bytes()[written..])
    }

    /// The server writes large numbers out in full below 1e21.
    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        if (1.0..1e21).contains(&value.abs()) {
            write!(out, "{value}")
        } else {
            CompactFormatter.write_f64(out, value)
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn is_inert_and_spells_numbers_as_the_server_does() {
        let value = json!(["##[a]\u{9b}\x1b[é", 1e20, 0.5]);
        assert_eq!(
            super::to_json(&value),
            r###"["##\u005ba]\u009b\u001b[é",100000000000000000000,0.5]"###
        );
    }
}
