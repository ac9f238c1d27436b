//! The changes to the bounds of numbers and sizes, and to `multipleOf`.

use std::fmt::{self, Display};
use std::iter;

use kindsmith::model::{Node, Type};
use kindsmith_core_schemas::Feature;
use serde_json::Value;

use super::change::transition;
use super::implied::refused_text;
use super::log::{ChangeLog, tightened, widened};
use super::pair::NodePair;
use crate::object::truncated;
use crate::sample::{MAX_SAMPLE_SIZE, Sampler, multiples_near, number, sample, texts_of_length};

pub(super) fn compare(log: &mut ChangeLog, pair: NodePair) {
    for end in [End::Lower, End::Upper] {
        range(log, pair, end);
        sizes(log, pair, end);
    }
    multiple_of(log, pair);
}

#[derive(Clone, Copy)]
enum End {
    Lower,
    Upper,
}

/// A `minimum` or `maximum`.
#[derive(Clone, Copy, PartialEq)]
struct Bound {
    limit: f64,
    is_exclusive: bool,
}

impl End {
    fn bound_of(self, node: &Node) -> Option<Bound> {
        Some(match self {
            Self::Lower => Bound {
                limit: node.minimum?,
                is_exclusive: node.exclusive_minimum,
            },
            Self::Upper => Bound {
                limit: node.maximum?,
                is_exclusive: node.exclusive_maximum,
            },
        })
    }

    fn of_int32(self) -> Bound {
        let limit = match self {
            Self::Lower => i32::MIN,
            Self::Upper => i32::MAX,
        };
        Bound {
            limit: limit.into(),
            is_exclusive: false,
        }
    }

    /// Whether `after` refuses an integer that `before` accepts.
    fn is_tighter_for_integers(self, before: Bound, after: Bound) -> bool {
        let excluded = |bound: Bound| i128::from(bound.is_exclusive);
        match self {
            Self::Lower => {
                after.as_integer() + excluded(after) > before.as_integer() + excluded(before)
            }
            Self::Upper => {
                after.as_integer() - excluded(after) < before.as_integer() - excluded(before)
            }
        }
    }

    /// Whether `after` refuses a fraction that `before` accepts.
    fn is_tighter_for_fractions(self, before: Bound, after: Bound) -> bool {
        if after.limit == before.limit {
            return after.is_exclusive && !before.is_exclusive;
        }
        match self {
            Self::Lower => after.limit > before.limit,
            Self::Upper => after.limit < before.limit,
        }
    }
}

impl Bound {
    /// What the server compares integers with: the limit cast to int64, which may overflow.
    fn as_integer(self) -> i128 {
        truncated(self.limit).into()
    }
}

impl Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = if self.is_exclusive {
            " (exclusive)"
        } else {
            ""
        };
        write!(f, "{}{suffix}", self.limit)
    }
}

fn range(log: &mut ChangeLog, pair @ NodePair { old, new, .. }: NodePair, end: End) {
    let before = end.bound_of(old);
    let after = end.bound_of(new);
    if before == after {
        return;
    }

    let has_fractions = !old.is(Type::Integer) && !old.int_or_string;
    let is_int32 = old.is(Type::Integer) && old.format.as_deref() == Some("int32");
    let is_enforced = is_int32 && log.kubernetes.oldest().has(Feature::NumberRanges);
    let is_tighter = |after| match before.or(is_enforced.then(|| end.of_int32())) {
        Some(before) => {
            end.is_tighter_for_integers(before, after)
                || (has_fractions && end.is_tighter_for_fractions(before, after))
        }
        None => true,
    };
    let keyword = match end {
        End::Lower => "minimum",
        End::Upper => "maximum",
    };
    let message = describe(keyword, before, after);
    let effect = match after {
        Some(after) if is_tighter(after) => {
            let likely = numbers_near(old, before, after);
            pair.narrowed(log, keyword, tightened(log, message), likely)
        }
        _ => widened(message),
    };

    let shown = |bound: Option<Bound>| bound.map_or("none".to_owned(), |bound| bound.to_string());
    let signature = format!("{keyword}: {} -> {}", shown(before), shown(after));
    log.add(keyword, signature, effect);
}

