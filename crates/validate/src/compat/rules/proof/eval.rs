//! Evaluates a rule in one case of a proof.

use std::cmp::Ordering;
use std::collections::HashSet;

use kindsmith::model::Type;
use kindsmith_cel_syntax::{Expr, Kind, Logic, Operator};
use serde_json::Value;

use super::fields::{Field, Member};
use super::{Case, Choice, Eval, Stop, Unknown, listed_constants};
use crate::compat::rules::constants::{constant, integers_around, numbers_around};
use crate::compat::rules::normal::{is_condition, size_operand};
use crate::compat::rules::parsed::field_name;
use crate::sample::number;

impl<'a> Case<'_, 'a> {
    /// The value of a condition. One that is not understood is an unknown.
    pub(super) fn truth(&self, expr: &'a Expr) -> Eval<'a, bool> {
        self.proof.spend(1);
        let understood = match &expr.kind {
            Kind::Logic(logic, terms) => Some(self.logic(*logic, terms)?),
            Kind::Operation(operator, operands) => self.operation(*operator, operands)?,
            Kind::Has { operand, field } => match self.member_of(operand, &field.text)? {
                Member::Set(_) => Some(true),
                Member::Unset => Some(false),
                Member::Opaque => None,
            },
            _ => constant(expr).and_then(|value| value.as_bool()),
        };
        match understood {
            Some(truth) => Ok(truth),
            None => self.unknown(expr)?.as_bool().ok_or(Stop::Error),
        }
    }

    /// `||` or `&&`. As in CEL, a term that decides the result hides the errors of the others.
    fn logic(&self, logic: Logic, terms: &'a [Expr]) -> Eval<'a, bool> {
        let deciding = logic == Logic::Or;
        let mut result = Ok(!deciding);
        for term in terms {
            match self.truth(term) {
                Ok(value) if value == deciding => return Ok(deciding),
                // An unknown beats an error, since it may yet decide the result.
                Err(stop) if !matches!(result, Err(Stop::Needs(..))) => result = Err(stop),
                _ => {}
            }
        }
        result
    }

    /// The value of a boolean operation; `None` if it is not understood.
    fn operation(&self, operator: Operator, operands: &'a [Expr]) -> Eval<'a, Option<bool>> {
        let is_order = |left, right, test: fn(Ordering) -> bool| {
            Ok(Some(self.order(left, right)?.is_some_and(test)))
        };
        match (operator, operands) {
            (Operator::Not, [operand]) => Ok(Some(!self.truth(operand)?)),
            (Operator::Conditional, [test, then, otherwise]) => {
                let branch = if self.truth(test)? { then } else { otherwise };
                self.truth(branch).map(Some)
            }
            (Operator::In, [term, list]) => self.is_in(term, list),
            (Operator::Equal, [left, right]) => self.equals(left, right),
            (Operator::Less, [left, right]) => is_order(left, right, Ordering::is_lt),
            (Operator::LessOrEqual, [left, right]) => is_order(left, right, Ordering::is_le),
            (Operator::Greater, [left, right]) => is_order(left, right, Ordering::is_gt),
            (Operator::GreaterOrEqual, [left, right]) => is_order(left, right, Ordering::is_ge),
            _ => Ok(None),
        }
    }

    /// Understands `term in [constants]`.
    fn is_in(&self, term: &'a Expr, list: &'a Expr) -> Eval<'a, Option<bool>> {
        let Some(listed) = listed_constants(list).filter(|listed| !listed.is_empty()) else {
            return Ok(None);
        };
        self.proof.spend(listed.len());
        let value = self.term(term)?;
        Ok(Some(listed.iter().any(|item| is_same(item, &value))))
    }

    /// Understands `==` with a constant, between two conditions, and between two fields.
    fn equals(&self, left: &'a Expr, right: &'a Expr) -> Eval<'a, Option<bool>> {
        if let Some(value) = constant(right) {
            return Ok(Some(is_same(&self.term(left)?, &value)));
        }
        if is_condition(left) && is_condition(right) {
            return Ok(Some(self.truth(left)? == self.truth(right)?));
        }
        let (Some(left), Some(right)) = (self.field(left)?, self.field(right)?) else {
            return Ok(None);
        };

        let mut choices = vec![Some(true.into()), Some(false.into())];
        if !left.is_scalar() || !right.is_scalar() {
            choices.push(None);
            // A set equals a list in any order, but the list does not equal the set.
            if !std::ptr::eq(left.old, right.old) {
                return Ok(None);
            }
        }
        let unknown = Unknown::are_equal(left.path, right.path);
        Ok(self.value_of(unknown, || choices)?.as_bool())
    }

    /// How `left` compares with `right`; `None` if they are neither equal nor in an order.
    fn order(&self, left: &'a Expr, right: &'a Expr) -> Eval<'a, Option<Ordering>> {
        if let Some(limit) = constant(right).as_ref().and_then(Value::as_f64) {
            let value = self.term(left)?.as_f64().ok_or(Stop::Error)?;
            return Ok(value.partial_cmp(&limit));
        }
        self.check_reads(left)?;
        self.check_reads(right)?;

        let choices = || {
            let values = [(-1).into(), 0.into(), 1.into(), Value::Null];
            values.into_iter().map(Some).chain([None]).collect()
        };
        let as_ordering = |sign: Value| sign.as_i64().map(|sign| sign.cmp(&0));
        let swapped = Unknown::Order(right, left);
        if left != right && self.assumption(&swapped).is_some() {
            return Ok(as_ordering(self.value_of(swapped, choices)?).map(Ordering::reverse));
        }
        let sign = self.value_of(Unknown::Order(left, right), choices)?;
        Ok(as_ordering(sign))
    }

    /// The value of `expr`, which is compared with a constant.
    fn term(&self, expr: &'a Expr) -> Eval<'a> {
        if let Some(value) = constant(expr) {
            return Ok(value);
        }
        match &expr.kind {
            Kind::Operation(Operator::Conditional, operands) => {
                let branch = if self.truth(&operands[0])? { 1 } else { 2 };
                self.term(&operands[branch])
            }
            Kind::Operation(Operator::Add, terms) if is_count(expr) => {
                let mut sum = 0.0;
                for term in terms {
                    sum += self.term(term)?.as_f64().ok_or(Stop::Error)?;
                }
                Ok(number(sum))
            }
            _ if is_condition(expr) => self.truth(expr).map(Value::from),
            _ => self.unknown(expr),
        }
    }

    /// What is assumed of `expr`.
    fn unknown(&self, expr: &'a Expr) -> Eval<'a> {
        if let Some(field) = self.field(expr)? {
            let unknown = Unknown::Field(field.path.clone());
            return self.value_of(unknown, || self.choices_of_field(expr, &field));
        }
        self.check_reads(expr)?;
        self.value_of(Unknown::Value(expr), || self.choices_of_result(expr))
    }

    /// Fails if `expr` is sure to, because it reads a field that is not set.
    fn check_reads(&self, expr: &'a Expr) -> Eval<'a, ()> {
        self.proof.spend(1);
        match &expr.kind {
            Kind::Select { .. } => self.field(expr).map(drop),
            Kind::Comprehension(each) => self.check_reads(&each.range),
            // These may leave an operand unevaluated.
            Kind::Call { function, .. } if matches!(&*function.text, "or" | "orValue") => Ok(()),
            Kind::Operation(Operator::Conditional | Operator::Index, _) => Ok(()),
            Kind::Operation(Operator::OptionalIndex | Operator::In, _) => Ok(()),
            Kind::Call { .. } | Kind::Operation(..) => expr
                .children()
                .try_for_each(|operand| self.check_reads(operand)),
            _ => Ok(()),
        }
    }

    fn choices_of_field(&self, expr: &Expr, field: &Field) -> Vec<Choice> {
        let node = field.old;
        let constants = self.constants_for(expr);
        let cuts = numbers_among(&constants);
        let values = match field.plain_type() {
            _ if field.is_scalar() && !node.allowed.is_empty() => node.allowed.clone(),
            Some(Type::Boolean) => vec![true.into(), false.into()],
            Some(Type::Integer) => as_values(integers_around(&cuts, node.minimum, node.maximum)),
            Some(Type::Number) => as_values(numbers_around(&cuts)),
            Some(Type::String) => constants.into_iter().chain([Value::Null]).collect(),
            _ => return any_value(constants),
        };
        values.into_iter().map(Some).collect()
    }

    fn choices_of_result(&self, expr: &'a Expr) -> Vec<Choice> {
        let constants = self.constants_for(expr);
        let Some(operand) = size_operand(expr) else {
            return any_value(constants);
        };
        let field = self.set_field(operand);
        let bounds = field.and_then(|field| match (field.plain_type()?, field.old) {
            (Type::String, node) => Some((node.min_length, node.max_length)),
            (Type::Array, node) => Some((node.min_items, node.max_items)),
            (_, node) if field.is_list_or_map() => Some((node.min_properties, node.max_properties)),
            _ => None,
        });
        let (min, max) = bounds.unwrap_or_default();
        let (min, max) = (min.unwrap_or(0) as f64, max.map(|max| max as f64));
        let sizes = as_values(integers_around(&numbers_among(&constants), Some(min), max));
        let failure = bounds.is_none().then_some(None);
        sizes.into_iter().map(Some).chain(failure).collect()
    }

    /// Each constant that a rule compares `expr` with. One field may have two spellings, such as
    /// `self.namespace` and `self.__namespace__`.
    fn constants_for(&self, expr: &Expr) -> Vec<Value> {
        let comparisons = &self.proof.comparisons;
        self.proof.spend(comparisons.len());
        let mut constants = Vec::new();
        for (term, value) in comparisons {
            let is_about_it = match (&term.kind, &expr.kind) {
                (Kind::Select { .. }, Kind::Select { .. }) => field_name(term) == field_name(expr),
                _ => *term == expr,
            };
            if is_about_it {
                constants.push(value.clone());
            }
        }
        let mut seen = HashSet::new();
        constants.retain(|value| seen.insert(value.clone()));
        constants
    }
}

impl<'a> Unknown<'a> {
    pub(super) fn are_equal(one: Vec<&'a str>, other: Vec<&'a str>) -> Self {
        if one <= other {
            Self::AreEqual(one, other)
        } else {
            Self::AreEqual(other, one)
        }
    }
}

/// The choices for a value of any type that is compared with `constants`, and that may fail.
fn any_value(constants: Vec<Value>) -> Vec<Choice> {
    let mut values = vec![true.into(), false.into()];
    let cuts = numbers_among(&constants);
    if !cuts.is_empty() {
        values.extend(as_values(numbers_around(&cuts)));
    }
    if !constants.is_empty() {
        values.push(Value::Null);
    }
    values.extend(constants.into_iter().filter(Value::is_string));
    values.into_iter().map(Some).chain([None]).collect()
}

fn numbers_among(constants: &[Value]) -> Vec<f64> {
    constants.iter().filter_map(Value::as_f64).collect()
}

fn as_values(numbers: Vec<f64>) -> Vec<Value> {
    numbers.into_iter().map(number).collect()
}

/// CEL's `==`, for which 1 and 1.0 are the same.
fn is_same(one: &Value, other: &Value) -> bool {
    one == other || (one.is_number() && one.as_f64() == other.as_f64())
}

/// Whether `expr` is a sum of small terms such as `(has(self.a) ? 1 : 0)`.
fn is_count(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Operation(Operator::Add, operands) => operands.iter().all(is_count),
        Kind::Operation(Operator::Conditional, operands) => operands[1..].iter().all(is_count),
        _ => constant(expr)
            .and_then(|value| value.as_i64())
            .is_some_and(|value| i32::try_from(value).is_ok()),
    }
}
