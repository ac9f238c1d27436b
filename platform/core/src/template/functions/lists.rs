//! Functions on lists. None changes its argument.

use std::collections::HashSet;
use std::slice;

use gotmpl::Value;

use super::Function::{Makes, Picks};
use super::arguments::{each, first_and_rest, one, two};
use super::value::{list, nil_list, shown, text};
use super::{Outcome, Table, within_limit};

pub(super) const FUNCTIONS: Table = &[
    ("list", Makes(|args| Ok(list(args.to_vec())))),
    (
        "first",
        Picks(|args| Ok(items(args)?.first().cloned().unwrap_or(Value::Nil))),
    ),
    (
        "last",
        Picks(|args| Ok(items(args)?.last().cloned().unwrap_or(Value::Nil))),
    ),
    ("rest", Makes(|args| Ok(others(items(args)?.split_first())))),
    (
        "initial",
        Makes(|args| Ok(others(items(args)?.split_last()))),
    ),
    (
        "reverse",
        Makes(|args| Ok(list(items(args)?.iter().rev().cloned()))),
    ),
    (
        "compact",
        Makes(|args| Ok(keep(items(args)?, Value::is_truthy))),
    ),
    ("slice", Makes(slice)),
    ("append", Makes(append)),
    ("prepend", Makes(prepend)),
    ("concat", Makes(concat)),
    ("has", Makes(has)),
    ("uniq", Makes(uniq)),
    ("without", Makes(without)),
    (
        "toStrings",
        Makes(|args| Ok(list(strings(one(args)?).into_iter().map(text)))),
    ),
    ("sortAlpha", Makes(sort_alpha)),
    ("join", Makes(join)),
];

fn items(args: &[Value]) -> Outcome<&[Value]> {
    one(args)
}

fn others(split: Option<(&Value, &[Value])>) -> Value {
    split.map_or_else(nil_list, |(_, others)| list(others.to_vec()))
}

fn keep(items: &[Value], mut is_kept: impl FnMut(&Value) -> bool) -> Value {
    list(items.iter().filter(|it| is_kept(it)).cloned())
}

/// The same for two values exactly if they are deeply equal.
fn identity(value: &Value) -> String {
    format!("{value:?}")
}

/// Sprig's, which hides Go's: it takes no string, and makes nil of an empty list.
fn slice(args: &[Value]) -> Outcome {
    let (items, bounds): (&[Value], _) = first_and_rest(args)?;
    if items.is_empty() {
        return Ok(Value::Nil);
    }
    let bounds = each::<i64>(bounds)?;
    let bound = |index, default| {
        bounds
            .get(index)
            .map_or(Some(default), |&it| usize::try_from(it).ok())
    };
    let part = bound(0, 0)
        .zip(bound(1, items.len()))
        .and_then(|(start, end)| items.get(start..end));
    Ok(list(part.ok_or("slice bounds out of range")?.to_vec()))
}

fn append(args: &[Value]) -> Outcome {
    let (items, last): (&[Value], &Value) = two(args)?;
    Ok(list(items.iter().chain([last]).cloned()))
}

fn prepend(args: &[Value]) -> Outcome {
    let (items, first): (&[Value], &Value) = two(args)?;
    Ok(list([first].into_iter().chain(items).cloned()))
}

fn concat(args: &[Value]) -> Outcome {
    let all = each::<&[Value]>(args)?.concat();
    Ok(if all.is_empty() {
        nil_list()
    } else {
        list(all)
    })
}

fn has(args: &[Value]) -> Outcome {
    if let [_, Value::Nil] = args {
        return Ok(Value::Bool(false));
    }
    let (needle, items): (&Value, &[Value]) = two(args)?;
    let needle = identity(needle);
    Ok(Value::Bool(items.iter().any(|it| identity(it) == needle)))
}

fn uniq(args: &[Value]) -> Outcome {
    let mut seen = HashSet::new();
    Ok(keep(items(args)?, |it| seen.insert(identity(it))))
}

fn without(args: &[Value]) -> Outcome {
    let (items, unwanted) = first_and_rest(args)?;
    let unwanted: HashSet<_> = unwanted.iter().map(identity).collect();
    Ok(keep(items, |it| !unwanted.contains(&identity(it))))
}

/// What is no list counts as a list of one.
fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::List(items) => shown(items).collect(),
        other => shown(slice::from_ref(other)).collect(),
    }
}

fn sort_alpha(args: &[Value]) -> Outcome {
    let mut sorted: Vec<_> = shown(items(args)?).collect();
    sorted.sort();
    Ok(list(sorted.into_iter().map(text)))
}

fn join(args: &[Value]) -> Outcome {
    let (separator, items): (&str, &Value) = two(args)?;
    let parts = strings(items);
    within_limit(
        parts
            .len()
            .saturating_sub(1)
            .saturating_mul(separator.len()),
    )?;
    Ok(text(parts.join(separator)))
}
