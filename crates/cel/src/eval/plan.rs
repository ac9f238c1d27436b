//! Lowers a typed tree to operations, and folds the constants that the server folds.

use std::sync::OnceLock;

use kindsmith_cel_syntax::{Literal, unescape};
use kindsmith_core_schemas::Feature;
use kindsmith_go::regex;

use super::evaluator::Evaluator;
use super::op::{Call, Item, Loop, Op, Path, Property, Root, Step, TimeField};
use crate::check::{self, Access, Checked, Term, Typed};
use crate::error::Problem;
use crate::library::Action;
use crate::library::price::Price;
use crate::library::time::NANOS_PER_SECOND;
use crate::types::{Generic, Object, Type};
use crate::value::{Arena, Val};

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
    /// How many slots for constants have been given out.
    constants: usize,
    /// The first reason to refuse the expression.
    problem: Option<Problem>,
}

impl Planner<'_> {
    fn op(&mut self, node: &Typed) -> Op {
        match &node.term {
            Term::Literal(literal) => constant(literal),
            Term::Variable(variable) => Op::Path(Path {
                root: Root::Variable(*variable),
                steps: Vec::new(),
                base_cost: 1,
                is_test: false,
            }),
            Term::TypeName(name) => self.type_name(node, name),
            Term::Select(operand, field, access) => self.select(operand, field, *access),
            Term::Call(call) => self.call(node, call),
            Term::Logic(logic, terms) => Op::Logic(*logic, self.ops(terms)),
            Term::List(items) => self.list(items),
            Term::Map(entries) => self.map(entries),
            Term::Message(fields) => self.message(node, fields),
            Term::Loop(comprehension) => self.comprehension(comprehension),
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
        let mut path = with_step(holder, step);
        if access == Access::Test {
            path.is_test = true;
            path.base_cost = 0;
        }
        Op::Path(path)
    }

    /// The property that `field` selects, if `operand` is known to be an object.
    fn property(&self, operand: &Typed, field: &str) -> Option<Property> {
        let ty = self.checked.type_of(operand);
        let Type::Object(Object(shape)) = ty.inside(Generic::Optional).unwrap_or(&ty) else {
            return None;
        };
        let name = unescape(field)?;
        let shape = shape.property(&name)?.clone();
        Some(Property {
            name: name.into(),
            shape,
        })
    }

    fn call(&mut self, node: &Typed, call: &check::Call) -> Op {
        let args = self.ops(&call.args);
        self.lower_call(node, call, args)
    }

    /// Apart from [`Self::call`], so that its locals are not on the stack during the recursion.
    fn lower_call(&mut self, node: &Typed, call: &check::Call, mut args: Vec<Op>) -> Op {
        let overload = call.overloads[0];
        if overload.name == "@in" && call.overloads.len() == 1 {
            return membership(call, args);
        }
        match overload.action {
            Action::Not => Op::Not(Box::new(args.remove(0))),
            Action::Compare(equality) => Op::Compare(equality, operands(args)),
            Action::Fallback(fallback) => Op::Fallback(fallback, operands(args)),
            Action::Conditional => {
                let [condition, then, otherwise] = *operands(args);
                let branches = [
                    condition,
                    without_base_cost(then),
                    without_base_cost(otherwise),
                ];
                Op::Conditional(Box::new(branches))
            }
            Action::Index | Action::OptionalIndex => {
                let [holder, key] = *operands(args);
                if let Some(ty) = unusable_index(&key) {
                    let hint = "an index is a string, a number or a boolean";
                    self.refuse(&call.args[1], format!("invalid qualifier type: {ty}"), hint);
                }
                let step = Step {
                    key: without_base_cost(key),
                    property: None,
                    optional: matches!(overload.action, Action::OptionalIndex),
                };
                Op::Path(with_step(holder, step))
            }
            Action::Convert(_) if args[0].is_constant() => {
                self.fold(node, library_call(call, args))
            }
            Action::Match(_) => self.pattern(call, library_call(call, args)),
            _ => Op::Call(library_call(call, args)),
        }
    }

    /// Converts a constant now, so that a failure refuses the rule.
    fn fold(&mut self, node: &Typed, mut call: Box<Call>) -> Op {
        if call.name == "dyn" {
            return call.args.remove(0);
        }
        let op = Op::Call(call);
        let arena = Arena::new(self.checked.dialect);
        match Evaluator::without_variables(&arena).eval(&op, None) {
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

    /// Checks a constant pattern that the type checker has not seen, and has it compiled only once.
    fn pattern(&mut self, written: &check::Call, mut call: Box<Call>) -> Op {
        if let Op::Text(pattern) = &call.args[1] {
            let dialect = self.checked.dialect;
            let is_checked = call.name == "matches"
                && dialect.has_library(Feature::LiteralsLibrary)
                && written.overloads[0].is_method
                && written.args[1].as_text().is_some();
            if !is_checked && let Err(error) = regex::check_with(pattern, dialect.group_names()) {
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
        if items.iter().all(|item| item.value.is_constant()) {
            return self.cached(Op::List(items));
        }
        Op::List(items)
    }

    fn map(&mut self, written: &[(Typed, check::Item)]) -> Op {
        let mut entries = Vec::with_capacity(written.len());
        for (key, item) in written {
            entries.push((self.op(key), self.item(item)));
        }
        let is_constant = entries
            .iter()
            .all(|(key, item)| key.is_constant() && item.value.is_constant());
        if is_constant {
            return self.cached(Op::Map(entries));
        }
        Op::Map(entries)
    }

    /// Gives a constant list or map a slot, so that a run builds it once.
    fn cached(&mut self, op: Op) -> Op {
        let slot = self.constants;
        self.constants += 1;
        Op::Constant(slot, Box::new(op))
    }

    fn message(&mut self, node: &Typed, written: &[(String, check::Item)]) -> Op {
        let mut fields = Vec::with_capacity(written.len());
        for (name, item) in written {
            fields.push(TimeField {
                unit_nanos: if name == "seconds" {
                    NANOS_PER_SECOND
                } else {
                    1
                },
                count: self.item(item),
            });
        }
        match self.checked.type_of(node) {
            Type::Duration => Op::Duration(fields),
            _ => Op::Timestamp(fields),
        }
    }

    fn comprehension(&mut self, comprehension: &check::Loop) -> Op {
        Op::Loop(Box::new(Loop {
            kind: comprehension.kind,
            range: self.op(&comprehension.range),
            has_two_variables: comprehension.variables.len() == 2,
            filter: comprehension.filter.as_ref().map(|filter| self.op(filter)),
            body: self.op(&comprehension.body),
        }))
    }

    fn refuse(&mut self, node: &Typed, message: String, hint: &str) {
        self.problem.get_or_insert(Problem {
            span: node.span.clone(),
            anchor: node.anchor,
            message: message.into(),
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

fn library_call(call: &check::Call, args: Vec<Op>) -> Box<Call> {
    let actions = call.overloads.iter().map(|overload| overload.action);
    Box::new(Call {
        name: call.overloads[0].name,
        price: price(call),
        actions: actions.collect(),
        args,
        pattern: None,
    })
}

fn price(call: &check::Call) -> Price {
    if let [only] = call.overloads[..] {
        return only.price;
    }
    let mut prices = call
        .overloads
        .iter()
        .map(|overload| overload.price.by_name());
    prices
        .find(|&price| price != Price::Unit)
        .unwrap_or(Price::Unit)
}

/// `in`, which is free over a constant list of scalars.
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
    Op::Call(library_call(call, args))
}

/// The Go type of a constant `key` that the server cannot index by.
fn unusable_index(key: &Op) -> Option<&'static str> {
    match key {
        Op::Bytes(_) => Some("types.Bytes"),
        Op::Value(value @ (Val::Null | Val::Duration(_) | Val::Timestamp(_))) => {
            Some(value.go_type())
        }
        Op::Value(Val::Type(_)) => Some("*types.Type"),
        Op::Constant(_, list) if matches!(**list, Op::List(_)) => Some("*types.baseList"),
        Op::Constant(..) => Some("*types.baseMap"),
        _ => None,
    }
}

/// The path that goes one step on from `holder`.
fn with_step(holder: Op, step: Step) -> Path {
    let mut path = match holder {
        Op::Path(path) => path,
        computed => Path {
            base_cost: if matches!(computed, Op::Conditional(_)) {
                0
            } else {
                1
            },
            root: Root::Computed(Box::new(computed)),
            steps: Vec::new(),
            is_test: false,
        },
    };
    path.steps.push(step);
    path
}

fn without_base_cost(op: Op) -> Op {
    match op {
        Op::Path(path) => Op::Path(Path {
            base_cost: 0,
            ..path
        }),
        other => other,
    }
}

/// The operands of an overload that takes `N`.
fn operands<const N: usize>(args: Vec<Op>) -> Box<[Op; N]> {
    let mut args = args.into_iter();
    Box::new(std::array::from_fn(|_| {
        args.next().unwrap_or(Op::Value(Val::Null))
    }))
}
