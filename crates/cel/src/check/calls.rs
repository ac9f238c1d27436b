//! Finds the overloads that a call or an operator may mean.

use kindsmith_cel_syntax::{Expr, Kind, Name, Operator, Span};

use super::{Call, Checker, REPORTED, Term, Typed, hints, undeclared};
use crate::library::{self, Overload};
use crate::types::Type;

/// A call as it was written.
pub(super) struct Site<'a> {
    pub(super) name: &'a str,
    pub(super) is_method: bool,
    pub(super) span: &'a Span,
    pub(super) anchor: usize,
}

impl<'a> Site<'a> {
    pub(super) fn new(name: &'a str, is_method: bool, expr: &'a Expr) -> Self {
        Self {
            name,
            is_method,
            span: &expr.span,
            anchor: expr.anchor,
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn operation(
        &mut self,
        expr: &Expr,
        operator: Operator,
        operands: &'a [Expr],
    ) -> (Term, Type) {
        let args = self.exprs(operands);
        self.applied(&Site::new(operator.name(), false, expr), args)
    }

    pub(super) fn call(
        &mut self,
        expr: &Expr,
        target: Option<&'a Expr>,
        function: &Name,
        args: &'a [Expr],
    ) -> (Term, Type) {
        let mut args = self.exprs(args);
        let qualified = target.and_then(|target| namespaced(target, function));
        let receiver = target.filter(|_| qualified.is_none());
        if let Some(receiver) = receiver {
            args.insert(0, self.expr(receiver));
        }
        let name = qualified
            .as_deref()
            .unwrap_or(function.text.trim_start_matches('.'));
        if library::overloads(name).is_empty() {
            self.report(
                &function.span,
                expr.anchor,
                undeclared(&function.text),
                |_| Some(hints::for_function(name)),
            );
            return REPORTED;
        }
        self.applied(&Site::new(name, receiver.is_some(), expr), args)
    }

    fn applied(&mut self, site: &Site<'_>, args: Vec<Typed>) -> (Term, Type) {
        let types: Vec<_> = args.iter().map(|arg| arg.ty.clone()).collect();
        let (overloads, ty) = self.resolve(site, &types);
        (Term::Call(Call { overloads, args }), ty)
    }

    /// The overloads that take `args`, and their result: `dyn`, if they disagree.
    pub(super) fn resolve(
        &mut self,
        site: &Site<'_>,
        args: &[Type],
    ) -> (Vec<&'static Overload>, Type) {
        let mut matching = Vec::new();
        let mut result = None;
        for overload in library::overloads(site.name) {
            if overload.is_method == site.is_method
                && let Some(ty) = self.instantiate(overload, args)
            {
                matching.push(overload);
                result = Some(if result.is_none_or(|earlier| earlier == ty) {
                    ty
                } else {
                    Type::Dyn
                });
            }
        }
        if result.is_none() {
            self.no_overload(site, args);
        }
        (matching, result.unwrap_or(Type::Error))
    }

    /// What `overload` gives for `args`, if it takes them.
    fn instantiate(&mut self, overload: &Overload, args: &[Type]) -> Option<Type> {
        if overload.parameters.len() != args.len() {
            return None;
        }
        if overload.variables == 0 {
            return self
                .inference
                .all_agree(args.iter().zip(&overload.parameters))
                .then(|| overload.result.clone());
        }
        let first = self.inference.fresh(overload.variables);
        let renamed = |ty: &Type| ty.substitute(&|var| Type::Var(first + var));
        let parameters: Vec<_> = overload.parameters.iter().map(renamed).collect();
        self.inference
            .all_agree(args.iter().zip(&parameters))
            .then(|| self.inference.current(&renamed(&overload.result)))
    }

    fn no_overload(&mut self, site: &Site<'_>, args: &[Type]) {
        let args: Vec<_> = args.iter().map(|ty| self.inference.settled(ty)).collect();
        let names: Vec<_> = args.iter().map(|ty| self.name(ty)).collect();
        let signature = match names.split_first() {
            Some((receiver, rest)) if site.is_method => format!("{receiver}.({})", rest.join(", ")),
            _ => format!("({})", names.join(", ")),
        };
        let message = format!(
            "found no matching overload for '{}' applied to '{signature}'",
            site.name
        );
        self.report(site.span, site.anchor, message, |_| {
            Some(hints::for_overload(site.name, &args))
        });
    }
}

/// `sets.contains`, if `target.function` names a function in a namespace.
fn namespaced(target: &Expr, function: &Name) -> Option<String> {
    let Kind::Ident(namespace) = &target.kind else {
        return None;
    };
    let name = format!("{}.{}", namespace.trim_start_matches('.'), function.text);
    (!library::overloads(&name).is_empty()).then_some(name)
}
