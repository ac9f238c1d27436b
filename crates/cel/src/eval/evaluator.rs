//! The state of one run, and the operators that decide which operands to evaluate.

use kindsmith_go::regex::Regex;
use serde_json::Value;

use super::op::Op;
use crate::dialect::Dialect;
use crate::error::EvalError;
use crate::library::price::{COST_LIMIT, Price, text_comparison};
use crate::library::{Equality, Fallback};
use crate::lookup::same_text;
use crate::outcome::Outcome;
use crate::shape::Shape;
use crate::value::{Arena, Eval, Fault, Val, equal};
use kindsmith_cel_syntax::Logic;

const NO_OLD_SELF: Fault<'static> = Fault::Message("no such attribute(s): oldSelf");

/// The old value, if there is one, and how the expression sees it.
#[derive(Clone, Copy)]
pub(crate) enum OldSelf<'a> {
    Plain(Option<&'a Value>),
    Optional(Option<&'a Value>),
}

/// What a run gave, and what it cost.
pub(crate) struct Run {
    pub(crate) outcome: Result<Outcome, EvalError>,
    pub(crate) cost: u64,
}

pub(crate) fn run(
    code: &Op,
    shape: &Shape,
    this: &Value,
    old: OldSelf<'_>,
    dialect: Dialect,
) -> Run {
    let arena = Arena::new(dialect);
    let mut evaluator = Evaluator::without_variables(&arena);
    evaluator.this = Val::read(&arena, this, shape);
    let read = |value| Val::read(&arena, value, shape);
    match old {
        OldSelf::Plain(None) => {}
        OldSelf::Plain(Some(old)) => evaluator.old = read(old),
        OldSelf::Optional(old) => {
            evaluator.old = old.map(read).transpose().map(|old| arena.optional(old));
        }
    }

    let result = evaluator.eval(code, None);
    Run {
        outcome: evaluator.outcome(result),
        cost: evaluator.spent,
    }
}

pub(super) struct Evaluator<'a> {
    pub(super) arena: &'a Arena,
    pub(super) this: Eval<'a>,
    pub(super) old: Eval<'a>,
    pub(super) spent: u64,
    /// The value of each [`Op::Constant`] that has been evaluated, by its slot.
    constants: Vec<Option<Val<'a>>>,
    /// The pattern last taken from the document, since a loop tends to use the same one again.
    pub(super) recent_pattern: Option<Box<CompiledPattern<'a>>>,
}

pub(super) struct CompiledPattern<'a> {
    pub(super) source: &'a str,
    pub(super) regex: Regex,
}

/// The variables of one loop. An item that cannot be read fails only when it is used.
pub(super) struct Frame<'s, 'a> {
    pub(super) variables: [Eval<'a>; 2],
    pub(super) outer: Scope<'s, 'a>,
}

/// The innermost enclosing loop, if there is one.
pub(super) type Scope<'s, 'a> = Option<&'s Frame<'s, 'a>>;

impl<'a> Evaluator<'a> {
    pub(super) fn without_variables(arena: &'a Arena) -> Self {
        Self {
            arena,
            this: Ok(Val::Null),
            old: Err(NO_OLD_SELF),
            spent: 0,
            constants: Vec::new(),
            recent_pattern: None,
        }
    }

    /// A crash or a passed limit wins over `result`, since an operator may have absorbed it.
    fn outcome(&self, result: Eval<'a>) -> Result<Outcome, EvalError> {
        if let Some(crash) = self.arena.crashed() {
            return Err(EvalError::Failed(crash.to_owned()));
        }
        if self.spent > COST_LIMIT || self.arena.is_exhausted() {
            return Err(EvalError::CostLimit);
        }
        Ok(match result? {
            Val::Bool(true) => Outcome::Holds,
            Val::Text(text) => Outcome::Message(text.to_owned()),
            _ => Outcome::Fails,
        })
    }

