//! Reads and writes literals.

use std::str::Chars;

use crate::token::Token;
use crate::{Grammar, Literal};

const BAD_ESCAPE: &str = "unable to unescape string";

/// The CEL string literal that stands for `text`.
///
/// ```
/// assert_eq!(kindsmith_cel_syntax::quote("it's\n"), r"'it\'s\n'");
/// ```
pub fn quote(text: &str) -> String {
    let mut literal = String::from('\'');
    for c in text.chars() {
        match c {
            '\'' | '\\' | '\n' | '\r' | '\t' => literal.extend(c.escape_default()),
            c if c.is_control() => literal.push_str(&format!("\\u{:04x}", u32::from(c))),
            c => literal.push(c),
        }
    }
    literal.push('\'');
    literal
}

/// The sign that stands before a number.
#[derive(Clone, Copy)]
pub(crate) enum Sign {
    Plus,
    Minus,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Text,
    Bytes,
}

/// The value of the literal `token` that is spelt `text`, or the server's message.
pub(crate) fn read(
    token: Token,
    text: &str,
    sign: Sign,
    grammar: Grammar,
) -> Result<Literal, &'static str> {
    Ok(match token {
        Token::True => Literal::Bool(true),
        Token::False => Literal::Bool(false),
        Token::Int => Literal::Int(int(text, sign).ok_or("invalid int literal")?),
        Token::Uint => {
            let digits = &text[..text.len() - 1];
            Literal::Uint(magnitude(digits).ok_or("invalid uint literal")?)
        }
        Token::Double => Literal::Double(double(text, sign).ok_or("invalid double literal")?),
        Token::Text => {
            let bytes = unquote(text, Content::Text, grammar)?;
            Literal::String(String::from_utf8(bytes).map_err(|_| BAD_ESCAPE)?)
        }
        Token::Bytes => Literal::Bytes(unquote(&text[1..], Content::Bytes, grammar)?),
        _ => Literal::Null,
    })
}

fn int(digits: &str, sign: Sign) -> Option<i64> {
    let magnitude = magnitude(digits)?;
    match sign {
        Sign::Plus => magnitude.try_into().ok(),
        Sign::Minus => 0_i64.checked_sub_unsigned(magnitude),
    }
}

fn double(digits: &str, sign: Sign) -> Option<f64> {
    let magnitude = digits
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())?;
    match sign {
        Sign::Plus => Some(magnitude),
        Sign::Minus => Some(-magnitude),
    }
}

fn magnitude(digits: &str) -> Option<u64> {
    match digits.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        None => digits.parse().ok(),
    }
}

/// What stands between the quotes, with its escapes read unless the literal is raw.
fn unquote(literal: &str, content: Content, grammar: Grammar) -> Result<Vec<u8>, &'static str> {
    let quoted = literal.trim_start_matches(['r', 'R']);
    let is_raw = quoted.len() < literal.len();
    let is_triple = quoted.starts_with("'''") || quoted.starts_with("\"\"\"");
    let width = if is_triple { 3 } else { 1 };
    let text = quoted[width..quoted.len() - width]
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    if is_raw {
        return Ok(text.into_bytes());
    }

    let mut bytes = Vec::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(mut c) = chars.next() {
        if c == '\\' {
            c = escaped(&mut chars, content, grammar)?;
            // In bytes, `\xff` is that one byte and not the character U+00FF.
            if content == Content::Bytes
                && let Ok(byte) = u8::try_from(c)
            {
                bytes.push(byte);
                continue;
            }
        }
        bytes.extend(c.encode_utf8(&mut [0; 4]).bytes());
    }
    Ok(bytes)
}

/// Reads what follows a backslash.
fn escaped(
    chars: &mut Chars<'_>,
    content: Content,
    grammar: Grammar,
) -> Result<char, &'static str> {
    let (leading, digits, radix) = match chars.next().ok_or(BAD_ESCAPE)? {
        'a' => return Ok('\x07'),
        'b' => return Ok('\x08'),
        'f' => return Ok('\x0c'),
        'n' => return Ok('\n'),
        'r' => return Ok('\r'),
        't' => return Ok('\t'),
        'v' => return Ok('\x0b'),
        'u' | 'U' if content == Content::Bytes => return Err(BAD_ESCAPE),
        'x' | 'X' => (0, 2, 16),
        'u' => (0, 4, 16),
        'U' => (0, 8, 16),
        digit @ '0'..='3' => (u32::from(digit) - u32::from('0'), 2, 8),
        itself => return Ok(itself),
    };
    let code = chars
        .take(digits)
        .try_fold(leading, |code, c| Some(code * radix + c.to_digit(radix)?));
    let is_surrogate = matches!(code, Some(0xD800..=0xDFFF));
    if is_surrogate && grammar.surrogate_escapes {
        return Ok(char::REPLACEMENT_CHARACTER);
    }
    code.and_then(char::from_u32)
        .ok_or("invalid unicode code point")
}
