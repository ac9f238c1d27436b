//! Proves that a rule holds for every object that was valid before.
//!
//! Rules are evaluated on unknowns: whether each field is set, its value, and the result of each
//! part that is not plain logic. When evaluation needs an unknown, the proof splits into one case
//! for each value that could make a difference. It fails on a case where the old rules hold, this
//! one does not, and the assumptions do not [contradict](contradictions) each other.
//!
//! A case that no object fits only costs a proof. One that is left out would make a proof wrong, so
//! whatever is not understood may have any value.

mod contradictions;
mod eval;
mod fields;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use kindsmith_cel_syntax::{Expr, Kind, Operator};
use kindsmith_go::regex::{TextQuery, TextSearch};
use serde_json::Value;

use self::fields::{Field, Variable};
use super::constants::constant;
use super::normal::mirrored;
use super::parsed::{ParsedRule, parts};
use crate::compat::pair::NodePair;

/// How many unknowns one case may fix, which bounds the depth of recursion.
const MAX_ASSUMPTIONS: usize = 96;

/// How many searches on automata one proof may make.
const MAX_TEXT_SEARCHES: usize = 16;

/// Whether `rule` holds wherever `old_rules` and the old schema do. The proof is given up after
/// evaluating about `steps` expressions.
pub(super) fn follows(
    pair: NodePair,
    old_rules: &[&ParsedRule],
    rule: &ParsedRule,
    steps: usize,
) -> bool {
    let Some(goal) = &rule.normal else {
        return false;
    };
    let premises = old_rules
        .iter()
        .filter(|old| ran_whenever(old, rule))
        .filter_map(|old| old.normal.as_ref());
    let mut demands = vec![Demand::new(goal, &[Outcome::False, Outcome::Error])];
    demands.extend(premises.map(|premise| Demand::new(premise, &[Outcome::True])));

    let mut variables = vec![Variable::of_node("self", pair)];
    if !rule.runs_on_create_too() {
        variables.push(Variable::of_node("oldSelf", pair));
    }
    let all_parts = demands.iter().flat_map(|demand| parts(demand.expr));
    let proof = Proof {
        comparisons: all_parts.flat_map(comparisons).collect(),
        steps_left: Cell::new(steps),
        text_searches: RefCell::default(),
    };
    let mut case = Case {
        proof: &proof,
        variables,
        assumed: Vec::new(),
        inherited: 0,
    };
    !case.may_meet(&demands)
}

/// Whether `old` ran on every write that `rule` runs on. A transition rule skips creates.
fn ran_whenever(old: &ParsedRule, rule: &ParsedRule) -> bool {
    !old.is_transition
        || (rule.is_transition && old.runs_on_create_too() == rule.runs_on_create_too())
}

/// The terms that `expr` compares with constants, each with one of those.
fn comparisons(expr: &Expr) -> Vec<(&Expr, Value)> {
    let Kind::Operation(operator, operands) = &expr.kind else {
        return Vec::new();
    };
    let [left, right] = operands.as_slice() else {
        return Vec::new();
    };
    let constants = match operator {
        Operator::In => listed_constants(right).unwrap_or_default(),
        _ if mirrored(*operator).is_some() => Vec::from_iter(constant(right)),
        _ => Vec::new(),
    };
    let with_constants = |term| constants.iter().map(move |value| (term, value.clone()));
    branches(left)
        .into_iter()
        .flat_map(with_constants)
        .collect()
}

/// The expressions whose value `term` may have: itself, or those that it chooses between.
fn branches(term: &Expr) -> Vec<&Expr> {
    match &term.kind {
        Kind::Operation(Operator::Conditional, operands) => {
            operands[1..].iter().flat_map(branches).collect()
        }
        _ => vec![term],
    }
}

fn listed_constants(list: &Expr) -> Option<Vec<Value>> {
    let Kind::List(items) = &list.kind else {
        return None;
    };
    items.iter().map(|item| constant(&item.value)).collect()
}

/// What a condition can come to.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    True,
    False,
    Error,
}

/// A condition, and the outcomes that it may have in the case that is looked for.
#[derive(Clone, Copy)]
struct Demand<'a> {
    expr: &'a Expr,
    outcomes: &'static [Outcome],
}

