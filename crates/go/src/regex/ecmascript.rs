//! Prints tokens for an ECMAScript engine, staying close to how they were written.

use regex_syntax::hir::{ClassUnicode, Look};

use super::class::{Case, Class, Item};
use super::token::{Repeat, Token};

pub(super) fn print(tokens: &[Token]) -> Option<String> {
    let is_unrepeatable =
        |pair: &[Token]| matches!(pair, [Token::Look(_) | Token::Repeat(_), Token::Repeat(_)]);
    if tokens.windows(2).any(is_unrepeatable) {
        return None;
    }
    tokens.iter().map(token).collect()
}

fn token(token: &Token) -> Option<String> {
    let fixed = match *token {
        Token::Literal(c) => return Some(character(c, r"\^$.*+?()[]{}|")),
        Token::Class(ref set) => return class(set),
        Token::Repeat(bounds) => return Some(repeat(bounds)),
        Token::Look(Look::Start) => "^",
        Token::Look(Look::End) => "$",
        Token::Look(Look::WordAscii) => r"\b",
        Token::Look(Look::WordAsciiNegate) => r"\B",
        // JSON Schema has no way to set the multi-line flag.
        Token::Look(_) => return None,
        Token::Open { captures: true, .. } => "(",
        Token::Open {
            captures: false, ..
        } => "(?:",
        Token::Close => ")",
        Token::Or => "|",
    };
    Some(fixed.to_owned())
}

fn repeat(Repeat { min, max, greedy }: Repeat) -> String {
    let bounds = match (min, max) {
        (0, None) => "*".to_owned(),
        (1, None) => "+".to_owned(),
        (0, Some(1)) => "?".to_owned(),
        (_, None) => format!("{{{min},}}"),
        (_, Some(max)) if max == min => format!("{{{min}}}"),
        (_, Some(max)) => format!("{{{min},{max}}}"),
    };
    bounds + if greedy { "" } else { "?" }
}

fn class(class: &Class) -> Option<String> {
    let mut items = String::new();
    for item in &class.items {
        items += &match item {
            Item::Unicode { .. } if class.case == Case::Insensitive => return None,
            Item::Unicode {
                property,
                negated: false,
            } => format!(r"\p{{{property}}}"),
            Item::Unicode {
                property,
                negated: true,
            } => format!(r"\P{{{property}}}"),
            _ => ranges(&item.characters(class.case)),
        };
    }

    // Some engines misread empty brackets, so "nothing" is written as "not anything".
    if items.is_empty() {
        let caret = if class.negated { "" } else { "^" };
        return Some(format!(r"[{caret}\s\S]"));
    }
    let caret = if class.negated { "^" } else { "" };
    Some(format!("[{caret}{items}]"))
}

fn ranges(set: &ClassUnicode) -> String {
    let member = |c| character(c, r"\^-[]");
    let ranges = set.iter().map(|range| match (range.start(), range.end()) {
        (first, last) if first == last => member(first),
        (first, last) => format!("{}-{}", member(first), member(last)),
    });
    ranges.collect()
}

/// Prints `c`, escaped if it is a control character or one of the `special` ones.
fn character(c: char, special: &str) -> String {
    if matches!(c, '\t' | '\n' | '\r') {
        c.escape_default().to_string()
    } else if c.is_control() {
        format!(r"\x{:02x}", u32::from(c))
    } else if special.contains(c) {
        format!(r"\{c}")
    } else {
        c.to_string()
    }
}
