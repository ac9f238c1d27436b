//! The evaluator. It reads the document in place, and charges what the server charges.

mod calls;
mod loops;
mod op;
mod paths;
mod plan;

use kindsmith_go::regex::Regex;
use serde_json::Value;

use self::op::Item;
pub(crate) use self::op::Op;
pub(crate) use self::plan::plan;
use crate::library::price::{COST_LIMIT, LIST_PRICE, MAP_PRICE, MESSAGE_PRICE, Price};
use crate::library::time;
use crate::shape::Shape;
use crate::value::{Eval, Fault, Heap, List, MapBuilder, NO_OVERLOAD, Val, equal};
use crate::{EvalError, Outcome};

const NO_OLD_SELF: Fault<'static> = Fault::Said("no such attribute(s): oldSelf");

/// Runs `code`, and tells what that cost.
pub(crate) fn run(
    code: &Op,
    shape: &Shape,
    this: &Value,
    old: Option<&Value>,
    old_is_optional: bool,
) -> (Result<Outcome, EvalError>, u64) {
    let heap = Heap::default();
    let mut machine = Machine::without_variables(&heap);
    machine.this = Val::read(&heap, this, shape);
    machine.old = match old.map(|old| Val::read(&heap, old, shape)) {
        old if old_is_optional => old.transpose().map(|old| heap.optional(old)),
        old => old.unwrap_or(Err(NO_OLD_SELF)),
    };
    let result = machine.eval(code, None);
    let outcome = match (result, heap.crashed()) {
        (_, Some(crash)) => Err(EvalError::Failed(crash.to_owned())),
        _ if machine.spent > COST_LIMIT || heap.is_exhausted() => Err(EvalError::CostLimit),
        (Ok(Val::Bool(true)), _) => Ok(Outcome::Holds),
        (Ok(Val::Text(text)), _) => Ok(Outcome::Message(text.to_owned())),
        (Ok(_), _) => Ok(Outcome::Fails),
        (Err(Fault::Limit), _) => Err(EvalError::CostLimit),
        (Err(fault), _) => Err(match fault.to_string() {
            text if text.starts_with("no such overload") => EvalError::NoSuchOverload(text),
            text => EvalError::Failed(text),
        }),
    };
    (outcome, machine.spent)
}

struct Machine<'a> {
    heap: &'a Heap,
    this: Eval<'a>,
    old: Eval<'a>,
    spent: u64,
    constants: Vec<Option<Val<'a>>>,
    /// The pattern last taken from the document, since a loop tends to use the same one again.
    recent_pattern: Option<Box<(&'a str, Regex)>>,
}

/// The variables of the enclosing loops, innermost first. An item that cannot be read fails on use.
struct Frame<'s, 'a> {
    variables: [Eval<'a>; 2],
    outer: Scope<'s, 'a>,
}

type Scope<'s, 'a> = Option<&'s Frame<'s, 'a>>;

impl<'a> Machine<'a> {
    fn without_variables(heap: &'a Heap) -> Self {
        Self {
            heap,
            this: Ok(Val::Null),
            old: Err(NO_OLD_SELF),
            spent: 0,
            constants: Vec::new(),
            recent_pattern: None,
        }
    }

