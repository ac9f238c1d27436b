//! Functions on text. As in Sprig, the text that is worked on is the last argument.

use std::collections::HashSet;

use gotmpl::Value;
use kindsmith_go::fmt;

use super::Function::Makes;
use super::arguments::{one, three, two};
use super::printf::printf;
use super::value::{dict, list, show, show_non_nil, text};
use super::{Outcome, Table};
use crate::template::limits::{NODE_SIZE, within_limit};

pub(super) const FUNCTIONS: Table = &[
    ("print", Makes(print)),
    ("println", Makes(println)),
    ("printf", Makes(printf)),
    ("toString", Makes(|args| Ok(text(show(one(args)?))))),
    ("cat", Makes(|args| Ok(text(spaced(show_non_nil(args)))))),
    ("quote", Makes(quote)),
    ("squote", Makes(squote)),
    ("lower", Makes(|args| Ok(text(fmt::lower_case(one(args)?))))),
    ("upper", Makes(upper)),
    ("title", Makes(title)),
    ("trim", Makes(|args| Ok(text(one::<&str>(args)?.trim())))),
    ("trimAll", Makes(trim_all)),
    ("trimPrefix", Makes(trim_prefix)),
    ("trimSuffix", Makes(trim_suffix)),
    ("trunc", Makes(trunc)),
    ("substr", Makes(substr)),
    ("nospace", Makes(nospace)),
    ("contains", Makes(contains)),
    ("hasPrefix", Makes(has_prefix)),
    ("hasSuffix", Makes(has_suffix)),
    ("replace", Makes(replace)),
    ("repeat", Makes(repeat)),
    ("indent", Makes(|args| indent(args).map(text))),
    ("nindent", Makes(nindent)),
    ("splitList", Makes(|args| Ok(list(pieces(args)?)))),
    ("split", Makes(split)),
];

/// Joins `words` with spaces.
fn spaced(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(" ")
}

/// A space goes between two values when neither is a string.
fn print(args: &[Value]) -> Outcome {
    let runs = args.chunk_by(|left, right| left.as_str().is_none() && right.as_str().is_none());
    let printed: String = runs.map(|run| spaced(run.iter().map(show))).collect();
    Ok(text(printed))
}

fn println(args: &[Value]) -> Outcome {
    Ok(text(spaced(args.iter().map(show)) + "\n"))
}

fn quote(args: &[Value]) -> Outcome {
    let quoted = show_non_nil(args).map(|word| fmt::quote(&word));
    Ok(text(spaced(quoted)))
}

fn squote(args: &[Value]) -> Outcome {
    let quoted = show_non_nil(args).map(|word| format!("'{word}'"));
    Ok(text(spaced(quoted)))
}

/// Go maps each character to exactly one, so `ß` stays.
fn upper(args: &[Value]) -> Outcome {
    let mut raised = String::new();
    for c in one::<&str>(args)?.chars() {
        let capitals = c.to_uppercase();
        if capitals.len() == 1 {
            raised.extend(capitals);
        } else if ('\u{1F80}'..='\u{1FFC}').contains(&c) {
            // Go has single capitals for some of these Greek letters, and Rust does not.
            return Err(format!("{c:?} is not supported"));
        } else {
            raised.push(c);
        }
    }
    Ok(text(raised))
}

fn title(args: &[Value]) -> Outcome {
    let mut titled = String::new();
    let mut starts_word = true;
    for c in one::<&str>(args)?.chars() {
        if !starts_word {
            titled.push(c);
        } else if c.is_alphabetic() && !c.is_ascii() {
            return Err(format!("a word that starts with {c:?} is not supported"));
        } else {
            titled.push(c.to_ascii_uppercase());
        }
        let is_ascii_separator = c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_';
        starts_word = c.is_whitespace() || is_ascii_separator;
    }
    Ok(text(titled))
}

fn trim_all(args: &[Value]) -> Outcome {
    let (characters, input): (&str, &str) = two(args)?;
    let characters: HashSet<_> = characters.chars().collect();
    Ok(text(input.trim_matches(|c| characters.contains(&c))))
}

