//! Strings and patterns. Positions count code points.

use super::Action::Match;
use super::Price::{
    Affix, Contains, Find, Join, Matches, Quote, Replace, Rewrite, Split, Traverse, Unit,
};
use super::{Row, function, row};
use crate::value::Val::{Bool, Int, Text};
use crate::value::{Eval, Fault, Heap, List, NO_OVERLOAD, Val};

pub(super) const ROWS: &[Row] = &[
    function!("contains", "string.(string) bool", Contains, |_| [Text(text), Text(part)] => Ok(Bool(text.contains(part))), _ => Err(NO_OVERLOAD)),
    function!("startsWith", "string.(string) bool", Affix, |_| [Text(text), Text(part)] => Ok(Bool(text.starts_with(part))), _ => Err(NO_OVERLOAD)),
    function!("endsWith", "string.(string) bool", Affix, |_| [Text(text), Text(part)] => Ok(Bool(text.ends_with(part))), _ => Err(NO_OVERLOAD)),
    function!("charAt", "string.(int) string", Unit, |heap| [Text(text), Int(index)] => char_at(heap, text, index)),
    function!("indexOf", "string.(string) int; string.(string, int) int", Traverse, |heap|
        [Text(text), Text(part)] => index_of(heap, text, part, 0),
        [Text(text), Text(part), Int(from)] => index_of(heap, text, part, from),
    ),
    function!("lastIndexOf", "string.(string) int; string.(string, int) int", Traverse, |heap|
        [Text(text), Text(part)] => Ok(position(text, text.rfind(part))),
        [Text(text), Text(part), Int(from)] => last_index_of(heap, text, part, from),
    ),
    function!("lowerAscii", "string.() string", Rewrite, |heap| [Text(text)] => Ok(heap.text(&text.to_ascii_lowercase()))),
    function!("upperAscii", "string.() string", Rewrite, |heap| [Text(text)] => Ok(heap.text(&text.to_ascii_uppercase()))),
    function!("trim", "string.() string", Rewrite, |_| [Text(text)] => Ok(Text(text.trim()))),
    function!("substring", "string.(int) string; string.(int, int) string", Rewrite, |heap|
        [Text(text), Int(start)] => Ok(Text(&text[offset(heap, text, start)?..])),
        [Text(text), Int(start), Int(end)] => substring(heap, text, start, end),
    ),
    function!("replace", "string.(string, string) string; string.(string, string, int) string", Replace, |heap|
        [Text(text), Text(old), Text(new)] => replace(heap, text, old, new, usize::MAX),
        [Text(text), Text(old), Text(new), Int(count)] => replace(heap, text, old, new, limit(count)),
    ),
    function!("split", "string.(string) list(string); string.(string, int) list(string)", Split, |heap|
        [Text(text), Text(separator)] => Ok(split(heap, text, separator, usize::MAX)),
        [Text(text), Text(separator), Int(count)] => Ok(split(heap, text, separator, limit(count))),
    ),
    function!("join", "list(string).() string; list(string).(string) string", Join, |heap|
        [Val::List(list)] => join(heap, list, ""),
        [Val::List(list), Text(separator)] => join(heap, list, separator),
    ),
    function!("strings.quote", "(string) string", Quote, |heap| [Text(text)] => Ok(heap.text(&quote(text)))),
    row("matches", "string.(string) bool", Matches, IS_MATCH),
    row("matches", "(string, string) bool", Unit, IS_MATCH),
    row(
        "find",
        "string.(string) string",
        Find,
        Match(|_, regex, text, _| Ok(Text(regex.find(text).unwrap_or("")))),
    ),
    row(
        "findAll",
        "string.(string) list(string); string.(string, int) list(string)",
        Find,
        Match(|heap, regex, text, rest| match *rest {
            [] => Ok(heap.list(regex.find_iter(text).map(Text))),
            [Int(count)] => Ok(heap.list(regex.find_iter(text).take(limit(count)).map(Text))),
            _ => Err(NO_OVERLOAD),
        }),
    ),
];

