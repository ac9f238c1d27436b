//! The manifests under `fixtures/`, each with the verdict that it expects.

use std::fs;
use std::path::Path;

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
    let files = files_below(&workspace().join("fixtures").join(folder));
    let fixtures: Vec<_> = files.iter().map(|path| Fixture::read(path)).collect();

    assert!(!fixtures.is_empty());
    if folder == "invalid" {
        for Fixture { name, expected, .. } in &fixtures {
            assert!(!expected.is_empty(), "{name} has no `# expect:` line");
        }
    }
    fixtures
}

impl Cause {
    /// Whether `expected`, which is `field: part of the message` or only the part, describes this.
    fn matches(&self, expected: &str) -> bool {
        let field = format!("{}: ", self.field);
        let part = expected.strip_prefix(&field).unwrap_or(expected);
        self.message.contains(part)
    }
}

impl Fixture {
    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap();
        let mut documents = documents(&text);
        let expected = text
            .lines()
            .filter_map(|line| line.strip_prefix("# expect: "))
            .map(str::to_owned)
            .collect();
        Self {
            name: path.display().to_string(),
            object: documents.pop().unwrap(),
            old: documents.pop(),
            expected,
        }
    }

    /// Asserts that `causes` give the expected verdict, and that the expected ones are among them.
    #[track_caller]
    pub fn assert_among(&self, causes: &[Cause]) {
        let is_met = |expected: &String| causes.iter().any(|cause| cause.matches(expected));
        let Self { name, expected, .. } = self;
        assert!(
            expected.iter().all(is_met) && causes.is_empty() == expected.is_empty(),
            "{name}: expected {expected:#?}, got {causes:#?}"
        );
    }

    /// Asserts that `causes` are the expected ones, besides the notice that rules were skipped.
    #[track_caller]
    pub fn assert_judged(&self, causes: &[Cause]) {
        let causes: Vec<_> = causes
            .iter()
            .filter(|cause| !cause.message.contains("rules were not checked"))
            .collect();
        let is_met = |expected: &String| causes.iter().any(|cause| cause.matches(expected));
        let Self { name, expected, .. } = self;
        assert!(
            expected.iter().all(is_met) && causes.len() == expected.len(),
            "{name}: expected {expected:#?}, got {causes:#?}"
        );
    }
}
