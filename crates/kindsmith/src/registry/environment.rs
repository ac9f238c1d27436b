//! Environments: the same kinds, with fewer values allowed.

use std::ops::{Bound, RangeBounds};

use serde::Serialize;
use serde_json::Value;

use crate::derive::refresh_description;
use crate::diagnostic::{Diagnostic, Location, Reason, did_you_mean};
use crate::model::{Definition, Node, Type};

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
    name: &'static str,
    steps: Vec<(Location, &'static str, Narrowing)>,
}

#[derive(Clone, Debug)]
enum Narrowing {
    Without(Vec<Value>),
    Only(Vec<Value>),
    Range(Bound<f64>, Bound<f64>),
    Length(Option<i64>, Option<i64>),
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
        self.and(path, Narrowing::Without(wire_values(values)))
    }

    /// Allows only `values`.
    #[must_use]
    #[track_caller]
    pub fn only(
        self,
        path: &'static str,
        values: impl IntoIterator<Item = impl Serialize>,
    ) -> Self {
        self.and(path, Narrowing::Only(wire_values(values)))
    }

    /// Replaces the bounds of a number. An open end stays as it is.
    #[must_use]
    #[track_caller]
    pub fn range<N: Into<f64> + Copy>(
        self,
        path: &'static str,
        range: impl RangeBounds<N>,
    ) -> Self {
        let [start, end] =
            [range.start_bound(), range.end_bound()].map(|bound| bound.map(|&limit| limit.into()));
        self.and(path, Narrowing::Range(start, end))
    }

    /// Replaces the bounds on the length of a string, list or map. An open end stays as it is.
    #[must_use]
    #[track_caller]
    pub fn length(self, path: &'static str, length: impl RangeBounds<u32>) -> Self {
        let [least, most] = [(length.start_bound(), 1), (length.end_bound(), -1)].map(
            |(bound, inward)| match bound {
                Bound::Included(&limit) => Some(i64::from(limit)),
                Bound::Excluded(&limit) => Some(i64::from(limit) + inward),
                Bound::Unbounded => None,
            },
        );
        self.and(path, Narrowing::Length(least, most))
    }

    #[track_caller]
    fn and(mut self, path: &'static str, narrowing: Narrowing) -> Self {
        let caller = std::panic::Location::caller();
        self.steps.push((
            Location::new(caller.file(), caller.line(), caller.column()),
            path,
            narrowing,
        ));
        self
    }

    /// The name, and each of `kinds` as it is here.
    pub(super) fn apply(
        &self,
        kinds: &[Definition],
        found: &mut Vec<Diagnostic>,
    ) -> (&'static str, Vec<Definition>) {
        let mut kinds = kinds.to_vec();
        for (site, path, narrowing) in &self.steps {
            let outcomes: Vec<_> = nodes_at(&mut kinds, path)
                .map(|node| narrowing.apply(node, site))
                .collect();
            let unknown = outcomes.is_empty().then(|| {
                (
                    format!("no kind has the field `{path}`"),
                    nearest_path(&kinds, path),
                )
            });
            // A value that some of the kinds lack is fine, as long as one has it.
            let idle = outcomes
                .iter()
                .all(|it| *it == Ok(false))
                .then(|| (format!("this narrows nothing at `{path}`"), None));
            let refused = outcomes
                .into_iter()
                .find_map(Result::err)
                .map(|why| (format!("`{path}` {why}"), None));
            if let Some((message, hint)) = unknown.or(refused).or(idle) {
                found.push(
                    Diagnostic::error(Reason::Declaration, message)
                        .field(self.name)
                        .hint(hint)
                        .located(site.clone()),
                );
            }
        }
        (self.name, kinds)
    }
}

