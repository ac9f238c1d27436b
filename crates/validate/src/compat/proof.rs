//! Proves that a rule holds for every object that was valid before.
//!
//! The rule is run on unknowns: whether each field is set, what it is set to, and the outcome of each
//! part that is not plain logic. Each unknown that the run needs is given each of its few telling values
//! in turn. The proof fails on any case where the old rules hold and this one does not.

use std::collections::HashSet;

use kindsmith::model::{Node, Type};
use kindsmith_cel_syntax::{Expr, Kind, Literal, Logic, Macro, Operator, unescape};
use serde_json::Value;

use super::fields::IMPLICIT;
use super::rules::Parsed;
use super::schema::Pair;
use crate::sample::{Sampler, number, sample, texts_of_length};

/// After this many cases the rule counts as unproved.
const MOST_CASES: usize = 20_000;

/// Each case runs every rule of the node, so many or long rules get fewer cases.
const MOST_STEPS: usize = 2_000_000;

/// Whether `rule` holds wherever `premises` and the old schema do.
pub(super) fn follows(pair: Pair, premises: &[Parsed], rule: &Parsed) -> bool {
    let Some(goal) = &rule.tree else { return false };
    // A transition rule says nothing about a create, so it can only vouch for one that is skipped alike.
    let always_ran = |it: &&Parsed| {
        !is_transition(it)
            || is_transition(rule) && it.runs_on_create_too() == rule.runs_on_create_too()
    };
    let premises: Vec<_> = premises
        .iter()
        .filter(always_ran)
        .filter_map(|it| it.tree.as_ref())
        .collect();
    let this = Field {
        path: Vec::new(),
        old: Some(pair.old),
        new: pair.new,
    };
    let names = ["self"]
        .into_iter()
        .chain((!rule.runs_on_create_too()).then_some("oldSelf"));
    let variables = names
        .map(|name| {
            (
                name,
                Field {
                    path: vec![name],
                    ..this.clone()
                },
            )
        })
        .collect();
    let all = || premises.iter().copied().chain([goal]);
    let literals = all().flat_map(literals).filter(|it| !it.is_boolean());
    let (numbers, texts): (Vec<_>, Vec<_>) = literals.partition(Value::is_number);
    let comparisons = numbers.len() + texts.len();
    let (numbers, texts) = (
        around(&numbers, 0.5),
        around(&[texts, vec!["\0".into()]].concat(), 0.0),
    );
    let steps_per_case =
        all().map(size).sum::<usize>() + comparisons * numbers.len().max(texts.len());
    let mut cases = MOST_CASES.min(MOST_STEPS / steps_per_case);
    Case {
        variables,
        numbers,
        texts,
        assumed: Vec::new(),
    }
    .proves(&premises, goal, &mut cases)
}

fn size(expr: &Expr) -> usize {
    1 + expr.children().map(size).sum::<usize>()
}

pub(super) fn is_transition(rule: &Parsed) -> bool {
    fn mentions(expr: &Expr) -> bool {
        matches!(&expr.kind, Kind::Ident(name) if name == "oldSelf")
            || expr.children().any(mentions)
    }
    rule.tree.as_ref().is_some_and(mentions)
}

/// Values of `node` on both sides of each constant in `rule`, for a witness.
pub(super) fn telling_values(node: &Node, rule: &Parsed) -> Vec<Value> {
    let constants: Vec<_> = rule.tree.iter().flat_map(literals).collect();
    let for_node = |node: &Node| -> Vec<Value> {
        let near = around(&constants, 1.0);
        let sizes = near
            .iter()
            .filter_map(Value::as_u64)
            .filter(|&size| size <= 1024)
            .map(|size| size as usize);
        match node.ty {
            Some(Type::Array) => sizes
                .map(|size| Sampler::default().list(node, size))
                .collect(),
            Some(Type::String) => sizes
                .filter_map(|size| texts_of_length("a", size).next())
                .chain(near.clone())
                .collect(),
            _ => near,
        }
    };
    let base = Some(sample(node)).filter(Value::is_object);
    let mentioned = node
        .properties
        .iter()
        .filter(|(name, _)| rule.rule.rule.contains(*name));
    let with_field = mentioned
        .flat_map(|(name, field)| for_node(field).into_iter().map(move |value| (name, value)));
    let objects = with_field.filter_map(|(name, value)| {
        let mut object = base.clone()?;
        object[name] = value;
        Some(object)
    });
    objects.chain(for_node(node)).collect()
}

