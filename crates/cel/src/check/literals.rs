//! Checks the literals of a well-typed expression: mixed lists, times, patterns and format strings.

use kindsmith_cel_syntax::Literal;
use kindsmith_core_schemas::Feature;
use kindsmith_go::{regex, time};

use super::{Call, Checker, Item, Term, Typed};
use crate::dialect::Dialect;
use crate::library::format::{Clause, ClauseError, Piece, Template, missing_argument};
use crate::library::time::{SECONDS, timestamp_from};
use crate::types::{self, Generic, Type};

/// Whether a list or a map may hold several types, as it may only inside a call of `format`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mixing {
    Allowed,
    Refused,
}

/// What is wrong with a call of `format`.
struct FormatError<'t> {
    /// The value at fault, or else the whole call.
    node: &'t Typed,
    message: String,
}

impl Checker<'_> {
    /// Checks `node` and all inside it.
    pub(super) fn literals(&mut self, node: &Typed, mixing: Mixing) {
        let is_format =
            matches!(&node.term, Term::Call(call) if call.overloads[0].name == "format");
        let inner_mixing = if is_format { Mixing::Allowed } else { mixing };
        for child in node.children() {
            self.literals(child, inner_mixing);
        }

        match &node.term {
            Term::List(items) if mixing == Mixing::Refused => self.homogeneous_items(items),
            Term::Map(entries) if mixing == Mixing::Refused => self.homogeneous_entries(entries),
            Term::Call(call) if is_format => self.format_call(node, call),
            Term::Call(call) => self.first_argument(call),
            _ => {}
        }
    }

    /// The server reports only the first odd item of a list.
    fn homogeneous_items(&mut self, items: &[Item]) {
        let mut first = None;
        for item in items {
            let Some(ty) = self.settled_item_type(item) else {
                return;
            };
            if !self.require_same(&mut first, &item.value, ty) {
                return;
            }
        }
    }

    fn homogeneous_entries(&mut self, entries: &[(Typed, Item)]) {
        let mut first_key = None;
        let mut first_value = None;
        for (key, item) in entries {
            self.require_same(&mut first_key, key, self.inference.settled(&key.ty));
            if let Some(ty) = self.settled_item_type(item) {
                self.require_same(&mut first_value, &item.value, ty);
            }
        }
    }

    /// The type of what `item` adds to its literal, or `None` after reporting that it has none.
    fn settled_item_type(&mut self, item: &Item) -> Option<Type> {
        let ty = self.inference.settled(&item.value.ty);
        if !item.optional {
            return Some(ty);
        }
        let inner = ty.inside(Generic::Optional).cloned();
        if inner.is_none() {
            let message = "the server crashes on `?` before a value of type 'dyn'".to_owned();
            self.report_at(&item.value, message, "drop the `?`, or the `dyn`");
        }
        inner
    }

    /// Reports `node` unless its type `ty` is the `first` that was seen, and tells whether it is.
    fn require_same(&mut self, first: &mut Option<Type>, node: &Typed, ty: Type) -> bool {
        let first = first.get_or_insert_with(|| ty.clone());
        let is_same = *first == ty;
        if !is_same {
            let hint =
                "the parts of a literal need one type: convert them, or wrap each in `dyn(…)`";
            self.mismatch(node, first, &ty, hint);
        }
        is_same
    }

    /// The server checks what follows the parenthesis, even in `matches(text, pattern)`.
    fn first_argument(&mut self, call: &Call) {
        let overload = call.overloads[0];
        let position = if overload.is_method { 1 } else { 0 };
        if self.dialect.has_library(Feature::LiteralsLibrary)
            && let Some(argument) = call.args.get(position)
            && let Term::Literal(literal) = &argument.term
            && let Some(hint) = invalid_argument_hint(overload.name, literal, self.dialect)
        {
            let message = format!("invalid {} argument", overload.name);
            self.report_at(argument, message, &hint);
        }
    }

    /// Checks a call of `format` whose format string and list are both literals.
    fn format_call(&mut self, node: &Typed, call: &Call) {
        if self.dialect.has(Feature::FormatStringChecks)
            && let Some(template) = call.args[0].as_text()
            && let Term::List(items) = &call.args[1].term
            && let Err(error) = self.format_arguments(node, template, items)
        {
            let hint = "give one value for each clause: `%s` takes most, `%d` an integer, \
                        `%f` a double; `%%` is a percent sign";
            self.report_at(error.node, error.message, hint);
        }
    }

    fn format_arguments<'t>(
        &self,
        call: &'t Typed,
        template: &str,
        items: &'t [Item],
    ) -> Result<(), FormatError<'t>> {
        let of_call = |message| FormatError {
            node: call,
            message,
        };
        let mut used = 0;
        for piece in Template::new(template) {
            let Piece::Clause(clause) = piece else {
                continue;
            };
            // The server notices a trailing `%` first, then a missing value, then a bad clause.
            if let Err(error @ ClauseError::UnexpectedEnd) = &clause {
                return Err(of_call(error.to_string()));
            }
            let item = items
                .get(used)
                .ok_or_else(|| of_call(missing_argument(used)))?;
            let clause = clause.map_err(|error| of_call(error.to_string()))?;

            if let Some(node) = self.unformattable(clause, &item.value) {
                let message = clause.wrong_type(&self.runtime_name(node));
                return Err(FormatError { node, message });
            }
            used += 1;
        }

        let given = items.len();
        if used < given {
            return Err(of_call(format!(
                "too many arguments supplied to string.format (expected {used}, got {given})"
            )));
        }
        Ok(())
    }

    /// The part of `node` that `clause` cannot print.
    fn unformattable<'t>(&self, clause: Clause, node: &'t Typed) -> Option<&'t Typed> {
        if !can_print(clause, &self.inference.settled(&node.ty)) {
            return Some(node);
        }
        if !matches!(node.term, Term::List(_) | Term::Map(_)) {
            return None;
        }
        let mut parts = node.children().into_iter();
        parts.find_map(|part| self.unformattable(clause, part))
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

