//! The server checks a write by the version that it is made in, and never after converting it. So
//! each version should accept what the others do.

use std::collections::HashSet;

use kindsmith::diagnostic::{Code, Diagnostic, Step};
use kindsmith::model::{Definition, Version};
use kindsmith::operator::Declarations;
use kindsmith_validate::Kubernetes;
use kindsmith_validate::versions::{Disagreement, Draws, Pair};
use serde_json::Value;

use super::allow;
use crate::finding::Findings;

/// Few, since this runs at each edit. `kindsmith_test::assert_round_trips` draws more.
const DRAWS: Draws = Draws { seed: 0, count: 8 };

/// How much of an object a warning shows.
const LONGEST_ECHO: usize = 600;

const HOLD_TO_HUB: &str =
    "or have a webhook hold writes to the hub, with `Admission::holds_to_hub`";

/// Warns, with a witness, where a served version of `kind` disagrees with its hub.
pub(super) fn check(
    kind: &Definition,
    operator: &Declarations,
    kubernetes: Kubernetes,
    findings: &mut Findings,
) {
    // Such a kind was imported as its authors published it.
    if kind.notes.lenient {
        return;
    }
    for pair in Pair::all(kind, kubernetes) {
        let Pair { spoke, hub, .. } = pair;
        let (old, new) = (&spoke.name, &hub.name);
        let mut admissions = operator.admissions.iter();
        let is_held = admissions.any(|admission| admission.holds_version_to_hub(kind, old));
        let mut report = Report {
            kind,
            spoke,
            findings,
        };

        if !is_held {
            let objects = pair.objects(spoke, DRAWS);
            report.add(
                Code::ConvertsToInvalid,
                &format!("{old} accepts an object that is invalid as {new}"),
                &format!("make {old} as strict, {HOLD_TO_HUB}"),
                || pair.refused_in(&objects, hub),
            );
            report.add(
                Code::EscapedTransitionRule,
                &format!("{old} accepts an update that {new} refuses"),
                &format!("give {old} the same rule, {HOLD_TO_HUB}"),
                || pair.escaping_updates(&objects),
            );
        }
        report.add(
            Code::NotShownInVersion,
            &format!("a valid {new} object is invalid as {old}"),
            &format!("convert it to a value that {old} accepts, or widen {old}"),
            || pair.refused_in(&pair.objects(hub, DRAWS), spoke),
        );
    }
}

struct Report<'a> {
    kind: &'a Definition,
    spoke: &'a Version,
    findings: &'a mut Findings,
}

impl Report<'_> {
    /// Adds a finding for each different error that `search` finds, unless `code` is allowed.
    fn add(
        &mut self,
        code: Code,
        what: &str,
        fix: &str,
        search: impl FnOnce() -> Vec<Disagreement>,
    ) {
        let root = self.spoke.schema.as_ref();
        if !self.findings.reports(code) || root.is_some_and(|root| allow::for_kind(root, code)) {
            return;
        }
        let mut reported = HashSet::new();
        for found in search() {
            let Diagnostic { field, message, .. } = &found.error;
            if !reported.insert(identity(&found.error)) {
                continue;
            }
            let separator = if field.is_empty() { "" } else { ": " };
            let finding = Diagnostic::new(code, format!("{what}: {field}{separator}{message}"))
                .field(&self.kind.spec.names.kind)
                .hint(format!("{}\n{fix}", witness(&found)))
                .located(self.spoke.notes.origins.site().cloned());
            self.findings.add(finding);
        }
    }
}

/// What stays the same when another value breaks the same check.
fn identity(error: &Diagnostic) -> String {
    let keys = error
        .path
        .steps()
        .iter()
        .filter(|it| matches!(it, Step::Key(_)));
    let rule = error.rule.as_ref().map(|run| &run.expression);
    format!(
        "{:?}",
        (Vec::from_iter(keys), error.code, error.keyword, rule)
    )
}

fn witness(found: &Disagreement) -> String {
    let shown = |object: &Value| {
        let mut part = object.get("spec").unwrap_or(object).clone();
        part.sort_all_objects();
        format!("{:.LONGEST_ECHO$}", part.to_string())
    };
    let edge = match found.place.to_string() {
        place if place.is_empty() => String::new(),
        place => format!(", which varies `{place}`"),
    };
    match &found.old {
        Some(old) => format!(
            "witness{edge}: from {} to {}",
            shown(old),
            shown(&found.object)
        ),
        None => format!("witness{edge}: {}", shown(&found.object)),
    }
}