fn constant(expr: &Expr) -> Option<Value> {
    match &expr.kind {
        Kind::Literal(Literal::Bool(flag)) => Some((*flag).into()),
        Kind::Literal(Literal::Int(int)) if int.unsigned_abs() < 1 << 50 => Some((*int).into()),
        Kind::Literal(Literal::String(text)) => Some(text.as_str().into()),
        _ => None,
    }
}

fn literals(expr: &Expr) -> Vec<Value> {
    constant(expr)
        .into_iter()
        .chain(expr.children().flat_map(literals))
        .collect()
}

/// Each of `constants`, and for a number its neighbours at `distance`.
fn around(constants: &[Value], distance: f64) -> Vec<Value> {
    let near = |constant: &Value| match constant.as_f64() {
        Some(middle) => [middle, middle + distance, middle - distance]
            .map(number)
            .to_vec(),
        None => vec![constant.clone()],
    };
    let mut seen = HashSet::new();
    constants
        .iter()
        .flat_map(near)
        .filter(|value| seen.insert(value.clone()))
        .collect()
}

/// A field that a rule names.
#[derive(Clone)]
struct Field<'a> {
    path: Vec<&'a str>,
    /// `None` for a new field, which no object that was valid has.
    old: Option<&'a Node>,
    new: &'a Node,
}

