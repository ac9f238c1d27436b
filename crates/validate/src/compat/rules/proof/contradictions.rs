//! Finds assumptions that no object can meet together: about equal values, patterns and loops.

use kindsmith::model::Type;
use kindsmith_cel_syntax::{Comprehension, Expr, Kind, Macro};
use kindsmith_go::regex::{self, Regex, TextQuery};
use serde_json::Value;

use super::fields::{Field, Variable};
use super::{Case, Choice, Demand, Outcome, Unknown};
use crate::compat::rules::normal::pattern_test;
use crate::sample::texts_of;

/// Compiling a pattern takes about as long as this many steps of evaluation.
const STEPS_PER_PATTERN: usize = 200;

/// A loop, and what it is assumed to come to.
type AssumedLoop<'a> = (&'a Comprehension, Outcome);

/// A pattern, and what testing a text with it is assumed to come to.
type AssumedTest<'a> = (&'a str, Outcome);

impl<'a> Case<'_, 'a> {
    pub(super) fn is_contradictory(&self) -> bool {
        self.proof.spend(self.assumed.len());
        self.equal_values_differ() || self.no_text_fits() || self.no_items_fit()
    }

    /// Whether two fields are assumed to be equal, and yet to differ somewhere inside.
    fn equal_values_differ(&self) -> bool {
        self.assumed.iter().any(|assumption| match assumption {
            (Unknown::AreEqual(one, other), Some(Value::Bool(true))) => {
                self.differ_inside(one, other) || self.differ_inside(other, one)
            }
            _ => false,
        })
    }

    fn differ_inside(&self, one: &[&'a str], other: &[&'a str]) -> bool {
        let counterpart = |path: &[&'a str]| Some([other, path.strip_prefix(one)?].concat());
        let differs = |(unknown, choice): &(Unknown<'a>, Choice)| match unknown {
            Unknown::IsSet(path) if path.len() > one.len() => {
                let theirs = self.assumption(&Unknown::IsSet(counterpart(path)?))?;
                Some(theirs != choice)
            }
            // A text stands for itself, but a number for an interval.
            Unknown::Field(path) => {
                let theirs = self.assumption(&Unknown::Field(counterpart(path)?))?;
                let is_text = |choice: &Choice| choice.as_ref().is_some_and(Value::is_string);
                Some(is_text(choice) && is_text(theirs) && theirs != choice)
            }
            Unknown::AreEqual(path, other_path) => {
                Some(counterpart(path)? == *other_path && *choice != Some(true.into()))
            }
            _ => None,
        };
        self.assumed
            .iter()
            .any(|assumption| differs(assumption) == Some(true))
    }

    /// Whether some text is assumed to match and miss patterns as none can.
    fn no_text_fits(&self) -> bool {
        let tests = results(&self.assumed).filter_map(|(expr, outcome)| {
            let (text, pattern) = pattern_test(expr)?;
            Some((text, (pattern, outcome)))
        });
        let by_text = grouped(tests);
        by_text.iter().any(|(text, tests)| {
            let is_valid = |(pattern, _): &AssumedTest| regex::check(pattern).is_ok();
            tests.iter().all(is_valid) && self.is_impossible_text(text, tests)
        })
    }

    fn is_impossible_text(&self, text: &'a Expr, tests: &[AssumedTest<'a>]) -> bool {
        let field = self.set_field(text);
        let field = field.filter(|field| field.plain_type() == Some(&Type::String));
        let with = |wanted| -> Vec<_> {
            let chosen = tests.iter().filter(|(_, outcome)| *outcome == wanted);
            chosen.map(|(pattern, _)| *pattern).collect()
        };
        // A valid pattern fails on what is no string, and on nothing else.
        let failures = with(Outcome::Error).len();
        if failures > 0 {
            return field.is_some() || failures < tests.len();
        }

        if let Some(texts) = field.as_ref().and_then(|field| self.listed_texts(field)) {
            return !self.passes_all(texts, tests);
        }
        let mut query = match &field {
            Some(field) => texts_of(field.old),
            None => TextQuery::any(),
        };
        query.matching.extend(with(Outcome::True));
        query.not_matching.extend(with(Outcome::False));
        self.proof.is_impossible(query)
    }

    /// All that a string `field` may hold in this case, if there is a list of it.
    fn listed_texts<'s>(&'s self, field: &Field<'a>) -> Option<Vec<&'s str>> {
        if let Some(Some(Value::String(text))) =
            self.assumption(&Unknown::Field(field.path.clone()))
        {
            return Some(vec![text]);
        }
        let allowed = &field.old.allowed;
        (!allowed.is_empty()).then(|| allowed.iter().filter_map(Value::as_str).collect())
    }

    /// Whether one of the `texts` has the assumed outcome in all `tests`.
    fn passes_all(&self, mut texts: Vec<&str>, tests: &[AssumedTest]) -> bool {
        for &(pattern, outcome) in tests {
            self.proof.spend(STEPS_PER_PATTERN + texts.len());
            if let Ok(regex) = Regex::new(pattern) {
                texts.retain(|text| regex.is_match(text) == (outcome == Outcome::True));
            }
        }
        !texts.is_empty()
    }

    /// Whether the outcomes of the loops over some list need an item that cannot exist.
    fn no_items_fit(&self) -> bool {
        let loops = results(&self.assumed[self.inherited..]).filter_map(|(expr, outcome)| {
            let Kind::Comprehension(each) = &expr.kind else {
                return None;
            };
            let head = (each.kind, &each.range, &each.first, &each.second);
            Some((head, (&**each, outcome)))
        });
        grouped(loops).iter().any(|((kind, ..), loops)| match kind {
            Macro::All => loops.iter().any(|&one| self.cannot_fail_so(one, loops)),
            Macro::ExistsOne => loops
                .windows(2)
                .any(|pair| self.cannot_differ(pair[0], pair[1])),
            _ => false,
        })
    }

    /// An `all` that is not true has an item on which its body has the same outcome. That item
    /// passes each of the `loops` that is true, and is not false in one that gives an error.
    fn cannot_fail_so(&self, (each, outcome): AssumedLoop<'a>, loops: &[AssumedLoop<'a>]) -> bool {
        let is_range_fine = self
            .set_field(&each.range)
            .is_some_and(|range| range.is_list_or_map())
            || loops.iter().any(|(_, outcome)| *outcome != Outcome::Error);
        if outcome == Outcome::True || !is_range_fine {
            return false;
        }

        let mut demands = vec![Demand::new(&each.body, only(outcome))];
        for (other, outcome) in loops {
            let outcomes: &[_] = match outcome {
                Outcome::True => &[Outcome::True],
                Outcome::Error => &[Outcome::True, Outcome::Error],
                Outcome::False => continue,
            };
            demands.push(Demand::new(&other.body, outcomes));
        }
        !self.inside(each).may_meet(&demands)
    }

    /// Two `exists_one` differ only if their bodies differ on an item. An error on any item is the
    /// result of its loop.
    fn cannot_differ(&self, one: AssumedLoop<'a>, other: AssumedLoop<'a>) -> bool {
        let on_items = |(_, outcome): AssumedLoop| match outcome {
            Outcome::Error => vec![Outcome::True, Outcome::False, Outcome::Error],
            _ => vec![Outcome::True, Outcome::False],
        };
        let may_have = |first, second| {
            let demands = [
                Demand::new(&one.0.body, only(first)),
                Demand::new(&other.0.body, only(second)),
            ];
            first != second && self.inside(one.0).may_meet(&demands)
        };
        let may_differ = |first| {
            on_items(other)
                .into_iter()
                .any(|second| may_have(first, second))
        };
        one.1 != other.1 && !on_items(one).into_iter().any(may_differ)
    }

    /// This case, for one item of the loop `each`.
    fn inside(&self, each: &'a Comprehension) -> Self {
        let mut inner = self.clone();
        inner.inherited = self.assumed.len();
        let range = self.set_field(&each.range);
        let item = range.and_then(|range| Variable::of_loop(each, &range));
        inner.variables.extend(item);
        inner
    }
}

/// Each expression among the `assumed`, with what it comes to as a condition.
fn results<'a>(assumed: &[(Unknown<'a>, Choice)]) -> impl Iterator<Item = (&'a Expr, Outcome)> {
    assumed.iter().filter_map(|(unknown, choice)| {
        let Unknown::Value(expr) = unknown else {
            return None;
        };
        let outcome = match choice.as_ref().and_then(Value::as_bool) {
            Some(true) => Outcome::True,
            Some(false) => Outcome::False,
            None => Outcome::Error,
        };
        Some((*expr, outcome))
    })
}

fn only(outcome: Outcome) -> &'static [Outcome] {
    match outcome {
        Outcome::True => &[Outcome::True],
        Outcome::False => &[Outcome::False],
        Outcome::Error => &[Outcome::Error],
    }
}

/// The values of each key. Expressions have no hash, and there are few.
fn grouped<K: PartialEq, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}
