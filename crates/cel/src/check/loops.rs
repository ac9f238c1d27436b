//! Types the macros that bind variables. Faults are worded as for the calls that they stand for.

use kindsmith_cel_syntax::{Comprehension, Expr, Macro, Operator};

use super::calls::CallSite;
use super::{Checker, Loop, Term, Typed};
use crate::types::{Generic, Type};

/// Each nested loop can double the size of a type. The server hangs on that, and we refuse it.
const MAX_TYPE_WEIGHT: usize = 256;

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
        let comprehension = Box::new(Loop {
            kind: written.kind,
            range,
            variables,
            filter,
            body,
        });
        let ty = self.loop_result(expr, &comprehension);
        (Term::Loop(comprehension), ty)
    }

    fn variable_types(&mut self, expr: &Expr, written: &Comprehension, range: &Typed) -> Vec<Type> {
        let ty = self.inference.current(&range.ty);
        if ty.weight() > MAX_TYPE_WEIGHT {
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
            self.resolve(&CallSite::method("hasValue", expr), &receiver);
            return vec![
                self.resolve(&CallSite::method("value", expr), &receiver)
                    .result,
            ];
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
            "expression of type '{}' cannot be range of a comprehension \
             (must be list, map, or dynamic)",
            self.name(ty)
        );
        let hint = match ty {
            Type::String => "test a string's characters with `matches`, or `split` it first",
            Type::Generic(Generic::Optional, _) => "unwrap it first, as with `.orValue([])`",
            _ => "only a list or a map has entries to loop over",
        };
        self.report_at(range, message, hint);
    }

    fn loop_result(&mut self, expr: &Expr, comprehension: &Loop) -> Type {
        let first = comprehension.variables[0].clone();
        let body = comprehension.body.ty.clone();
        match comprehension.kind {
            Macro::All | Macro::Exists => {
                self.require_bool(&comprehension.body);
                Type::Bool
            }
            Macro::ExistsOne => {
                self.conditional_step(expr, Some(&comprehension.body), Type::Int);
                Type::Bool
            }
            Macro::Filter => {
                self.conditional_step(expr, Some(&comprehension.body), Generic::List.of([first]))
            }
            Macro::Map => self.conditional_step(
                expr,
                comprehension.filter.as_ref(),
                Generic::List.of([body]),
            ),
            Macro::TransformMap => self.conditional_step(
                expr,
                comprehension.filter.as_ref(),
                Generic::Map.of([first, body]),
            ),
            Macro::TransformMapEntry => {
                let key = self.inference.fresh(2);
                let map = Generic::Map.of([Type::Var(key), Type::Var(key + 1)]);
                self.resolve(
                    &CallSite::function("cel.@mapInsert", expr),
                    &[map.clone(), body],
                );
                self.conditional_step(expr, comprehension.filter.as_ref(), map)
            }
            Macro::SortBy => {
                let args = [comprehension.range.ty.clone(), Generic::List.of([body])];
                let site = CallSite::method("@sortByAssociatedKeys", expr);
                self.resolve(&site, &args).result
            }
            Macro::OptMap => Generic::Optional.of([body]),
            Macro::OptFlatMap => {
                let none = Generic::Optional.of([Type::Var(self.inference.fresh(1))]);
                let site = CallSite::function(Operator::Conditional.name(), expr);
                self.resolve(&site, &[Type::Bool, body, none]).result
            }
        }
    }

    /// Checks `condition ? ty : ty`, the step that the server expands a macro to, and gives `ty`.
    fn conditional_step(&mut self, expr: &Expr, condition: Option<&Typed>, ty: Type) -> Type {
        if let Some(condition) = condition {
            let site = CallSite {
                span: &condition.span,
                ..CallSite::function(Operator::Conditional.name(), expr)
            };
            self.resolve(&site, &[condition.ty.clone(), ty.clone(), ty.clone()]);
        }
        ty
    }
}
