//! Semantic versions.

use std::cmp::Ordering;

use kindsmith_go::fmt::quote;

use super::Price::{Parse, Unit};
use super::{Row, function};
use crate::value::Val::{self, Bool, Int, Text};
use crate::value::{Eval, Fault, Heap};

pub(super) const ROWS: &[Row] = &[
    function!("isSemver", "(string) bool; (string, bool) bool", Parse, |heap|
        [Text(text)] | [Text(text), Bool(false)] => Ok(Bool(semver(heap, text).is_ok())),
        [Text(text), Bool(true)] => Ok(Bool(normalized(heap, text).and_then(|text| semver(heap, text)).is_ok())),
    ),
    function!("semver", "(string) semver; (string, bool) semver", Parse, |heap|
        [Text(text)] | [Text(text), Bool(false)] => semver(heap, text),
        [Text(text), Bool(true)] => semver(heap, normalized(heap, text)?),
    ),
    function!("major", "semver.() int", Unit, |_| [Val::Semver(version)] => Ok(Int(version.numbers[0].cast_signed()))),
    function!("minor", "semver.() int", Unit, |_| [Val::Semver(version)] => Ok(Int(version.numbers[1].cast_signed()))),
    function!("patch", "semver.() int", Unit, |_| [Val::Semver(version)] => Ok(Int(version.numbers[2].cast_signed()))),
    function!("isLessThan", "semver.(semver) bool", Unit, |_| [Val::Semver(left), Val::Semver(right)] => Ok(Bool(left.precedence(right).is_lt()))),
    function!("isGreaterThan", "semver.(semver) bool", Unit, |_| [Val::Semver(left), Val::Semver(right)] => Ok(Bool(left.precedence(right).is_gt()))),
    function!("compareTo", "semver.(semver) int", Unit, |_| [Val::Semver(left), Val::Semver(right)] => Ok(Int(left.precedence(right) as i64))),
];

/// A version without its build metadata, which nothing reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Semver<'a> {
    numbers: [u64; 3],
    prerelease: Option<&'a str>,
}

impl Semver<'_> {
    pub(crate) fn precedence(&self, other: &Self) -> Ordering {
        // A number comes before a word, and a release after its prereleases.
        let identifiers = |version: &Self| {
            version
                .prerelease
                .into_iter()
                .flat_map(|all| all.split('.'))
                .map(|part| part.parse::<u64>().map_err(|_| part))
        };
        let release = |version: &Self| (version.numbers, version.prerelease.is_none());
        release(self)
            .cmp(&release(other))
            .then_with(|| identifiers(self).cmp(identifiers(other)))
    }
}

fn semver<'a>(heap: &'a Heap, text: &'a str) -> Eval<'a> {
    parse(text)
        .map(|version| Val::Semver(heap.keep(version)))
        .map_err(|message| heap.fault(message))
}

fn parse(text: &str) -> Result<Semver<'_>, String> {
    if text.is_empty() {
        return Err("Version string empty".to_owned());
    }
    let [major, minor, rest] = text.splitn(3, '.').collect::<Vec<_>>()[..] else {
        return Err("No Major.Minor.Patch elements found".to_owned());
    };
    let (rest, build) = rest
        .split_once('+')
        .map_or((rest, None), |(rest, build)| (rest, Some(build)));
    let (patch, prerelease) = rest
        .split_once('-')
        .map_or((rest, None), |(patch, prerelease)| {
            (patch, Some(prerelease))
        });
    let numbers = [
        number(major, "Major number")?,
        number(minor, "Minor number")?,
        number(patch, "Patch number")?,
    ];
    for part in prerelease.into_iter().flat_map(|all| all.split('.')) {
        identifier(part, "Prerelease")?;
        if is_digits(part) {
            number(part, "Numeric PreRelease version")?;
        }
    }
    for part in build.into_iter().flat_map(|all| all.split('.')) {
        identifier(part, "Build meta data")?;
    }
    Ok(Semver {
        numbers,
        prerelease,
    })
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn number(text: &str, what: &str) -> Result<u64, String> {
    if !is_digits(text) {
        return Err(invalid_characters(text, what));
    }
    if text.len() > 1 && text.starts_with('0') {
        return Err(format!(
            "{what} must not contain leading zeroes {}",
            quote(text)
        ));
    }
    let why = if text.is_empty() {
        "invalid syntax"
    } else {
        "value out of range"
    };
    text.parse()
        .map_err(|_| format!("strconv.ParseUint: parsing {}: {why}", quote(text)))
}

fn identifier(text: &str, what: &str) -> Result<(), String> {
    match text {
        "" => Err(format!("{what} is empty")),
        _ if text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') =>
        {
            Ok(())
        }
        _ => Err(invalid_characters(text, what)),
    }
}

fn invalid_characters(text: &str, what: &str) -> String {
    format!(
        "Invalid character(s) found in {} {}",
        what.to_lowercase(),
        quote(text)
    )
}

/// Drops a `v` and leading zeros, and fills in a missing minor or patch number.
fn normalized<'a>(heap: &'a Heap, text: &str) -> Eval<'a, &'a str> {
    let unpadded = |part: &str| match part.trim_start_matches('0') {
        _ if part.len() <= 1 => part.to_owned(),
        rest if rest.starts_with(|c: char| c.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<_> = text
        .strip_prefix('v')
        .unwrap_or(text)
        .splitn(3, '.')
        .map(unpadded)
        .collect();
    if parts.len() < 3 && parts.last().is_some_and(|last| last.contains(['+', '-'])) {
        return Err(Fault::Said(
            "short version cannot contain PreRelease/Build meta data",
        ));
    }
    parts.resize(3, "0".to_owned());
    Ok(heap.print(parts.join(".")))
}
