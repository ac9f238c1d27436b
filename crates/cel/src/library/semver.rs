//! The functions of semantic versions.

use std::cmp::Ordering;

use super::declaration::{Declaration, function};
use super::price::Price::{Parse, Unit};
use crate::value::Val::{self, Bool, Int, Text};
use crate::value::{Arena, Eval, Fault, Semver};

const COMPARISON: &[&str] = &["semver.(semver) bool"];

pub(super) const DECLARATIONS: &[Declaration] = &[
    function(
        "isSemver",
        &["(string) bool", "(string, bool) bool"],
        Parse,
        is_semver,
    ),
    function(
        "semver",
        &["(string) semver", "(string, bool) semver"],
        Parse,
        semver,
    ),
    function("major", &["semver.() int"], Unit, major),
    function("minor", &["semver.() int"], Unit, minor),
    function("patch", &["semver.() int"], Unit, patch),
    function("isLessThan", COMPARISON, Unit, is_less_than),
    function("isGreaterThan", COMPARISON, Unit, is_greater_than),
    function("compareTo", &["semver.(semver) int"], Unit, compare_to),
];

fn is_semver<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    match semver(arena, args) {
        Err(Fault::Arguments) => Err(Fault::Arguments),
        parsed => Ok(Bool(parsed.is_ok())),
    }
}

/// A second argument says whether to normalize the text first.
fn semver<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let text = match *args {
        [Text(text)] | [Text(text), Bool(false)] => text,
        [Text(text), Bool(true)] => normalize(arena, text)?,
        _ => return Err(Fault::Arguments),
    };
    let version = Semver::parse(text).map_err(|message| arena.fault(message))?;
    Ok(Val::Semver(arena.alloc(version)))
}

/// Drops a `v` and leading zeros, and fills in a missing minor or patch number.
fn normalize<'a>(arena: &'a Arena, text: &str) -> Eval<'a, &'a str> {
    let text = text.strip_prefix('v').unwrap_or(text);
    let mut parts: Vec<_> = text.splitn(3, '.').map(without_leading_zeros).collect();
    if parts.len() < 3 && parts.last().is_some_and(|last| last.contains(['+', '-'])) {
        return Err(Fault::Message(
            "short version cannot contain PreRelease/Build meta data",
        ));
    }
    parts.resize(3, "0".to_owned());
    Ok(arena.print(parts.join(".")))
}

fn without_leading_zeros(part: &str) -> String {
    if part.len() <= 1 {
        return part.to_owned();
    }
    let rest = part.trim_start_matches('0');
    if rest.starts_with(|c: char| c.is_ascii_digit()) {
        rest.to_owned()
    } else {
        format!("0{rest}")
    }
}

fn major<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(args[0].as_semver()?.major.cast_signed()))
}

fn minor<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(args[0].as_semver()?.minor.cast_signed()))
}

fn patch<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(args[0].as_semver()?.patch.cast_signed()))
}

fn is_less_than<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(compare(args)?.is_lt()))
}

fn is_greater_than<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Bool(compare(args)?.is_gt()))
}

fn compare_to<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(compare(args)? as i64))
}

fn compare<'a>(args: &[Val<'a>]) -> Eval<'a, Ordering> {
    Ok(args[0].as_semver()?.precedence(args[1].as_semver()?))
}
