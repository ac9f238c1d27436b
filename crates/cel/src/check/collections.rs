//! Types the literals of lists, maps and messages.

use kindsmith_cel_syntax::{Element, Entry, Expr, Name};

use super::{Checker, FAILED, Item, Term, undeclared};
use crate::types::{self, Generic, Type};

impl<'a> Checker<'a> {
    pub(super) fn list(&mut self, elements: &'a [Element]) -> (Term, Type) {
        let mut joined = None;
        let mut items = Vec::with_capacity(elements.len());
        for element in elements {
            let item = Item {
                value: self.expr(&element.value),
                optional: element.optional,
            };
            let ty = self.item_type(&item);
            self.join(&mut joined, &ty);
            items.push(item);
        }
        (
            Term::List(items),
            Generic::List.of([self.or_inferred(joined)]),
        )
    }

    pub(super) fn map(&mut self, written: &'a [Entry<Expr>]) -> (Term, Type) {
        let mut keys = None;
        let mut values = None;
        let mut entries = Vec::with_capacity(written.len());
        for entry in written {
            let key = self.expr(&entry.key);
            self.join(&mut keys, &key.ty);
            let item = Item {
                value: self.expr(&entry.value),
                optional: entry.optional,
            };
            let ty = self.item_type(&item);
            self.join(&mut values, &ty);
            entries.push((key, item));
        }
        (
            Term::Map(entries),
            Generic::Map.of([self.or_inferred(keys), self.or_inferred(values)]),
        )
    }

    pub(super) fn message(
        &mut self,
        expr: &Expr,
        name: &str,
        written: &'a [Entry<Name>],
    ) -> (Term, Type) {
        let ty = match name.trim_start_matches('.') {
            types::DURATION => Type::Duration,
            types::TIMESTAMP => Type::Timestamp,
            _ => {
                let hint = "a rule cannot build an object: compare its fields";
                self.report(&expr.span, expr.anchor, undeclared(name), |_| {
                    Some(hint.to_owned())
                });
                return FAILED;
            }
        };
        let mut fields = Vec::with_capacity(written.len());
        for entry in written {
            let item = Item {
                value: self.expr(&entry.value),
                optional: entry.optional,
            };
            self.message_field(&entry.key, &item);
            fields.push((entry.key.text.clone(), item));
        }
        (Term::Message(fields), ty)
    }

    fn message_field(&mut self, Name { text, span }: &Name, item: &Item) {
        let ty = self.item_type(item);
        let message = if text != "seconds" && text != "nanos" {
            format!("undefined field '{text}'")
        } else if !self.inference.agree(&Type::Int, &ty) {
            format!(
                "expected type of field '{text}' is 'int' but provided type is '{}'",
                self.name(&ty)
            )
        } else {
            return;
        };
        self.report(span, span.end, message, |_| {
            Some("it takes the integers `seconds` and `nanos`".to_owned())
        });
    }

    /// The type of what `item` adds to its literal.
    fn item_type(&mut self, Item { value, optional }: &Item) -> Type {
        if !optional {
            return value.ty.clone();
        }
        if let Some(inner) = value.ty.inside(Generic::Optional) {
            return inner.clone();
        }
        if value.ty != Type::Dyn {
            let wanted = Generic::Optional.of([value.ty.clone()]);
            let hint = "`?` takes an optional, such as `self.?name`";
            self.mismatch(value, &wanted, &value.ty, hint);
        }
        value.ty.clone()
    }

    /// Widens `joined` to cover `ty`. Mixed types are refused later, once all is inferred.
    fn join(&mut self, joined: &mut Option<Type>, ty: &Type) {
        *joined = Some(match joined.as_ref() {
            None => ty.clone(),
            Some(earlier) if self.inference.agree(earlier, ty) => earlier.more_general(ty).clone(),
            Some(_) => Type::Dyn,
        });
    }

    /// An empty literal's type is left to be inferred from its use.
    fn or_inferred(&mut self, ty: Option<Type>) -> Type {
        ty.unwrap_or_else(|| Type::Var(self.inference.fresh(1)))
    }
}