const IS_MATCH: super::Action = Match(|_, regex, text, _| Ok(Bool(regex.is_match(text))));

/// A negative count sets no limit.
fn limit(count: i64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

/// The byte at which the code point `index` starts; the end counts as one.
fn offset<'a>(heap: &'a Heap, text: &str, index: i64) -> Eval<'a, usize> {
    let mut offsets = text
        .char_indices()
        .map(|(offset, _)| offset)
        .chain([text.len()]);
    offsets
        .nth(limit(index))
        .ok_or_else(|| heap.fault(format_args!("index out of range: {index}")))
}

fn position(text: &str, offset: Option<usize>) -> Val<'static> {
    offset.map_or(Int(-1), |offset| Val::count(text[..offset].chars().count()))
}

fn char_at<'a>(heap: &'a Heap, text: &'a str, index: i64) -> Eval<'a> {
    let rest = &text[offset(heap, text, index)?..];
    Ok(Text(&rest[..rest.ceil_char_boundary(1)]))
}

/// Where a search from the code point `from` starts, or `None` if that is past the text.
fn search_start<'a>(heap: &'a Heap, text: &str, from: i64) -> Eval<'a, Option<usize>> {
    match offset(heap, text, from) {
        Err(fault) if from < 0 => Err(fault),
        start => Ok(start.ok().filter(|&start| start < text.len())),
    }
}

fn index_of<'a>(heap: &'a Heap, text: &str, part: &str, from: i64) -> Eval<'a> {
    if part.is_empty() {
        return Ok(Int(from));
    }
    let start = search_start(heap, text, from)?;
    Ok(position(
        text,
        start.and_then(|start| Some(start + text[start..].find(part)?)),
    ))
}

fn last_index_of<'a>(heap: &'a Heap, text: &str, part: &str, from: i64) -> Eval<'a> {
    if part.is_empty() {
        return Ok(Int(from));
    }
    let start = search_start(heap, text, from)?;
    Ok(position(
        text,
        start.and_then(|start| text[..text.floor_char_boundary(start + part.len())].rfind(part)),
    ))
}

fn substring<'a>(heap: &'a Heap, text: &'a str, start: i64, end: i64) -> Eval<'a> {
    if start > end {
        return Err(heap.fault(format_args!(
            "invalid substring range. start: {start}, end: {end}"
        )));
    }
    Ok(Text(
        &text[offset(heap, text, start)?..offset(heap, text, end)?],
    ))
}

fn replace<'a>(heap: &'a Heap, text: &str, old: &str, new: &str, limit: usize) -> Eval<'a> {
    heap.reserve(
        text.matches(old)
            .take(limit)
            .count()
            .saturating_mul(new.len()),
    )?;
    Ok(heap.text(&text.replacen(old, new, limit)))
}

fn split<'a>(heap: &'a Heap, text: &'a str, separator: &str, limit: usize) -> Val<'a> {
    if !separator.is_empty() {
        return heap.list(text.splitn(limit, separator).map(Text));
    }
    let characters = text.char_indices().take(limit).enumerate();
    heap.list(characters.map(|(index, (start, c))| {
        Text(
            &text[start..if index + 1 == limit {
                text.len()
            } else {
                start + c.len_utf8()
            }],
        )
    }))
}

fn join<'a>(heap: &'a Heap, list: List<'a>, separator: &str) -> Eval<'a> {
    let mut joined = String::new();
    heap.note(list.len())?;
    for (index, item) in list.iter(heap).enumerate() {
        let text = match item? {
            Text(text) => text,
            _ if index == 0 => return Err(Fault::Arguments),
            other => return Err(heap.fault(format_args!("join: invalid input: {other}"))),
        };
        heap.reserve(joined.len())?;
        joined.extend([if index == 0 { "" } else { separator }, text]);
    }
    Ok(heap.text(&joined))
}

fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".find(c) {
            Some(index) => quoted.extend(['\\', char::from(b"abfnrtv\\\""[index])]),
            None => quoted.push(c),
        }
    }
    quoted + "\""
}
