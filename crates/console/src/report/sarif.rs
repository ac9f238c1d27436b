//! SARIF 2.1.0, which code scanning tools read.

use kindsmith::diagnostic::{Code, Diagnostic, Severity};
use serde_json::{Value, json};

use super::json::line;
use super::repository::Place;
use super::{Tally, full_message};
use crate::Outcome;

/// Everything before the first result. It lists every code, since results are written as they come.
pub(super) fn opening() -> String {
    let rules: Vec<_> = Code::all().map(rule).collect();
    let version = env!("CARGO_PKG_VERSION");
    let tool = json!({"driver": {"name": "kindsmith", "version": version, "rules": rules}});
    let format = r#""$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0""#;
    format!(r#"{{{format},"runs":[{{"tool":{tool},"columnKind":"unicodeCodePoints","results":["#)
}

fn rule(code: Code) -> Value {
    let severity = code.default_level().severity();
    json!({
        "id": code,
        "shortDescription": {"text": code.explanation()},
        "defaultConfiguration": {
            "enabled": severity.is_some(),
            "level": level(severity.unwrap_or(Severity::Warning)),
        },
        "properties": {"tags": [code.group().name()]},
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

pub(super) fn entry(outcome: &Outcome) -> String {
    let results = outcome
        .diagnostics
        .iter()
        .map(|diagnostic| line(&result(outcome, diagnostic)));
    results.collect::<Vec<_>>().join(",")
}

pub(super) fn closing(tally: &Tally) -> String {
    let invocation = json!({"executionSuccessful": tally.unreadable == 0, "properties": tally});
    format!("\n],\"invocations\":[{}]}}]}}\n", line(&invocation))
}

fn result(outcome: &Outcome, diagnostic: &Diagnostic) -> Value {
    let Place { file, location } = Place::of(outcome, diagnostic);
    let mut place = json!({"artifactLocation": {"uri": uri(&file)}});
    if let Some(at) = location {
        let end = at.column + at.width.max(1);
        place["region"] = json!({"startLine": at.line, "startColumn": at.column, "endColumn": end});
    }
    // Viewers turn `[text](target)` into a link.
    let text = full_message(diagnostic).replace("](", r"\](");
    json!({
        "ruleId": diagnostic.code,
        "level": level(diagnostic.severity),
        "properties": {"reason": diagnostic.reason},
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    })
}

/// `path`, percent-encoded.
fn uri(path: &str) -> String {
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "" });
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) {
            uri.push(char::from(byte));
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}
