//! Optional values.

use kindsmith_core_schemas::Feature::OptionalListFunctions;

use super::declaration::{Action, Declaration, Fallback, declare, function};
use super::price::Price::Unit;
use super::time;
use crate::value::{Arena, Eval, Fault, List, Map, Val};

pub(super) const DECLARATIONS: &[Declaration] = &[
    function("optional.of", &["(A) optional(A)"], Unit, of),
    function(
        "optional.ofNonZeroValue",
        &["(A) optional(A)"],
        Unit,
        of_non_zero_value,
    ),
    function("optional.none", &["() optional(A)"], Unit, none),
    function("hasValue", &["optional(A).() bool"], Unit, has_value),
    function("value", &["optional(A).() A"], Unit, value),
    declare(
        "or",
        &["optional(A).(optional(A)) optional(A)"],
        Unit,
        Action::Fallback(Fallback::Or),
    ),
    declare(
        "orValue",
        &["optional(A).(A) A"],
        Unit,
        Action::Fallback(Fallback::OrValue),
    ),
    function("first", &["list(A).() optional(A)"], Unit, first).since(OptionalListFunctions),
    function("last", &["list(A).() optional(A)"], Unit, last).since(OptionalListFunctions),
    function(
        "optional.unwrap",
        &["(list(optional(A))) list(A)"],
        Unit,
        unwrap,
    )
    .since(OptionalListFunctions),
    function("unwrapOpt", &["list(optional(A)).() list(A)"], Unit, unwrap)
        .since(OptionalListFunctions),
];

fn of<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(arena.optional(Some(args[0])))
}

fn of_non_zero_value<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    if is_zero(args[0]) {
        none(arena, args)
    } else {
        of(arena, args)
    }
}

/// A list or a map from the document is never zero, even if it is empty.
fn is_zero(value: Val<'_>) -> bool {
    match value {
        Val::Null => true,
        Val::Bool(truth) => !truth,
        Val::Int(number) | Val::Duration(number) => number == 0,
        Val::Uint(number) => number == 0,
        Val::Double(number) => number == 0.0,
        Val::Text(text) => text.is_empty(),
        Val::Bytes(bytes) => bytes.is_empty(),
        Val::Timestamp(time) => time.seconds == *time::SECONDS.start() && time.nanos == 0,
        Val::List(list) => list.len() == 0 && !list.is_from_document(),
        Val::Map(Map::Built(entries)) => entries.is_empty(),
        _ => false,
    }
}

fn none<'a>(_: &'a Arena, _: &[Val<'a>]) -> Eval<'a> {
    Ok(Val::Optional(None))
}

fn has_value<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Val::Bool(args[0].as_optional()?.is_some()))
}

fn value<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let value = args[0].as_optional()?;
    value.ok_or(Fault::Message("optional.none() dereference"))
}

fn first<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let item = args[0].as_list()?.iter(arena).next();
    Ok(arena.optional(item.transpose()?))
}

fn last<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let item = args[0].as_list()?.iter(arena).next_back();
    Ok(arena.optional(item.transpose()?))
}

/// The values of those optionals in a list that have one.
fn unwrap<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let list = args[0].as_list()?;
    arena.check_room(list.len().saturating_mul(size_of::<Val<'_>>()))?;

    let mut values = arena.vec();
    for (index, item) in list.iter(arena).enumerate() {
        let item = item?;
        let Val::Optional(value) = item else {
            // The server picks an overload by the first item.
            if index == 0 {
                return Err(Fault::Arguments);
            }
            return Err(arena.fault(format_args!("value {item} is not optional")));
        };
        values.extend(value.copied());
    }
    Ok(Val::List(List::Built(values.into_bump_slice())))
}