fn trim_prefix(args: &[Value]) -> Outcome {
    let (prefix, input): (&str, &str) = two(args)?;
    Ok(text(input.strip_prefix(prefix).unwrap_or(input)))
}

fn trim_suffix(args: &[Value]) -> Outcome {
    let (suffix, input): (&str, &str) = two(args)?;
    Ok(text(input.strip_suffix(suffix).unwrap_or(input)))
}

/// Keeps so many bytes, from the end if the count is negative.
fn trunc(args: &[Value]) -> Outcome {
    let (count, input): (i64, &str) = two(args)?;
    let kept = count.unsigned_abs().min(input.len() as u64) as usize;
    let part = if count < 0 {
        input.get(input.len() - kept..)
    } else {
        input.get(..kept)
    };
    Ok(text(part.ok_or("it would cut a character in two")?))
}

/// Counts bytes. A negative start is the beginning; an end that is out of range is then an error.
fn substr(args: &[Value]) -> Outcome {
    let (start, end, input): (i64, i64, &str) = three(args)?;
    let end = usize::try_from(end).ok().filter(|&end| end <= input.len());
    let part = match usize::try_from(start) {
        Ok(start) => input.get(start..end.unwrap_or(input.len())),
        Err(_) => end.and_then(|end| input.get(..end)),
    };
    let part = part.ok_or("a bound is out of range, or inside a character")?;
    Ok(text(part))
}

fn nospace(args: &[Value]) -> Outcome {
    let input: &str = one(args)?;
    // Sprig garbles any other text.
    if !input.is_ascii() {
        return Err("only ASCII is supported".to_owned());
    }
    Ok(text(input.replace(char::is_whitespace, "")))
}

fn contains(args: &[Value]) -> Outcome {
    let (part, input): (&str, &str) = two(args)?;
    Ok(Value::Bool(input.contains(part)))
}

fn has_prefix(args: &[Value]) -> Outcome {
    let (prefix, input): (&str, &str) = two(args)?;
    Ok(Value::Bool(input.starts_with(prefix)))
}

fn has_suffix(args: &[Value]) -> Outcome {
    let (suffix, input): (&str, &str) = two(args)?;
    Ok(Value::Bool(input.ends_with(suffix)))
}

fn replace(args: &[Value]) -> Outcome {
    let (old, new, input): (&str, &str, &str) = three(args)?;
    within_limit(input.matches(old).count().saturating_mul(new.len()))?;
    Ok(text(input.replace(old, new)))
}

fn repeat(args: &[Value]) -> Outcome {
    let (times, input): (i64, &str) = two(args)?;
    let times = non_negative(times)?;
    within_limit(times.saturating_mul(input.len()))?;
    Ok(text(input.repeat(times)))
}

fn indent(args: &[Value]) -> Outcome<String> {
    let (width, input): (i64, &str) = two(args)?;
    let width = non_negative(width)?;
    within_limit(width.saturating_mul(input.split('\n').count()))?;

    let margin = " ".repeat(width);
    let indented = input.replace('\n', &format!("\n{margin}"));
    Ok(margin + &indented)
}

fn nindent(args: &[Value]) -> Outcome {
    Ok(text(format!("\n{}", indent(args)?)))
}

fn non_negative(count: i64) -> Outcome<usize> {
    usize::try_from(count).map_err(|_| "the count is negative".to_owned())
}

/// Splits the text at a separator. An empty separator splits it into characters.
fn pieces(args: &[Value]) -> Outcome<impl Iterator<Item = Value>> {
    let (separator, input): (&str, &str) = two(args)?;
    // Rust finds the empty separator at both ends too, and Go does not.
    let pieces = input
        .split(separator)
        .filter(|piece| !separator.is_empty() || !piece.is_empty());
    within_limit(pieces.clone().count() * NODE_SIZE)?;
    Ok(pieces.map(text))
}

/// The pieces as a map, with the keys `_0`, `_1` and so on.
fn split(args: &[Value]) -> Outcome {
    let entries = pieces(args)?
        .enumerate()
        .map(|(index, piece)| (format!("_{index}").into(), piece));
    Ok(dict(entries))
}
