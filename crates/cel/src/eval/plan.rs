//! Lowers a typed tree to operations, and folds the constants that the server folds.

use std::sync::OnceLock;

use kindsmith_cel_syntax::{Literal, Logic, unescape};
use kindsmith_go::regex;

use super::Machine;
use super::op::{Call, Item, Loop, Op, Path, Root, Step};
use crate::check::{self, Access, Checked, Term, Typed};
use crate::error::Problem;
use crate::library::Action;
use crate::library::price::Price;
use crate::types::{Generic, Object, Type};
use crate::value::{Heap, Val};

pub(crate) fn plan(checked: &Checked) -> Result<Op, Problem> {
    let mut planner = Planner {
        checked,
        constants: 0,
        problem: None,
    };
    let op = planner.op(&checked.root);
    planner.problem.map_or(Ok(op), Err)
}

struct Planner<'a> {
    checked: &'a Checked,
    constants: usize,
    problem: Option<Problem>,
}

impl Planner<'_> {
    fn op(&mut self, node: &Typed) -> Op {
        match &node.term {
            Term::Literal(literal) => constant(literal),
            Term::Variable(variable) => Op::Path(Path {
                root: Root::Variable(*variable),
                steps: Vec::new(),
                toll: 1,
                is_test: false,
            }),
            Term::TypeName(name) => self.type_name(node, name),
            Term::Select(operand, field, access) => self.select(operand, field, *access),
            Term::Call(call) => self.call(node, call),
            Term::Logic(logic, terms) => Op::Logic(*logic == Logic::Or, self.ops(terms)),
            Term::List(items) => self.list(items),
            Term::Map(entries) => self.map(entries),
            Term::Message(fields) => self.message(node, fields),
            Term::Loop(each) => self.each(each),
        }
    }

    fn ops(&mut self, nodes: &[Typed]) -> Vec<Op> {
        let mut ops = Vec::with_capacity(nodes.len());
        for node in nodes {
            ops.push(self.op(node));
        }
        ops
    }

    fn type_name(&mut self, node: &Typed, name: &'static str) -> Op {
        if let "duration" | "timestamp" = name {
            let hint =
                "the types are called `google.protobuf.Duration` and `google.protobuf.Timestamp`";
            self.refuse(node, format!("reference to undefined type: {name}"), hint);
        }
        Op::Value(Val::Type(name))
    }

    fn select(&mut self, operand: &Typed, field: &str, access: Access) -> Op {
        let holder = self.op(operand);
        let step = Step {
            key: Op::Text(field.into()),
            property: self.property(operand, field),
            optional: access == Access::Optional,
        };
        extended(holder, step, access == Access::Test)
    }

    fn property(&self, operand: &Typed, field: &str) -> Option<(Box<str>, crate::Shape)> {
        let ty = self.checked.type_of(operand);
        let Type::Object(Object(shape)) = ty.inside(Generic::Optional).unwrap_or(&ty) else {
            return None;
        };
        let name = unescape(field)?;
        let shape = shape.property(&name)?.clone();
        Some((name.into(), shape))
    }

    fn call(&mut self, node: &Typed, call: &check::Call) -> Op {
        let args = self.ops(&call.args);
        self.applied(node, call, args)
    }

    fn applied(&mut self, node: &Typed, call: &check::Call, mut args: Vec<Op>) -> Op {
        match call.overloads[0].action {
            Action::Not => Op::Not(Box::new(args.remove(0))),
            Action::Equal { negated } => Op::Equal {
                negated,
                operands: boxed(args),
            },
            Action::Fallback { unwraps } => Op::Fallback {
                unwraps,
                operands: boxed(args),
            },
            Action::Conditional => {
                let [condition, then, otherwise] = *boxed(args);
                Op::Conditional(Box::new([condition, toll_free(then), toll_free(otherwise)]))
            }
            Action::Index { optional } => {
                let [holder, key] = *boxed(args);
                extended(
                    holder,
                    Step {
                        key: toll_free(key),
                        property: None,
                        optional,
                    },
                    false,
                )
            }
            Action::Convert(_) if args[0].is_constant() => self.fold(node, function(call, args)),
            Action::Match(_) => self.pattern(call, function(call, args)),
            _ if call.overloads[0].name == "@in" && call.overloads.len() == 1 => {
                membership(call, args)
            }
            _ => Op::Call(function(call, args)),
        }
    }

    /// Converts a constant now, so that a failure refuses the rule.
    fn fold(&mut self, node: &Typed, mut call: Box<Call>) -> Op {
        if call.name == "dyn" {
            return call.args.remove(0);
        }
        let (op, heap) = (Op::Call(call), Heap::default());
        match Machine::without_variables(&heap).eval(&op, None) {
            Ok(Val::Bool(truth)) => Op::Value(Val::Bool(truth)),
            Ok(Val::Int(number)) => Op::Value(Val::Int(number)),
            Ok(Val::Uint(number)) => Op::Value(Val::Uint(number)),
            Ok(Val::Double(number)) => Op::Value(Val::Double(number)),
            Ok(Val::Duration(nanos)) => Op::Value(Val::Duration(nanos)),
            Ok(Val::Timestamp(time)) => Op::Value(Val::Timestamp(time)),
            Ok(Val::Type(name)) => Op::Value(Val::Type(name)),
            Ok(Val::Text(text)) => Op::Text(text.into()),
            Ok(Val::Bytes(bytes)) => Op::Bytes(bytes.into()),
            Ok(_) => Op::Value(Val::Null),
            Err(fault) => {
                self.refuse(
                    node,
                    fault.to_string(),
                    "this constant can never be converted: correct it",
                );
                Op::Value(Val::Null)
            }
        }
    }

    fn pattern(&mut self, written: &check::Call, mut call: Box<Call>) -> Op {
        if let Op::Text(pattern) = &call.args[1] {
            let is_checked = call.name == "matches"
                && written.overloads[0].is_method
                && written.args[1].as_text().is_some();
            if !is_checked && let Err(error) = regex::check(pattern) {
                self.refuse(
                    &written.args[1],
                    error.to_string(),
                    "patterns are RE2, without look-around or back-references",
                );
            }
            call.pattern = Some(OnceLock::new());
        }
        Op::Call(call)
    }

    fn item(&mut self, item: &check::Item) -> Item {
        Item {
            value: self.op(&item.value),
            optional: item.optional,
        }
    }

    fn list(&mut self, written: &[check::Item]) -> Op {
        let mut items = Vec::with_capacity(written.len());
        for item in written {
            items.push(self.item(item));
        }
        let is_constant = items.iter().all(|item| item.value.is_constant());
        self.kept_if(is_constant, Op::List(items))
    }

    fn map(&mut self, written: &[(Typed, check::Item)]) -> Op {
        let mut entries = Vec::with_capacity(written.len());
        for (key, item) in written {
            entries.push((self.op(key), self.item(item)));
        }
        let is_constant = entries
            .iter()
            .all(|(key, item)| key.is_constant() && item.value.is_constant());
        self.kept_if(is_constant, Op::Map(entries))
    }

    fn kept_if(&mut self, is_constant: bool, op: Op) -> Op {
        if !is_constant {
            return op;
        }
        self.constants += 1;
        Op::Constant(self.constants - 1, Box::new(op))
    }

    fn message(&mut self, node: &Typed, fields: &[(String, check::Item)]) -> Op {
        let fields = fields
            .iter()
            .map(|(name, item)| {
                (
                    if name == "seconds" { 1_000_000_000 } else { 1 },
                    self.item(item),
                )
            })
            .collect();
        Op::Message {
            is_duration: self.checked.type_of(node) == Type::Duration,
            fields,
        }
    }

    fn each(&mut self, each: &check::Loop) -> Op {
        Op::Loop(Box::new(Loop {
            kind: each.kind,
            range: self.op(&each.range),
            has_two_variables: each.variables.len() == 2,
            filter: each.filter.as_ref().map(|filter| self.op(filter)),
            body: self.op(&each.body),
        }))
    }

    fn refuse(&mut self, node: &Typed, message: String, hint: &str) {
        self.problem.get_or_insert(Problem {
            span: node.span.clone(),
            anchor: node.anchor,
            message,
            hint: Some(hint.to_owned()),
        });
    }
}

