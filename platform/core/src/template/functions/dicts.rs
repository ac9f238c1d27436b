//! Functions on maps. Where Go's order is random, they sort by key.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use gotmpl::{TemplateError, Value};

use super::Function::{Changes, Makes, Picks};
use super::arguments::{Entries, each, first_and_rest, one, three, two, typed};
use super::value::{dict, list, show, text};
use super::{Outcome, Table};
use crate::template::limits::{NODE_SIZE, check_depth, within_limit};
use crate::template::maps::{Map, Maps};

pub(super) const FUNCTIONS: Table = &[
    ("dict", Makes(|args| Ok(dict(args.chunks(2).map(entry))))),
    ("index", Picks(index)),
    ("get", Picks(get)),
    ("hasKey", Picks(has_key)),
    ("dig", Picks(dig)),
    ("keys", Makes(keys)),
    ("values", Makes(values)),
    ("pluck", Makes(pluck)),
    ("pick", Makes(pick)),
    ("omit", Makes(omit)),
    ("deepCopy", Makes(|args| Ok(deep_copy(one(args)?)))),
    ("set", Changes(set)),
    ("unset", Changes(unset)),
    ("merge", Changes(merge)),
    ("mergeOverwrite", Changes(merge_overwrite)),
];

/// One entry of `dict`. A key without a value gets the empty string.
fn entry(pair: &[Value]) -> (Arc<str>, Value) {
    let key = show(&pair[0]).into();
    let value = pair.get(1).cloned().unwrap_or_else(|| text(""));
    (key, value)
}

fn get(args: &[Value]) -> Outcome {
    Ok(lookup(args)?.cloned().unwrap_or_else(|| text("")))
}

fn has_key(args: &[Value]) -> Outcome {
    Ok(Value::Bool(lookup(args)?.is_some()))
}

fn lookup(args: &[Value]) -> Outcome<Option<&Value>> {
    let (Entries(map), key): (_, &str) = two(args)?;
    Ok(map.get(key))
}

fn index(args: &[Value]) -> Outcome {
    let (start, keys): (&Value, _) = first_and_rest(args)?;
    let mut value = start.clone();
    for key in keys {
        value = value.index(key).map_err(|error| match error {
            TemplateError::Exec(message) => message,
            other => other.to_string(),
        })?;
    }
    Ok(value)
}

fn dig(args: &[Value]) -> Outcome {
    let [keys @ .., fallback, start] = args else {
        return Err("it needs keys, a default and a map".to_owned());
    };
    // There must be at least one key.
    first_and_rest::<&str>(keys)?;

    let mut value = start;
    for key in each::<&str>(keys)? {
        match typed::<&Map>(value)?.get(key) {
            Some(inner) => value = inner,
            None => return Ok(fallback.clone()),
        }
    }
    Ok(value.clone())
}

fn keys(args: &[Value]) -> Outcome {
    let keys = each(args)?.into_iter().flat_map(|Entries(map)| map.keys());
    Ok(list(keys.cloned().map(text)))
}

fn values(args: &[Value]) -> Outcome {
    let Entries(map) = one(args)?;
    Ok(list(map.values().cloned()))
}

fn pluck(args: &[Value]) -> Outcome {
    let (key, maps): (&str, _) = first_and_rest(args)?;
    let maps = each(maps)?.into_iter();
    Ok(list(maps.filter_map(|Entries(map)| map.get(key).cloned())))
}

fn pick(args: &[Value]) -> Outcome {
    let (Entries(map), keys) = first_and_rest(args)?;
    let picked: HashSet<&str> = each(keys)?.into_iter().collect();
    let mut entries = BTreeMap::clone(map);
    entries.retain(|key, _| picked.contains(key.as_ref()));
    Ok(dict(entries))
}

fn omit(args: &[Value]) -> Outcome {
    let (Entries(map), keys) = first_and_rest(args)?;
    let mut entries = BTreeMap::clone(map);
    for key in each::<&str>(keys)? {
        entries.remove(key);
    }
    Ok(dict(entries))
}

fn deep_copy(value: &Value) -> Value {
    match value {
        Value::List(items) if !items.is_empty() => list(items.iter().map(deep_copy)),
        Value::Map(map) => dict(
            map.iter()
                .map(|(key, entry)| (key.clone(), deep_copy(entry))),
        ),
        other => other.clone(),
    }
}

fn set(maps: &mut Maps, args: &[Value]) -> Outcome {
    let (map, key, value): (&Map, &str, &Value) = three(args)?;
    let mut entries = BTreeMap::clone(map);
    entries.insert(key.into(), value.clone());
    maps.change(map, entries).map(Value::Map)
}

fn unset(maps: &mut Maps, args: &[Value]) -> Outcome {
    let (map, key): (&Map, &str) = two(args)?;
    let mut entries = BTreeMap::clone(map);
    entries.remove(key);
    maps.change(map, entries).map(Value::Map)
}

fn merge(maps: &mut Maps, args: &[Value]) -> Outcome {
    merge_all(maps, args, Precedence::Target)
}

fn merge_overwrite(maps: &mut Maps, args: &[Value]) -> Outcome {
    merge_all(maps, args, Precedence::Source)
}

/// Whose value stays when both maps of a merge have one.
#[derive(Clone, Copy, PartialEq)]
enum Precedence {
    Target,
    Source,
}

/// Merges each further argument into the first, in place.
fn merge_all(maps: &mut Maps, args: &[Value], precedence: Precedence) -> Outcome {
    let (target, sources): (&Map, _) = first_and_rest(args)?;
    let mut merger = Merger {
        maps,
        precedence,
        work: 0,
    };
    for source in sources
        .iter()
        .filter(|source| !matches!(source, Value::Nil))
    {
        merger.merge(target, typed(source)?, 0)?;
    }
    Ok(Value::Map(maps.current(target)))
}

/// A map that the target takes from a source is shared, and a later source changes it in place.
struct Merger<'a> {
    maps: &'a mut Maps,
    precedence: Precedence,
    work: usize,
}

impl Merger<'_> {
    /// Whether the source's `new` value takes the place of the target's `old` one.
    fn replaces(&self, old: Option<&Value>, new: &Value) -> bool {
        if self.precedence == Precedence::Source {
            return true;
        }
        let is_empty = old.is_none_or(|old| !self.maps.current_value(old).is_truthy());
        is_empty && !matches!(new, Value::Nil)
    }

    fn merge(&mut self, target: &Map, source: &Map, depth: usize) -> Outcome<()> {
        check_depth(depth)?;
        let old = self.maps.current(target);
        let source = self.maps.current(source);
        self.work = within_limit(self.work + (old.len() + source.len()) * NODE_SIZE)?;

        let mut taken = Vec::new();
        for (key, new) in source.iter() {
            let is_taken = match (old.get(key), new) {
                (Some(Value::Map(inner)), Value::Map(new)) => {
                    self.merge(inner, new, depth + 1)?;
                    self.maps.current(inner).is_empty()
                }
                (old, new) => self.replaces(old, new),
            };
            if is_taken {
                taken.push((key.clone(), new.clone()));
            }
        }

        if !taken.is_empty() {
            let mut entries = BTreeMap::clone(&self.maps.current(target));
            entries.extend(taken);
            self.maps.change(target, entries)?;
        }
        Ok(())
    }
}
