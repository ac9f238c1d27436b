//! Runs the macros that bind variables, such as `all` and `map`.
//!
//! The server expands each to a loop over an accumulator. The small constant charges here are what
//! the expressions of that expansion cost.

use std::ops::ControlFlow::{self, Break, Continue};

use kindsmith_cel_syntax::Macro;

use super::evaluator::{Evaluator, Frame, Scope};
use super::op::{Loop, Op};
use crate::library::price::{LIST_PRICE, sorting};
use crate::library::sorted_by_keys;
use crate::value::{Arena, Eval, List, MapBuilder, Val};

impl<'a> Evaluator<'a> {
    pub(super) fn comprehension(&mut self, code: &'a Loop, scope: Scope<'_, 'a>) -> Eval<'a> {
        let spent_before = self.spent;
        let range = self.eval(&code.range, scope)?;
        match code.kind {
            Macro::All | Macro::Exists => self.all_or_exists(code, range, scope),
            Macro::ExistsOne => self.exists_one(code, range, scope),
            Macro::Filter => self.filter(code, range, scope),
            Macro::Map => self.transform_list(code, range, scope),
            Macro::TransformMap => self.transform_map(code, range, scope),
            Macro::TransformMapEntry => self.transform_map_entry(code, range, scope),
            Macro::SortBy => self.sort_by(code, range, scope),
            Macro::OptMap | Macro::OptFlatMap => {
                self.optional_map(code, range, self.spent - spent_before, scope)
            }
        }
    }

    /// One true entry decides `exists` and one false entry `all`, even if an earlier one failed.
    fn all_or_exists(&mut self, code: &'a Loop, range: Val<'a>, scope: Scope<'_, 'a>) -> Eval<'a> {
        let decisive = code.kind == Macro::Exists;
        let loop_condition_cost = if decisive { 3 } else { 2 };
        let mut is_decided = false;
        let mut first_fault = None;

        self.for_entries(code, range, scope, |evaluator, frame| {
            // The server only notices the decision when it tests whether to go on to this entry.
            evaluator.charge_unchecked(loop_condition_cost);
            if is_decided {
                return Break(());
            }
            evaluator.charge_unchecked(1);
            match evaluator.holds(&code.body, Some(frame)) {
                Ok(truth) => is_decided = truth == decisive,
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
            Continue(())
        })?;

        if is_decided {
            return Ok(Val::Bool(decisive));
        }
        match first_fault {
            Some(fault) => Err(fault),
            None => Ok(Val::Bool(!decisive)),
        }
    }

    fn exists_one(&mut self, code: &'a Loop, range: Val<'a>, scope: Scope<'_, 'a>) -> Eval<'a> {
        let mut count = 0;
        let result = self.accumulate(code, range, Some(&code.body), scope, |evaluator, _| {
            count += 1;
            evaluator.charge(2)
        });
        self.charge(1)?;
        result.map(|()| Val::Bool(count == 1))
    }

