//! Checks the literals of a well-typed expression: mixed lists, times, patterns and format strings.

use kindsmith_go::{regex, time};

use super::{Call, Checker, Item, Term, Typed};
use crate::library::format::{Clause, Piece, Template, missing_argument};
use crate::library::time::timestamp_from;
use crate::types::{self, Generic, Type};

impl Checker<'_> {
    /// Checks `node` and all inside it. Within a call of `format`, literals `may_mix` types.
    pub(super) fn literals(&mut self, node: &Typed, may_mix: bool) {
        let is_format =
            matches!(&node.term, Term::Call(call) if call.overloads[0].name == "format");
        for child in node.children() {
            self.literals(child, may_mix || is_format);
        }
        match &node.term {
            Term::List(items) if !may_mix => self.homogeneous_items(items.iter()),
            Term::Map(entries) if !may_mix => self.homogeneous_entries(entries),
            Term::Call(call) if is_format => self.format_call(node, call),
            Term::Call(call) => self.first_argument(call),
            _ => {}
        }
    }

    fn homogeneous_items<'t>(&mut self, items: impl Iterator<Item = &'t Item>) {
        let mut first = None;
        for item in items {
            if !self.is_like_first(&mut first, &item.value, item.optional) {
                break;
            }
        }
    }

    fn homogeneous_entries(&mut self, entries: &[(Typed, Item)]) {
        let (mut first_key, mut first_value) = (None, None);
        for (key, item) in entries {
            self.is_like_first(&mut first_key, key, false);
            self.is_like_first(&mut first_value, &item.value, item.optional);
        }
    }

    fn is_like_first(&mut self, first: &mut Option<Type>, node: &Typed, optional: bool) -> bool {
        let ty = self.inference.settled(&node.ty);
        let Some(ty) = (if optional {
            ty.inside(Generic::Optional)
        } else {
            Some(&ty)
        }) else {
            let message = "the server crashes on `?` before a value of type 'dyn'".to_owned();
            self.report(&node.span, node.anchor, message, |_| {
                Some("drop the `?`, or the `dyn`".to_owned())
            });
            return false;
        };
        let first = first.get_or_insert_with(|| ty.clone());
        if first != ty {
            self.mismatch(
                node,
                first,
                ty,
                "the parts of a literal need one type: convert them, or wrap each in `dyn(…)`",
            );
        }
        first == ty
    }

    /// The server checks what follows the parenthesis, even in `matches(text, pattern)`.
    fn first_argument(&mut self, call: &Call) {
        let name = call.overloads[0].name;
        let Some(argument) = call.args.get(usize::from(call.overloads[0].is_method)) else {
            return;
        };
        let hint = match (name, argument.as_text()) {
            ("duration", Some(text)) if time::parse_duration(text).is_err() => {
                "write a duration such as '1h30m'; the units are h, m, s, ms, us and ns".to_owned()
            }
            ("duration", None) if matches!(argument.term, Term::Literal(_)) => {
                "write a duration as text, such as '5s'".to_owned()
            }
            ("timestamp", Some(text)) if timestamp_from(text).is_err() => {
                "write a date and time such as '2030-01-31T12:00:00Z'".to_owned()
            }
            ("timestamp", None) if is_distant(argument) => {
                "a timestamp lies in the years 1 to 9999".to_owned()
            }
            ("matches", Some(text)) => match regex::check(text) {
                Ok(()) => return,
                Err(error) => {
                    format!("{error}; patterns are RE2, without look-around or back-references")
                }
            },
            _ => return,
        };
        self.report(
            &argument.span,
            argument.anchor,
            format!("invalid {name} argument"),
            |_| Some(hint),
        );
    }

    fn format_call(&mut self, node: &Typed, call: &Call) {
        let (Some(template), Term::List(items)) = (call.args[0].as_text(), &call.args[1].term)
        else {
            return;
        };
        if let Err((culprit, message)) = self.format_arguments(template, items) {
            let culprit = culprit.unwrap_or(node);
            let hint = "give one value for each clause: `%s` takes most, `%d` an integer, `%f` a double; `%%` is a percent sign";
            self.report(&culprit.span, culprit.anchor, message, |_| {
                Some(hint.to_owned())
            });
        }
    }

    fn format_arguments<'t>(
        &self,
        template: &str,
        items: &'t [Item],
    ) -> Result<(), (Option<&'t Typed>, String)> {
        let mut used = 0;
        for piece in Template::new(template) {
            let Piece::Clause(clause) = piece else {
                continue;
            };
            let item = match items.get(used) {
                None if !clause
                    .as_ref()
                    .is_err_and(|error| error.starts_with("unexpected end")) =>
                {
                    return Err((None, missing_argument(used)));
                }
                item => item,
            };
            let clause = clause.map_err(|message| (None, message))?;
            if let Some(culprit) = item.and_then(|item| self.unformattable(clause, &item.value)) {
                return Err((Some(culprit), clause.refusal(&self.runtime_name(culprit))));
            }
            used += 1;
        }
        if used < items.len() {
            return Err((
                None,
                format!(
                    "too many arguments supplied to string.format (expected {used}, got {})",
                    items.len()
                ),
            ));
        }
        Ok(())
    }

    /// The part of `node` that `clause` cannot print.
    fn unformattable<'t>(&self, clause: Clause, node: &'t Typed) -> Option<&'t Typed> {
        let ty = self.inference.settled(&node.ty);
        let fits = ty == Type::Dyn
            || match clause.verb {
                'd' | 'o' => matches!(ty, Type::Int | Type::Uint),
                'b' => matches!(ty, Type::Int | Type::Uint | Type::Bool),
                'x' | 'X' => matches!(ty, Type::Int | Type::Uint | Type::String | Type::Bytes),
                'f' | 'e' => matches!(ty, Type::Double | Type::String),
                _ => !matches!(
                    ty,
                    Type::Object(_) | Type::Library(_) | Type::Generic(Generic::Optional, _)
                ),
            };
        match node.term {
            _ if !fits => Some(node),
            Term::List(_) | Term::Map(_) => node
                .children()
                .into_iter()
                .find_map(|part| self.unformattable(clause, part)),
            _ => None,
        }
    }

    /// The name of `node`'s type, without parameters.
    fn runtime_name(&self, node: &Typed) -> String {
        match self.inference.settled(&node.ty) {
            Type::Null => "null_type".to_owned(),
            Type::Duration => types::DURATION.to_owned(),
            Type::Timestamp => types::TIMESTAMP.to_owned(),
            Type::Generic(generic, _) => self.name(&generic.of([])),
            other => self.name(&other),
        }
    }
}

fn is_distant(argument: &Typed) -> bool {
    use crate::library::time::SECONDS;
    matches!(argument.term, Term::Literal(kindsmith_cel_syntax::Literal::Int(seconds)) if !SECONDS.contains(&seconds))
}
