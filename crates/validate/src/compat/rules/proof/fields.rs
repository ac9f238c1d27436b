//! What the schemas say about the fields that a rule names.

use kindsmith::model::{Node, STANDARD_FIELDS, Type};
use kindsmith_cel_syntax::{Comprehension, Expr, Kind, unescape};

use super::{Case, Eval, Stop, Unknown};
use crate::compat::pair::NodePair;

#[derive(Clone)]
pub(super) struct Variable<'a> {
    name: &'a str,
    field: Field<'a>,
}

impl<'a> Variable<'a> {
    pub(super) fn of_node(name: &'a str, NodePair { old, new, .. }: NodePair<'a>) -> Self {
        let path = vec![name];
        let field = Field { path, old, new };
        Self { name, field }
    }

    /// The variable of the loop `each` that holds an item or value of `range`, if one does.
    pub(super) fn of_loop(each: &'a Comprehension, range: &Field<'a>) -> Option<Self> {
        let name = match &each.second {
            Some(second) => second,
            None if range.old.is(Type::Array) => &each.first,
            None => return None,
        };
        let field = Field {
            path: vec![name],
            old: range.old.element()?,
            new: range.new.element()?,
        };
        Some(Self { name, field })
    }
}

/// A field that is set, from a variable on.
#[derive(Clone)]
pub(super) struct Field<'a> {
    pub(super) path: Vec<&'a str>,
    pub(super) old: &'a Node,
    new: &'a Node,
}

impl Field<'_> {
    /// Its type, if a rule always sees a value of just that type.
    pub(super) fn plain_type(&self) -> Option<&Type> {
        let format = self.old.format.as_deref();
        let is_converted = matches!(format, Some("byte" | "date" | "date-time" | "duration"));
        let is_plain = !self.old.nullable && !self.old.int_or_string && !is_converted;
        self.old.ty.as_ref().filter(|_| is_plain)
    }

    pub(super) fn is_scalar(&self) -> bool {
        use Type::{Boolean, Integer, Number, String};
        matches!(self.plain_type(), Some(Boolean | Integer | Number | String))
    }

    pub(super) fn is_list_or_map(&self) -> bool {
        self.plain_type().is_some() && self.old.element().is_some()
    }
}

/// What is known about a field of an object.
pub(super) enum Member<'a> {
    Set(Field<'a>),
    Unset,
    /// The schema does not describe it well enough.
    Opaque,
}

impl<'a> Case<'_, 'a> {
    /// The field that `expr` reads, if it is a plain chain of names. An unset one is an error.
    pub(super) fn field(&self, expr: &'a Expr) -> Eval<'a, Option<Field<'a>>> {
        match &expr.kind {
            Kind::Ident(name) => {
                let variable = self.variables.iter().find(|known| known.name == name);
                Ok(variable.map(|variable| variable.field.clone()))
            }
            Kind::Select {
                operand,
                field,
                optional: false,
            } => match self.member_of(operand, &field.text)? {
                Member::Set(field) => Ok(Some(field)),
                Member::Unset => Err(Stop::Error),
                Member::Opaque => Ok(None),
            },
            _ => Ok(None),
        }
    }

    /// The field of `object` that CEL spells as `escaped`.
    pub(super) fn member_of(&self, object: &'a Expr, escaped: &str) -> Eval<'a, Member<'a>> {
        let Some(owner) = self.field(object)? else {
            return Ok(Member::Opaque);
        };
        let declared =
            unescape(escaped).and_then(|name| owner.new.properties.get_key_value(&*name));
        let Some((name, new)) = declared else {
            return Ok(Member::Opaque);
        };
        if owner.old.nullable || !owner.old.is_struct() || owner.path.contains(&"metadata") {
            return Ok(Member::Opaque);
        }

        let Some(old) = owner.old.properties.get(name) else {
            let may_be_set = new.default.is_some()
                || owner.old.preserves_unknown_fields()
                || owner.old.additional_properties.is_some()
                || STANDARD_FIELDS.contains(&name.as_str());
            return Ok(if may_be_set {
                Member::Opaque
            } else {
                Member::Unset
            });
        };

        let path = [&owner.path[..], &[name]].concat();
        let is_always_set = !old.nullable && (owner.old.requires(name) || old.default.is_some());
        if !is_always_set {
            let either = || vec![Some(true.into()), Some(false.into())];
            if self.value_of(Unknown::IsSet(path.clone()), either)? == false {
                return Ok(Member::Unset);
            }
        }
        Ok(Member::Set(Field { path, old, new }))
    }
}
