//! Compares what a case expects with what it got.

use std::fmt;

use kindsmith::diagnostic::{Code, Diagnostic};
use serde_json::Value;

use crate::case::{Case, ExpectedCause};
use crate::difference::differences;

/// The server's last cause whenever an error keeps its rules from running.
const RULES_NOT_CHECKED: &str = "some validation rules were not checked";

/// The fields of an expected object that are compared only if it has them.
const OPTIONAL_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// How many characters of a message an `# expect:` gets.
const LONGEST_EXPECTATION: usize = 160;

/// One reason for a refusal, by kindsmith or by a real server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    field: String,
    message: String,
    /// The part of `message` that is the same in every release.
    gist: Option<String>,
    /// The releases that give it, if others do not.
    only_on: Option<String>,
}

impl Cause {
    /// A cause as a server gives it. `field` is empty where it has none.
    pub fn new(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            field: field.into(),
            message: message.into(),
            gist: None,
            only_on: None,
        }
    }

    /// Whether `expected`, which is `field: part of the message` or only the part, describes this.
    fn meets(&self, expected: &str) -> bool {
        let after_field = expected.strip_prefix(&self.field);
        let part = after_field.and_then(|rest| rest.strip_prefix(':'));
        self.only_on.is_none() && self.message.contains(part.unwrap_or(expected).trim_start())
    }

    /// Whether a case fails if it gets this without expecting it.
    pub(crate) fn must_be_expected(&self) -> bool {
        !self.message.contains(RULES_NOT_CHECKED)
    }

    /// The text for an `# expect:` that this meets.
    pub(crate) fn to_expectation(&self) -> String {
        let text = self.gist.as_deref().unwrap_or(&self.message);
        let first_line = text.split(char::is_control).next().unwrap_or_default();
        let part = format!("{first_line:.LONGEST_EXPECTATION$}");
        if self.field.is_empty() || self.field.contains(char::is_control) {
            part.trim().to_owned()
        } else {
            format!("{}: {}", self.field, part.trim())
        }
    }
}

impl From<&Diagnostic> for Cause {
    fn from(error: &Diagnostic) -> Self {
        let of_rule = error.rule.as_ref().and_then(|run| run.says.clone());
        let of_keyword = error.keyword_failure.as_ref().map(|it| it.demand.clone());
        let gist = of_rule.or(of_keyword);
        Self {
            gist: gist.filter(|gist| error.message.contains(gist)),
            only_on: error.kubernetes.clone(),
            ..Self::new(&error.field, &error.message)
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(releases) = &self.only_on {
            write!(f, "only on Kubernetes {releases}: ")?;
        }
        if !self.field.is_empty() {
            write!(f, "{}: ", self.field)?;
        }
        f.write_str(&self.message)
    }
}

/// How a result differs from what its case expects.
pub(crate) struct Mismatch<'a> {
    pub(crate) unmet: Vec<&'a ExpectedCause>,
    pub(crate) unexpected: Vec<&'a Cause>,
    /// Where the object is not the expected one, in words.
    pub(crate) differences: Vec<String>,
}

impl Mismatch<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        self.unmet.is_empty() && self.unexpected.is_empty() && self.differences.is_empty()
    }

    /// Whether the releases disagree, so that no expectation fits them all.
    pub(crate) fn depends_on_release(&self) -> bool {
        self.unexpected.iter().any(|cause| cause.only_on.is_some())
    }
}

impl Case {
    /// Checks a result that came from elsewhere, such as a real server: the `causes` of a refusal,
    /// or else the `object` that it answered with.
    ///
    /// # Errors
    ///
    /// With what was expected and what came, at the line of the case.
    pub fn check(&self, causes: &[Cause], object: Option<&Value>) -> Result<(), Box<Diagnostic>> {
        let mismatch = self.compare(causes, object);
        if mismatch.is_empty() {
            Ok(())
        } else {
            Err(self.failure(&mismatch, causes).into())
        }
    }

