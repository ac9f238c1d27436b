//! Types the macros that bind variables. Faults are worded as for the calls that they stand for.

use kindsmith_cel_syntax::{Comprehension, Expr, Macro, Operator};

use super::calls::Site;
use super::{Checker, Loop, Term, Typed};
use crate::types::{Generic, Type};

/// Each loop can double the size of a type, and the server then never answers.
const HEAVIEST_VARIABLE: usize = 256;

impl<'a> Checker<'a> {
    pub(super) fn comprehension(
        &mut self,
        expr: &Expr,
        written: &'a Comprehension,
    ) -> (Term, Type) {
        let range = self.expr(&written.range);
        let variables = self.variable_types(expr, written, &range);
        let names = [&written.first]
            .into_iter()
            .chain(&written.second)
            .map(String::as_str);
        self.loops
            .push(names.zip(variables.iter().cloned()).collect());
        let filter = written.filter.as_ref().map(|filter| self.expr(filter));
        let body = self.expr(&written.body);
        self.loops.pop();
        let each = Box::new(Loop {
            kind: written.kind,
            range,
            variables,
            filter,
            body,
        });
        let ty = self.loop_result(expr, &each);
        (Term::Loop(each), ty)
    }

    fn variable_types(&mut self, expr: &Expr, written: &Comprehension, range: &Typed) -> Vec<Type> {
        let ty = self.inference.current(&range.ty);
        if ty.weight() > HEAVIEST_VARIABLE {
            self.report(
                &range.span,
                range.anchor,
                "type is too complex".to_owned(),
                |_| None,
            );
            return vec![Type::Error; 2];
        }
        if matches!(written.kind, Macro::OptMap | Macro::OptFlatMap) {
            let receiver = [ty];
            self.resolve(&Site::new("hasValue", true, expr), &receiver);
            return vec![self.resolve(&Site::new("value", true, expr), &receiver).1];
        }
        let count = if written.second.is_some() { 2 } else { 1 };
        match &ty {
            Type::Generic(Generic::List, item) if count == 1 => item.to_vec(),
            Type::Generic(Generic::List, item) => vec![Type::Int, item[0].clone()],
            Type::Generic(Generic::Map, entry) => entry[..count].to_vec(),
            Type::Dyn | Type::Error | Type::Var(_) => {
                self.inference.agree(&Type::Dyn, &ty);
                vec![Type::Dyn; count]
            }
            _ => {
                self.not_a_range(range, &ty);
                vec![Type::Error; count]
            }
        }
    }

    fn not_a_range(&mut self, range: &Typed, ty: &Type) {
        let message = format!(
            "expression of type '{}' cannot be range of a comprehension (must be list, map, or dynamic)",
            self.name(ty)
        );
        let hint = match ty {
            Type::String => "test a string's characters with `matches`, or `split` it first",
            Type::Generic(Generic::Optional, _) => "unwrap it first, as with `.orValue([])`",
            _ => "only a list or a map has entries to loop over",
        };
        self.report(&range.span, range.anchor, message, |_| {
            Some(hint.to_owned())
        });
    }

    fn loop_result(&mut self, expr: &Expr, each: &Loop) -> Type {
        let (first, body) = (each.variables[0].clone(), each.body.ty.clone());
        match each.kind {
            Macro::All | Macro::Exists => {
                self.require_bool(&each.body);
                Type::Bool
            }
            Macro::ExistsOne => {
                self.guarded(expr, Some(&each.body), Type::Int);
                Type::Bool
            }
            Macro::Filter => self.guarded(expr, Some(&each.body), Generic::List.of([first])),
            Macro::Map => self.guarded(expr, each.filter.as_ref(), Generic::List.of([body])),
            Macro::TransformMap => {
                self.guarded(expr, each.filter.as_ref(), Generic::Map.of([first, body]))
            }
            Macro::TransformMapEntry => {
                let key = self.inference.fresh(2);
                let map = Generic::Map.of([Type::Var(key), Type::Var(key + 1)]);
                self.resolve(
                    &Site::new("cel.@mapInsert", false, expr),
                    &[map.clone(), body],
                );
                self.guarded(expr, each.filter.as_ref(), map)
            }
            Macro::OptMap => Generic::Optional.of([body]),
            Macro::OptFlatMap => {
                let none = Generic::Optional.of([Type::Var(self.inference.fresh(1))]);
                self.resolve(
                    &Site::new(Operator::Conditional.name(), false, expr),
                    &[Type::Bool, body, none],
                )
                .1
            }
        }
    }

    /// Checks the `condition` under which a result of type `ty` grows.
    fn guarded(&mut self, expr: &Expr, condition: Option<&Typed>, ty: Type) -> Type {
        if let Some(condition) = condition {
            let site = Site {
                span: &condition.span,
                ..Site::new(Operator::Conditional.name(), false, expr)
            };
            self.resolve(&site, &[condition.ty.clone(), ty.clone(), ty.clone()]);
        }
        ty
    }
}
