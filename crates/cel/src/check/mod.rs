//! The type checker: resolves names and gives each part of an expression its type.

mod calls;
mod collections;
pub(crate) mod hints;
mod literals;
mod loops;
mod tree;

use kindsmith_cel_syntax::{Expr, Kind, Literal, Logic, Name, Span};

pub(crate) use self::tree::{Access, Call, Checked, Item, Loop, Term, Typed, Variable};
use crate::error::Problem;
use crate::shape::Shape;
use crate::types::{self, Generic, Inference, Object, Type};

/// No more faults than this are ever shown, so the others need no names.
const MOST_NAMED: usize = 100;

/// Every fault of an expression.
pub(crate) struct Problems {
    /// The one that comes first in the source.
    pub(crate) first: Problem,
    /// The anchor and the message of each.
    pub(crate) all: Vec<(usize, String)>,
}

pub(crate) fn check(
    expr: &Expr,
    shape: &Shape,
    optional_old_self: bool,
) -> Result<Checked, Box<Problems>> {
    let mut checker = Checker {
        shape,
        optional_old_self,
        uses_old_self: false,
        loops: Vec::new(),
        inference: Inference::default(),
        problems: None,
    };
    let root = checker.expr(expr);
    if checker.problems.is_none() {
        checker.literals(&root, false);
    }
    let Checker {
        problems,
        uses_old_self,
        inference,
        ..
    } = checker;
    problems.map_or(
        Ok(Checked {
            root,
            uses_old_self,
            inference,
        }),
        Err,
    )
}

struct Checker<'a> {
    shape: &'a Shape,
    optional_old_self: bool,
    uses_old_self: bool,
    /// The variables of each enclosing loop, outermost first.
    loops: Vec<Vec<(&'a str, Type)>>,
    inference: Inference,
    problems: Option<Box<Problems>>,
}

/// What stands for an expression whose fault has been reported.
const REPORTED: (Term, Type) = (Term::Literal(Literal::Null), Type::Error);

impl<'a> Checker<'a> {
    fn expr(&mut self, expr: &'a Expr) -> Typed {
        let (term, ty) = self.term(expr);
        Typed {
            term,
            ty,
            span: expr.span.clone(),
            anchor: expr.anchor,
        }
    }

    fn term(&mut self, expr: &'a Expr) -> (Term, Type) {
        match &expr.kind {
            Kind::Literal(literal) => (Term::Literal(literal.clone()), literal_type(literal)),
            Kind::Ident(name) => self.ident(expr, name),
            Kind::Select {
                operand,
                field,
                optional: false,
            } => self.select(expr, operand, field, Access::Plain),
            Kind::Select {
                operand,
                field,
                optional: true,
            } => self.select(expr, operand, field, Access::Optional),
            Kind::Has { operand, field } => self.select(expr, operand, field, Access::Test),
            Kind::Call {
                target,
                function,
                args,
            } => self.call(expr, target.as_deref(), function, args),
            Kind::Operation(operator, operands) => self.operation(expr, *operator, operands),
            Kind::Logic(logic, terms) => self.logic(*logic, terms),
            Kind::List(elements) => self.list(elements),
            Kind::Map(entries) => self.map(entries),
            Kind::Message(name, fields) => self.message(expr, name, fields),
            Kind::Comprehension(comprehension) => self.comprehension(expr, comprehension),
        }
    }

    fn exprs(&mut self, exprs: &'a [Expr]) -> Vec<Typed> {
        let mut checked = Vec::with_capacity(exprs.len());
        // An iterator's adapters would double the stack that a debug build needs for each level.
        for expr in exprs {
            checked.push(self.expr(expr));
        }
        checked
    }

    fn ident(&mut self, expr: &Expr, written: &str) -> (Term, Type) {
        let name = written.trim_start_matches('.');
        self.uses_old_self |= name == "oldSelf";
        if let Some((variable, ty)) = self.variable(name) {
            return (Term::Variable(variable), ty);
        }
        type_name(name).unwrap_or_else(|| {
            self.report(&expr.span, expr.anchor, undeclared(written), |checker| {
                let locals = checker.loops.iter().flatten().map(|(name, _)| *name);
                Some(hints::for_variable(name, locals, checker.shape))
            });
            REPORTED
        })
    }

    fn variable(&self, name: &str) -> Option<(Variable, Type)> {
        let local = self
            .loops
            .iter()
            .rev()
            .enumerate()
            .find_map(|(up, variables)| {
                let position = variables
                    .iter()
                    .position(|(declared, _)| *declared == name)?;
                Some((
                    Variable::Local { up, position },
                    variables[position].1.clone(),
                ))
            });
        local.or_else(|| match name {
            "self" => Some((Variable::This, Type::of(self.shape))),
            "oldSelf" if self.optional_old_self => {
                Some((Variable::Old, Generic::Optional.of([Type::of(self.shape)])))
            }
            "oldSelf" => Some((Variable::Old, Type::of(self.shape))),
            _ => None,
        })
    }

    fn select(
        &mut self,
        expr: &Expr,
        operand: &'a Expr,
        field: &Name,
        access: Access,
    ) -> (Term, Type) {
        if let Some(found) = qualified_type_name(expr) {
            return found;
        }
        let operand = Box::new(self.expr(operand));
        let ty = self.selected(expr, &operand, field, access);
        (Term::Select(operand, field.text.clone(), access), ty)
    }