    /// Evaluates `op`. Most operations are leaves, which are handled inline, without a call.
    #[inline(always)]
    pub(super) fn eval(&mut self, op: &'a Op, scope: Scope<'_, 'a>) -> Eval<'a> {
        match op {
            Op::Value(value) => Ok(*value),
            Op::Text(text) => Ok(Val::Text(text)),
            Op::Path(path) => self.path(path, scope),
            _ => self.dispatch(op, scope),
        }
    }

    /// [`eval`](Self::eval) for every kind of operation, not inlined.
    pub(super) fn dispatch(&mut self, op: &'a Op, scope: Scope<'_, 'a>) -> Eval<'a> {
        match op {
            Op::Value(value) => Ok(*value),
            Op::Text(text) => Ok(Val::Text(text)),
            Op::Bytes(bytes) => Ok(Val::Bytes(bytes)),
            Op::Path(path) => self.path(path, scope),
            Op::Constant(slot, op) => self.constant(*slot, op),
            Op::Logic(..) | Op::Not(_) | Op::Compare(..) | Op::OneOf(..) => {
                self.holds(op, scope).map(Val::Bool)
            }
            Op::Conditional(operands) => {
                let branch = self.branch(operands, scope)?;
                self.eval(branch, scope)
            }
            Op::Fallback(fallback, operands) => self.fallback(*fallback, operands, scope),
            Op::Call(call) => self.call(call, scope),
            Op::List(items) => self.list(items, scope),
            Op::Map(entries) => self.map(entries, scope),
            Op::Duration(fields) => self.duration(fields, scope),
            Op::Timestamp(fields) => self.timestamp(fields, scope),
            Op::Loop(comprehension) => self.comprehension(comprehension, scope),
        }
    }

    /// Evaluates `op` as a condition. Most of a rule is conditions, and they need no [`Val`].
    pub(super) fn holds(&mut self, op: &'a Op, scope: Scope<'_, 'a>) -> Eval<'a, bool> {
        match op {
            Op::Logic(logic, terms) => self.logic(*logic, terms, scope),
            Op::Not(operand) => self.not(operand, scope),
            Op::Compare(equality, operands) => self.compare(*equality, operands, scope),
            Op::OneOf(operand, choices) => self.one_of(operand, choices, scope),
            Op::Conditional(operands) => {
                let branch = self.branch(operands, scope)?;
                self.holds(branch, scope)
            }
            _ => self.eval(op, scope)?.as_condition(),
        }
    }

    /// Once the limit is passed nothing more is added, and every further charge fails.
    #[inline]
    pub(super) fn charge(&mut self, cost: u64) -> Eval<'a, ()> {
        if self.spent <= COST_LIMIT {
            self.spent = self.spent.saturating_add(cost);
        }
        if self.spent > COST_LIMIT {
            return Err(Fault::Limit);
        }
        Ok(())
    }

    /// Adds a small cost, and leaves it to the next [charge](Self::charge) to notice the limit.
    #[inline]
    pub(super) fn charge_unchecked(&mut self, cost: u64) {
        self.spent = self.spent.saturating_add(cost);
    }

    /// Evaluates `op` free of charge the first time, and remembers its value in `slot`.
    fn constant(&mut self, slot: usize, op: &'a Op) -> Eval<'a> {
        if let Some(Some(value)) = self.constants.get(slot) {
            return Ok(*value);
        }

        let spent = std::mem::take(&mut self.spent);
        let value = self.eval(op, None);
        self.spent = spent;

        if self.constants.len() <= slot {
            self.constants.resize(slot + 1, None);
        }
        self.constants[slot] = value.ok();
        value
    }

    /// One true term decides `||` and one false term `&&`, even if an earlier term failed.
    fn logic(&mut self, logic: Logic, terms: &'a [Op], scope: Scope<'_, 'a>) -> Eval<'a, bool> {
        let decisive = logic == Logic::Or;
        let mut first_fault = None;
        for term in terms {
            match self.holds(term, scope) {
                Ok(truth) if truth == decisive => return Ok(decisive),
                Ok(_) => {}
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        match first_fault {
            Some(fault) => Err(fault),
            None => Ok(!decisive),
        }
    }

    fn not(&mut self, operand: &'a Op, scope: Scope<'_, 'a>) -> Eval<'a, bool> {
        let operand = self.holds(operand, scope);
        self.charge(1)?;
        Ok(!operand?)
    }

    /// Both operands are evaluated and the comparison is charged, even if one of them fails.
    fn compare(
        &mut self,
        equality: Equality,
        [left, right]: &'a [Op; 2],
        scope: Scope<'_, 'a>,
    ) -> Eval<'a, bool> {
        let left = self.eval(left, scope);
        let right = self.eval(right, scope);
        if let (Ok(Val::Text(left)), Ok(Val::Text(right))) = (&left, &right) {
            self.charge(text_comparison(left, right))?;
            return Ok(same_text(left, right) == (equality == Equality::Equal));
        }

        let price = match equality {
            Equality::Equal => Price::Equal,
            Equality::NotEqual => Price::Compare,
        };
        let operands = [left.unwrap_or(Val::Null), right.unwrap_or(Val::Null)];
        self.charge(price.of(self.arena, &operands))?;

        let is_equal = equal(self.arena, left?, right?);
        Ok(match equality {
            Equality::Equal => is_equal?,
            // To the server, values that cannot be compared are unequal.
            Equality::NotEqual => !is_equal.unwrap_or(false),
        })
    }

    /// The branch of `?:` that its condition picks.
    fn branch(
        &mut self,
        [condition, then, otherwise]: &'a [Op; 3],
        scope: Scope<'_, 'a>,
    ) -> Eval<'a, &'a Op> {
        let holds = self.holds(condition, scope)?;
        Ok(if holds { then } else { otherwise })
    }

    fn one_of(
        &mut self,
        operand: &'a Op,
        choices: &'a [Op],
        scope: Scope<'_, 'a>,
    ) -> Eval<'a, bool> {
        let value = self.eval(operand, scope)?;
        let equals_value = |choice: &'a Op| match (choice, value) {
            (Op::Text(choice), Val::Text(text)) => same_text(choice, text),
            (Op::Value(choice), _) => matches!(equal(self.arena, *choice, value), Ok(true)),
            _ => false,
        };
        Ok(choices.iter().any(equals_value))
    }

    fn fallback(
        &mut self,
        fallback: Fallback,
        [first, second]: &'a [Op; 2],
        scope: Scope<'_, 'a>,
    ) -> Eval<'a> {
        match self.eval(first, scope)? {
            Val::Optional(Some(value)) if fallback == Fallback::OrValue => Ok(*value),
            Val::Optional(None) => self.eval(second, scope),
            other => Ok(other),
        }
    }
}
