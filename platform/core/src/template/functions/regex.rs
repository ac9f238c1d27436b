//! Regular expressions, in Go's dialect. The pattern is the first argument, and the text the second.

use gotmpl::Value;
use kindsmith_go::regex::{CapturingRegex, Match};

use super::Function::Makes;
use super::arguments::{one, three, two};
use super::value::{list, nil_list, text};
use super::{Outcome, Table};
use crate::template::limits::{NODE_SIZE, within_limit};

pub(super) const FUNCTIONS: Table = &[
    ("regexMatch", Makes(is_match)),
    ("mustRegexMatch", Makes(is_match)),
    ("regexFind", Makes(find)),
    ("mustRegexFind", Makes(find)),
    ("regexFindAll", Makes(find_all)),
    ("mustRegexFindAll", Makes(find_all)),
    ("regexReplaceAll", Makes(|args| replace(args, expand))),
    ("mustRegexReplaceAll", Makes(|args| replace(args, expand))),
    ("regexReplaceAllLiteral", Makes(|args| replace(args, copy))),
    (
        "mustRegexReplaceAllLiteral",
        Makes(|args| replace(args, copy)),
    ),
    ("regexSplit", Makes(split)),
    ("mustRegexSplit", Makes(split)),
    ("regexQuoteMeta", Makes(quote_meta)),
];

fn compile(pattern: &str) -> Outcome<CapturingRegex> {
    CapturingRegex::new(pattern).map_err(|error| error.to_string())
}

/// A negative count means all.
fn at_most(count: i64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

fn is_match(args: &[Value]) -> Outcome {
    let (pattern, input): (&str, &str) = two(args)?;
    let regex = compile(pattern)?;
    Ok(Value::Bool(regex.matches(input).next().is_some()))
}

fn find(args: &[Value]) -> Outcome {
    let (pattern, input): (&str, &str) = two(args)?;
    let regex = compile(pattern)?;
    let first = regex.matches(input).next();
    Ok(text(first.map_or("", |found| &input[found.range()])))
}

fn find_all(args: &[Value]) -> Outcome {
    let (pattern, input, count): (&str, &str, i64) = three(args)?;
    let regex = compile(pattern)?;
    let mut all = Vec::new();
    for found in regex.matches(input).take(at_most(count)) {
        within_limit(all.len() * NODE_SIZE)?;
        all.push(text(&input[found.range()]));
    }
    Ok(if all.is_empty() {
        nil_list()
    } else {
        list(all)
    })
}

/// Appends the replacement for a match to the result.
type Replacer = fn(&str, &Match, &mut String) -> Outcome<()>;

fn replace(args: &[Value], replacer: Replacer) -> Outcome {
    let (pattern, input, replacement): (&str, &str, &str) = three(args)?;
    let regex = compile(pattern)?;
    let mut result = String::new();
    let mut done = 0;
    for found in regex.matches(input) {
        result += &input[done..found.range().start];
        replacer(replacement, &found, &mut result)?;
        done = found.range().end;
    }
    Ok(text(result + &input[done..]))
}

fn copy(replacement: &str, _: &Match, result: &mut String) -> Outcome<()> {
    *result += replacement;
    within_limit(result.len()).map(drop)
}

/// `$1`, `$name` and `${name}` stand for groups, and `$$` for `$`. Any other `$` is itself.
fn expand(mut replacement: &str, found: &Match, result: &mut String) -> Outcome<()> {
    while let Some((before, after)) = replacement.split_once('$') {
        *result += before;
        let (value, rest) = match reference(after) {
            Some((name, rest)) => (group(found, name), rest),
            None => ("$", after.strip_prefix('$').unwrap_or(after)),
        };
        copy(value, found, result)?;
        replacement = rest;
    }
    copy(replacement, found, result)
}

/// The name at the start of `text`, with or without braces, and what follows it.
fn reference(text: &str) -> Option<(&str, &str)> {
    let in_braces = text.strip_prefix('{');
    let text = in_braces.unwrap_or(text);
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
    let (name, mut rest) = text.split_at(end.unwrap_or(text.len()));
    if in_braces.is_some() {
        rest = rest.strip_prefix('}')?;
    }
    (!name.is_empty()).then_some((name, rest))
}

/// A number with a leading zero is a name.
fn group<'a>(found: &Match<'a>, name: &str) -> &'a str {
    let text = match name.parse::<usize>() {
        Ok(number) if number.to_string() == name => found.group(number),
        _ => found.named_group(name),
    };
    text.unwrap_or_default()
}

fn split(args: &[Value]) -> Outcome {
    let (pattern, input, count): (&str, &str, i64) = three(args)?;
    let regex = compile(pattern)?;
    if count == 0 {
        return Ok(nil_list());
    }
    if input.is_empty() && !pattern.is_empty() {
        return Ok(list([text("")]));
    }

    let mut pieces = Vec::new();
    let mut last = 0..0;
    // An empty match at either end cuts nothing off.
    let separators = regex.matches(input).map(|found| found.range());
    for separator in separators.filter(|it| it.end > 0).take(at_most(count) - 1) {
        within_limit(pieces.len() * NODE_SIZE)?;
        pieces.push(text(&input[last.end..separator.start]));
        last = separator;
    }
    if last.start < input.len() {
        pieces.push(text(&input[last.end..]));
    }
    Ok(list(pieces))
}

fn quote_meta(args: &[Value]) -> Outcome {
    let mut quoted = String::new();
    for c in one::<&str>(args)?.chars() {
        if r"\.+*?()|[]{}^$".contains(c) {
            quoted.push('\\');
        }
        quoted.push(c);
    }
    Ok(text(quoted))
}
