//! Environments: the same kinds, with fewer values allowed.

use std::ops::{Bound, RangeBounds};

use serde::Serialize;
use serde_json::Value;

use super::narrowing::Narrowing;
use crate::diagnostic::{Code, Diagnostic, Location, Severity, did_you_mean};
use crate::model::{Definition, Node};
use crate::operator::caller;

/// A narrowing of the registered kinds, which becomes `environments/<name>.yaml`.
///
/// A path is a field such as `spec.rules[].severity`, in every kind that has it, or the same after
/// one kind's name. Generating fails if a path leads nowhere, or if a narrowing widens, allows no
/// value, or refuses a default.
///
/// ```
/// # use kindsmith::{Environment, Registry};
/// let dev = Environment::new("dev")
///     .without("spec.providerConfig", ["prod"])
///     .only("Redis.spec.size", ["small"])
///     .range("PostgreSQL.spec.instances", ..=1)
///     .length("Bucket.spec.corsOrigins", ..=4);
/// let api = Registry::new().environment(dev).build();
/// assert_eq!(api.diagnostics[0].message, "no kind has the field `spec.providerConfig`");
/// ```
#[derive(Clone, Debug)]
pub struct Environment {
    pub(super) name: &'static str,
    steps: Vec<Step>,
}

/// One call on an [`Environment`].
#[derive(Clone, Debug)]
struct Step {
    site: Location,
    path: &'static str,
    narrowing: Narrowing,
}

impl Environment {
    /// An environment that narrows nothing yet.
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            steps: Vec::new(),
        }
    }

    /// Removes `values` from an enum, or from a list of them.
    #[must_use]
    #[track_caller]
    pub fn without(
        self,
        path: &'static str,
        values: impl IntoIterator<Item = impl Serialize>,
    ) -> Self {
        self.with(path, Narrowing::Without(wire_values(values)))
    }

    /// Allows only `values`.
    #[must_use]
    #[track_caller]
    pub fn only(
        self,
        path: &'static str,
        values: impl IntoIterator<Item = impl Serialize>,
    ) -> Self {
        self.with(path, Narrowing::Only(wire_values(values)))
    }

    /// Replaces the bounds of a number. An open end stays as it is.
    #[must_use]
    #[track_caller]
    pub fn range<N: Into<f64> + Copy>(
        self,
        path: &'static str,
        range: impl RangeBounds<N>,
    ) -> Self {
        let start = range.start_bound().map(|&limit| limit.into());
        let end = range.end_bound().map(|&limit| limit.into());
        self.with(path, Narrowing::Range(start, end))
    }

    /// Replaces the bounds on the length of a string, list or map. An open end stays as it is.
    #[must_use]
    #[track_caller]
    pub fn length(self, path: &'static str, length: impl RangeBounds<u32>) -> Self {
        let least = match length.start_bound() {
            Bound::Included(&limit) => Some(i64::from(limit)),
            Bound::Excluded(&limit) => Some(i64::from(limit) + 1),
            Bound::Unbounded => None,
        };
        let most = match length.end_bound() {
            Bound::Included(&limit) => Some(i64::from(limit)),
            Bound::Excluded(&limit) => Some(i64::from(limit) - 1),
            Bound::Unbounded => None,
        };
        self.with(path, Narrowing::Length(least, most))
    }

    #[track_caller]
    fn with(mut self, path: &'static str, narrowing: Narrowing) -> Self {
        self.steps.push(Step {
            site: caller(),
            path,
            narrowing,
        });
        self
    }

    /// Each of `kinds` as it is here.
    pub(super) fn apply(
        &self,
        kinds: &[Definition],
        found: &mut Vec<Diagnostic>,
    ) -> Vec<Definition> {
        let mut kinds = kinds.to_vec();
        for step in &self.steps {
            if let Some(error) = step.apply(&mut kinds) {
                found.push(error.field(self.name).located(step.site.clone()));
            }
        }
        kinds
    }
}

impl Step {
    /// Narrows the field in each kind that has it. Returns what is wrong with that, if anything.
    fn apply(&self, kinds: &mut [Definition]) -> Option<Diagnostic> {
        let path = self.path;
        let error = |message| Diagnostic::new(Code::InvalidDeclaration, message);
        let fields = fields_at(kinds, path);
        if fields.is_empty() {
            let message = format!("no kind has the field `{path}`");
            return Some(error(message).hint(nearest_path(kinds, path)));
        }

        let stray = self.narrowing.stray_value(&fields);
        let mut has_narrowed = false;
        let mut refusal = None;
        for field in fields {
            let before = field.clone();
            match self.narrowing.apply(field, &self.site) {
                Ok(()) => has_narrowed |= *field != before,
                Err(why) => refusal = refusal.or(Some(why)),
            }
        }
        match refusal {
            Some(why) => Some(error(format!("`{path}` {why}"))),
            None if has_narrowed => stray.map(|value| {
                let mut warning = error(format!("`{path}` has no value {value} to remove"));
                warning.severity = Severity::Warning;
                warning
            }),
            None => Some(error(format!("this narrows nothing at `{path}`"))),
        }
    }
}

fn wire_values(values: impl IntoIterator<Item = impl Serialize>) -> Vec<Value> {
    values
        .into_iter()
        .map(|value| serde_json::to_value(value).unwrap_or_default())
        .collect()
}

/// The node at `path` in each version of each kind that has one.
fn fields_at<'a>(kinds: &'a mut [Definition], path: &str) -> Vec<&'a mut Node> {
    let mut fields = Vec::new();
    for kind in kinds {
        let kind_prefix = format!("{}.", kind.spec.names.kind);
        let path = path.strip_prefix(&kind_prefix).unwrap_or(path);
        for version in &mut kind.spec.versions {
            fields.extend(
                version
                    .schema
                    .as_mut()
                    .and_then(|root| field_at(root, path)),
            );
        }
    }
    fields
}

fn field_at<'a>(mut node: &'a mut Node, path: &str) -> Option<&'a mut Node> {
    for step in path.split('.') {
        node = if step == "*" {
            node.element_mut()?
        } else if let Some(list) = step.strip_suffix("[]") {
            node.properties.get_mut(list)?.element_mut()?
        } else {
            node.properties.get_mut(step)?
        };
    }
    Some(node)
}

/// A hint with the path that `wrong` may misspell. It names a kind only if `wrong` does.
fn nearest_path(kinds: &[Definition], wrong: &str) -> Option<String> {
    let names_a_kind = wrong.starts_with(char::is_uppercase);
    let mut paths = Vec::new();
    for kind in kinds {
        let versions = kind.spec.versions.iter();
        let roots = versions.filter_map(|version| version.schema.as_ref());
        for (path, _) in roots.flat_map(Node::places) {
            if names_a_kind {
                paths.push(format!("{}.{path}", kind.spec.names.kind));
            } else {
                paths.push(path);
            }
        }
    }
    did_you_mean(wrong, paths.iter().map(String::as_str))
}
