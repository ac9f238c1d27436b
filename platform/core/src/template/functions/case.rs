//! Changes between the styles of writing a name, for ASCII.

use gotmpl::Value;

use super::Function::Makes;
use super::arguments::one;
use super::value::text;
use super::{Outcome, Table};

pub(super) const FUNCTIONS: Table = &[
    ("snakecase", Makes(|args| separated(args, '_'))),
    ("kebabcase", Makes(|args| separated(args, '-'))),
    ("camelcase", Makes(camel_case)),
    ("swapcase", Makes(swap_case)),
    ("untitle", Makes(untitle)),
];

fn ascii(args: &[Value]) -> Outcome<&str> {
    let input: &str = one(args)?;
    if !input.is_ascii() {
        return Err("only ASCII is supported".to_owned());
    }
    Ok(input)
}

fn is_separator(c: char) -> bool {
    c == '-' || c == '_' || c.is_whitespace()
}

/// The words in lower case, with `separator` between them.
fn separated(args: &[Value], separator: char) -> Outcome {
    let input = ascii(args)?;
    let is_symbol = |c: char| "$+<=>^`|~".contains(c) || (c.is_control() && !c.is_whitespace());
    if let Some(symbol) = input.chars().find(|&c| is_symbol(c)) {
        return Err(format!("the symbol {symbol:?} is not supported"));
    }

    let mut result = String::new();
    // Sprig leaves `-` and `_` alone after other punctuation.
    let mut follows_punctuation = false;
    let mut word_starts_with_digit = false;
    for (at, c) in input.char_indices() {
        let previous = input[..at].chars().last();
        let previous = previous.filter(char::is_ascii_alphanumeric);
        let is_new_word = previous.is_some_and(|previous| {
            starts_word(previous, &input[at..]) && !(c.is_ascii_digit() && word_starts_with_digit)
        });
        if is_new_word {
            result.push(separator);
        }
        if is_new_word || previous.is_none() {
            word_starts_with_digit = c.is_ascii_digit();
        }

        follows_punctuation = c.is_ascii_punctuation() && (follows_punctuation || !is_separator(c));
        if is_separator(c) && !follows_punctuation {
            result.push(separator);
        } else {
            result.push(c.to_ascii_lowercase());
        }
    }
    Ok(text(result))
}

/// Whether a word starts at `rest`: `Server` in `HTTPServer`, or `2xx` in `http2xx`.
fn starts_word(previous: char, rest: &str) -> bool {
    let is_lower = |text: &str| text.starts_with(|c: char| c.is_ascii_lowercase());
    if rest.starts_with(|c: char| c.is_ascii_uppercase()) {
        return !previous.is_ascii_uppercase() || is_lower(&rest[1..]);
    }
    previous.is_ascii_alphabetic()
        && rest.starts_with(|c: char| c.is_ascii_digit())
        && is_lower(rest.trim_start_matches(|c: char| c.is_ascii_digit()))
}

/// Of the separators between two words, one goes. The capitals that start a word become one.
fn camel_case(args: &[Value]) -> Outcome {
    let input = ascii(args)?;
    let words = input.trim_start_matches(is_separator);
    let mut result = input[..input.len() - words.len()].to_owned();
    if words.is_empty() {
        // Sprig says the last separator twice.
        result.extend(input.chars().last());
    }

    let mut pieces = words.split_inclusive(is_separator).peekable();
    while let Some(piece) = pieces.next() {
        let is_before_word = pieces
            .peek()
            .is_some_and(|next| !next.starts_with(is_separator));
        let word = if is_before_word {
            &piece[..piece.len() - 1]
        } else {
            piece
        };
        let rest = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
        let mut word = word[..word.len() - rest.len()].to_lowercase() + rest;
        if let Some(first) = word.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        result += &word;
    }
    Ok(text(result))
}

fn swap_case(args: &[Value]) -> Outcome {
    let swap = |c: char| {
        if c.is_ascii_uppercase() {
            c.to_ascii_lowercase()
        } else {
            c.to_ascii_uppercase()
        }
    };
    Ok(text(String::from_iter(ascii(args)?.chars().map(swap))))
}

fn untitle(args: &[Value]) -> Outcome {
    let words = ascii(args)?.split_inclusive(char::is_whitespace);
    let words = words.map(|word| word[..1].to_lowercase() + &word[1..]);
    Ok(text(String::from_iter(words)))
}
