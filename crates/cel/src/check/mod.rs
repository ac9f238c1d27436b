//! The type checker: resolves names and gives each part of an expression its type.

mod calls;
mod collections;
pub(crate) mod hints;
mod literals;
mod loops;
mod newer;
mod tree;

use kindsmith_cel_syntax::{Expr, Kind, Literal, Logic, Name, Span, escape};
use kindsmith_core_schemas::Feature;

use self::literals::Mixing;
pub(crate) use self::tree::{Access, Call, Checked, Item, Loop, Term, Typed, Variable};
use crate::dialect::Dialect;
use crate::error::{Message, Problem};
use crate::shape::Shape;
use crate::types::{self, Generic, Inference, Object, Type};

/// The server shows no more faults than this, so later ones do not spell out their types.
const MAX_NAMED_PROBLEMS: usize = 100;

/// Every fault of an expression.
pub(crate) struct Problems {
    /// The one that comes first in the source.
    pub(crate) first: Problem,
    /// The anchor and the message of each.
    pub(crate) all: Vec<(usize, String)>,
}

/// Types `expr`, in which `self` has this `shape` and `oldSelf` this type.
pub(crate) fn check(
    expr: &Expr,
    shape: &Shape,
    old_self: Type,
    dialect: Dialect,
) -> Result<Checked, Box<Problems>> {
    let mut checker = Checker {
        shape,
        dialect,
        old_self,
        uses_old_self: false,
        loops: Vec::new(),
        inference: Inference::default(),
        problems: None,
    };
    let root = checker.expr(expr);
    if checker.problems.is_none() {
        checker.literals(&root, Mixing::Refused);
    }

    match checker.problems {
        Some(problems) => Err(problems),
        None => Ok(Checked {
            root,
            dialect,
            uses_old_self: checker.uses_old_self,
            inference: checker.inference,
        }),
    }
}

struct Checker<'a> {
    shape: &'a Shape,
    dialect: Dialect,
    old_self: Type,
    uses_old_self: bool,
    /// The variables of each enclosing loop, outermost first.
    loops: Vec<Vec<(&'a str, Type)>>,
    inference: Inference,
    problems: Option<Box<Problems>>,
}

/// What stands for an expression whose fault has been reported.
const FAILED: (Term, Type) = (Term::Literal(Literal::Null), Type::Error);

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
                optional,
            } => {
                let access = if *optional {
                    Access::Optional
                } else {
                    Access::Plain
                };
                self.select(expr, operand, field, access)
            }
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
        if let Some(found) = type_name(name, self.dialect) {
            return found;
        }
        self.report(&expr.span, expr.anchor, undeclared(written), |checker| {
            let locals = checker.loops.iter().flatten().map(|(name, _)| *name);
            let newer = newer::for_namespace(name, checker.dialect);
            newer.or_else(|| Some(hints::for_variable(name, locals, checker.shape)))
        });
        FAILED
    }

    /// Looks `name` up from the innermost loop outwards.
    fn variable(&self, name: &str) -> Option<(Variable, Type)> {
        for (up, variables) in self.loops.iter().rev().enumerate() {
            for (position, (declared, ty)) in variables.iter().enumerate() {
                if *declared == name {
                    return Some((Variable::Local { up, position }, ty.clone()));
                }
            }
        }
        match name {
            "self" => Some((Variable::This, Type::of(self.shape))),
            "oldSelf" => Some((Variable::Old, self.old_self.clone())),
            _ => None,
        }
    }

    fn select(
        &mut self,
        expr: &Expr,
        operand: &'a Expr,
        field: &Name,
        access: Access,
    ) -> (Term, Type) {
        if let Some(found) = qualified_type_name(expr, self.dialect) {
            return found;
        }
        let operand = Box::new(self.expr(operand));
        let ty = self.selection_type(expr, &operand, field, access);
        (Term::Select(operand, field.text.clone(), access), ty)
    }

    /// Selecting with `?`, or from an optional, gives an optional.
    fn selection_type(
        &mut self,
        expr: &Expr,
        operand: &Typed,
        field: &Name,
        access: Access,
    ) -> Type {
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
                let is_keyword =
                    escape(name).is_some_and(|escaped| escaped == format!("__{name}__"));
                let bare_keyword = shape.property(name).filter(|_| is_keyword);
                let takes_bare = self.dialect.has_library(Feature::BareKeywordLibrary);
                let found = shape.field(name).or(bare_keyword.filter(|_| takes_bare));
                found.map(Type::of).unwrap_or_else(|| {
                    let message = format!("undefined field '{name}'");
                    self.report(&field.span, expr.anchor, message, |_| match bare_keyword {
                        Some(_) => newer::for_bare_keyword(name),
                        None => hints::for_field(name, shape),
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
        let mut ty = Type::Bool;
        for term in &terms {
            if !self.require_bool(term) {
                ty = Type::Error;
            }
        }
        (Term::Logic(logic, terms), ty)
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
        self.report_at(node, message, hint);
    }

    /// What a message calls `ty`.
    fn name(&self, ty: &Type) -> String {
        match &self.problems {
            Some(problems) if problems.all.len() > MAX_NAMED_PROBLEMS => String::new(),
            _ if self.dialect.has(Feature::OptionalTypeName) => ty.name(self.shape),
            _ => ty.name(self.shape).replace("optional_type(", "optional("),
        }
    }

    /// Records a fault. Only the first in the source gets a hint, since hints can be slow to find.
    fn report(
        &mut self,
        span: &Span,
        anchor: usize,
        message: impl Into<Message>,
        hint: impl FnOnce(&Self) -> Option<String>,
    ) {
        let message = message.into();
        if let Some(problems) = &mut self.problems
            && problems.first.anchor <= anchor
        {
            problems.all.push((anchor, message.full));
            return;
        }

        let mut all = self
            .problems
            .take()
            .map_or(Vec::new(), |earlier| earlier.all);
        all.push((anchor, message.full.clone()));
        let first = Problem {
            span: span.clone(),
            anchor,
            message,
            hint: hint(self),
        };
        self.problems = Some(Box::new(Problems { first, all }));
    }

    /// Records a fault of `node` whose hint is at hand.
    fn report_at(&mut self, node: &Typed, message: String, hint: &str) {
        self.report(&node.span, node.anchor, message, |_| Some(hint.to_owned()));
    }
}

fn undeclared(name: &str) -> Message {
    let summary = format!("undeclared reference to '{name}'");
    Message {
        full: format!("{summary} (in container '')"),
        summary,
    }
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
fn qualified_type_name(expr: &Expr, dialect: Dialect) -> Option<(Term, Type)> {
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
    if words.len() == 1 || words[0] == "self" {
        return None;
    }
    type_name(&words.join("."), dialect)
}

/// The value and the type of `name`, if it names a type, as in `type(self) == string`.
fn type_name(name: &str, dialect: Dialect) -> Option<(Term, Type)> {
    let is_offered = match name {
        "optional_type" => dialect.has(Feature::OptionalTypeName),
        types::IP | types::CIDR => dialect.has_library(Feature::AddressLibrary),
        _ => true,
    };
    if !is_offered {
        return None;
    }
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
