//! The `format` method of strings.

mod numbers;
mod template;

use kindsmith_go::fmt::quote;

pub(crate) use self::template::{Clause, ClauseError, Piece, Template};
use super::convert::text_of;
use super::declaration::{Declaration, function};
use super::price::Price;
use crate::value::Val::{Bool, Bytes, Double, Duration, Int, Null, Text, Timestamp, Uint};
use crate::value::{Arena, Eval, List, Map, Val};

pub(super) const DECLARATIONS: &[Declaration] = &[function(
    "format",
    &["string.(list(dyn)) string"],
    Price::Format,
    format,
)];

fn format<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let template = Template::new(args[0].as_text()?);
    let mut values = args[1].as_list()?.iter(arena);

    let mut output = String::new();
    let mut used = 0;
    for piece in template {
        arena.check_room(output.len())?;
        match piece {
            Piece::Text(text) => output.push_str(text),
            Piece::Clause(clause) => {
                let Some(value) = values.next() else {
                    return Err(arena.fault(missing_argument(used)));
                };
                let clause = clause.map_err(|error| arena.fault(error))?;
                output.push_str(&apply(arena, clause, value?)?);
                used += 1;
            }
        }
    }
    Ok(arena.text(&output))
}

/// The server's message for a clause that has no value.
pub(crate) fn missing_argument(index: usize) -> String {
    format!("index {index} out of range")
}

/// Prints `value` as `clause` says.
fn apply<'a>(arena: &'a Arena, clause: Clause, value: Val<'a>) -> Eval<'a, String> {
    Ok(match (clause.verb, value) {
        ('s', _) if is_printable(value) => print(arena, value)
            .map_err(|fault| arena.fault(format_args!("error during formatting: {fault}")))?,
        ('d' | 'b' | 'o' | 'x' | 'X', Int(number)) => numbers::integer(clause, number.into()),
        ('d' | 'b' | 'o' | 'x' | 'X', Uint(number)) => numbers::integer(clause, number.into()),
        ('b', Bool(truth)) => numbers::integer(clause, truth.into()),
        ('x' | 'X', Text(text)) => numbers::hex(clause, text.as_bytes()),
        ('x' | 'X', Bytes(bytes)) => numbers::hex(clause, bytes),
        ('f' | 'e', Double(number)) => numbers::float(clause, number, arena.dialect),
        ('f' | 'e', Text("NaN")) => numbers::float(clause, f64::NAN, arena.dialect),
        ('f' | 'e', Text("Infinity")) => numbers::float(clause, f64::INFINITY, arena.dialect),
        ('f' | 'e', Text("-Infinity")) => numbers::float(clause, f64::NEG_INFINITY, arena.dialect),
        _ => return Err(arena.fault(clause.wrong_type(value.type_name()))),
    })
}

fn is_printable(value: Val<'_>) -> bool {
    !value.is_from_library() && !matches!(value, Val::Optional(_) | Val::Untyped(_))
}

/// What `%s` makes of a printable value.
fn print<'a>(arena: &'a Arena, value: Val<'a>) -> Eval<'a, String> {
    match value {
        Null => Ok("null".to_owned()),
        Val::Type(name) => Ok(name.to_owned()),
        Val::List(list) => arena.descend(list.len(), || print_list(arena, list)),
        Val::Map(map) => arena.descend(map.len(), || print_map(arena, map)),
        _ => text_of(arena, value).map(str::to_owned).map_err(|fault| {
            arena.fault(format_args!(
                "could not convert argument \"{fault}\" to string"
            ))
        }),
    }
}

fn print_list<'a>(arena: &'a Arena, list: List<'a>) -> Eval<'a, String> {
    let mut items = Vec::new();
    for item in list.iter(arena) {
        items.push(print_nested(arena, item?)?);
    }
    Ok(format!("[{}]", items.join(", ")))
}

fn print_map<'a>(arena: &'a Arena, map: Map<'a>) -> Eval<'a, String> {
    let mut entries = Vec::new();
    for (key, value) in map.iter(arena) {
        if !matches!(key, Text(_) | Bool(_) | Int(_) | Uint(_)) {
            let ty = key.type_name();
            return Err(arena.fault(format_args!(
                "no formatting function for map key of type {ty}"
            )));
        }
        entries.push((print_nested(arena, key)?, print_nested(arena, value?)?));
    }
    entries.sort_unstable();

    let entries: Vec<_> = entries
        .iter()
        .map(|(key, value)| format!("{key}:{value}"))
        .collect();
    Ok(format!("{{{}}}", entries.join(", ")))
}

/// Prints a value inside a list or a map, much as its literal is written.
///
/// The text goes into the arena, so that it counts towards the memory limit.
fn print_nested<'a>(arena: &'a Arena, value: Val<'a>) -> Eval<'a, &'a str> {
    if !is_printable(value) {
        let ty = value.type_name();
        return Err(arena.fault(format_args!("no formatting function for {ty}")));
    }
    let text = print(arena, value)?;
    arena.check_room(text.len())?;
    Ok(match value {
        Double(number) if number.is_finite() => arena.print(format_args!("{number:.6}")),
        Text(_) | Double(_) => arena.print(quote(&text)),
        Bytes(_) => arena.print(format_args!("b{}", quote(&text))),
        Timestamp(_) => arena.print(format_args!("timestamp({})", quote(&text))),
        Duration(_) => arena.print(format_args!("duration({})", quote(&text))),
        _ => arena.print(text),
    })
}
