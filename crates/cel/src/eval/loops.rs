//! Runs the macros that bind variables, and charges for the expressions that the server expands them to.

use std::ops::ControlFlow::{self, Break, Continue};

use kindsmith_cel_syntax::Macro;

use super::op::{Loop, Op};
use super::{Frame, Machine, Scope};
use crate::library::price::LIST_PRICE;
use crate::value::{Eval, Fault, Heap, List, MapBuilder, Val};

impl<'a> Machine<'a> {
    pub(super) fn each(&mut self, each: &'a Loop, scope: Scope<'_, 'a>) -> Eval<'a> {
        let before = self.spent;
        let range = self.eval(&each.range, scope)?;
        match each.kind {
            Macro::All => self.quantify(each, range, false, scope),
            Macro::Exists => self.quantify(each, range, true, scope),
            Macro::ExistsOne => self.exists_one(each, range, scope),
            Macro::Filter | Macro::Map => self.build_list(each, range, scope),
            Macro::TransformMap | Macro::TransformMapEntry => self.build_map(each, range, scope),
            Macro::OptMap | Macro::OptFlatMap => {
                self.optional_map(each, range, self.spent - before, scope)
            }
        }
    }

    /// Calls `visit` with the variables bound to each entry of `range`, until it breaks.
    fn for_entries(
        &mut self,
        each: &Loop,
        range: Val<'a>,
        outer: Scope<'_, 'a>,
        mut visit: impl FnMut(&mut Self, &Frame<'_, 'a>) -> ControlFlow<()>,
    ) -> Eval<'a, ()> {
        let heap = self.heap;
        let mut step = |machine: &mut Self, variables| {
            machine.charge(0).and(heap.reserve(0))?;
            Ok(visit(machine, &Frame { variables, outer }).is_break())
        };
        match range {
            Val::List(list) => {
                for (index, item) in list.iter(heap).enumerate() {
                    if step(
                        self,
                        [
                            if each.has_two_variables {
                                Ok(Val::count(index))
                            } else {
                                item
                            },
                            item,
                        ],
                    )? {
                        break;
                    }
                }
            }
            Val::Map(map) => {
                heap.note(map.len())?;
                for (key, value) in map.iter(heap) {
                    if step(self, [Ok(key), value])? {
                        break;
                    }
                }
            }
            other if each.has_two_variables => {
                return Err(heap.fault(format_args!(
                    "unsupported comprehension range type: {}",
                    other.go_type()
                )));
            }
            other => {
                return Err(heap.fault(format_args!(
                    "got '{}', expected iterable type",
                    other.go_type()
                )));
            }
        }
        self.charge(1)
    }

