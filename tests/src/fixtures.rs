//! The manifests under `fixtures/`, each with the verdict that it expects.

use std::fs;

use kindsmith::diagnostic::Diagnostic;
use serde_json::Value;

use crate::{documents, files_below, workspace};

/// A create or an update, and what should be said about it.
#[derive(Clone, Debug)]
pub struct Fixture {
    /// What to call it in a failure.
    pub name: String,
    /// What is stored, for an update.
    pub old: Option<Value>,
    /// What is sent.
    pub object: Value,
    /// `field: part of the message` for each cause; none if it is accepted.
    pub expected: Vec<String>,
}

/// One reason for a refusal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    /// The field; empty for none.
    pub field: String,
    /// The class of fault.
    pub reason: String,
    /// What is wrong.
    pub message: String,
}

impl From<&Diagnostic> for Cause {
    fn from(error: &Diagnostic) -> Self {
        Self {
            field: error.field.clone(),
            reason: error.reason.to_string(),
            message: error.message.clone(),
        }
    }
}

/// Every fixture below `fixtures/<folder>`.
pub fn fixtures(folder: &str) -> Vec<Fixture> {
    let read = |path: std::path::PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let mut documents = documents(&text);
        let expected = text
            .lines()
            .filter_map(|line| line.strip_prefix("# expect: "))
            .map(str::to_owned)
            .collect();
        Fixture {
            name: path.display().to_string(),
            object: documents.pop().unwrap(),
            old: documents.pop(),
            expected,
        }
    };
    let fixtures: Vec<_> = files_below(&workspace().join("fixtures").join(folder))
        .into_iter()
        .map(read)
        .collect();
    assert!(!fixtures.is_empty());
    assert!(
        folder != "invalid" || fixtures.iter().all(|it| !it.expected.is_empty()),
        "an invalid fixture expects nothing"
    );
    fixtures
}

impl Fixture {
    /// Asserts that `causes` are the expected ones, besides the notice that rules were skipped.
    #[track_caller]
    pub fn assert_judged(&self, causes: &[Cause]) {
        let causes: Vec<_> = causes
            .iter()
            .filter(|it| !it.message.contains("rules were not checked"))
            .collect();
        let is_met = |expected: &String| {
            causes.iter().any(|Cause { field, message, .. }| {
                match expected.strip_prefix(&format!("{field}: ")) {
                    Some(text) => message.contains(text),
                    None => message.contains(expected),
                }
            })
        };
        let Self { name, expected, .. } = self;
        assert!(
            expected.iter().all(is_met) && causes.len() == expected.len(),
            "{name}: expected {expected:#?}, got {causes:#?}"
        );
    }
}