    /// Leaves need no call, and are most of the operations.
    #[inline(always)]
    fn eval(&mut self, op: &'a Op, scope: Scope<'_, 'a>) -> Eval<'a> {
        match op {
            Op::Value(value) => Ok(*value),
            Op::Text(text) => Ok(Val::Text(text)),
            Op::Path(path) => self.path(path, scope),
            _ => self.branch(op, scope),
        }
    }

    fn branch(&mut self, op: &'a Op, scope: Scope<'_, 'a>) -> Eval<'a> {
        match op {
            Op::Value(value) => Ok(*value),
            Op::Text(text) => Ok(Val::Text(text)),
            Op::Bytes(bytes) => Ok(Val::Bytes(bytes)),
            Op::Path(path) => self.path(path, scope),
            Op::Constant(slot, op) => self.constant(*slot, op),
            Op::Logic(decisive, terms) => self.logic(*decisive, terms, scope),
            Op::Not(operand) => self.not(operand, scope),
            Op::Equal { negated, operands } => self.equal(*negated, operands, scope),
            Op::Conditional(operands) => self.conditional(operands, scope),
            Op::OneOf(operand, choices) => self.one_of(operand, choices, scope),
            Op::Fallback { unwraps, operands } => self.fallback(*unwraps, operands, scope),
            Op::Call(call) => self.call(call, scope),
            Op::List(items) => self.list(items, scope),
            Op::Map(entries) => self.map(entries, scope),
            Op::Message {
                is_duration,
                fields,
            } => self.message(*is_duration, fields, scope),
            Op::Loop(each) => self.each(each, scope),
        }
    }

    /// Once the limit is passed nothing more is added, and every further charge fails.
    #[inline]
    fn charge(&mut self, cost: u64) -> Eval<'a, ()> {
        if self.spent <= COST_LIMIT {
            self.spent = self.spent.saturating_add(cost);
        }
        if self.spent > COST_LIMIT {
            Err(Fault::Limit)
        } else {
            Ok(())
        }
    }

    /// Adds a small cost, and leaves it to the next [charge](Self::charge) to notice the limit.
    #[inline]
    fn tally(&mut self, cost: u64) {
        self.spent = self.spent.saturating_add(cost);
    }

    fn constant(&mut self, slot: usize, op: &'a Op) -> Eval<'a> {
        if let Some(Some(value)) = self.constants.get(slot) {
            return Ok(*value);
        }
        let spent = std::mem::take(&mut self.spent);
        let value = self.eval(op, None);
        self.spent = spent;
        self.constants
            .resize(self.constants.len().max(slot + 1), None);
        self.constants[slot] = value.ok();
        value
    }

    /// A term that gives the `decisive` value settles the result, whatever the others do.
    fn logic(&mut self, decisive: bool, terms: &'a [Op], scope: Scope<'_, 'a>) -> Eval<'a> {
        let mut fault = None;
        for term in terms {
            match self.eval(term, scope).and_then(Val::truth) {
                Ok(truth) if truth == decisive => return Ok(Val::Bool(decisive)),
                Ok(_) => {}
                Err(error) => fault = fault.or(Some(error)),
            }
        }
        fault.map_or(Ok(Val::Bool(!decisive)), Err)
    }

    fn not(&mut self, operand: &'a Op, scope: Scope<'_, 'a>) -> Eval<'a> {
        let operand = self.eval(operand, scope);
        self.charge(1)?;
        Ok(Val::Bool(!operand?.truth()?))
    }

    fn equal(
        &mut self,
        negated: bool,
        [left, right]: &'a [Op; 2],
        scope: Scope<'_, 'a>,
    ) -> Eval<'a> {
        let (left, right) = (self.eval(left, scope), self.eval(right, scope));
        let price = if negated {
            Price::Compare
        } else {
            Price::Equal
        };
        self.charge(price.of(
            self.heap,
            &[left.unwrap_or(Val::Null), right.unwrap_or(Val::Null)],
        ))?;
        match equal(self.heap, left?, right?) {
            // To the server, a comparison that fails is "not true".
            Err(_) if negated => Ok(Val::Bool(true)),
            same => Ok(Val::Bool(same? != negated)),
        }
    }

    fn conditional(
        &mut self,
        [condition, then, otherwise]: &'a [Op; 3],
        scope: Scope<'_, 'a>,
    ) -> Eval<'a> {
        let branch = if self.eval(condition, scope)?.truth()? {
            then
        } else {
            otherwise
        };
        self.eval(branch, scope)
    }

    fn one_of(&mut self, operand: &'a Op, choices: &'a [Op], scope: Scope<'_, 'a>) -> Eval<'a> {
        let value = self.eval(operand, scope)?;
        let is_it = |choice: &'a Op| match (choice, value) {
            (Op::Text(choice), Val::Text(text)) => **choice == *text,
            (Op::Value(choice), _) => matches!(equal(self.heap, *choice, value), Ok(true)),
            _ => false,
        };
        Ok(Val::Bool(choices.iter().any(is_it)))
    }

    fn fallback(
        &mut self,
        unwraps: bool,
        [first, second]: &'a [Op; 2],
        scope: Scope<'_, 'a>,
    ) -> Eval<'a> {
        match self.eval(first, scope)? {
            Val::Optional(Some(value)) if unwraps => Ok(*value),
            Val::Optional(None) => self.eval(second, scope),
            other => Ok(other),
        }
    }

    /// What `item` adds to its literal.
    fn item(&mut self, item: &'a Item, scope: Scope<'_, 'a>) -> Eval<'a, Option<Val<'a>>> {
        match self.eval(&item.value, scope)? {
            value if !item.optional => Ok(Some(value)),
            Val::Optional(value) => Ok(value.copied()),
            other => Err(self.heap.fault(format_args!(
                "cannot initialize optional list element from non-optional value {other}"
            ))),
        }
    }

    fn list(&mut self, items: &'a [Item], scope: Scope<'_, 'a>) -> Eval<'a> {
        self.charge(LIST_PRICE)?;
        let mut list = self.heap.vec();
        list.reserve_exact(items.len());
        for item in items {
            list.extend(self.item(item, scope)?);
        }
        Ok(Val::List(List::Built(list.into_bump_slice())))
    }

    fn map(&mut self, entries: &'a [(Op, Item)], scope: Scope<'_, 'a>) -> Eval<'a> {
        self.charge(MAP_PRICE)?;
        let mut map = MapBuilder::default();
        for (key, item) in entries {
            map.set(self.heap, self.eval(key, scope)?, self.item(item, scope)?);
        }
        Ok(map.finish(self.heap))
    }

    fn message(
        &mut self,
        is_duration: bool,
        fields: &'a [(i64, Item)],
        scope: Scope<'_, 'a>,
    ) -> Eval<'a> {
        self.charge(MESSAGE_PRICE)?;
        let mut nanos = 0;
        for (unit, item) in fields {
            match self.item(item, scope)? {
                Some(Val::Int(count)) => nanos += i128::from(count) * i128::from(*unit),
                Some(_) => return Err(NO_OVERLOAD),
                None => {}
            }
        }
        if is_duration {
            Ok(Val::Duration(time::saturated(nanos)))
        } else {
            time::shifted(Default::default(), nanos)
        }
    }
}
