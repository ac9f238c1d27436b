//! Functions on lists. None changes its argument.

use std::collections::HashSet;
use std::slice;

use gotmpl::Value;

use super::Function::{Makes, Picks};
use super::arguments::{each, first_and_rest, one, two};
use super::value::{list, nil_list, show_non_nil, text};
use super::{Outcome, Table};
use crate::template::limits::within_limit;

pub(super) const FUNCTIONS: Table = &[
    ("list", Makes(|args| Ok(list(args.to_vec())))),
    ("first", Picks(first)),
    ("last", Picks(last)),
    ("rest", Makes(rest)),
    ("initial", Makes(initial)),
    ("reverse", Makes(reverse)),
    ("compact", Makes(compact)),
    ("slice", Makes(slice)),
    ("append", Makes(append)),
    ("prepend", Makes(prepend)),
    ("concat", Makes(concat)),
    ("has", Makes(has)),
    ("uniq", Makes(uniq)),
    ("without", Makes(without)),
    ("toStrings", Makes(to_strings)),
    ("sortAlpha", Makes(sort_alpha)),
    ("join", Makes(join)),
];

/// The items of the only argument.
fn items(args: &[Value]) -> Outcome<&[Value]> {
    one(args)
}

fn first(args: &[Value]) -> Outcome {
    Ok(items(args)?.first().cloned().unwrap_or(Value::Nil))
}

fn last(args: &[Value]) -> Outcome {
    Ok(items(args)?.last().cloned().unwrap_or(Value::Nil))
}

fn rest(args: &[Value]) -> Outcome {
    match items(args)? {
        [] => Ok(nil_list()),
        [_, rest @ ..] => Ok(list(rest.to_vec())),
    }
}

fn initial(args: &[Value]) -> Outcome {
    match items(args)? {
        [] => Ok(nil_list()),
        [initial @ .., _] => Ok(list(initial.to_vec())),
    }
}

fn reverse(args: &[Value]) -> Outcome {
    Ok(list(items(args)?.iter().rev().cloned()))
}

fn compact(args: &[Value]) -> Outcome {
    let kept = items(args)?.iter().filter(|item| item.is_truthy());
    Ok(list(kept.cloned()))
}

/// A text that two values share exactly if they are deeply equal.
fn identity(value: &Value) -> String {
    format!("{value:?}")
}

/// Sprig's `slice`, which replaces Go's: it takes no string, and returns nil for an empty list.
fn slice(args: &[Value]) -> Outcome {
    let (items, bounds): (&[Value], _) = first_and_rest(args)?;
    if items.is_empty() {
        return Ok(Value::Nil);
    }
    let bounds = each::<i64>(bounds)?;
    let start = bounds
        .first()
        .map_or(Ok(0), |&start| usize::try_from(start));
    let end = bounds
        .get(1)
        .map_or(Ok(items.len()), |&end| usize::try_from(end));
    if let (Ok(start), Ok(end)) = (start, end)
        && let Some(part) = items.get(start..end)
    {
        return Ok(list(part.to_vec()));
    }
    Err("slice bounds out of range".to_owned())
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
    if all.is_empty() {
        return Ok(nil_list());
    }
    Ok(list(all))
}

fn has(args: &[Value]) -> Outcome {
    if let [_, Value::Nil] = args {
        return Ok(Value::Bool(false));
    }
    let (needle, items): (&Value, &[Value]) = two(args)?;
    let needle = identity(needle);
    Ok(Value::Bool(
        items.iter().any(|item| identity(item) == needle),
    ))
}

fn uniq(args: &[Value]) -> Outcome {
    let mut seen = HashSet::new();
    let mut unique = Vec::new();
    for item in items(args)? {
        if seen.insert(identity(item)) {
            unique.push(item.clone());
        }
    }
    Ok(list(unique))
}

fn without(args: &[Value]) -> Outcome {
    let (items, unwanted): (&[Value], _) = first_and_rest(args)?;
    let unwanted: HashSet<_> = unwanted.iter().map(identity).collect();
    let kept = items
        .iter()
        .filter(|item| !unwanted.contains(&identity(item)));
    Ok(list(kept.cloned()))
}

fn to_strings(args: &[Value]) -> Outcome {
    Ok(list(strings(one(args)?).into_iter().map(text)))
}

/// The text of each item. Any other value counts as a list of one.
fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::List(items) => show_non_nil(items).collect(),
        other => show_non_nil(slice::from_ref(other)).collect(),
    }
}

fn sort_alpha(args: &[Value]) -> Outcome {
    let mut sorted: Vec<_> = show_non_nil(items(args)?).collect();
    sorted.sort();
    Ok(list(sorted.into_iter().map(text)))
}

fn join(args: &[Value]) -> Outcome {
    let (separator, items): (&str, &Value) = two(args)?;
    let parts = strings(items);
    let separators = parts.len().saturating_sub(1);
    within_limit(separators.saturating_mul(separator.len()))?;
    Ok(text(parts.join(separator)))
}