/// How to fix `argument`, if `function` can never take it.
fn invalid_argument_hint(function: &str, argument: &Literal, dialect: Dialect) -> Option<String> {
    let hint = match (function, argument) {
        ("duration", Literal::String(text)) if time::parse_duration(text).is_ok() => return None,
        ("duration", Literal::String(_)) => {
            "write a duration such as '1h30m'; the units are h, m, s, ms, us and ns"
        }
        ("duration", _) => "write a duration as text, such as '5s'",
        ("timestamp", Literal::String(text)) if timestamp_from(text).is_err() => {
            "write a date and time such as '2030-01-31T12:00:00Z'"
        }
        ("timestamp", Literal::Int(seconds)) if !SECONDS.contains(seconds) => {
            "a timestamp lies in the years 1 to 9999"
        }
        ("matches", Literal::String(pattern)) => {
            let error = regex::check_with(pattern, dialect.group_names()).err()?;
            &format!("{error}; patterns are RE2, without look-around or back-references")
        }
        _ => return None,
    };
    Some(hint.to_owned())
}

fn can_print(clause: Clause, ty: &Type) -> bool {
    if *ty == Type::Dyn {
        return true;
    }
    match clause.verb {
        'd' | 'o' => matches!(ty, Type::Int | Type::Uint),
        'b' => matches!(ty, Type::Int | Type::Uint | Type::Bool),
        'x' | 'X' => matches!(ty, Type::Int | Type::Uint | Type::String | Type::Bytes),
        'f' | 'e' => matches!(ty, Type::Double | Type::String),
        _ => !matches!(
            ty,
            Type::Object(_) | Type::Library(_) | Type::Generic(Generic::Optional, _)
        ),
    }
}
