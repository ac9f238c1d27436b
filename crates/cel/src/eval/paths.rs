//! Follows selections and indexes.

use serde_json::Value;

use super::evaluator::{Evaluator, Scope};
use super::op::{Path, Property, Root, Step};
use crate::check::Variable;
use crate::lookup::field;
use crate::shape::Shape;
use crate::value::{Arena, Eval, Fault, List, Map, Val};

type Object = serde_json::Map<String, Value>;

impl<'a> Evaluator<'a> {
    /// Reads a path. A variable followed by properties that exist is read without [`Self::walk`].
    pub(super) fn path(&mut self, path: &'a Path, scope: Scope<'_, 'a>) -> Eval<'a> {
        self.charge_unchecked(path.base_cost);
        let Root::Variable(variable) = path.root else {
            return self.walk(path, scope);
        };
        let root = self.variable(variable, scope);
        if path.steps.is_empty() {
            return *root;
        }
        let Ok(Val::Map(Map::Document(object, _))) = root else {
            return self.walk(path, scope);
        };
        let Some(LastProperty { value, shape }) = follow_properties(object, path) else {
            return self.walk(path, scope);
        };

        self.charge_unchecked(path.steps.len() as u64);
        match value {
            Some(value) if path.is_test => {
                Val::read(self.arena, value, shape).map(|_| Val::Bool(true))
            }
            Some(value) => Val::read(self.arena, value, shape),
            None => Ok(Val::Bool(false)),
        }
    }

    /// Reads any path, step by step. After a `?` or an optional root, the result is an optional.
    #[inline(never)]
    fn walk(&mut self, path: &'a Path, scope: Scope<'_, 'a>) -> Eval<'a> {
        let mut value = match &path.root {
            Root::Variable(variable) => (*self.variable(*variable, scope))?,
            Root::Computed(op) => self.dispatch(op, scope)?,
        };
        let Some(last) = path.steps.len().checked_sub(1) else {
            return Ok(value);
        };
        let absent = if path.is_test {
            Val::Bool(false)
        } else {
            Val::Optional(None)
        };

        let mut is_optional = false;
        if let Val::Optional(inner) = value {
            let Some(inner) = inner else {
                return Ok(absent);
            };
            value = *inner;
            is_optional = true;
        }

        for (position, step) in path.steps.iter().enumerate() {
            is_optional |= step.optional;
            let key = self.eval(&step.key, scope);
            let found = key.and_then(|key| follow(self.arena, value, step, key));
            // An optional step that finds nothing is free.
            if !is_optional || matches!(found, Ok(Some(_))) {
                self.charge_unchecked(1);
            }

            let may_be_absent = is_optional || (path.is_test && position == last);
            value = match found? {
                Some(found) => found,
                None if may_be_absent => return Ok(absent),
                None => return Err(missing(self.arena, value, key?)),
            };
        }

        if path.is_test {
            Ok(Val::Bool(true))
        } else if is_optional {
            Ok(self.arena.optional(Some(value)))
        } else {
            Ok(value)
        }
    }

    fn variable<'s>(&'s self, variable: Variable, scope: Scope<'s, 'a>) -> &'s Eval<'a> {
        match variable {
            Variable::This => &self.this,
            Variable::Old => &self.old,
            Variable::Local { up, position } => {
                let mut scope = scope;
                for _ in 0..up {
                    scope = scope.and_then(|frame| frame.outer);
                }
                match scope {
                    Some(frame) => &frame.variables[position],
                    None => &Err(Fault::Message("no such attribute")),
                }
            }
        }
    }
}

/// The end of a chain of properties.
struct LastProperty<'a> {
    /// `None` only for `has`, when the property is absent.
    value: Option<&'a Value>,
    shape: &'a Shape,
}

/// Follows the commonest path, a chain of declared properties.
///
/// Gives `None` for any other path and for any fault, which are left to [`Evaluator::walk`].
#[inline]
fn follow_properties<'a>(mut object: &'a Object, path: &'a Path) -> Option<LastProperty<'a>> {
    let property = |step: &'a Step| step.property.as_ref().filter(|_| !step.optional);
    let (last, leading) = path.steps.split_last()?;
    for step in leading {
        object = field(object, &property(step)?.name)?.as_object()?;
    }

    let Property { name, shape } = property(last)?;
    let value = field(object, name).filter(|value| !value.is_null());
    if value.is_none() && !path.is_test {
        return None;
    }
    Some(LastProperty { value, shape })
}

/// Takes one step from `holder`. A scalar has nothing under any key.
#[inline]
fn follow<'a>(
    arena: &'a Arena,
    holder: Val<'a>,
    step: &'a Step,
    key: Val<'a>,
) -> Eval<'a, Option<Val<'a>>> {
    match (holder, &step.property) {
        (Val::Map(Map::Document(entries, _)), Some(Property { name, shape })) => {
            field(entries, name)
                .filter(|value| !value.is_null())
                .map(|value| Val::read(arena, value, shape))
                .transpose()
        }
        (Val::Map(map), _) => map.get(arena, key),
        (Val::List(list), _) => item(arena, list, key),
        _ => Ok(None),
    }
}

/// The item at `key`. Only a list that the rule has built takes a `uint` or a whole `double`.
fn item<'a>(arena: &'a Arena, list: List<'a>, key: Val<'a>) -> Eval<'a, Option<Val<'a>>> {
    let index = match key {
        Val::Int(index) => index,
        Val::Uint(index) if index.cast_signed() >= 0 => index.cast_signed(),
        Val::Double(index) if index as i64 as f64 == index => index as i64,
        Val::Uint(_) | Val::Double(_) => {
            return Err(arena.fault(format_args!("unsupported index value {key} in list")));
        }
        _ => {
            return Err(arena.fault(format_args!(
                "unsupported index type '{}' in list",
                key.type_name()
            )));
        }
    };

    let index = match usize::try_from(index) {
        Ok(index) if index < list.len() => index,
        _ => return Ok(None),
    };
    if list.is_from_document() && !matches!(key, Val::Int(_)) {
        return Err(arena.fault(format_args!("unsupported index: {key}")));
    }
    list.at(arena, index).map(Some)
}

#[cold]
fn missing<'a>(arena: &'a Arena, holder: Val<'a>, key: Val<'a>) -> Fault<'a> {
    match (holder, key) {
        (Val::List(_), _) => arena.fault(format_args!("index out of bounds: {key}")),
        (_, Val::Text(name)) => Fault::NoSuchKey(name),
        _ => Fault::NoSuchKey(arena.print(key)),
    }
}
