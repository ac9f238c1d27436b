//! Functions on text.

use std::collections::HashSet;

use gotmpl::Value;
use kindsmith_go::fmt::{lower_case, quote};

use super::Function::Makes;
use super::arguments::{one, three, two};
use super::printf::printf;
use super::value::{NODE_SIZE, dict, list, show, shown, text};
use super::{Outcome, Table, within_limit};

pub(super) const FUNCTIONS: Table = &[
    ("print", Makes(print)),
    (
        "println",
        Makes(|args| Ok(text(spaced(args.iter().map(show)) + "\n"))),
    ),
    ("printf", Makes(printf)),
    ("toString", Makes(|args| Ok(text(show(one(args)?))))),
    ("cat", Makes(|args| Ok(text(spaced(shown(args)))))),
    (
        "quote",
        Makes(|args| Ok(text(spaced(shown(args).map(|it| quote(&it)))))),
    ),
    (
        "squote",
        Makes(|args| Ok(text(spaced(shown(args).map(|it| format!("'{it}'")))))),
    ),
    ("lower", Makes(|args| Ok(text(lower_case(one(args)?))))),
    ("upper", Makes(upper)),
    ("title", Makes(title)),
    ("trim", Makes(|args| Ok(text(one::<&str>(args)?.trim())))),
    ("trimAll", Makes(trim_all)),
    (
        "trimPrefix",
        Makes(|args| cut(args, |part, all| all.strip_prefix(part))),
    ),
    (
        "trimSuffix",
        Makes(|args| cut(args, |part, all| all.strip_suffix(part))),
    ),
    ("trunc", Makes(trunc)),
    ("substr", Makes(substr)),
    ("nospace", Makes(nospace)),
    (
        "contains",
        Makes(|args| test(args, |part, all| all.contains(part))),
    ),
    (
        "hasPrefix",
        Makes(|args| test(args, |part, all| all.starts_with(part))),
    ),
    (
        "hasSuffix",
        Makes(|args| test(args, |part, all| all.ends_with(part))),
    ),
    ("replace", Makes(replace)),
    ("repeat", Makes(repeat)),
    ("indent", Makes(|args| indent(args).map(text))),
    (
        "nindent",
        Makes(|args| Ok(text(format!("\n{}", indent(args)?)))),
    ),
    ("splitList", Makes(|args| Ok(list(pieces(args)?)))),
    ("split", Makes(split)),
];

fn spaced(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(" ")
}

/// A space goes between two values when neither is a string.
fn print(args: &[Value]) -> Outcome {
    let runs = args.chunk_by(|a, b| a.as_str().is_none() && b.as_str().is_none());
    Ok(text(
        runs.map(|run| spaced(run.iter().map(show)))
            .collect::<String>(),
    ))
}

/// Go maps each character to exactly one, so `ß` stays.
fn upper(args: &[Value]) -> Outcome {
    let raise = |c: char| match c.to_uppercase() {
        mut raised if raised.len() == 1 => Ok(raised.next().unwrap_or(c)),
        _ if ('\u{1F80}'..='\u{1FFC}').contains(&c) => Err(format!("{c:?} is not supported")),
        _ => Ok(c),
    };
    one::<&str>(args)?
        .chars()
        .map(raise)
        .collect::<Outcome<String>>()
        .map(text)
}

fn title(args: &[Value]) -> Outcome {
    let (mut titled, mut starts_word) = (String::new(), true);
    for c in one::<&str>(args)?.chars() {
        if starts_word && c.is_alphabetic() && !c.is_ascii() {
            return Err(format!("a word that starts with {c:?} is not supported"));
        }
        titled.push(if starts_word {
            c.to_ascii_uppercase()
        } else {
            c
        });
        starts_word = c.is_whitespace() || c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_';
    }
    Ok(text(titled))
}

fn cut(args: &[Value], rest: for<'a> fn(&str, &'a str) -> Option<&'a str>) -> Outcome {
    let (part, all) = two(args)?;
    Ok(text(rest(part, all).unwrap_or(all)))
}

fn test(args: &[Value], holds: fn(&str, &str) -> bool) -> Outcome {
    let (part, all) = two(args)?;
    Ok(Value::Bool(holds(part, all)))
}

/// Counts bytes, from the end if the count is negative.
fn trunc(args: &[Value]) -> Outcome {
    let (count, all): (i64, &str) = two(args)?;
    let kept = count.unsigned_abs().min(all.len() as u64) as usize;
    let part = if count < 0 {
        all.get(all.len() - kept..)
    } else {
        all.get(..kept)
    };
    part.map(text)
        .ok_or_else(|| "it would cut a character in two".to_owned())
}

/// Counts bytes. A negative start is the beginning; an end that is out of range is then an error.
fn substr(args: &[Value]) -> Outcome {
    let (start, end, all): (i64, i64, &str) = three(args)?;
    let end = usize::try_from(end).ok().filter(|&end| end <= all.len());
    let part = match usize::try_from(start) {
        Ok(start) => all.get(start..end.unwrap_or(all.len())),
        Err(_) => end.and_then(|end| all.get(..end)),
    };
    part.map(text)
        .ok_or_else(|| "a bound is out of range, or inside a character".to_owned())
}

/// Sprig garbles any other text than ASCII.
fn nospace(args: &[Value]) -> Outcome {
    let all = Some(one::<&str>(args)?).filter(|it| it.is_ascii());
    Ok(text(
        all.ok_or("only ASCII is supported")?
            .replace(char::is_whitespace, ""),
    ))
}

fn replace(args: &[Value]) -> Outcome {
    let (old, new, all): (&str, &str, &str) = three(args)?;
    within_limit(all.matches(old).count().saturating_mul(new.len()))?;
    Ok(text(all.replace(old, new)))
}

fn repeat(args: &[Value]) -> Outcome {
    let (times, part): (i64, &str) = two(args)?;
    within_limit(count(times)?.saturating_mul(part.len()))?;
    Ok(text(part.repeat(count(times)?)))
}

fn indent(args: &[Value]) -> Outcome<String> {
    let (width, all): (i64, &str) = two(args)?;
    within_limit(count(width)?.saturating_mul(all.split('\n').count()))?;
    let margin = " ".repeat(count(width)?);
    Ok(format!(
        "{margin}{}",
        all.replace('\n', &format!("\n{margin}"))
    ))
}

fn count(number: i64) -> Outcome<usize> {
    usize::try_from(number).map_err(|_| "the count is negative".to_owned())
}

/// An empty separator splits into characters.
fn pieces(args: &[Value]) -> Outcome<impl Iterator<Item = Value>> {
    let (separator, all): (&str, &str) = two(args)?;
    let pieces = all
        .split(separator)
        .filter(|it| !separator.is_empty() || !it.is_empty());
    within_limit(pieces.clone().count() * NODE_SIZE)?;
    Ok(pieces.map(text))
}

fn split(args: &[Value]) -> Outcome {
    let numbered = pieces(args)?.enumerate();
    Ok(dict(
        numbered.map(|(index, piece)| (format!("_{index}").into(), piece)),
    ))
}

fn trim_all(args: &[Value]) -> Outcome {
    cut(args, |characters, all| {
        let set: HashSet<_> = characters.chars().collect();
        Some(all.trim_matches(|c| set.contains(&c)))
    })
}
