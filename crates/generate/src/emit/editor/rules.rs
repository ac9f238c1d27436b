//! The CEL rules that JSON Schema can say exactly: logic over which fields are set, and to what.

use kindsmith::model::{Node, Rule, Type};
use kindsmith_cel_syntax::{Expr, Kind, Literal, Logic, Operator, parse, unescape};
use kindsmith_contract::words::rule_message;
use serde_json::{Value, json};

/// A schema for each such rule of `object`.
pub(super) fn exact_equivalents(object: &Node) -> Vec<Value> {
    if !object.is_struct() {
        return Vec::new();
    }
    let rules = object.rules.iter();
    rules.filter_map(|rule| equivalent(rule, object)).collect()
}

fn equivalent(rule: &Rule, object: &Node) -> Option<Value> {
    let expr = parse(&rule.rule).ok()?;
    let Truth { holds, .. } = RuleReader { object }.truth(&expr)?;

    // No object equals a string, so this always fails, and any validator then prints the message.
    let message = rule_message(rule);
    let refusal = json!({ "const": message, "errorMessage": message, "doNotSuggest": true });
    Some(json!({ "if": { "type": "object", "not": holds }, "then": refusal }))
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

/// A field that a rule reads.
struct Selected<'a> {
    /// The way from `self` to the object that has the field.
    owner: Vec<&'a str>,
    name: &'a str,
    node: &'a Node,
}

/// Reads the rules of `object`. Each method gives `None` for what JSON Schema cannot say exactly.
struct RuleReader<'a> {
    object: &'a Node,
}

impl<'a> RuleReader<'a> {
    fn truth(&self, expr: &Expr) -> Option<Truth> {
        match &expr.kind {
            Kind::Literal(Literal::Bool(constant)) => Some(Truth::decided((*constant).into())),
            Kind::Has { operand, field } => self.presence(operand, &field.text),
            Kind::Select { operand, field, .. }
                if self.field(operand, &field.text)?.node.is(Type::Boolean) =>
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
                let mut accepted = vec![json!({ "oneOf": terms })];
                if operator == Operator::LessOrEqual {
                    accepted.push(not(any(terms)));
                }
                Some(Truth::decided(any(accepted)))
            }
            (Operator::Equal, [left, right]) => match constant(right) {
                Some(value) => self.membership(left, vec![value]),
                None => Some(equal(self.truth(left)?, self.truth(right)?)),
            },
            (Operator::In, [field, list]) => self.membership(field, constants(list)?),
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
                if constant(one)? == 1 && constant(zero)? == 0 =>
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
        let Selected { owner, name, node } = self.field(owner, field)?;
        let mut demands = Vec::new();
        if node.nullable {
            demands.push(json!({ "properties": { name: { "not": { "type": "null" } } } }));
        }
        if node.default.is_none() {
            demands.push(json!({ "required": [name] }));
        }
        Some(inside(&owner, Truth::decided(all(demands))))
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
        let Selected { owner, name, node } = self.field(operand, &field.text)?;
        if node.nullable || !matches!(node.ty, Some(Type::String | Type::Integer | Type::Boolean)) {
            return None;
        }
        let is_listed = json!({ "enum": values });
        let mut truth = Truth {
            holds: json!({ "properties": { name: is_listed } }),
            fails: json!({ "properties": { name: not(is_listed) } }),
        };

        // An absent field has the outcome of its default, and without one it is an error.
        let default_is_listed = node.default.as_ref().map(|value| values.contains(value));
        if default_is_listed != Some(true) {
            truth.holds["required"] = json!([name]);
        }
        if default_is_listed != Some(false) {
            truth.fails["required"] = json!([name]);
        }
        Some(inside(&owner, truth))
    }

    /// The `field` of the object that `owner` selects, if no step to it is defaulted or nullable.
    fn field(&self, owner: &Expr, field: &str) -> Option<Selected<'a>> {
        let (owner, object) = match &owner.kind {
            Kind::Ident(name) if name == "self" => (Vec::new(), self.object),
            Kind::Select {
                operand,
                field,
                optional: false,
            } => {
                let mut outer = self.field(operand, &field.text)?;
                if outer.node.default.is_some() || outer.node.nullable || outer.name == "metadata" {
                    return None;
                }
                outer.owner.push(outer.name);
                (outer.owner, outer.node)
            }
            _ => return None,
        };
        let (name, node) = object.properties.get_key_value(&*unescape(field)?)?;
        Some(Selected { owner, name, node })
    }
}

/// The items of a list of constants that is not empty.
fn constants(list: &Expr) -> Option<Vec<Value>> {
    match &list.kind {
        Kind::List(items) if !items.is_empty() => {
            items.iter().map(|item| constant(&item.value)).collect()
        }
        _ => None,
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

fn all(mut schemas: Vec<Value>) -> Value {
    if schemas.contains(&json!(false)) {
        return json!(false);
    }
    schemas.retain(|schema| *schema != json!(true));
    combined("allOf", schemas).unwrap_or(json!(true))
}

fn any(mut schemas: Vec<Value>) -> Value {
    if schemas.contains(&json!(true)) {
        return json!(true);
    }
    schemas.retain(|schema| *schema != json!(false));
    combined("anyOf", schemas).unwrap_or(json!(false))
}

/// `schemas` under `keyword`, or the only one by itself.
fn combined(keyword: &str, mut schemas: Vec<Value>) -> Option<Value> {
    match schemas.len() {
        0 | 1 => schemas.pop(),
        _ => Some(json!({ keyword: schemas })),
    }
}
