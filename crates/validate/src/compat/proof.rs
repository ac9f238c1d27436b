//! Proves that a rule holds for every object that was valid before.
//!
//! The rule is evaluated on unknowns: whether each field is set, its value, and the result of each
//! part that is not plain logic. When evaluation needs an unknown, the proof splits into one case
//! for each value that could make a difference. It fails on any case where the old rules hold and
//! this one does not.

use kindsmith::model::{Node, Type};
use kindsmith_cel_syntax::{Expr, Kind, Literal, Logic, Macro, Operator, unescape};
use serde_json::Value;

use super::constants::{constant, constants_in, integers_between, with_neighbours};
use super::pair::{IMPLICIT_FIELDS, NodePair};
use super::parsed_rule::ParsedRule;

/// After this many cases the rule counts as unproved.
const MAX_CASES: usize = 20_000;

/// Each case runs every rule of the node, so many or long rules get fewer cases.
const MAX_STEPS: usize = 2_000_000;

/// How many unknowns one case may fix, which bounds the depth of recursion.
const MAX_ASSUMPTIONS: usize = 64;

/// The cases for the body of each `all()`.
const MAX_CASES_IN_LOOP: usize = 64;

/// `self`, `oldSelf` and the variables of nested loops.
const MAX_VARIABLES: usize = 5;

/// Whether `rule` holds wherever `old_rules` and the old schema do.
pub(super) fn follows(pair: NodePair, old_rules: &[ParsedRule], rule: &ParsedRule) -> bool {
    let Some(goal) = &rule.tree else { return false };
    let premises: Vec<_> = old_rules
        .iter()
        .filter(|old| ran_whenever(old, rule))
        .filter_map(|old| old.tree.as_ref())
        .collect();
    let all_rules = || premises.iter().copied().chain([goal]);

    let variable = |name| Variable {
        name,
        field: Field {
            path: vec![name],
            old: Some(pair.old),
            new: pair.new,
        },
    };
    let mut variables = vec![variable("self")];
    if !rule.runs_on_create_too() {
        variables.push(variable("oldSelf"));
    }

    let constants = all_rules()
        .flat_map(constants_in)
        .filter(|value| !value.is_boolean());
    let (numbers, mut texts): (Vec<_>, Vec<_>) = constants.partition(Value::is_number);
    let comparisons = numbers.len() + texts.len();
    // Stands for any text that no rule names.
    texts.push("\0".into());
    let mut case = Case {
        variables,
        numbers: with_neighbours(&numbers, 0.5),
        texts: with_neighbours(&texts, 0.0),
        assumed: Vec::new(),
    };

    let choices = case.numbers.len().max(case.texts.len());
    let steps_per_case = all_rules().map(size).sum::<usize>() + comparisons * choices;
    let mut cases_left = MAX_CASES.min(MAX_STEPS / steps_per_case);
    case.proves(&premises, goal, &mut cases_left)
}

/// Whether `old` ran on every write that `rule` runs on. A transition rule skips creates.
fn ran_whenever(old: &ParsedRule, rule: &ParsedRule) -> bool {
    !old.is_transition()
        || (rule.is_transition() && old.runs_on_create_too() == rule.runs_on_create_too())
}

fn size(expr: &Expr) -> usize {
    1 + expr.children().map(size).sum::<usize>()
}

#[derive(Clone)]
struct Variable<'a> {
    name: &'a str,
    field: Field<'a>,
}

/// A field that a rule names.
#[derive(Clone)]
struct Field<'a> {
    path: Vec<&'a str>,
    /// `None` for a new field, which no object that was valid has.
    old: Option<&'a Node>,
    new: &'a Node,
}

/// What is known about a field of an object.
enum Member<'a> {
    Set(Field<'a>),
    Unset,
    /// The schema does not describe it well enough.
    Opaque,
}