fn constant(literal: &Literal) -> Op {
    match literal {
        Literal::Null => Op::Value(Val::Null),
        Literal::Bool(truth) => Op::Value(Val::Bool(*truth)),
        Literal::Int(number) => Op::Value(Val::Int(*number)),
        Literal::Uint(number) => Op::Value(Val::Uint(*number)),
        Literal::Double(number) => Op::Value(Val::Double(*number)),
        Literal::String(text) => Op::Text(text.as_str().into()),
        Literal::Bytes(bytes) => Op::Bytes(bytes.as_slice().into()),
    }
}

fn function(call: &check::Call, args: Vec<Op>) -> Box<Call> {
    let first = call.overloads[0];
    let price = match call.overloads.len() {
        1 => first.price,
        _ => call
            .overloads
            .iter()
            .map(|overload| overload.price.by_name())
            .find(|&price| price != Price::Unit)
            .unwrap_or(Price::Unit),
    };
    let actions = call
        .overloads
        .iter()
        .map(|overload| overload.action)
        .collect();
    Box::new(Call {
        name: first.name,
        price,
        actions,
        args,
        pattern: None,
    })
}

fn membership(call: &check::Call, mut args: Vec<Op>) -> Op {
    let is_scalar = |item: &Item| {
        !item.optional
            && matches!(
                item.value,
                Op::Text(_) | Op::Value(Val::Bool(_) | Val::Int(_) | Val::Uint(_) | Val::Double(_))
            )
    };
    if let Op::Constant(_, list) = &mut args[1]
        && let Op::List(items) = &mut **list
        && items.iter().all(is_scalar)
    {
        let choices: Vec<_> = items.drain(..).map(|item| item.value).collect();
        return if choices.is_empty() {
            Op::Value(Val::Bool(false))
        } else {
            Op::OneOf(Box::new(args.remove(0)), choices)
        };
    }
    Op::Call(function(call, args))
}

/// `holder` with one more step.
fn extended(holder: Op, step: Step, is_test: bool) -> Op {
    let mut path = match holder {
        Op::Path(path) => path,
        computed => {
            let toll = u64::from(!matches!(computed, Op::Conditional(_)));
            Path {
                root: Root::Computed(Box::new(computed)),
                steps: Vec::new(),
                toll,
                is_test,
            }
        }
    };
    path.steps.push(step);
    Op::Path(if is_test {
        Path {
            toll: 0,
            is_test,
            ..path
        }
    } else {
        path
    })
}

fn toll_free(op: Op) -> Op {
    match op {
        Op::Path(path) => Op::Path(Path { toll: 0, ..path }),
        other => other,
    }
}

/// The operands of an overload that takes `N`.
fn boxed<const N: usize>(args: Vec<Op>) -> Box<[Op; N]> {
    let mut args = args.into_iter();
    Box::new(std::array::from_fn(|_| {
        args.next().unwrap_or(Op::Value(Val::Null))
    }))
}
