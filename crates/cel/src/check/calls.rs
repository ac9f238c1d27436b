//! Finds the overloads that a call or an operator may mean.

use kindsmith_cel_syntax::{Expr, Kind, Name, Operator, Span};

use super::{Call, Checker, FAILED, Term, Typed, hints, newer, undeclared};
use crate::dialect::Dialect;
use crate::library::{self, Overload};
use crate::types::Type;

/// A call as it was written.
pub(super) struct CallSite<'a> {
    pub(super) name: &'a str,
    pub(super) is_method: bool,
    pub(super) span: &'a Span,
    pub(super) anchor: usize,
}

impl<'a> CallSite<'a> {
    /// A call of a function or an operator.
    pub(super) fn function(name: &'a str, expr: &'a Expr) -> Self {
        Self {
            name,
            is_method: false,
            span: &expr.span,
            anchor: expr.anchor,
        }
    }

    pub(super) fn method(name: &'a str, expr: &'a Expr) -> Self {
        Self {
            is_method: true,
            ..Self::function(name, expr)
        }
    }
}

/// What a call may mean.
pub(super) struct Resolution {
    overloads: Vec<&'static Overload>,
    /// `dyn`, if the overloads disagree.
    pub(super) result: Type,
}

impl<'a> Checker<'a> {
    pub(super) fn operation(
        &mut self,
        expr: &Expr,
        operator: Operator,
        operands: &'a [Expr],
    ) -> (Term, Type) {
        let args = self.exprs(operands);
        self.typed_call(&CallSite::function(operator.name(), expr), args)
    }

    pub(super) fn call(
        &mut self,
        expr: &Expr,
        target: Option<&'a Expr>,
        function: &Name,
        args: &'a [Expr],
    ) -> (Term, Type) {
        let count = args.len();
        let mut args = self.exprs(args);
        let qualified = target.and_then(|target| namespaced(target, function, self.dialect));
        let receiver = target.filter(|_| qualified.is_none());
        if let Some(receiver) = receiver {
            args.insert(0, self.expr(receiver));
        }
        let name = qualified
            .as_deref()
            .unwrap_or(function.text.trim_start_matches('.'));
        if !library::exists(name, self.dialect) {
            self.report(
                &function.span,
                expr.anchor,
                undeclared(&function.text),
                |checker| {
                    let newer = newer::for_function(name, count, checker.dialect);
                    newer.or_else(|| Some(hints::for_function(name)))
                },
            );
            return FAILED;
        }
        match receiver {
            Some(_) => self.typed_call(&CallSite::method(name, expr), args),
            None => self.typed_call(&CallSite::function(name, expr), args),
        }
    }

    fn typed_call(&mut self, site: &CallSite<'_>, args: Vec<Typed>) -> (Term, Type) {
        let types: Vec<_> = args.iter().map(|arg| arg.ty.clone()).collect();
        let Resolution { overloads, result } = self.resolve(site, &types);
        (Term::Call(Call { overloads, args }), result)
    }

    /// Finds the overloads that take `args`, and reports a fault if there is none.
    pub(super) fn resolve(&mut self, site: &CallSite<'_>, args: &[Type]) -> Resolution {
        let mut overloads = Vec::new();
        let mut result = Type::Error;
        for overload in library::overloads(site.name, self.dialect) {
            if overload.is_method == site.is_method
                && let Some(ty) = self.instantiate(overload, args)
            {
                let agrees = overloads.is_empty() || result == ty;
                result = if agrees { ty } else { Type::Dyn };
                overloads.push(overload);
            }
        }
        if overloads.is_empty() {
            self.no_overload(site, args);
        }
        Resolution { overloads, result }
    }

    /// What `overload` gives for `args`, if it takes them.
    fn instantiate(&mut self, overload: &Overload, args: &[Type]) -> Option<Type> {
        if overload.parameters.len() != args.len() {
            return None;
        }
        if overload.variables == 0 {
            let pairs = args.iter().zip(&overload.parameters);
            return self
                .inference
                .all_agree(pairs)
                .then(|| overload.result.clone());
        }

        // Each call gets type variables of its own.
        let first = self.inference.fresh(overload.variables);
        let renamed = |ty: &Type| ty.substitute(&|var| Type::Var(first + var));
        let parameters: Vec<_> = overload.parameters.iter().map(renamed).collect();
        self.inference
            .all_agree(args.iter().zip(&parameters))
            .then(|| self.inference.current(&renamed(&overload.result)))
    }

    fn no_overload(&mut self, site: &CallSite<'_>, args: &[Type]) {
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
        self.report(site.span, site.anchor, message, |checker| {
            Some(hints::for_overload(site.name, &args, checker.dialect))
        });
    }
}

/// `sets.contains`, if `target.function` names a function in a namespace.
fn namespaced(target: &Expr, function: &Name, dialect: Dialect) -> Option<String> {
    let Kind::Ident(namespace) = &target.kind else {
        return None;
    };
    let name = format!("{}.{}", namespace.trim_start_matches('.'), function.text);
    library::exists(&name, dialect).then_some(name)
}
