//! The CEL rules that JSON Schema can say exactly: logic over which fields are set, and to what.

use kindsmith::model::{Node, Type};
use kindsmith_cel_syntax::{Expr, Kind, Literal, Logic, Operator, parse, unescape};
use kindsmith_contract::words::rule_message;
use serde_json::{Value, json};

/// A schema for each such rule of `object`.
pub(super) fn exact_equivalents(object: &Node) -> impl Iterator<Item = Value> {
    object
        .rules
        .iter()
        .filter(|_| object.is_struct())
        .filter_map(|rule| {
            let Truth { holds, .. } = Translator { object }.truth(&parse(&rule.rule).ok()?)?;
            // No object equals a string, so this always fails, and any validator then prints the message.
            let message = rule_message(rule);
            let refusal =
                json!({ "const": message, "errorMessage": message, "doNotSuggest": true });
            Some(json!({ "if": { "type": "object", "not": holds }, "then": refusal }))
        })
}

/// The objects for which an expression is true, and those for which it is false. For the rest it is
/// an error, as when it reads a field that is not set.
struct Truth {
    holds: Value,
    fails: Value,
}

impl Truth {
    fn decided(holds: Value) -> Self {
        Self {
            fails: not(holds.clone()),
            holds,
        }
    }

    fn negated(self) -> Self {
        Self {
            holds: self.fails,
            fails: self.holds,
        }
    }

    fn is_decided(&self) -> bool {
        self.fails == not(self.holds.clone())
    }
}

struct Translator<'a> {
    object: &'a Node,
}

impl<'a> Translator<'a> {
    fn truth(&self, expr: &Expr) -> Option<Truth> {
        match &expr.kind {
            Kind::Literal(Literal::Bool(constant)) => Some(Truth::decided((*constant).into())),
            Kind::Has { operand, field } => self.presence(operand, &field.text),
            Kind::Select { operand, field, .. }
                if self.field(operand, &field.text)?.2.is(Type::Boolean) =>
            {
                self.membership(expr, vec![true.into()])
            }
            Kind::Logic(logic, terms) => {
                let terms = terms
                    .iter()
                    .map(|term| self.truth(term))
                    .collect::<Option<Vec<_>>>()?;
                let (holds, fails) = terms
                    .into_iter()
                    .map(|term| (term.holds, term.fails))
                    .unzip();
                Some(match logic {
                    Logic::And => Truth {
                        holds: all(holds),
                        fails: any(fails),
                    },
                    Logic::Or => Truth {
                        holds: any(holds),
                        fails: all(fails),
                    },
                })
            }
            Kind::Operation(operator, operands) => self.operation(*operator, operands),
            _ => None,
        }
    }

    fn operation(&self, operator: Operator, operands: &[Expr]) -> Option<Truth> {
        match (operator, operands) {
            (Operator::Not, [operand]) => self.truth(operand).map(Truth::negated),
            (Operator::NotEqual, _) => self
                .operation(Operator::Equal, operands)
                .map(Truth::negated),
            (Operator::Equal | Operator::LessOrEqual, [sum, one])
                if constant(one) == Some(1.into()) && is_sum(sum) =>
            {
                let terms = self.counted(sum)?;
                let exactly_one = json!({ "oneOf": terms });
                Some(Truth::decided(if operator == Operator::Equal {
                    exactly_one
                } else {
                    any(vec![exactly_one, not(any(terms))])
                }))
            }
            (Operator::Equal, [left, right]) => match constant(right) {
                Some(value) => self.membership(left, vec![value]),
                None => Some(equal(self.truth(left)?, self.truth(right)?)),
            },
            (
                Operator::In,
                [
                    field,
                    Expr {
                        kind: Kind::List(items),
                        ..
                    },
                ],
            ) if !items.is_empty() => self.membership(
                field,
                items
                    .iter()
                    .map(|item| constant(&item.value))
                    .collect::<Option<_>>()?,
            ),
            _ => None,
        }
    }

    /// The conditions of `(a ? 1 : 0) + (b ? 1 : 0) + ...`.
    fn counted(&self, expr: &Expr) -> Option<Vec<Value>> {
        let Kind::Operation(operator, operands) = &expr.kind else {
            return None;
        };
        match (operator, &operands[..]) {
            (Operator::Add, [left, right]) => {
                Some([self.counted(left)?, self.counted(right)?].concat())
            }
            (Operator::Conditional, [test, one, zero])
                if (constant(one)?, constant(zero)?) == (1.into(), 0.into()) =>
            {
                self.truth(test)
                    .filter(Truth::is_decided)
                    .map(|truth| vec![truth.holds])
            }
            _ => None,
        }
    }