#[derive(Clone, PartialEq)]
enum Unknown<'a> {
    IsSet(Vec<&'a str>),
    Value(&'a Expr),
}

/// Why a run has no value.
enum Stop<'a> {
    /// CEL would give an error.
    Error,
    /// It depends on this unknown, which may be any of these; `None` is an error.
    Needs(Unknown<'a>, Vec<Option<Value>>),
}

type Run<'a, T = Value> = Result<T, Stop<'a>>;

#[derive(Clone)]
struct Case<'a> {
    variables: Vec<(&'a str, Field<'a>)>,
    /// What a term may be: each constant of the rules, and something on either side of it.
    numbers: Vec<Value>,
    texts: Vec<Value>,
    assumed: Vec<(Unknown<'a>, Option<Value>)>,
}

impl<'a> Case<'a> {
    fn proves(&mut self, premises: &[&'a Expr], goal: &'a Expr, cases_left: &mut usize) -> bool {
        let holds = |expr| match self.truth(expr) {
            Err(Stop::Error) => Ok(false),
            run => run,
        };
        let is_fine = holds(goal).and_then(|reached| {
            let mut runs: Vec<_> = premises
                .iter()
                .filter(|_| !reached)
                .map(|premise| holds(premise))
                .collect();
            let was_invalid = runs.iter().any(|run| matches!(run, Ok(false)));
            runs.retain(|run| run.is_err() && !was_invalid);
            runs.into_iter()
                .next()
                .unwrap_or(Ok(reached || was_invalid))
        });
        let Err(Stop::Needs(unknown, choices)) = is_fine else {
            return matches!(is_fine, Ok(true));
        };
        choices.into_iter().all(|choice| {
            let Some(left) = cases_left
                .checked_sub(1)
                .filter(|_| self.assumed.len() < 64)
            else {
                return false;
            };
            *cases_left = left;
            self.assumed.push((unknown.clone(), choice));
            let is_proved = self.proves(premises, goal, cases_left);
            self.assumed.pop();
            is_proved
        })
    }

    fn truth(&self, expr: &'a Expr) -> Run<'a, bool> {
        let known = match &expr.kind {
            Kind::Literal(Literal::Bool(flag)) => Some(*flag),
            Kind::Has { operand, field } => self
                .field(operand)?
                .and_then(|owner| self.member(&owner, &field.text))
                .transpose()?
                .map(|it| it.is_some()),
            Kind::Logic(logic, terms) => Some(self.logic(*logic == Logic::Or, terms)?),
            Kind::Operation(operator, operands) => self.operation(*operator, operands)?,
            Kind::Comprehension(each) if each.kind == Macro::All && each.second.is_none() => self
                .holds_for_any_item(&each.range, &each.first, &each.body)?
                .then_some(true),
            _ => None,
        };
        known.map_or_else(
            || {
                self.unknown(expr, &[true.into(), false.into()])
                    .map(|value| value == true)
            },
            Ok,
        )
    }

    /// `||` or `&&`: a term that is `decisive` absorbs the errors of the others.
    fn logic(&self, decisive: bool, terms: &'a [Expr]) -> Run<'a, bool> {
        let mut runs: Vec<_> = terms.iter().map(|term| self.truth(term)).collect();
        if runs
            .iter()
            .any(|run| matches!(run, Ok(value) if *value == decisive))
        {
            return Ok(decisive);
        }
        runs.retain(Result::is_err);
        runs.sort_by_key(|run| matches!(run, Err(Stop::Error)));
        runs.into_iter().next().unwrap_or(Ok(!decisive))
    }

    fn operation(&self, operator: Operator, operands: &'a [Expr]) -> Run<'a, Option<bool>> {
        use Operator::{
            Conditional, Equal, Greater, GreaterOrEqual, In, Less, LessOrEqual, Not, NotEqual,
        };
        Ok(match (operator, operands) {
            (Not, [operand]) => Some(!self.truth(operand)?),
            (Conditional, [test, then, otherwise]) => {
                Some(self.truth(if self.truth(test)? { then } else { otherwise })?)
            }
            (
                In,
                [
                    term,
                    Expr {
                        kind: Kind::List(items),
                        ..
                    },
                ],
            ) => {
                match items
                    .iter()
                    .map(|it| constant(&it.value))
                    .collect::<Option<Vec<_>>>()
                {
                    Some(listed) if !listed.is_empty() => {
                        Some(listed.contains(&self.term(term, &listed[0])?))
                    }
                    _ => None,
                }
            }
            (Equal | NotEqual, [left, right]) if is_logic(left) && is_logic(right) => {
                Some((self.truth(left)? == self.truth(right)?) == (operator == Equal))
            }
            (Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual, [term, right]) => {
                match constant(right) {
                    Some(limit) if matches!(operator, Equal | NotEqual) => {
                        Some((self.term(term, &limit)? == limit) == (operator == Equal))
                    }
                    Some(limit) if limit.is_number() => {
                        let (value, limit) = (
                            self.term(term, &limit)?.as_f64().ok_or(Stop::Error)?,
                            limit.as_f64().unwrap_or(0.0),
                        );
                        Some(if value == limit {
                            matches!(operator, LessOrEqual | GreaterOrEqual)
                        } else {
                            (value < limit) == matches!(operator, Less | LessOrEqual)
                        })
                    }
                    _ => None,
                }
            }
            _ => None,
        })
    }

    /// The value of `expr`, which is compared with the constant `like`.
    fn term(&self, expr: &'a Expr, like: &Value) -> Run<'a> {
        match (&expr.kind, like) {
            (_, Value::Bool(_)) => self.truth(expr).map(Value::from),
            _ if is_count(expr) => self.count(expr).map(Value::from),
            (_, Value::Number(_)) => self.unknown(expr, &self.numbers),
            _ => self.unknown(expr, &self.texts),
        }
    }

    fn count(&self, expr: &'a Expr) -> Run<'a, i64> {
        match &expr.kind {
            Kind::Operation(Operator::Conditional, operands) => {
                self.count(&operands[if self.truth(&operands[0])? { 1 } else { 2 }])
            }
            Kind::Operation(_, operands) => operands
                .iter()
                .try_fold(0, |sum: i64, it| Ok(sum.saturating_add(self.count(it)?))),
            _ => constant(expr).and_then(|it| it.as_i64()).ok_or(Stop::Error),
        }
    }

    /// What is assumed of `expr`, which is one of `telling` unless the old schema knows better.
    fn unknown(&self, expr: &'a Expr, telling: &[Value]) -> Run<'a> {
        let is_scalar = |it: &&Node| {
            matches!(it.ty, Some(Type::String | Type::Integer | Type::Boolean)) && !it.nullable
        };
        let choices = match self
            .field(expr)?
            .and_then(|field| field.old)
            .filter(is_scalar)
        {
            Some(node) if !node.allowed.is_empty() => {
                node.allowed.iter().cloned().map(Some).collect()
            }
            Some(node) if node.is(Type::Integer) => whole_numbers(node, &self.numbers)
                .into_iter()
                .map(Some)
                .collect(),
            Some(_) => telling.iter().cloned().map(Some).collect(),
            None => telling.iter().cloned().map(Some).chain([None]).collect(),
        };
        self.assumption(Unknown::Value(expr), choices)
    }

    fn assumption(&self, unknown: Unknown<'a>, choices: Vec<Option<Value>>) -> Run<'a> {
        match self.assumed.iter().find(|(assumed, _)| *assumed == unknown) {
            Some((_, value)) => value.clone().ok_or(Stop::Error),
            None => Err(Stop::Needs(unknown, choices)),
        }
    }

    /// The field that `expr` reads, if it is a plain chain of names. Reading one that is not set is an error.
    fn field(&self, expr: &'a Expr) -> Run<'a, Option<Field<'a>>> {
        match &expr.kind {
            Kind::Ident(name) => Ok(self
                .variables
                .iter()
                .rev()
                .find(|(variable, _)| variable == name)
                .map(|(_, it)| it.clone())),
            Kind::Select {
                operand,
                field,
                optional: false,
            } => {
                let member = self
                    .field(operand)?
                    .and_then(|owner| self.member(&owner, &field.text))
                    .transpose()?;
                member.map(|field| field.ok_or(Stop::Error)).transpose()
            }
            _ => Ok(None),
        }
    }

    /// The field `name` of `owner` if it is set. The outer `None`: nothing is known about it.
    fn member(&self, owner: &Field<'a>, name: &str) -> Option<Run<'a, Option<Field<'a>>>> {
        let (name, new) = owner.new.properties.get_key_value(&*unescape(name)?)?;
        let old_owner = owner
            .old
            .filter(|it| !it.nullable && !owner.path.contains(&"metadata"))?;
        let field = Field {
            path: [&owner.path[..], &[name]].concat(),
            old: old_owner.properties.get(name),
            new,
        };
        let is_set = match field.old {
            None if new.default.is_some()
                || old_owner.preserves_unknown_fields()
                || IMPLICIT.contains(&name.as_str()) =>
            {
                return None;
            }
            None => Ok(false),
            Some(old) if !old.nullable && (old_owner.requires(name) || old.default.is_some()) => {
                Ok(true)
            }
            Some(_) => self
                .assumption(
                    Unknown::IsSet(field.path.clone()),
                    vec![Some(true.into()), Some(false.into())],
                )
                .map(|it| it == true),
        };
        Some(is_set.map(|is_set| is_set.then_some(field)))
    }

    /// Whether `body` is true of whatever item of `range` that `variable` stands for.
    fn holds_for_any_item(
        &self,
        range: &'a Expr,
        variable: &'a str,
        body: &'a Expr,
    ) -> Run<'a, bool> {
        let Some(Field { path, old, new }) = self.field(range)? else {
            return Ok(false);
        };
        let Some((old, new)) = old.and_then(Node::item).zip(new.item()) else {
            return Ok(false);
        };
        let mut inner = Case {
            assumed: Vec::new(),
            ..self.clone()
        };
        inner.variables.push((
            variable,
            Field {
                path: [&path[..], &["[]", variable]].concat(),
                old: Some(old),
                new,
            },
        ));
        Ok(self.variables.len() < 5 && inner.proves(&[], body, &mut 64))
    }
}

fn is_logic(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        Kind::Has { .. }
            | Kind::Logic(..)
            | Kind::Operation(
                Operator::Not | Operator::Equal | Operator::NotEqual | Operator::In,
                _
            )
    )
}

/// Whether `expr` is a sum of terms such as `(has(self.a) ? 1 : 0)`.
fn is_count(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Operation(Operator::Add, operands) => operands.iter().all(is_count),
        Kind::Operation(Operator::Conditional, operands) => operands[1..].iter().all(is_count),
        _ => constant(expr).is_some_and(|it| it.is_i64()),
    }
}

/// An integer of `node` in each stretch that the whole `constants` cut its range into.
fn whole_numbers(node: &Node, constants: &[Value]) -> Vec<Value> {
    let limits = [node.minimum, node.maximum].map(|limit| limit.map(f64::trunc));
    let edges = constants
        .iter()
        .filter(|it| it.is_i64())
        .cloned()
        .chain(limits.into_iter().flatten().map(number));
    let [least, most] = limits;
    let mut values = around(&edges.collect::<Vec<_>>(), 1.0);
    values.retain(|it| {
        it.as_f64().is_some_and(|it| {
            least.is_none_or(|least| it >= least) && most.is_none_or(|most| it <= most)
        })
    });
    values
}
