//! The cases under `fixtures/` and in our tables, for tests that send them to another judge.

use std::fs;

use kindsmith::diagnostic::Diagnostic;
use kindsmith_test::{Case, read_cases};
use serde_json::Value;

use crate::{files_below, workspace};

/// A write, and what should be said about it.
#[derive(Clone, Debug)]
pub struct Fixture {
    /// What to call it in a failure. For one from a file, that is the file's path.
    pub name: String,
    /// What is stored, for an update.
    pub old: Option<Value>,
    /// What is sent.
    pub object: Value,
    /// What it was read from.
    pub case: Case,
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

/// Every case below `fixtures/<folder>`.
pub fn fixtures(folder: &str) -> Vec<Fixture> {
    let mut fixtures = Vec::new();
    for path in files_below(&workspace().join("fixtures").join(folder)) {
        let name = path.display().to_string();
        let cases = read_cases(&name, fs::read(&path).unwrap()).unwrap();
        fixtures.extend(cases.into_iter().map(|case| Fixture::of(&name, case)));
    }
    assert!(!fixtures.is_empty());
    fixtures
}

impl Fixture {
    /// A create of `object`, or an update of `old`, with the text of each `# expect:`.
    pub fn new(name: &str, old: Option<Value>, object: Value, expected: &[String]) -> Self {
        let mut text = String::from_iter(expected.iter().map(|it| format!("# expect: {it}\n")));
        text += "{apiVersion: a/v1, kind: A}";
        let case = read_cases(name, text).unwrap().remove(0);
        Self {
            old,
            object,
            ..Self::of(name, case)
        }
    }

    fn of(name: &str, case: Case) -> Self {
        Self {
            name: name.to_owned(),
            old: case.old().cloned(),
            object: case.object().clone(),
            case,
        }
    }

    /// The text of each `# expect:`.
    pub fn expected(&self) -> Vec<&str> {
        self.case.expected_causes().collect()
    }

    /// Asserts that `causes` give the expected verdict, and that the expected ones are among them.
    #[track_caller]
    pub fn assert_among(&self, causes: &[Cause]) {
        let is_met = |expected: &str| {
            let alone = Self::new(&self.name, None, Value::Null, &[expected.to_owned()]);
            causes.iter().any(|cause| {
                let cause = kindsmith_test::Cause::new(&cause.field, &cause.message);
                alone.case.check(&[cause], None).is_ok()
            })
        };
        let expected = self.expected();
        assert!(
            expected.iter().copied().all(is_met) && causes.is_empty() == expected.is_empty(),
            "{}: expected {expected:#?}, got {causes:#?}",
            self.name
        );
    }

    /// Asserts that `causes` are the expected ones.
    #[track_caller]
    pub fn assert_judged(&self, causes: &[Cause]) {
        self.assert_answered(causes, None);
    }

    /// The same, and that `object` is the expected one if the case has any.
    #[track_caller]
    pub fn assert_answered(&self, causes: &[Cause], object: Option<&Value>) {
        let causes = causes.iter();
        let causes = causes.map(|cause| kindsmith_test::Cause::new(&cause.field, &cause.message));
        if let Err(failure) = self.case.check(&Vec::from_iter(causes), object) {
            panic!("{failure}");
        }
    }
}