#[derive(Clone, PartialEq)]
enum Unknown<'a> {
    IsSet(Vec<&'a str>),
    Value(&'a Expr),
}

/// What an unknown may turn out to be. `None` is a CEL error.
type Choice = Option<Value>;

/// Why an evaluation has no value.
enum Stop<'a> {
    /// CEL would give an error.
    Error,
    /// It depends on this unknown, which may be any of these choices.
    Needs(Unknown<'a>, Vec<Choice>),
}

type Eval<'a, T = Value> = Result<T, Stop<'a>>;

/// A set of objects: those that fit what is assumed so far.
#[derive(Clone)]
struct Case<'a> {
    variables: Vec<Variable<'a>>,
    /// What a number may be: each constant of the rules, and one on either side of it.
    numbers: Vec<Value>,
    /// What a text may be: each constant of the rules, and one other.
    texts: Vec<Value>,
    assumed: Vec<(Unknown<'a>, Choice)>,
}

impl<'a> Case<'a> {
    /// Whether `premises` imply `goal` in this case, and in all cases that it splits into.
    fn proves(&mut self, premises: &[&'a Expr], goal: &'a Expr, cases_left: &mut usize) -> bool {
        let (unknown, choices) = match self.implies(premises, goal) {
            Ok(implies) => return implies,
            Err(Stop::Error) => return false,
            Err(Stop::Needs(unknown, choices)) => (unknown, choices),
        };

        for choice in choices {
            if *cases_left == 0 || self.assumed.len() >= MAX_ASSUMPTIONS {
                return false;
            }
            *cases_left -= 1;
            self.assumed.push((unknown.clone(), choice));
            let is_proved = self.proves(premises, goal, cases_left);
            self.assumed.pop();
            if !is_proved {
                return false;
            }
        }
        true
    }

    /// Whether `goal` passes, or else a premise fails so that the object was invalid anyway.
    fn implies(&self, premises: &[&'a Expr], goal: &'a Expr) -> Eval<'a, bool> {
        if self.passes(goal)? {
            return Ok(true);
        }
        let mut undecided = None;
        for premise in premises {
            match self.passes(premise) {
                Ok(true) => {}
                Ok(false) => return Ok(true),
                Err(needs) => undecided = undecided.or(Some(needs)),
            }
        }
        undecided.map_or(Ok(false), Err)
    }

    /// Whether the server accepts `rule`, which it does not on an error.
    fn passes(&self, rule: &'a Expr) -> Eval<'a, bool> {
        match self.truth(rule) {
            Err(Stop::Error) => Ok(false),
            other => other,
        }
    }

    /// The value of a boolean expression. One that is not understood is an unknown.
    fn truth(&self, expr: &'a Expr) -> Eval<'a, bool> {
        match &expr.kind {
            Kind::Literal(Literal::Bool(flag)) => return Ok(*flag),
            Kind::Logic(logic, terms) => return self.logic(*logic, terms),
            Kind::Has { operand, field } => match self.member_of(operand, &field.text)? {
                Member::Set(_) => return Ok(true),
                Member::Unset => return Ok(false),
                Member::Opaque => {}
            },
            Kind::Operation(operator, operands) => {
                if let Some(truth) = self.operation(*operator, operands)? {
                    return Ok(truth);
                }
            }
            Kind::Comprehension(each) => {
                let is_all = each.kind == Macro::All && each.second.is_none();
                if is_all && self.holds_for_every_item(&each.range, &each.first, &each.body)? {
                    return Ok(true);
                }
            }
            _ => {}
        }
        Ok(self.unknown(expr, &[true.into(), false.into()])? == true)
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
        match (operator, operands) {
            (Operator::Not, [operand]) => Ok(Some(!self.truth(operand)?)),
            (Operator::Conditional, [test, then, otherwise]) => {
                let branch = if self.truth(test)? { then } else { otherwise };
                self.truth(branch).map(Some)
            }
            (Operator::In, [term, list]) => self.is_in(term, list),
            (Operator::Equal, [left, right]) => self.equals(left, right),
            (Operator::NotEqual, [left, right]) => {
                Ok(self.equals(left, right)?.map(|is_equal| !is_equal))
            }
            (Operator::Less, [left, right]) => self.compares(left, right, f64::lt),
            (Operator::LessOrEqual, [left, right]) => self.compares(left, right, f64::le),
            (Operator::Greater, [left, right]) => self.compares(left, right, f64::gt),
            (Operator::GreaterOrEqual, [left, right]) => self.compares(left, right, f64::ge),
            _ => Ok(None),
        }
    }

    /// Understands `term in [constants]`.
    fn is_in(&self, term: &'a Expr, list: &'a Expr) -> Eval<'a, Option<bool>> {
        let Kind::List(items) = &list.kind else {
            return Ok(None);
        };
        let listed: Option<Vec<_>> = items.iter().map(|item| constant(&item.value)).collect();
        match listed {
            Some(listed) if !listed.is_empty() => {
                Ok(Some(listed.contains(&self.term(term, &listed[0])?)))
            }
            _ => Ok(None),
        }
    }

    /// Understands `==` between two conditions, and between a term and a constant.
    fn equals(&self, left: &'a Expr, right: &'a Expr) -> Eval<'a, Option<bool>> {
        if is_logic(left) && is_logic(right) {
            return Ok(Some(self.truth(left)? == self.truth(right)?));
        }
        match constant(right) {
            Some(value) => Ok(Some(self.term(left, &value)? == value)),
            None => Ok(None),
        }
    }

    /// Understands the comparison of a term with a constant number.
    fn compares(
        &self,
        left: &'a Expr,
        right: &'a Expr,
        test: fn(&f64, &f64) -> bool,
    ) -> Eval<'a, Option<bool>> {
        let Some(limit) = constant(right).as_ref().and_then(Value::as_f64) else {
            return Ok(None);
        };
        let value = self.term(left, &limit.into())?;
        Ok(Some(test(&value.as_f64().ok_or(Stop::Error)?, &limit)))
    }

    /// The value of `expr`, which is compared with the constant `like`.
    fn term(&self, expr: &'a Expr, like: &Value) -> Eval<'a> {
        if like.is_boolean() {
            self.truth(expr).map(Value::from)
        } else if is_count(expr) {
            self.count(expr).map(Value::from)
        } else if like.is_number() {
            self.unknown(expr, &self.numbers)
        } else {
            self.unknown(expr, &self.texts)
        }
    }

    /// The value of an expression that [`is_count`].
    fn count(&self, expr: &'a Expr) -> Eval<'a, i64> {
        match &expr.kind {
            Kind::Operation(Operator::Conditional, operands) => {
                let branch = if self.truth(&operands[0])? { 1 } else { 2 };
                self.count(&operands[branch])
            }
            Kind::Operation(_, terms) => {
                let mut sum: i64 = 0;
                for term in terms {
                    sum = sum.saturating_add(self.count(term)?);
                }
                Ok(sum)
            }
            _ => constant(expr)
                .and_then(|value| value.as_i64())
                .ok_or(Stop::Error),
        }
    }

    /// What is assumed of `expr`, which is one of `usual` unless the old schema knows better.
    fn unknown(&self, expr: &'a Expr, usual: &[Value]) -> Eval<'a> {
        let is_scalar = |node: &&Node| {
            matches!(node.ty, Some(Type::String | Type::Integer | Type::Boolean)) && !node.nullable
        };
        let scalar = self
            .field(expr)?
            .and_then(|field| field.old)
            .filter(is_scalar);
        let values = match scalar {
            Some(node) if !node.allowed.is_empty() => node.allowed.clone(),
            Some(node) if node.is(Type::Integer) => integers_between(node, &self.numbers),
            _ => usual.to_vec(),
        };

        let mut choices: Vec<_> = values.into_iter().map(Some).collect();
        // Anything but reading a scalar field may fail.
        if scalar.is_none() {
            choices.push(None);
        }
        self.assumption(Unknown::Value(expr), choices)
    }

    /// The value that this case gives `unknown`, or else a request to split on `choices`.
    fn assumption(&self, unknown: Unknown<'a>, choices: Vec<Choice>) -> Eval<'a> {
        match self.assumed.iter().find(|(assumed, _)| *assumed == unknown) {
            Some((_, value)) => value.clone().ok_or(Stop::Error),
            None => Err(Stop::Needs(unknown, choices)),
        }
    }

    /// The field that `expr` reads, if it is a plain chain of names. An unset one is an error.
    fn field(&self, expr: &'a Expr) -> Eval<'a, Option<Field<'a>>> {
        match &expr.kind {
            Kind::Ident(name) => {
                let innermost = self
                    .variables
                    .iter()
                    .rfind(|variable| variable.name == name);
                Ok(innermost.map(|variable| variable.field.clone()))
            }
            Kind::Select {
                operand,
                field,
                optional: false,
            } => match self.member_of(operand, &field.text)? {
                Member::Set(field) => Ok(Some(field)),
                Member::Unset => Err(Stop::Error),
                Member::Opaque => Ok(None),
            },
            _ => Ok(None),
        }
    }

    /// The field of `object` that CEL spells as `escaped`.
    fn member_of(&self, object: &'a Expr, escaped: &str) -> Eval<'a, Member<'a>> {
        let Some(owner) = self.field(object)? else {
            return Ok(Member::Opaque);
        };
        let declared =
            unescape(escaped).and_then(|name| owner.new.properties.get_key_value(&*name));
        let (Some((name, new)), Some(old_owner)) = (declared, owner.old) else {
            return Ok(Member::Opaque);
        };
        if old_owner.nullable || owner.path.contains(&"metadata") {
            return Ok(Member::Opaque);
        }

        let Some(old) = old_owner.properties.get(name) else {
            let may_be_set = new.default.is_some()
                || old_owner.preserves_unknown_fields()
                || IMPLICIT_FIELDS.contains(&name.as_str());
            return Ok(if may_be_set {
                Member::Opaque
            } else {
                Member::Unset
            });
        };

        let path = [&owner.path[..], &[name]].concat();
        let is_always_set = !old.nullable && (old_owner.requires(name) || old.default.is_some());
        if !is_always_set {
            let choices = vec![Some(true.into()), Some(false.into())];
            if self.assumption(Unknown::IsSet(path.clone()), choices)? == false {
                return Ok(Member::Unset);
            }
        }
        Ok(Member::Set(Field {
            path,
            old: Some(old),
            new,
        }))
    }

    /// Whether `body` is proved for whichever item of `list` the variable `name` stands for.
    fn holds_for_every_item(
        &self,
        list: &'a Expr,
        name: &'a str,
        body: &'a Expr,
    ) -> Eval<'a, bool> {
        let Some(list) = self.field(list)? else {
            return Ok(false);
        };
        let (Some(old), Some(new)) = (list.old.and_then(Node::item), list.new.item()) else {
            return Ok(false);
        };
        if self.variables.len() >= MAX_VARIABLES {
            return Ok(false);
        }

        let field = Field {
            path: [&list.path[..], &["[]", name]].concat(),
            old: Some(old),
            new,
        };
        let mut inner = Case {
            assumed: Vec::new(),
            ..self.clone()
        };
        inner.variables.push(Variable { name, field });
        let mut cases_left = MAX_CASES_IN_LOOP;
        Ok(inner.proves(&[], body, &mut cases_left))
    }
}

/// Whether `expr` is a condition, judging by its form alone.
fn is_logic(expr: &Expr) -> bool {
    use Operator::{Equal, In, Not, NotEqual};
    matches!(
        expr.kind,
        Kind::Has { .. } | Kind::Logic(..) | Kind::Operation(Not | Equal | NotEqual | In, _)
    )
}

/// Whether `expr` is a sum of terms such as `(has(self.a) ? 1 : 0)`.
fn is_count(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Operation(Operator::Add, operands) => operands.iter().all(is_count),
        Kind::Operation(Operator::Conditional, operands) => operands[1..].iter().all(is_count),
        _ => constant(expr).is_some_and(|value| value.is_i64()),
    }
}