    fn selected(&mut self, expr: &Expr, operand: &Typed, field: &Name, access: Access) -> Type {
        let outer = self.inference.current(&operand.ty);
        let unwrapped = outer.inside(Generic::Optional);
        let ty = self.field_type(expr, unwrapped.unwrap_or(&outer), field);
        match access {
            Access::Test => Type::Bool,
            Access::Plain if unwrapped.is_none() => ty,
            _ => Generic::Optional.of([ty]),
        }
    }

    fn field_type(&mut self, expr: &Expr, holder: &Type, field: &Name) -> Type {
        let name = field.text.as_str();
        match holder {
            Type::Object(Object(shape)) => {
                let found = shape
                    .field(name)
                    .or_else(|| shape.property(name).filter(|_| !name.contains("__")));
                found.map(Type::of).unwrap_or_else(|| {
                    let message = format!("undefined field '{name}'");
                    self.report(&field.span, expr.anchor, message, |_| {
                        hints::for_field(name, shape)
                    });
                    Type::Error
                })
            }
            Type::Generic(Generic::Map, parameters) => parameters[1].clone(),
            Type::Dyn | Type::Error | Type::Var(_) => {
                self.inference.agree(&Type::Dyn, holder);
                Type::Dyn
            }
            Type::Library(library) if library.starts_with("kubernetes.") => {
                let message = format!("unexpected failed resolution of '{library}'");
                self.report(&field.span, expr.anchor, message, |_| {
                    Some(hints::for_selection(holder, name))
                });
                Type::Error
            }
            _ => {
                let message = format!(
                    "type '{}' does not support field selection",
                    self.name(holder)
                );
                self.report(&field.span, expr.anchor, message, |_| {
                    Some(hints::for_selection(holder, name))
                });
                Type::Dyn
            }
        }
    }

    fn logic(&mut self, logic: Logic, terms: &'a [Expr]) -> (Term, Type) {
        let terms = self.exprs(terms);
        let faults = terms.iter().filter(|term| !self.require_bool(term)).count();
        (
            Term::Logic(logic, terms),
            if faults == 0 { Type::Bool } else { Type::Error },
        )
    }

    fn require_bool(&mut self, node: &Typed) -> bool {
        let is_bool = self.inference.agree(&node.ty, &Type::Bool);
        if !is_bool {
            self.mismatch(
                node,
                &Type::Bool,
                &node.ty,
                hints::for_result(&node.ty, &Type::Bool),
            );
        }
        is_bool
    }

    fn mismatch(&mut self, node: &Typed, wanted: &Type, found: &Type, hint: &str) {
        let message = format!(
            "expected type '{}' but found '{}'",
            self.name(wanted),
            self.name(found)
        );
        self.report(&node.span, node.anchor, message, |_| Some(hint.to_owned()));
    }

    fn name(&self, ty: &Type) -> String {
        match &self.problems {
            Some(problems) if problems.all.len() > MOST_NAMED => String::new(),
            _ => ty.name(self.shape),
        }
    }

    /// Notes a fault. Its `hint` is only asked for if no earlier one is known.
    fn report(
        &mut self,
        span: &Span,
        anchor: usize,
        message: String,
        hint: impl FnOnce(&Self) -> Option<String>,
    ) {
        let (earlier, mut all) = self.problems.take().map_or((None, Vec::new()), |problems| {
            (Some(problems.first), problems.all)
        });
        let first = earlier
            .filter(|first| first.anchor <= anchor)
            .unwrap_or_else(|| Problem {
                span: span.clone(),
                anchor,
                message: message.clone(),
                hint: hint(self),
            });
        all.push((anchor, message));
        self.problems = Some(Box::new(Problems { first, all }));
    }
}

fn undeclared(name: &str) -> String {
    format!("undeclared reference to '{name}' (in container '')")
}

fn literal_type(literal: &Literal) -> Type {
    match literal {
        Literal::Null => Type::Null,
        Literal::Bool(_) => Type::Bool,
        Literal::Int(_) => Type::Int,
        Literal::Uint(_) => Type::Uint,
        Literal::Double(_) => Type::Double,
        Literal::String(_) => Type::String,
        Literal::Bytes(_) => Type::Bytes,
    }
}

/// The type that a dotted name such as `net.IP` stands for.
fn qualified_type_name(expr: &Expr) -> Option<(Term, Type)> {
    let mut words = Vec::new();
    let mut part = expr;
    while let Kind::Select {
        operand,
        field,
        optional: false,
    } = &part.kind
    {
        words.push(field.text.as_str());
        part = operand;
    }
    let Kind::Ident(first) = &part.kind else {
        return None;
    };
    words.push(first.trim_start_matches('.'));
    words.reverse();
    (words.len() > 1 && words[0] != "self")
        .then(|| type_name(&words.join(".")))
        .flatten()
}

fn type_name(name: &str) -> Option<(Term, Type)> {
    let names = [
        ("bool", Type::Bool),
        ("bytes", Type::Bytes),
        ("double", Type::Double),
        ("int", Type::Int),
        ("uint", Type::Uint),
        ("string", Type::String),
        ("null_type", Type::Null),
        ("list", Generic::List.of([Type::Dyn])),
        ("map", Generic::Map.of([Type::Dyn, Type::Dyn])),
        ("type", Generic::Type.of([])),
        ("optional_type", Generic::Optional.of([Type::Dyn])),
        ("duration", Type::Duration),
        ("timestamp", Type::Timestamp),
        (types::DURATION, Type::Duration),
        (types::TIMESTAMP, Type::Timestamp),
        (types::IP, Type::Library(types::IP)),
        (types::CIDR, Type::Library(types::CIDR)),
    ];
    let (name, ty) = names.into_iter().find(|(known, _)| *known == name)?;
    Some((Term::TypeName(name), Generic::Type.of([ty])))
}
