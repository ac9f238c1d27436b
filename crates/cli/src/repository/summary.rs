//! What a run did not check, and what to do about it.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use kindsmith_console::{Error, Exit, Report, counted};
use kindsmith_contract::words::wrap;
use serde_json::{Map, Value, json};

use super::Cause;

/// How many kinds one note names. JSON has them all.
const MAX_NAMED_KINDS: usize = 100;

const WIDTH: usize = 100;

/// Something that was not checked, or not in full.
pub(crate) enum Gap {
    PassedOver(Cause),
    /// A `Kind.group` that has no definition.
    Undefined(String),
    /// One of Kubernetes' own kinds, while no release is named.
    BuiltIn(String),
    /// A kind that `skip` lists.
    Skipped(String),
    /// A document with values that are not there yet.
    UnknownValues,
    /// A document with an error that passes only in an update.
    Forgiven,
}

/// Counts gaps, from any thread.
#[derive(Default)]
pub(crate) struct Summary(Mutex<Counts>);

#[derive(Default)]
struct Counts {
    passed_over: BTreeMap<Cause, usize>,
    undefined: BTreeMap<String, usize>,
    built_in: BTreeMap<String, usize>,
    skipped: BTreeMap<String, usize>,
    unknown_values: usize,
    forgiven: usize,
}

impl Summary {
    pub(crate) fn count(&self, gap: Gap) {
        let counts = &mut *self.counts();
        let count = match gap {
            Gap::PassedOver(cause) => counts.passed_over.entry(cause).or_default(),
            Gap::Undefined(kind) => counts.undefined.entry(kind).or_default(),
            Gap::BuiltIn(kind) => counts.built_in.entry(kind).or_default(),
            Gap::Skipped(kind) => counts.skipped.entry(kind).or_default(),
            Gap::UnknownValues => &mut counts.unknown_values,
            Gap::Forgiven => &mut counts.forgiven,
        };
        *count += 1;
    }

    /// Ends `report` with a note on each sort of gap.
    pub(super) fn finish(&self, report: Report<'_>, advice: RenderAdvice) -> Result<Exit, Error> {
        let counts = self.counts();
        report.finish_with_notes(&counts.notes(advice), counts.json())
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether to tell of `--render`, which is pointless once it is given.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RenderAdvice {
    Give,
    Omit,
}

impl Counts {
    fn notes(&self, advice: RenderAdvice) -> String {
        let mut notes = self.note_on_passed_over(advice);
        notes += &note_on_kinds("skipped, as `skip` says", &self.skipped, "");
        notes += &note_on_kinds(
            "skipped Kubernetes' own kinds",
            &self.built_in,
            "to check them, name a release with `--kubernetes`",
        );
        notes += &note_on_kinds(
            "skipped for lack of a definition",
            &self.undefined,
            "give their CRDs with `--crd`, or list them under `skip`; \
             `--deny skipped-kind` fails on them",
        );
        if self.unknown_values > 0 {
            let documents = counted(self.unknown_values, "document");
            notes += &note(
                &format!(
                    "checked {documents} without the values that SOPS or Flux fills in, or `skip` names"
                ),
                "`--warn unknown-value` lists those values",
            );
        }
        if self.forgiven > 0 {
            let documents = counted(self.forgiven, "document");
            notes += &note(
                &format!("forgave errors in {documents}, because the old side has them too"),
                "in CI, compare with the base branch and not with HEAD; \
                 `--deny ratcheted` fails on them",
            );
        }
        notes
    }

    fn note_on_passed_over(&self, advice: RenderAdvice) -> String {
        if self.passed_over.is_empty() {
            return String::new();
        }
        let mut parts = Vec::new();
        for (cause, &count) in &self.passed_over {
            let (one, several) = cause.nouns();
            parts.push(format!(
                "{count} {}",
                if count == 1 { one } else { several }
            ));
        }
        let mut help = "`--warn passed-over` lists them".to_owned();
        if advice == RenderAdvice::Give
            && self.passed_over.keys().any(|cause| cause.can_be_rendered())
        {
            help += "; `--render` checks what kustomize and Helm build";
        }
        note(&format!("passed over {}", parts.join(", ")), &help)
    }

    /// Only the keys that have something to say.
    fn json(&self) -> BTreeMap<&'static str, Value> {
        let causes = self.passed_over.iter();
        let causes: Map<_, _> = causes
            .map(|(cause, count)| (cause.name().into(), json!(count)))
            .collect();
        let kinds = self
            .undefined
            .iter()
            .chain(&self.built_in)
            .chain(&self.skipped);
        let kinds: BTreeMap<_, _> = kinds.collect();
        let mut keys = BTreeMap::from([
            ("passedOver", causes.into()),
            ("skippedKinds", json!(kinds)),
            ("withUnknownValues", json!(self.unknown_values)),
            ("withForgivenErrors", json!(self.forgiven)),
        ]);
        keys.retain(|_, value| *value != 0 && *value != json!({}));
        keys
    }
}

fn note_on_kinds(heading: &str, kinds: &BTreeMap<String, usize>, help: &str) -> String {
    if kinds.is_empty() {
        return String::new();
    }
    let named = kinds.iter().take(MAX_NAMED_KINDS);
    let mut parts: Vec<_> = named
        .map(|(kind, count)| format!("{kind:.320} ({count})"))
        .collect();
    if kinds.len() > MAX_NAMED_KINDS {
        parts.push(format!("and {} more", kinds.len() - MAX_NAMED_KINDS));
    }
    note(&format!("{heading}: {}", parts.join(", ")), help)
}

fn note(text: &str, help: &str) -> String {
    let note = format!("note: {}\n", wrap(text, WIDTH).join("\n      "));
    if help.is_empty() {
        note
    } else {
        format!("{note}  = help: {help}\n")
    }
}