    /// `all` and `exists`: an entry that gives the `decisive` value settles it, whatever the others do.
    fn quantify(
        &mut self,
        each: &'a Loop,
        range: Val<'a>,
        decisive: bool,
        scope: Scope<'_, 'a>,
    ) -> Eval<'a> {
        let test_price = 2 + u64::from(decisive);
        let (mut is_decided, mut fault) = (false, None);
        self.for_entries(each, range, scope, |machine, frame| {
            // The server only notices the decision when it tests whether to go on to this entry.
            machine.tally(test_price);
            if is_decided {
                return Break(());
            }
            machine.tally(1);
            match machine.test(&each.body, frame) {
                Ok(truth) => is_decided = truth == decisive,
                Err(error) => fault = fault.or(Some(error)),
            }
            Continue(())
        })?;
        fault
            .filter(|_| !is_decided)
            .map_or(Ok(Val::Bool(is_decided == decisive)), Err)
    }

    fn exists_one(&mut self, each: &'a Loop, range: Val<'a>, scope: Scope<'_, 'a>) -> Eval<'a> {
        let mut count = 0;
        let result = self.accumulate(each, range, Some(&each.body), scope, |machine, _| {
            count += 1;
            machine.charge(2)
        });
        self.charge(1)?;
        result.map(|()| Val::Bool(count == 1))
    }

    fn build_list(&mut self, each: &'a Loop, range: Val<'a>, scope: Scope<'_, 'a>) -> Eval<'a> {
        let is_filter = each.kind == Macro::Filter;
        let condition = if is_filter {
            Some(&each.body)
        } else {
            each.filter.as_ref()
        };
        let price = if !is_filter && each.body.is_constant() {
            2
        } else {
            2 + LIST_PRICE + u64::from(is_filter)
        };
        let mut items = self.heap.vec();
        self.accumulate(each, range, condition, scope, |machine, frame| {
            machine.charge(price)?;
            items.push(if is_filter {
                frame.variables[0]
            } else {
                machine.eval(&each.body, Some(frame))
            }?);
            Ok(())
        })?;
        Ok(Val::List(List::Built(items.into_bump_slice())))
    }

    fn build_map(&mut self, each: &'a Loop, range: Val<'a>, scope: Scope<'_, 'a>) -> Eval<'a> {
        let heap = self.heap;
        let mut map = MapBuilder::default();
        self.accumulate(
            each,
            range,
            each.filter.as_ref(),
            scope,
            |machine, frame| {
                machine.charge(if each.kind == Macro::TransformMap {
                    3
                } else {
                    2
                })?;
                match (each.kind, machine.eval(&each.body, Some(frame))?) {
                    (Macro::TransformMap, value) => {
                        insert(heap, &mut map, frame.variables[0]?, value)
                    }
                    (_, Val::Map(entries)) => entries
                        .iter(heap)
                        .try_for_each(|(key, value)| insert(heap, &mut map, key, value?)),
                    (_, other) => Err(heap.fault(format_args!(
                        "no such overload: cel.@mapInsert(map, {})",
                        other.type_name()
                    ))),
                }
            },
        )?;
        Ok(map.finish(heap))
    }

    /// Calls `add` for each entry that meets `condition`. A fault does not end the loop: that of a
    /// condition replaces an earlier one, and any other yields to it.
    fn accumulate(
        &mut self,
        each: &Loop,
        range: Val<'a>,
        condition: Option<&'a Op>,
        scope: Scope<'_, 'a>,
        mut add: impl FnMut(&mut Self, &Frame<'_, 'a>) -> Eval<'a, ()>,
    ) -> Eval<'a, ()> {
        let mut result = Ok(());
        // Entries that are skipped can be free, so the cost limit alone would not end the loop.
        self.heap.note(range.size() as usize)?;
        self.for_entries(each, range, scope, |machine, frame| {
            match condition.map_or(Ok(true), |condition| machine.test(condition, frame)) {
                Ok(true) => result = result.and(add(machine, frame)),
                Ok(false) => {}
                Err(fault) => result = Err(fault),
            }
            Continue(())
        })?;
        result
    }

    fn test(&mut self, condition: &'a Op, frame: &Frame<'_, 'a>) -> Eval<'a, bool> {
        self.eval(condition, Some(frame))?.truth()
    }

    /// The server evaluates the receiver, which cost `range_cost`, again for its value.
    fn optional_map(
        &mut self,
        each: &'a Loop,
        range: Val<'a>,
        range_cost: u64,
        outer: Scope<'_, 'a>,
    ) -> Eval<'a> {
        self.charge(2)?;
        let value = match range {
            Val::Optional(Some(value)) => Ok(*value),
            Val::Optional(None) => return Ok(range),
            other => {
                return Err(self.heap.fault(format_args!(
                    "no such overload: hasValue({})",
                    other.type_name()
                )));
            }
        };
        let wraps = each.kind == Macro::OptMap;
        self.charge(range_cost.saturating_add(wraps.into()))?;
        let result = self.eval(
            &each.body,
            Some(&Frame {
                variables: [value; 2],
                outer,
            }),
        )?;
        Ok(if wraps {
            self.heap.optional(Some(result))
        } else {
            result
        })
    }
}

fn insert<'a>(
    heap: &'a Heap,
    map: &mut MapBuilder<'a>,
    key: Val<'a>,
    value: Val<'a>,
) -> Result<(), Fault<'a>> {
    if map.set(heap, key, Some(value)) {
        return Err(heap.fault(format_args!("insert failed: key {key} already exists")));
    }
    Ok(())
}
