//! Builds the values of list, map and message literals.

use kindsmith_go::time::Time;

use super::evaluator::{Evaluator, Scope};
use super::op::{Item, Op, TimeField};
use crate::library::price::{LIST_PRICE, MAP_PRICE, MESSAGE_PRICE};
use crate::library::time;
use crate::value::{Eval, Fault, List, MapBuilder, Val};

impl<'a> Evaluator<'a> {
    pub(super) fn list(&mut self, items: &'a [Item], scope: Scope<'_, 'a>) -> Eval<'a> {
        self.charge(LIST_PRICE)?;
        let mut list = self.arena.vec();
        list.reserve_exact(items.len());
        for item in items {
            list.extend(self.item(item, scope)?);
        }
        Ok(Val::List(List::Built(list.into_bump_slice())))
    }

    pub(super) fn map(&mut self, entries: &'a [(Op, Item)], scope: Scope<'_, 'a>) -> Eval<'a> {
        self.charge(MAP_PRICE)?;
        let mut map = MapBuilder::default();
        for (key, item) in entries {
            let key = self.eval(key, scope)?;
            if let Some(value) = self.item(item, scope)? {
                map.insert(self.arena, key, value);
            } else {
                map.remove(self.arena, key);
            }
        }
        Ok(map.finish(self.arena))
    }

    pub(super) fn duration(&mut self, fields: &'a [TimeField], scope: Scope<'_, 'a>) -> Eval<'a> {
        let nanos = self.total_nanos(fields, scope)?;
        let saturated = nanos.clamp(i64::MIN.into(), i64::MAX.into());
        Ok(Val::Duration(saturated as i64))
    }

    pub(super) fn timestamp(&mut self, fields: &'a [TimeField], scope: Scope<'_, 'a>) -> Eval<'a> {
        time::shifted(Time::default(), self.total_nanos(fields, scope)?)
    }

    fn total_nanos(&mut self, fields: &'a [TimeField], scope: Scope<'_, 'a>) -> Eval<'a, i128> {
        self.charge(MESSAGE_PRICE)?;
        let mut nanos = 0;
        for field in fields {
            match self.item(&field.count, scope)? {
                Some(Val::Int(count)) => nanos += i128::from(count) * i128::from(field.unit_nanos),
                Some(_) => return Err(Fault::NoOverload),
                None => {}
            }
        }
        Ok(nanos)
    }

    /// What `item` adds to its literal: nothing, if it is marked with `?` and is an empty optional.
    fn item(&mut self, item: &'a Item, scope: Scope<'_, 'a>) -> Eval<'a, Option<Val<'a>>> {
        let value = self.eval(&item.value, scope)?;
        if !item.optional {
            return Ok(Some(value));
        }
        value.as_optional().map_err(|_| {
            self.arena.fault(format_args!(
                "cannot initialize optional list element from non-optional value {value}"
            ))
        })
    }
}