impl Narrowing {
    /// Returns whether it changed anything.
    fn apply(&self, field: &mut Node, site: &Location) -> Result<bool, &'static str> {
        let before = field.clone();
        let keywords: &[_] = match self {
            Self::Without(values) => narrow_values(field, site, |allowed| {
                allowed.retain(|it| !values.contains(it))
            })?,
            Self::Only(values) => narrow_values(field, site, |allowed| allowed.clone_from(values))?,
            Self::Range(start, end)
                if field.is(Type::Integer) || field.is(Type::Number) || field.int_or_string =>
            {
                set_bound(*start, &mut field.minimum, &mut field.exclusive_minimum);
                set_bound(*end, &mut field.maximum, &mut field.exclusive_maximum);
                &["minimum", "maximum"]
            }
            Self::Range(..) => return Err("is no number, so it has no `range`"),
            Self::Length(least, most) => {
                let (keywords, min, max) = match field.ty {
                    Some(Type::String) => (
                        &["minLength", "maxLength"],
                        &mut field.min_length,
                        &mut field.max_length,
                    ),
                    Some(Type::Array) => (
                        &["minItems", "maxItems"],
                        &mut field.min_items,
                        &mut field.max_items,
                    ),
                    Some(Type::Object) => (
                        &["minProperties", "maxProperties"],
                        &mut field.min_properties,
                        &mut field.max_properties,
                    ),
                    _ => return Err("is no string, list or map, so it has no `length`"),
                };
                (*min, *max) = (least.or(*min), most.or(*max));
                keywords
            }
        };
        // Whatever the checks find wrong with these is this narrowing's doing.
        keywords
            .iter()
            .chain(&["default"])
            .for_each(|keyword| field.notes.origins.record(keyword, site.clone()));
        Ok(*field != before)
    }
}

fn narrow_values(
    field: &mut Node,
    site: &Location,
    narrow: impl Fn(&mut Vec<Value>),
) -> Result<&'static [&'static str], &'static str> {
    if let Some(element) = field.element_mut() {
        return narrow_values(element, site, narrow);
    }
    let had_values = !field.allowed.is_empty();
    narrow(&mut field.allowed);
    if field.allowed.is_empty() {
        return Err(if had_values {
            "would have no value left"
        } else {
            "is no enum, so no value can be removed"
        });
    }
    refresh_description(field);
    field.notes.origins.record("enum", site.clone());
    Ok(&[])
}

fn set_bound(bound: Bound<f64>, limit: &mut Option<f64>, is_exclusive: &mut bool) {
    if let Bound::Included(value) | Bound::Excluded(value) = bound {
        (*limit, *is_exclusive) = (Some(value), matches!(bound, Bound::Excluded(_)));
    }
}

fn wire_values(values: impl IntoIterator<Item = impl Serialize>) -> Vec<Value> {
    values
        .into_iter()
        .map(|value| serde_json::to_value(value).unwrap_or_default())
        .collect()
}

/// The node at `path` in each version of each kind that has one.
fn nodes_at<'a>(kinds: &'a mut [Definition], path: &'a str) -> impl Iterator<Item = &'a mut Node> {
    kinds.iter_mut().flat_map(move |kind| {
        let path = path
            .strip_prefix(&format!("{}.", kind.spec.names.kind))
            .unwrap_or(path);
        kind.spec.versions.iter_mut().filter_map(move |version| {
            path.split('.')
                .try_fold(version.schema.as_mut()?, |node, step| {
                    match step.strip_suffix("[]") {
                        _ if step == "*" => node.element_mut(),
                        Some(name) => node.properties.get_mut(name)?.element_mut(),
                        None => node.properties.get_mut(step),
                    }
                })
        })
    })
}

fn nearest_path(kinds: &[Definition], wrong: &str) -> Option<String> {
    let paths = kinds.iter().flat_map(|kind| {
        let roots = kind
            .spec
            .versions
            .iter()
            .filter_map(|version| version.schema.as_ref());
        roots
            .flat_map(Node::places)
            .flat_map(|(path, _)| [format!("{}.{path}", kind.spec.names.kind), path])
    });
    let is_same_sort = |path: &String| {
        path.starts_with(char::is_uppercase) == wrong.starts_with(char::is_uppercase)
    };
    did_you_mean(
        wrong,
        paths
            .filter(is_same_sort)
            .collect::<Vec<_>>()
            .iter()
            .map(String::as_str),
    )
}