    /// `has(owner.field)`.
    fn presence(&self, owner: &Expr, field: &str) -> Option<Truth> {
        let (path, name, node) = self.field(owner, field)?;
        let not_null = node
            .nullable
            .then(|| json!({ "properties": { name: { "not": { "type": "null" } } } }));
        let written = node
            .default
            .is_none()
            .then(|| json!({ "required": [name] }));
        Some(inside(
            &path,
            Truth::decided(all(not_null.into_iter().chain(written).collect())),
        ))
    }

    /// Whether the field that `expr` selects is one of `values`.
    fn membership(&self, expr: &Expr, values: Vec<Value>) -> Option<Truth> {
        let Kind::Select {
            operand,
            field,
            optional: false,
        } = &expr.kind
        else {
            return None;
        };
        let (path, name, node) = self.field(operand, &field.text)?;
        if node.nullable || !matches!(node.ty, Some(Type::String | Type::Integer | Type::Boolean)) {
            return None;
        }
        let by_default = node
            .default
            .as_ref()
            .map(|default| values.contains(default));
        let is_listed = json!({ "enum": values });
        let outcome = |test: Value, outcome| match by_default == Some(outcome) {
            true => json!({ "properties": { name: test } }),
            false => json!({ "properties": { name: test }, "required": [name] }),
        };
        Some(inside(
            &path,
            Truth {
                holds: outcome(is_listed.clone(), true),
                fails: outcome(not(is_listed), false),
            },
        ))
    }

    /// The path from `self` to `owner`, and its `field`. No step on the way is defaulted or nullable.
    fn field(&self, owner: &Expr, field: &str) -> Option<(Vec<&'a str>, &'a str, &'a Node)> {
        let (path, owner) = match &owner.kind {
            Kind::Ident(name) if name == "self" => (Vec::new(), self.object),
            Kind::Select {
                operand,
                field,
                optional: false,
            } => {
                let (path, name, node) = self.field(operand, &field.text)?;
                let is_plain = node.default.is_none() && !node.nullable && name != "metadata";
                is_plain.then(|| ([path, vec![name]].concat(), node))?
            }
            _ => return None,
        };
        let (name, node) = owner.properties.get_key_value(&*unescape(field)?)?;
        Some((path, name, node))
    }
}

fn is_sum(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Operation(Operator::Add, _))
}

fn constant(expr: &Expr) -> Option<Value> {
    match &expr.kind {
        Kind::Literal(Literal::String(text)) => Some(text.as_str().into()),
        Kind::Literal(Literal::Int(int)) => Some((*int).into()),
        Kind::Literal(Literal::Bool(flag)) => Some((*flag).into()),
        _ => None,
    }
}

/// `truth` about the object at `path`, which is an error to read where it is not set.
fn inside(path: &[&str], truth: Truth) -> Truth {
    let nest = |schema| {
        path.iter().rfold(
            schema,
            |inner, &name| json!({ "properties": { name: inner }, "required": [name] }),
        )
    };
    Truth {
        holds: nest(truth.holds),
        fails: nest(truth.fails),
    }
}

fn equal(a: Truth, b: Truth) -> Truth {
    let both = |a: &Value, b: &Value| all(vec![a.clone(), b.clone()]);
    Truth {
        holds: any(vec![both(&a.holds, &b.holds), both(&a.fails, &b.fails)]),
        fails: any(vec![both(&a.holds, &b.fails), both(&a.fails, &b.holds)]),
    }
}

fn not(schema: Value) -> Value {
    match schema {
        Value::Bool(constant) => (!constant).into(),
        Value::Object(mut keywords) if keywords.len() == 1 && keywords.contains_key("not") => {
            keywords["not"].take()
        }
        schema => json!({ "not": schema }),
    }
}

fn all(schemas: Vec<Value>) -> Value {
    combine("allOf", true, schemas)
}

fn any(schemas: Vec<Value>) -> Value {
    combine("anyOf", false, schemas)
}

fn combine(keyword: &str, neutral: bool, mut schemas: Vec<Value>) -> Value {
    schemas.retain(|schema| *schema != neutral);
    match schemas.len() {
        _ if schemas.contains(&(!neutral).into()) => (!neutral).into(),
        0 => neutral.into(),
        1 => schemas.remove(0),
        _ => json!({ keyword: schemas }),
    }
}
