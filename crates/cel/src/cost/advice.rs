//! Explains an estimate by repeating it under other bounds.

use std::cmp::Reverse;

use kindsmith::diagnostic::SizeLimit;

use super::paths::Step;
use super::{Estimator, UnsizedPart};
use crate::check::Checked;
use crate::shape::{Shape, SizeBound};

/// Each candidate takes more estimates, so only the largest are tried.
const MAX_CANDIDATES: usize = 32;
/// A size that adds less than this, and less than a hundredth, does not drive the cost.
const MIN_WEIGHT: u64 = 1000;
const MAX_QUOTED_BYTES: usize = 60;

/// How to bring an expression's cost within a limit.
#[derive(Clone, Debug)]
pub struct CostAdvice {
    /// The advice as a sentence.
    pub hint: String,
    /// The bounds that are enough together; none if no bounds are.
    pub sizes: Vec<SizeLimit>,
}

/// A string, list or map whose size a rule's cost grows with.
struct Driver<'a> {
    /// Where it is, such as `self.rules[*].name`.
    path: String,
    steps: Vec<Option<String>>,
    shape: &'a Shape,
    bound: SizeBound,
}

impl Driver<'_> {
    fn describe(&self) -> String {
        let SizeBound { keyword, limit } = self.bound;
        match limit {
            Some(limit) => format!("`{}` has {keyword} {limit}", self.path),
            None => format!("`{}` has no {keyword}", self.path),
        }
    }
}

pub(crate) struct Advisor<'a> {
    checked: &'a Checked,
    root: &'a Shape,
}

impl<'a> Advisor<'a> {
    pub(crate) fn new(checked: &'a Checked, root: &'a Shape) -> Self {
        Self { checked, root }
    }

    /// How to bring the cost of the expression `source` within `limit`.
    pub(crate) fn advice(&self, limit: u64, source: &str) -> Option<CostAdvice> {
        let size_of = |shape: &Shape| shape.max_size(self.checked.dialect);
        let mut estimator = Estimator::new(self.checked, self.root, &size_of);
        let total = estimator.cost();
        if let Some(part) = &estimator.unsized_part
            && let Some(hint) = unsized_hint(source, part)
        {
            let sizes = Vec::new();
            return Some(CostAdvice { hint, sizes });
        }

        // Sizes without a bound come first. Existing bounds are only tightened if there are none.
        let mut drivers = self.drivers(&estimator, total);
        if drivers.iter().any(|driver| driver.bound.limit.is_none()) {
            drivers.retain(|driver| driver.bound.limit.is_none());
        }
        let are_bounded = drivers.first()?.bound.limit.is_some();

        let on_each = if drivers.len() > 1 { " on each" } else { "" };
        let fitting_bound = self.fitting_bound(&drivers, limit);
        let fix = match fitting_bound {
            Some(bound) if are_bounded => format!("a bound of at most {bound}{on_each} would fit"),
            Some(bound) => format!("a bound of {bound}{on_each} would fit"),
            None => {
                "no bound there is enough: also tighten the others, or simplify the rule".to_owned()
            }
        };
        let described: Vec<_> = drivers.iter().map(Driver::describe).collect();
        let sizes = drivers.into_iter().filter_map(|driver| {
            Some(SizeLimit {
                steps: driver.steps,
                limit: fitting_bound?,
            })
        });
        Some(CostAdvice {
            hint: format!("{}; {fix}", described.join(", ")),
            sizes: sizes.collect(),
        })
    }

    /// The sizes that add noticeably to the `total` of a finished estimate, the heaviest first.
    fn drivers<'e>(&self, estimator: &Estimator<'e>, total: u64) -> Vec<Driver<'e>> {
        let mut candidates = Vec::new();
        for (steps, &shape) in &estimator.paths.consulted {
            if let Some(bound) = shape.bound(self.checked.dialect) {
                candidates.push(Driver {
                    path: print_path(steps),
                    steps: steps.iter().map(field_name).collect(),
                    shape,
                    bound,
                });
            }
        }
        candidates.sort_by_key(|driver| Reverse(driver.shape.max_size(self.checked.dialect)));
        candidates.truncate(MAX_CANDIDATES);

        let mut weighed = Vec::new();
        for driver in candidates {
            let weight = self.weight(driver.shape, total);
            if weight > MIN_WEIGHT.min(total / 100) {
                weighed.push((weight, driver));
            }
        }
        weighed.sort_by_key(|&(weight, _)| Reverse(weight));
        weighed.into_iter().map(|(_, driver)| driver).collect()
    }

    /// The largest power of two that brings the cost within `limit` when it bounds each driver.
    fn fitting_bound(&self, drivers: &[Driver<'_>], limit: u64) -> Option<u64> {
        let is_driver = |shape: &Shape| drivers.iter().any(|driver| driver.shape.is(shape));
        let size = |driver: &Driver<'_>| {
            driver
                .bound
                .limit
                .unwrap_or(driver.shape.max_size(self.checked.dialect))
        };
        let largest = drivers.iter().map(size).max()?;

        let mut powers = (0..21).rev().map(|exponent| 1 << exponent);
        powers.find(|&bound| bound < largest && self.cost_with(bound, &is_driver) <= limit)
    }

    /// What the size of `shape` adds to the cost.
    ///
    /// It is measured beside the other sizes and without them, since either way can hide it.
    fn weight(&self, shape: &Shape, total: u64) -> u64 {
        let without_this = self.cost_with(1, &|other| other.is(shape));
        let only_this = self.cost_with(1, &|other| !other.is(shape));
        let without_any = self.cost_with(1, &|_| true);

        let beside_others = total.saturating_sub(without_this);
        let alone = only_this.saturating_sub(without_any);
        beside_others.max(alone)
    }

    /// The cost once each node that `is_chosen` has at most `bound`.
    fn cost_with(&self, bound: u64, is_chosen: &dyn Fn(&Shape) -> bool) -> u64 {
        let is_looser = |own: SizeBound| own.limit.is_none_or(|limit| limit > bound);
        let size_of = |shape: &Shape| {
            if is_chosen(shape) && shape.bound(self.checked.dialect).is_some_and(is_looser) {
                shape.size_within(bound)
            } else {
                shape.max_size(self.checked.dialect)
            }
        };
        Estimator::new(self.checked, self.root, &size_of).cost()
    }
}

/// For a part of the expression whose size no schema can bound.
fn unsized_hint(source: &str, part: &UnsizedPart) -> Option<String> {
    if let Some(key) = &part.map_key {
        return Some(format!(
            "the server knows no size for a map's value that is read as `.{key}`: \
             write `['{key}']`"
        ));
    }
    let part = source.get(part.span.clone())?;
    let shown = &part[..part.floor_char_boundary(MAX_QUOTED_BYTES)];
    let ellipsis = if shown.len() < part.len() { "…" } else { "" };
    Some(format!(
        "no bound helps, because the server knows no size for `{shown}{ellipsis}`: \
         work on fields directly, and build text with `'%s'.format([…])`"
    ))
}

fn field_name(step: &Step<'_>) -> Option<String> {
    match step {
        Step::Field(name) => Some((*name).to_owned()),
        Step::Element | Step::Key | Step::Index => None,
    }
}

fn print_path(steps: &[Step<'_>]) -> String {
    let mut path = "self".to_owned();
    for step in steps {
        match step {
            Step::Field(name) => path.extend([".", name]),
            _ => path.push_str("[*]"),
        }
    }
    path
}