    fn filter(&mut self, code: &'a Loop, range: Val<'a>, scope: Scope<'_, 'a>) -> Eval<'a> {
        let mut items = self.arena.vec();
        self.accumulate(code, range, Some(&code.body), scope, |evaluator, frame| {
            evaluator.charge(3 + LIST_PRICE)?;
            items.push(frame.variables[0]?);
            Ok(())
        })?;
        Ok(Val::List(List::Built(items.into_bump_slice())))
    }

    /// `map` and `transformList`.
    fn transform_list(&mut self, code: &'a Loop, range: Val<'a>, scope: Scope<'_, 'a>) -> Eval<'a> {
        // The server appends a list of one item, which is free to build if it is constant.
        let item_cost = if code.body.is_constant() {
            2
        } else {
            2 + LIST_PRICE
        };
        let filter = code.filter.as_ref();
        let mut items = self.arena.vec();
        self.accumulate(code, range, filter, scope, |evaluator, frame| {
            evaluator.charge(item_cost)?;
            items.push(evaluator.eval(&code.body, Some(frame))?);
            Ok(())
        })?;
        Ok(Val::List(List::Built(items.into_bump_slice())))
    }

    fn transform_map(&mut self, code: &'a Loop, range: Val<'a>, scope: Scope<'_, 'a>) -> Eval<'a> {
        let arena = self.arena;
        let filter = code.filter.as_ref();
        let mut map = MapBuilder::default();
        self.accumulate(code, range, filter, scope, |evaluator, frame| {
            evaluator.charge(3)?;
            let value = evaluator.eval(&code.body, Some(frame))?;
            insert_new(arena, &mut map, frame.variables[0]?, value)
        })?;
        Ok(map.finish(arena))
    }

    fn transform_map_entry(
        &mut self,
        code: &'a Loop,
        range: Val<'a>,
        scope: Scope<'_, 'a>,
    ) -> Eval<'a> {
        let arena = self.arena;
        let filter = code.filter.as_ref();
        let mut map = MapBuilder::default();
        self.accumulate(code, range, filter, scope, |evaluator, frame| {
            evaluator.charge(2)?;
            let result = evaluator.eval(&code.body, Some(frame))?;
            let Val::Map(entries) = result else {
                let ty = result.type_name();
                return Err(arena.no_overload_for(format_args!("cel.@mapInsert(map, {ty})")));
            };
            for (key, value) in entries.iter(arena) {
                insert_new(arena, &mut map, key, value?)?;
            }
            Ok(())
        })?;
        Ok(map.finish(arena))
    }

    fn sort_by(&mut self, code: &'a Loop, range: Val<'a>, scope: Scope<'_, 'a>) -> Eval<'a> {
        let mut pairs = Vec::new();
        self.accumulate(code, range, None, scope, |evaluator, frame| {
            evaluator.charge(2 + LIST_PRICE)?;
            let key = evaluator.eval(&code.body, Some(frame))?;
            pairs.push((key, frame.variables[0]?));
            Ok(())
        })?;
        self.charge(2)?;
        self.charge(sorting(
            pairs.len() as u64,
            pairs.first().map(|&(key, _)| key),
        ))?;
        sorted_by_keys(self.arena, pairs)
    }

    /// `optMap` and `optFlatMap`. The server evaluates the receiver twice, so it is charged again.
    fn optional_map(
        &mut self,
        code: &'a Loop,
        receiver: Val<'a>,
        receiver_cost: u64,
        outer: Scope<'_, 'a>,
    ) -> Eval<'a> {
        self.charge(2)?;
        let Val::Optional(value) = receiver else {
            let ty = receiver.type_name();
            return Err(self.arena.no_overload_for(format_args!("hasValue({ty})")));
        };
        let Some(&value) = value else {
            return Ok(receiver);
        };

        let frame = Frame {
            variables: [Ok(value); 2],
            outer,
        };
        if code.kind == Macro::OptFlatMap {
            self.charge(receiver_cost)?;
            return self.eval(&code.body, Some(&frame));
        }
        self.charge(receiver_cost.saturating_add(1))?;
        let result = self.eval(&code.body, Some(&frame))?;
        Ok(self.arena.optional(Some(result)))
    }

    /// Calls `add` for each entry that meets `condition`.
    ///
    /// A fault does not end the loop. The result is the last fault of the condition, or the first
    /// of `add` if the condition had none.
    fn accumulate(
        &mut self,
        code: &Loop,
        range: Val<'a>,
        condition: Option<&'a Op>,
        scope: Scope<'_, 'a>,
        mut add: impl FnMut(&mut Self, &Frame<'_, 'a>) -> Eval<'a, ()>,
    ) -> Eval<'a, ()> {
        // Entries that are skipped can be free, so the cost limit alone would not end the loop.
        self.arena.count_visits(range.size() as usize)?;

        let mut result = Ok(());
        self.for_entries(code, range, scope, |evaluator, frame| {
            match condition.map_or(Ok(true), |condition| {
                evaluator.holds(condition, Some(frame))
            }) {
                Ok(true) => result = result.and(add(evaluator, frame)),
                Ok(false) => {}
                Err(fault) => result = Err(fault),
            }
            Continue(())
        })?;
        result
    }

    /// Calls `visit` with the variables bound to each entry of `range`, until it breaks.
    fn for_entries(
        &mut self,
        code: &Loop,
        range: Val<'a>,
        outer: Scope<'_, 'a>,
        mut visit: impl FnMut(&mut Self, &Frame<'_, 'a>) -> ControlFlow<()>,
    ) -> Eval<'a, ()> {
        let arena = self.arena;
        match range {
            Val::List(list) => {
                for (index, item) in list.iter(arena).enumerate() {
                    self.check_limits()?;
                    let variables = if code.has_two_variables {
                        [Ok(Val::count(index)), item]
                    } else {
                        [item; 2]
                    };
                    if visit(self, &Frame { variables, outer }).is_break() {
                        break;
                    }
                }
            }
            Val::Map(map) => {
                arena.count_visits(map.len())?;
                for (key, value) in map.iter(arena) {
                    self.check_limits()?;
                    let variables = [Ok(key), value];
                    if visit(self, &Frame { variables, outer }).is_break() {
                        break;
                    }
                }
            }
            _ => {
                let ty = range.go_type();
                return Err(if code.has_two_variables {
                    arena.fault(format_args!("unsupported comprehension range type: {ty}"))
                } else {
                    arena.fault(format_args!("got '{ty}', expected iterable type"))
                });
            }
        }
        self.charge(1)
    }

    /// Fails if the run has already used too much cost or memory.
    #[inline]
    fn check_limits(&mut self) -> Eval<'a, ()> {
        self.charge(0)?;
        self.arena.check_room(0)
    }
}

fn insert_new<'a>(
    arena: &'a Arena,
    map: &mut MapBuilder<'a>,
    key: Val<'a>,
    value: Val<'a>,
) -> Eval<'a, ()> {
    match map.insert(arena, key, value) {
        Some(_) => Err(arena.fault(format_args!("insert failed: key {key} already exists"))),
        None => Ok(()),
    }
}