/// Numbers for `node` around the bound `before` and the bound `after`, and between them.
fn numbers_near(node: &Node, before: Option<Bound>, after: Bound) -> Vec<Value> {
    let step = node.multiple_of.unwrap_or(1.0);
    let mut numbers = Vec::from(multiples_near(after.limit, step));
    if let Some(before) = before {
        numbers.extend(multiples_near(before.limit, step));
    }
    numbers.push(after.limit);
    if let Some(before) = before {
        numbers.push(before.limit.midpoint(after.limit));
    }
    numbers.into_iter().map(number).collect()
}

fn sizes(log: &mut ChangeLog, pair @ NodePair { old, new, .. }: NodePair, end: End) {
    let limits = match end {
        End::Lower => [
            ("minLength", old.min_length, new.min_length),
            ("minItems", old.min_items, new.min_items),
            ("minProperties", old.min_properties, new.min_properties),
        ],
        End::Upper => [
            ("maxLength", old.max_length, new.max_length),
            ("maxItems", old.max_items, new.max_items),
            ("maxProperties", old.max_properties, new.max_properties),
        ],
    };
    for (keyword, before, after) in limits {
        if before == after {
            continue;
        }
        let message = describe(keyword, before, after);
        let effect = match newly_refused_size(end, before, after) {
            Some(size) => {
                let found = iter::once_with(|| refused_text(pair, keyword).found());
                let found = found.flatten().map(Value::from);
                let likely = of_size(old, size).into_iter().chain(found);
                pair.narrowed(log, keyword, tightened(log, message), likely)
            }
            None => widened(message),
        };
        log.add(keyword, transition(keyword, before, after), effect);
    }
}

/// The size just outside the limit `after`, if the limit `before` accepted it.
fn newly_refused_size(end: End, before: Option<i64>, after: Option<i64>) -> Option<i64> {
    let after = after?;
    match end {
        End::Lower if after > before.unwrap_or(0) => Some(after - 1),
        End::Upper if before.is_none_or(|before| after < before) => Some(after.saturating_add(1)),
        _ => None,
    }
}

/// Values of `node` with `size` characters, items or entries.
fn of_size(node: &Node, size: i64) -> Vec<Value> {
    match (usize::try_from(size), &node.ty) {
        (Err(_) | Ok(MAX_SAMPLE_SIZE..), _) => Vec::new(),
        (Ok(size), Some(Type::Array)) => vec![Sampler::default().list(node, size)],
        (Ok(size), Some(Type::Object)) => vec![Sampler::default().map(node, size)],
        (Ok(size), _) => texts_of_length(sample(node).as_str().unwrap_or_default(), size).collect(),
    }
}

fn multiple_of(log: &mut ChangeLog, pair @ NodePair { old, new, .. }: NodePair) {
    const KEYWORD: &str = "multipleOf";
    if old.multiple_of == new.multiple_of {
        return;
    }

    let message = describe(KEYWORD, old.multiple_of, new.multiple_of);
    let old_step = old.multiple_of.or(old.is(Type::Integer).then_some(1.0));
    // The server refuses every integer if the factor is a fraction.
    let divides_old_step =
        |factor: f64| factor.fract() == 0.0 && old_step.is_some_and(|step| step % factor == 0.0);
    let effect = if new.multiple_of.is_none_or(divides_old_step) {
        widened(message)
    } else {
        let valid = sample(old).as_f64().unwrap_or(0.0);
        let step = old_step.unwrap_or(0.5);
        let likely = [valid, valid + step, valid - step].map(number);
        pair.narrowed(log, KEYWORD, tightened(log, message), likely)
    };
    let signature = transition(KEYWORD, old.multiple_of, new.multiple_of);
    log.add(KEYWORD, signature, effect);
}

/// Says that `keyword` is new, changed or removed.
pub(super) fn describe<T: Display>(keyword: &str, before: Option<T>, after: Option<T>) -> String {
    match (before, after) {
        (Some(before), Some(after)) => format!("`{keyword}` is now {after}, and was {before}"),
        (Some(before), None) => format!("`{keyword}` was {before}, and is removed"),
        (None, Some(after)) => format!("`{keyword}` is new: {after}"),
        (None, None) => format!("`{keyword}` is not set"),
    }
}
