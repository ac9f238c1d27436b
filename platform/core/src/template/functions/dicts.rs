//! Functions on maps. Where Go's order is random, this one's is that of the keys.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use gotmpl::Value;

use super::Function::{Changes, Makes, Picks};
use super::arguments::{each, first_and_rest, one, three, two, typed};
use super::value::{MAX_DEPTH, Map, NODE_SIZE, TOO_DEEP, dict, list, show, text};
use super::{Outcome, Table, within_limit};
use crate::template::engine::Maps;

pub(super) const FUNCTIONS: Table = &[
    ("dict", Makes(|args| Ok(dict(args.chunks(2).map(entry))))),
    ("index", Picks(index)),
    (
        "get",
        Picks(|args| Ok(lookup(args)?.cloned().unwrap_or_else(|| text("")))),
    ),
    (
        "hasKey",
        Picks(|args| Ok(Value::Bool(lookup(args)?.is_some()))),
    ),
    ("dig", Picks(dig)),
    ("keys", Makes(keys)),
    (
        "values",
        Makes(|args| Ok(list(one::<&Map>(args)?.values().cloned()))),
    ),
    ("pluck", Makes(pluck)),
    ("pick", Makes(|args| filter(args, true))),
    ("omit", Makes(|args| filter(args, false))),
    ("deepCopy", Makes(|args| Ok(deep_copy(one(args)?)))),
    ("set", Changes(set)),
    ("unset", Changes(unset)),
    ("merge", Changes(|maps, args| merge(maps, args, false))),
    (
        "mergeOverwrite",
        Changes(|maps, args| merge(maps, args, true)),
    ),
];

/// A key without a value gets the empty string.
fn entry(pair: &[Value]) -> (Arc<str>, Value) {
    (
        show(&pair[0]).into(),
        pair.get(1).cloned().unwrap_or_else(|| text("")),
    )
}

fn lookup(args: &[Value]) -> Outcome<Option<&Value>> {
    // Go passes nil as a map without entries.
    if let [Value::Nil, Value::String(_)] = args {
        return Ok(None);
    }
    let (map, key): (&Map, &str) = two(args)?;
    Ok(map.get(key))
}

fn index(args: &[Value]) -> Outcome {
    let (start, keys): (&Value, _) = first_and_rest(args)?;
    let found = keys
        .iter()
        .try_fold(start.clone(), |value, key| value.index(key));
    found.map_err(|error| error.to_string().replace("execution error: ", ""))
}

fn dig(args: &[Value]) -> Outcome {
    let [keys @ .., fallback, start] = args else {
        return Err("it needs keys, a default and a map".to_owned());
    };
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
    let keys = each::<&Map>(args)?.into_iter().flat_map(|map| map.keys());
    Ok(list(keys.cloned().map(text)))
}

fn pluck(args: &[Value]) -> Outcome {
    let (key, maps): (&str, _) = first_and_rest(args)?;
    let maps = each::<&Map>(maps)?;
    Ok(list(maps.iter().filter_map(|map| map.get(key).cloned())))
}

fn filter(args: &[Value], keeps_named: bool) -> Outcome {
    let (map, named): (&Map, _) = first_and_rest(args)?;
    let named: HashSet<&str> = each(named)?.into_iter().collect();
    let entries = BTreeMap::clone(map).into_iter();
    Ok(dict(
        entries.filter(|(key, _)| named.contains(&**key) == keeps_named),
    ))
}

fn deep_copy(value: &Value) -> Value {
    match value {
        Value::List(items) if !items.is_empty() => list(items.iter().map(deep_copy)),
        Value::Map(map) => dict(map.iter().map(|(key, it)| (key.clone(), deep_copy(it)))),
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

fn merge(maps: &mut Maps, args: &[Value], overwrites: bool) -> Outcome {
    let (target, sources): (&Map, _) = first_and_rest(args)?;
    let mut merger = Merger {
        maps,
        overwrites,
        work: 0,
    };
    for source in sources.iter().filter(|it| !matches!(it, Value::Nil)) {
        merger.merge(target, typed(source)?, 0)?;
    }
    Ok(Value::Map(maps.current(target)))
}

/// A map that the target takes from a source is shared, and a later source changes it in place.
struct Merger<'a> {
    maps: &'a mut Maps,
    overwrites: bool,
    work: usize,
}

impl Merger<'_> {
    fn merge(&mut self, target: &Map, source: &Map, depth: usize) -> Outcome<()> {
        if depth > MAX_DEPTH {
            return Err(TOO_DEEP.to_owned());
        }
        let (old, source) = (self.maps.current(target), self.maps.current(source));
        self.work = within_limit(self.work + (old.len() + source.len()) * NODE_SIZE)?;
        let mut taken = Vec::new();
        for (key, new) in source.iter() {
            let is_taken = match (old.get(key), new) {
                (Some(Value::Map(inner)), Value::Map(new)) => {
                    self.merge(inner, new, depth + 1)?;
                    self.maps.current(inner).is_empty()
                }
                _ if self.overwrites => true,
                (_, Value::Nil) => false,
                (Some(Value::Map(inner)), _) => self.maps.current(inner).is_empty(),
                (old, _) => old.is_none_or(|it| !it.is_truthy()),
            };
            taken.extend(is_taken.then(|| (key.clone(), new.clone())));
        }
        if !taken.is_empty() {
            let mut entries = BTreeMap::clone(&self.maps.current(target));
            entries.extend(taken);
            self.maps.change(target, entries)?;
        }
        Ok(())
    }
}
