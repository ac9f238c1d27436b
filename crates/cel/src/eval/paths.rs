//! Follows selections and indexes.

use serde_json::Value;

use super::op::{Path, Root, Step};
use super::{Machine, Scope};
use crate::check::Variable;
use crate::shape::Shape;
use crate::value::{Eval, Fault, Heap, List, Map, Val};

type Object = serde_json::Map<String, Value>;

impl<'a> Machine<'a> {
    pub(super) fn path(&mut self, path: &'a Path, scope: Scope<'_, 'a>) -> Eval<'a> {
        self.tally(path.toll);
        let Root::Variable(variable) = path.root else {
            return self.walk(path, scope);
        };
        let found = match self.variable(variable, scope) {
            value if path.steps.is_empty() => return *value,
            Ok(Val::Map(Map::Document(object, _))) => shortcut(object, path),
            _ => None,
        };
        let Some((value, shape)) = found else {
            return self.walk(path, scope);
        };
        self.tally(path.steps.len() as u64);
        match value {
            Some(value) if path.is_test => {
                Val::read(self.heap, value, shape).and(Ok(Val::Bool(true)))
            }
            Some(value) => Val::read(self.heap, value, shape),
            None => Ok(Val::Bool(false)),
        }
    }

    #[inline(never)]
    fn walk(&mut self, path: &'a Path, scope: Scope<'_, 'a>) -> Eval<'a> {
        let mut value = match &path.root {
            Root::Variable(variable) => (*self.variable(*variable, scope))?,
            Root::Computed(op) => self.branch(op, scope)?,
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
            (value, is_optional) = (*inner, true);
        }
        for (position, step) in path.steps.iter().enumerate() {
            is_optional |= step.optional;
            let is_tested = path.is_test && position == last;
            let key = self.eval(&step.key, scope);
            let found = key.and_then(|key| follow(self.heap, value, step, key));
            let is_free = is_optional && !matches!(found, Ok(Some(_)));
            self.tally((!is_free).into());
            value = match found? {
                Some(found) => found,
                None if is_optional || is_tested => return Ok(absent),
                None => return Err(missing(self.heap, value, key?)),
            };
        }
        Ok(match (path.is_test, is_optional) {
            (true, _) => Val::Bool(true),
            (_, true) => self.heap.optional(Some(value)),
            _ => value,
        })
    }

    fn variable<'s>(&'s self, variable: Variable, scope: Scope<'s, 'a>) -> &'s Eval<'a> {
        match variable {
            Variable::This => &self.this,
            Variable::Old => &self.old,
            Variable::Local { up, position } => {
                let frame = (0..up).fold(scope, |scope, _| scope?.outer);
                frame.map_or(&Err(Fault::Said("no such attribute")), |frame| {
                    &frame.variables[position]
                })
            }
        }
    }
}

/// The end of the commonest path, a chain of properties that exist; or its absence, for `has`.
/// Any other path, and any fault, is left to [`Machine::walk`].
#[inline]
fn shortcut<'a>(mut object: &'a Object, path: &'a Path) -> Option<(Option<&'a Value>, &'a Shape)> {
    let property = |step: &'a Step| step.property.as_ref().filter(|_| !step.optional);
    let (last, leading) = path.steps.split_last()?;
    for step in leading {
        object = object.get(&*property(step)?.0)?.as_object()?;
    }
    let (name, shape) = property(last)?;
    let found = object.get(&**name).filter(|value| !value.is_null());
    (found.is_some() || path.is_test).then_some((found, shape))
}

#[inline]
fn follow<'a>(
    heap: &'a Heap,
    holder: Val<'a>,
    step: &'a Step,
    key: Val<'a>,
) -> Eval<'a, Option<Val<'a>>> {
    match (holder, &step.property) {
        (Val::Map(Map::Document(entries, _)), Some((name, shape))) => entries
            .get(&**name)
            .filter(|value| !value.is_null())
            .map(|value| Val::read(heap, value, shape))
            .transpose(),
        (Val::Map(map), _) => map.get(heap, key),
        (Val::List(list), _) => item(heap, list, key),
        _ => Ok(None),
    }
}

fn item<'a>(heap: &'a Heap, list: List<'a>, key: Val<'a>) -> Eval<'a, Option<Val<'a>>> {
    let index = match key {
        Val::Int(index) => index,
        Val::Uint(index) if index.cast_signed() >= 0 => index.cast_signed(),
        Val::Double(index) if index as i64 as f64 == index => index as i64,
        Val::Uint(_) | Val::Double(_) => {
            return Err(heap.fault(format_args!("unsupported index value {key} in list")));
        }
        _ => {
            return Err(heap.fault(format_args!(
                "unsupported index type '{}' in list",
                key.type_name()
            )));
        }
    };
    let index = usize::try_from(index)
        .ok()
        .filter(|&index| index < list.len());
    if index.is_some() && list.identity().is_some() && !matches!(key, Val::Int(_)) {
        return Err(heap.fault(format_args!("unsupported index: {key}")));
    }
    index.map(|index| list.at(heap, index)).transpose()
}

#[cold]
fn missing<'a>(heap: &'a Heap, holder: Val<'a>, key: Val<'a>) -> Fault<'a> {
    match (holder, key) {
        (Val::List(_), _) => heap.fault(format_args!("index out of bounds: {key}")),
        (_, Val::Text(name)) => Fault::NoSuchKey(name),
        _ => Fault::NoSuchKey(heap.print(key)),
    }
}
