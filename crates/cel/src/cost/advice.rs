//! Explains an estimate by repeating it under other bounds.

use std::cmp::Reverse;

use kindsmith_cel_syntax::Span;

use super::Estimator;
use super::paths::Step;
use crate::check::Checked;
use crate::shape::Shape;

/// Each candidate takes two more estimates, so only the largest are tried.
const MOST_CANDIDATES: usize = 32;
/// A size that adds less than this, and less than a hundredth, does not drive the cost.
const NOTICEABLE: u64 = 1000;
const LONGEST_ECHO: usize = 60;

/// A string, list or map whose size a rule's cost grows with.
#[derive(Clone)]
struct Driver {
    /// Where it is, such as `self.rules[*].name`.
    path: String,
    /// What bounds it: `maxLength`, `maxItems` or `maxProperties`.
    keyword: &'static str,
    /// The bound that it has.
    bound: Option<u64>,
}

pub(crate) struct Advisor<'a> {
    checked: &'a Checked,
    root: &'a Shape,
    drivers: Vec<(Driver, &'a Shape)>,
    unsized_part: Option<Span>,
}

impl<'a> Advisor<'a> {
    pub(crate) fn new(checked: &'a Checked, root: &'a Shape) -> Self {
        let mut estimator = Estimator::new(checked, root, &Shape::max_size);
        let total = estimator.cost();
        let mut candidates: Vec<_> = (estimator.paths.consulted.iter())
            .filter_map(|(steps, &shape)| {
                shape.bound().map(|(keyword, bound)| {
                    (
                        Driver {
                            path: path(steps),
                            keyword,
                            bound,
                        },
                        shape,
                    )
                })
            })
            .collect();
        candidates.sort_by_key(|(_, shape)| Reverse(shape.max_size()));
        candidates.truncate(MOST_CANDIDATES);
        let mut advisor = Self {
            checked,
            root,
            drivers: candidates,
            unsized_part: estimator.unsized_part,
        };
        let mut weighed: Vec<_> = advisor
            .drivers
            .iter()
            .map(|driver| (advisor.weight(driver.1, total), driver.clone()))
            .collect();
        weighed.retain(|&(weight, _)| weight > NOTICEABLE.min(total / 100));
        weighed.sort_by_key(|&(weight, _)| Reverse(weight));
        advisor.drivers = weighed.into_iter().map(|(_, driver)| driver).collect();
        advisor
    }

    /// A round bound that brings the cost within `limit` when it is put on each driver that has
    /// none, or on all of them if all have one.
    fn fitting_bound(&self, limit: u64) -> Option<u64> {
        let to_bound = self.to_bound();
        let is_chosen = |shape: &Shape| to_bound.iter().any(|(_, chosen)| chosen.is(shape));
        let largest = to_bound
            .iter()
            .map(|(driver, shape)| driver.bound.unwrap_or(shape.max_size()))
            .max()?;
        let powers = (0..21).rev().map(|exponent| 1 << exponent);
        powers
            .filter(|&bound| bound < largest)
            .find(|&bound| self.cost_with(bound, &is_chosen) <= limit)
    }

    pub(crate) fn hint(&self, limit: u64, source: &str) -> Option<String> {
        if let Some(part) = self.unsized_part.clone().and_then(|span| source.get(span)) {
            let shown = &part[..part.floor_char_boundary(LONGEST_ECHO)];
            let cut = if shown.len() < part.len() { "…" } else { "" };
            return Some(format!(
                "no bound helps, because the server knows no size for `{shown}{cut}`: work on fields directly, and build text with `'%s'.format([…])`"
            ));
        }
        let to_bound = self.to_bound();
        let are_bounded = to_bound.first()?.0.bound.is_some();
        let listed: Vec<_> = (to_bound.iter())
            .map(
                |(
                    Driver {
                        path,
                        keyword,
                        bound,
                    },
                    _,
                )| match bound {
                    Some(bound) => format!("`{path}` has {keyword} {bound}"),
                    None => format!("`{path}` has no {keyword}"),
                },
            )
            .collect();
        let each = if listed.len() > 1 { " on each" } else { "" };
        let mend = match self.fitting_bound(limit) {
            Some(bound) if are_bounded => format!("a bound of at most {bound}{each} would fit"),
            Some(bound) => format!("a bound of {bound}{each} would fit"),
            None => {
                "no bound there is enough: also tighten the others, or simplify the rule".to_owned()
            }
        };
        Some(format!("{}; {mend}", listed.join(", ")))
    }

    /// The drivers without a bound, or all of them if each has one.
    fn to_bound(&self) -> Vec<&(Driver, &'a Shape)> {
        let any_unbounded = self
            .drivers
            .iter()
            .any(|(driver, _)| driver.bound.is_none());
        self.drivers
            .iter()
            .filter(|(driver, _)| !any_unbounded || driver.bound.is_none())
            .collect()
    }

    /// What the size of `shape` adds: beside the others, or alone, since either can hide the other.
    fn weight(&self, shape: &Shape, total: u64) -> u64 {
        let beside = total.saturating_sub(self.cost_with(1, &|other| other.is(shape)));
        let alone = self
            .cost_with(1, &|other| !other.is(shape))
            .saturating_sub(self.cost_with(1, &|_| true));
        beside.max(alone)
    }

    /// The cost once each node that `is_chosen` has at most `bound`.
    fn cost_with(&self, bound: u64, is_chosen: &dyn Fn(&Shape) -> bool) -> u64 {
        let size_of = |shape: &Shape| match shape.bound() {
            Some((_, own)) if is_chosen(shape) && own.is_none_or(|own| own > bound) => {
                shape.size_within(bound)
            }
            _ => shape.max_size(),
        };
        Estimator::new(self.checked, self.root, &size_of).cost()
    }
}

fn path(steps: &[Step<'_>]) -> String {
    steps
        .iter()
        .fold("self".to_owned(), |path, step| match step {
            Step::Field(name) => format!("{path}.{name}"),
            _ => path + "[*]",
        })
}
