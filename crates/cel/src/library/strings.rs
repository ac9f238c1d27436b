//! Strings and patterns. An index counts code points, and an offset counts bytes.

use kindsmith_core_schemas::Feature::{
    FormatLibrary, GlobalMatchesCost, LastIndexInEmpty, SearchPastEnd,
};
use kindsmith_go::regex::Regex;

use super::declaration::Action::Match;
use super::declaration::{Declaration, declare, function};
use super::price::Price::{
    Affix, Contains, Find, Join, Matches, Quote, Replace, Rewrite, Split, Traverse, Unit,
};
use crate::value::Val::{Bool, Int, Text};
use crate::value::{Arena, Eval, Fault, Val};

const TEST: &[&str] = &["string.(string) bool"];
const GLOBAL_TEST: &[&str] = &["(string, string) bool"];
const REWRITE: &[&str] = &["string.() string"];
const SEARCH: &[&str] = &["string.(string) int", "string.(string, int) int"];
const SEARCH_ALL: &[&str] = &["string.(string) int"];
const SEARCH_FROM: &[&str] = &["string.(string, int) int"];
const SUBSTRING: &[&str] = &["string.(int) string", "string.(int, int) string"];
const REPLACE: &[&str] = &[
    "string.(string, string) string",
    "string.(string, string, int) string",
];
const PARTS: &[&str] = &[
    "string.(string) list(string)",
    "string.(string, int) list(string)",
];
const JOIN: &[&str] = &["list(string).() string", "list(string).(string) string"];

pub(super) const DECLARATIONS: &[Declaration] = &[
    function("contains", TEST, Contains, contains),
    function("startsWith", TEST, Affix, starts_with),
    function("endsWith", TEST, Affix, ends_with),
    function("charAt", &["string.(int) string"], Unit, char_at),
    function("indexOf", SEARCH, Traverse, index_within).until(SearchPastEnd),
    function("indexOf", SEARCH, Traverse, index_of).since(SearchPastEnd),
    function("lastIndexOf", SEARCH_ALL, Traverse, last_index_within).until(LastIndexInEmpty),
    function("lastIndexOf", SEARCH_ALL, Traverse, last_index_of).since(LastIndexInEmpty),
    function("lastIndexOf", SEARCH_FROM, Traverse, last_index_within).until(SearchPastEnd),
    function("lastIndexOf", SEARCH_FROM, Traverse, last_index_of).since(SearchPastEnd),
    function("lowerAscii", REWRITE, Rewrite, lower_ascii),
    function("upperAscii", REWRITE, Rewrite, upper_ascii),
    function("trim", REWRITE, Rewrite, trim),
    function("substring", SUBSTRING, Rewrite, substring),
    function("replace", REPLACE, Replace, replace),
    function("split", PARTS, Split, split),
    function("join", JOIN, Join, join),
    function("strings.quote", &["(string) string"], Quote, quote).in_library(FormatLibrary),
    declare("matches", TEST, Matches, Match(matches)),
    declare("matches", GLOBAL_TEST, Unit, Match(matches)).until(GlobalMatchesCost),
    declare("matches", GLOBAL_TEST, Matches, Match(matches)).since(GlobalMatchesCost),
    declare("find", &["string.(string) string"], Find, Match(find)),
    declare("findAll", PARTS, Find, Match(find_all)),
];

fn contains<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match *args {
        [Text(text), Text(part)] => Ok(Bool(text.contains(part))),
        _ => Err(Fault::NoOverload),
    }
}

fn starts_with<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match *args {
        [Text(text), Text(prefix)] => Ok(Bool(text.starts_with(prefix))),
        _ => Err(Fault::NoOverload),
    }
}

fn ends_with<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match *args {
        [Text(text), Text(suffix)] => Ok(Bool(text.ends_with(suffix))),
        _ => Err(Fault::NoOverload),
    }
}

fn char_at<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let text = args[0].as_text()?;
    let rest = &text[offset_of(arena, text, args[1].as_int()?)?..];
    Ok(Text(&rest[..rest.ceil_char_boundary(1)]))
}

fn index_of<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let text = args[0].as_text()?;
    let part = args[1].as_text()?;
    let from = optional_int(args, 2)?.unwrap_or(0);
    if part.is_empty() {
        return Ok(Int(from));
    }

    let Some(start) = search_start(arena, text, from)? else {
        return Ok(Int(-1));
    };
    let found = text[start..].find(part).map(|offset| start + offset);
    Ok(index_at(text, found))
}

fn last_index_of<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let text = args[0].as_text()?;
    let part = args[1].as_text()?;
    let Some(from) = optional_int(args, 2)? else {
        return Ok(index_at(text, text.rfind(part)));
    };
    if part.is_empty() {
        return Ok(Int(from));
    }

    let Some(start) = search_start(arena, text, from)? else {
        return Ok(Int(-1));
    };
    let end = text.floor_char_boundary(start + part.len());
    Ok(index_at(text, text[..end].rfind(part)))
}

fn index_within<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    check_start(arena, args, optional_int(args, 2)?.unwrap_or(0))?;
    index_of(arena, args)
}

fn last_index_within<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    // Without a start it is the last character, which only an empty text lacks.
    let default = if args[0].as_text()?.is_empty() { -1 } else { 0 };
    check_start(arena, args, optional_int(args, 2)?.unwrap_or(default))?;
    last_index_of(arena, args)
}

