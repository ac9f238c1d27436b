//! SARIF 2.1.0, which code scanning tools read.

use kindsmith::diagnostic::{Diagnostic, Severity};
use serde_json::{Value, json};

use super::json::line;
use super::{Tally, full_message, repository_path};
use crate::Outcome;

pub(super) const OPENING: &str = concat!(
    r#"{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"#,
    r#""tool":{"driver":{"name":"kindsmith","version":""#,
    env!("CARGO_PKG_VERSION"),
    r#""}},"columnKind":"unicodeCodePoints","results":["#,
);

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
    let level = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    };
    let mut place =
        json!({"artifactLocation": {"uri": uri(&repository_path(outcome, diagnostic))}});
    if let Some(at) = &diagnostic.location {
        let end = at.column + at.width.max(1);
        place["region"] = json!({"startLine": at.line, "startColumn": at.column, "endColumn": end});
    }
    // Viewers turn `[text](target)` into a link.
    let text = full_message(diagnostic).replace("](", r"\](");
    json!({
        "ruleId": diagnostic.reason,
        "level": level,
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    })
}

fn uri(path: &str) -> String {
    let encoded =
        path.bytes().map(
            |byte| match byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) {
                true => char::from(byte).to_string(),
                false => format!("%{byte:02X}"),
            },
        );
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    scheme.to_owned() + &encoded.collect::<String>()
}