impl<'a> Demand<'a> {
    fn new(expr: &'a Expr, outcomes: &'static [Outcome]) -> Self {
        Self { expr, outcomes }
    }
}

#[derive(Clone, PartialEq)]
enum Unknown<'a> {
    IsSet(Vec<&'a str>),
    /// Whether two fields are equal. The lesser path comes first.
    AreEqual(Vec<&'a str>, Vec<&'a str>),
    /// -1, 0 or 1 as the first is less than, equal to or greater than the second.
    Order(&'a Expr, &'a Expr),
    /// The value of a field.
    Field(Vec<&'a str>),
    /// The value of any other expression.
    Value(&'a Expr),
}

/// What an unknown may turn out to be. `None` is a CEL error, and `null` stands for any value that
/// no comparison names.
type Choice = Option<Value>;

/// Why an evaluation has no value.
enum Stop<'a> {
    /// CEL would give an error.
    Error,
    /// It depends on this unknown, which may be any of these choices.
    Needs(Unknown<'a>, Vec<Choice>),
}

type Eval<'a, T = Value> = Result<T, Stop<'a>>;

/// What all cases of one proof share.
struct Proof<'a> {
    /// Each term that is compared with a constant, and that constant.
    comparisons: Vec<(&'a Expr, Value)>,
    steps_left: Cell<usize>,
    text_searches: RefCell<HashMap<TextQuery<'a>, TextSearch>>,
}

impl<'a> Proof<'a> {
    fn spend(&self, steps: usize) {
        self.steps_left
            .set(self.steps_left.get().saturating_sub(steps));
    }

    fn is_impossible(&self, query: TextQuery<'a>) -> bool {
        let mut searches = self.text_searches.borrow_mut();
        if searches.len() >= MAX_TEXT_SEARCHES && !searches.contains_key(&query) {
            return false;
        }
        *searches.entry(query).or_insert_with_key(TextQuery::search) == TextSearch::Impossible
    }
}

/// A set of objects: those that fit what is assumed so far.
#[derive(Clone)]
struct Case<'p, 'a> {
    proof: &'p Proof<'a>,
    variables: Vec<Variable<'a>>,
    assumed: Vec<(Unknown<'a>, Choice)>,
    /// How many of the assumptions were made outside the innermost loop.
    inherited: usize,
}

impl<'a> Case<'_, 'a> {
    /// Whether an object of this case may meet all `demands`. When in doubt, it may.
    fn may_meet(&mut self, demands: &[Demand<'a>]) -> bool {
        let mut undecided = None;
        for demand in demands {
            let outcome = match self.truth(demand.expr) {
                Ok(true) => Outcome::True,
                Ok(false) => Outcome::False,
                Err(Stop::Error) => Outcome::Error,
                Err(Stop::Needs(unknown, choices)) => {
                    undecided.get_or_insert((unknown, choices));
                    continue;
                }
            };
            if !demand.outcomes.contains(&outcome) {
                return false;
            }
        }
        if self.proof.steps_left.get() == 0 || self.assumed.len() >= MAX_ASSUMPTIONS {
            return true;
        }
        let Some((unknown, choices)) = undecided else {
            return !self.is_contradictory();
        };

        choices.into_iter().any(|choice| {
            self.assumed.push((unknown.clone(), choice));
            let may_meet = self.may_meet(demands);
            self.assumed.pop();
            may_meet
        })
    }

    fn assumption(&self, unknown: &Unknown<'a>) -> Option<&Choice> {
        let found = self.assumed.iter().find(|(assumed, _)| assumed == unknown);
        found.map(|(_, choice)| choice)
    }

    /// The value that this case gives `unknown`, or else a request to split on its `choices`.
    fn value_of(&self, unknown: Unknown<'a>, choices: impl FnOnce() -> Vec<Choice>) -> Eval<'a> {
        match self.assumption(&unknown) {
            Some(choice) => choice.clone().ok_or(Stop::Error),
            None => Err(Stop::Needs(unknown, choices())),
        }
    }

    /// The field that `expr` reads, if this case has it set.
    fn set_field(&self, expr: &'a Expr) -> Option<Field<'a>> {
        self.field(expr).ok().flatten()
    }
}