/// Older servers want a search for anything but the empty string to start at a character.
fn check_start<'a>(arena: &'a Arena, args: &[Val<'a>], from: i64) -> Eval<'a, ()> {
    let (text, part) = (args[0].as_text()?, args[1].as_text()?);
    if !part.is_empty() && search_start(arena, text, from)?.is_none() {
        return Err(arena.fault(format_args!("index out of range: {from}")));
    }
    Ok(())
}

fn lower_ascii<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(arena.text(&args[0].as_text()?.to_ascii_lowercase()))
}

fn upper_ascii<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(arena.text(&args[0].as_text()?.to_ascii_uppercase()))
}

fn trim<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Text(args[0].as_text()?.trim()))
}

fn substring<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let text = args[0].as_text()?;
    let start = args[1].as_int()?;
    let Some(end) = optional_int(args, 2)? else {
        return Ok(Text(&text[offset_of(arena, text, start)?..]));
    };
    if start > end {
        return Err(arena.fault(format_args!(
            "invalid substring range. start: {start}, end: {end}"
        )));
    }

    let range = offset_of(arena, text, start)?..offset_of(arena, text, end)?;
    Ok(Text(&text[range]))
}

fn replace<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let text = args[0].as_text()?;
    let old = args[1].as_text()?;
    let new = args[2].as_text()?;
    let limit = optional_int(args, 3)?.map_or(usize::MAX, to_limit);

    let replacements = text.matches(old).take(limit).count();
    arena.check_room(replacements.saturating_mul(new.len()))?;
    Ok(arena.text(&text.replacen(old, new, limit)))
}

fn split<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let text = args[0].as_text()?;
    let separator = args[1].as_text()?;
    let limit = optional_int(args, 2)?.map_or(usize::MAX, to_limit);
    if !separator.is_empty() {
        return Ok(arena.list(text.splitn(limit, separator).map(Text)));
    }

    // Each character is a part, and the last part that the limit allows takes the rest.
    let characters = text.char_indices().take(limit).enumerate();
    Ok(arena.list(characters.map(|(index, (start, character))| {
        if index + 1 == limit {
            Text(&text[start..])
        } else {
            Text(&text[start..start + character.len_utf8()])
        }
    })))
}

fn join<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let list = args[0].as_list()?;
    let separator = match args.get(1) {
        Some(separator) => separator.as_text()?,
        None => "",
    };
    arena.count_visits(list.len())?;

    let mut joined = String::new();
    for (index, item) in list.iter(arena).enumerate() {
        let item = item?;
        // The server picks an overload by the first item, so only later ones get this message.
        if index > 0 && !matches!(item, Text(_)) {
            return Err(arena.fault(format_args!("join: invalid input: {item}")));
        }
        let text = item.as_text()?;
        arena.check_room(joined.len())?;
        if index > 0 {
            joined.push_str(separator);
        }
        joined.push_str(text);
    }
    Ok(arena.text(&joined))
}

fn quote<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let mut quoted = String::from('"');
    for character in args[0].as_text()?.chars() {
        match character {
            '\x07' => quoted.push_str(r"\a"),
            '\x08' => quoted.push_str(r"\b"),
            '\x0b' => quoted.push_str(r"\v"),
            '\x0c' => quoted.push_str(r"\f"),
            '\n' => quoted.push_str(r"\n"),
            '\r' => quoted.push_str(r"\r"),
            '\t' => quoted.push_str(r"\t"),
            '\\' | '"' => quoted.extend(['\\', character]),
            _ => quoted.push(character),
        }
    }
    quoted.push('"');
    Ok(arena.text(&quoted))
}

fn matches<'a>(_: &'a Arena, regex: &Regex, text: &'a str, _: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(regex.is_match(text)))
}

fn find<'a>(_: &'a Arena, regex: &Regex, text: &'a str, _: &[Val<'a>]) -> Eval<'a> {
    Ok(Text(regex.find(text).unwrap_or("")))
}

fn find_all<'a>(arena: &'a Arena, regex: &Regex, text: &'a str, rest: &[Val<'a>]) -> Eval<'a> {
    let limit = match *rest {
        [] => usize::MAX,
        [Int(count)] => to_limit(count),
        _ => return Err(Fault::NoOverload),
    };
    Ok(arena.list(regex.find_iter(text).take(limit).map(Text)))
}

/// The integer argument at `position`, if the call has that many.
fn optional_int<'a>(args: &[Val<'a>], position: usize) -> Eval<'a, Option<i64>> {
    args.get(position).map(|arg| arg.as_int()).transpose()
}

/// A negative count sets no limit.
fn to_limit(count: i64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

/// The offset of the code point at `index`, which may be just past the last.
fn offset_of<'a>(arena: &'a Arena, text: &str, index: i64) -> Eval<'a, usize> {
    let starts = text.char_indices().map(|(offset, _)| offset);
    let offset = starts.chain([text.len()]).nth(to_limit(index));
    offset.ok_or_else(|| arena.fault(format_args!("index out of range: {index}")))
}

/// The index of the code point at `offset`, or -1 for none.
fn index_at(text: &str, offset: Option<usize>) -> Val<'static> {
    offset.map_or(Int(-1), |offset| Val::count(text[..offset].chars().count()))
}

/// The offset at which a search from the index `from` starts, or `None` if that is past the text.
fn search_start<'a>(arena: &'a Arena, text: &str, from: i64) -> Eval<'a, Option<usize>> {
    match offset_of(arena, text, from) {
        Ok(start) if start < text.len() => Ok(Some(start)),
        Err(fault) if from < 0 => Err(fault),
        _ => Ok(None),
    }
}