    pub(crate) fn compare<'a>(
        &'a self,
        causes: &'a [Cause],
        object: Option<&Value>,
    ) -> Mismatch<'a> {
        let pairing = Pairing::of(&self.expected_causes, causes);
        let is_paired = |index: usize| pairing.expectation_of.contains(&Some(index));
        let expected = self.expected_causes.iter().enumerate();
        let unpaired = causes.iter().zip(&pairing.expectation_of);
        let unpaired = unpaired.filter_map(|(cause, paired)| paired.is_none().then_some(cause));
        Mismatch {
            unmet: Vec::from_iter(expected.filter_map(|(at, it)| (!is_paired(at)).then_some(it))),
            unexpected: Vec::from_iter(unpaired.filter(|it| it.must_be_expected())),
            differences: self.object_differences(object),
        }
    }

    fn object_differences(&self, actual: Option<&Value>) -> Vec<String> {
        let Some(expected) = &self.expected_object else {
            return Vec::new();
        };
        match (&expected.document, actual) {
            (None, _) => vec!["no object follows `# expect-object`".to_owned()],
            (Some(_), None) => vec!["a refusal has no object to compare".to_owned()],
            (Some(expected), Some(actual)) => {
                differences(&expected.value, &compared_part(actual, &expected.value))
            }
        }
    }

    pub(crate) fn failure(&self, mismatch: &Mismatch<'_>, causes: &[Cause]) -> Diagnostic {
        let message = match (self.expected_causes.is_empty(), causes.is_empty()) {
            (true, true) => "the object is not the expected one",
            (true, false) => "this should be accepted, but is refused",
            (false, true) => "this should be refused, but is accepted",
            (false, false) if mismatch.unmet.is_empty() && mismatch.unexpected.is_empty() => {
                "this expects both a refusal and an object"
            }
            (false, false) => "this is refused for other causes than expected",
        };
        let mut lines = Vec::new();
        if !mismatch.unmet.is_empty() || !mismatch.unexpected.is_empty() {
            lines.extend(labelled("expected", self.expected_causes()));
            lines.extend(labelled("  actual", causes));
        }
        lines.extend(mismatch.differences.iter().cloned());
        if mismatch.depends_on_release() {
            lines.push("name the releases of this case with `# kubernetes: RANGE`".to_owned());
        }
        Diagnostic::new(Code::CaseFailed, message)
            .hint(lines.join("\n"))
            .located(self.location.clone())
    }
}

fn labelled(label: &str, causes: impl IntoIterator<Item: fmt::Display>) -> Vec<String> {
    let lines: Vec<_> = causes
        .into_iter()
        .map(|it| format!("{label}: {it}"))
        .collect();
    if lines.is_empty() {
        return vec![format!("{label}: accepted")];
    }
    lines
}

/// `actual` without the standard fields, and the entries of its metadata, that `expected` lacks.
pub(crate) fn compared_part(actual: &Value, expected: &Value) -> Value {
    let mut part = actual.clone();
    if let Some(fields) = part.as_object_mut() {
        fields.retain(|key, _| !OPTIONAL_FIELDS.contains(&&**key) || expected.get(key).is_some());
    }
    if let Some(Value::Object(metadata)) = part.get_mut("metadata") {
        metadata.retain(|key, _| expected["metadata"].get(key).is_some());
    }
    part
}

/// Gives as many expectations as possible a cause of their own. A short one may fit several.
struct Pairing<'a> {
    expected: &'a [ExpectedCause],
    causes: &'a [Cause],
    /// For each cause, the index of its expectation.
    expectation_of: Vec<Option<usize>>,
}

impl<'a> Pairing<'a> {
    fn of(expected: &'a [ExpectedCause], causes: &'a [Cause]) -> Self {
        let mut pairing = Self {
            expected,
            causes,
            expectation_of: vec![None; causes.len()],
        };
        for index in 0..expected.len() {
            pairing.pair(index, &mut vec![false; causes.len()]);
        }
        pairing
    }

    /// Finds a cause for the expectation at `index`: a free one, or one whose expectation can move
    /// to a cause that is not `tried` yet.
    fn pair(&mut self, index: usize, tried: &mut [bool]) -> bool {
        let text = &self.expected[index].text;
        let mut fitting: Vec<_> = (0..self.causes.len())
            .filter(|&cause| self.causes[cause].meets(text))
            .collect();
        fitting.sort_by_key(|&cause| self.expectation_of[cause].is_some());
        for cause in fitting {
            if std::mem::replace(&mut tried[cause], true) {
                continue;
            }
            if self.expectation_of[cause].is_none_or(|other| self.pair(other, tried)) {
                self.expectation_of[cause] = Some(index);
                return true;
            }
        }
        false
    }
}
