//! Reads and writes literals.

use std::str::Chars;

use crate::Literal;
use crate::token::Token;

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

/// The value of the literal `token` that is spelt `text`, or the server's complaint.
pub(crate) fn read(token: Token, text: &str, negative: bool) -> Result<Literal, &'static str> {
    match token {
        Token::True => Ok(Literal::Bool(true)),
        Token::False => Ok(Literal::Bool(false)),
        Token::Int => magnitude(text)
            .and_then(|n| {
                if negative {
                    0_i64.checked_sub_unsigned(n)
                } else {
                    n.try_into().ok()
                }
            })
            .map(Literal::Int)
            .ok_or("invalid int literal"),
        Token::Uint => magnitude(&text[..text.len() - 1])
            .map(Literal::Uint)
            .ok_or("invalid uint literal"),
        Token::Double => match text.parse::<f64>() {
            Ok(x) if x.is_finite() => Ok(Literal::Double(if negative { -x } else { x })),
            _ => Err("invalid double literal"),
        },
        Token::Text => String::from_utf8(unquote(text, false)?)
            .map(Literal::String)
            .map_err(|_| BAD_ESCAPE),
        Token::Bytes => unquote(&text[1..], true).map(Literal::Bytes),
        _ => Ok(Literal::Null),
    }
}

fn magnitude(digits: &str) -> Option<u64> {
    match digits.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok(),
        None => digits.parse().ok(),
    }
}

fn unquote(literal: &str, is_bytes: bool) -> Result<Vec<u8>, &'static str> {
    let quoted = literal.trim_start_matches(['r', 'R']);
    let is_triple = quoted.starts_with("'''") || quoted.starts_with("\"\"\"");
    let width = if is_triple { 3 } else { 1 };
    let text = quoted[width..quoted.len() - width]
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    if quoted.len() < literal.len() {
        return Ok(text.into_bytes());
    }
    let mut bytes = Vec::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        let code = if c == '\\' {
            escaped(&mut chars, is_bytes)?
        } else {
            c
        };
        match u8::try_from(code) {
            Ok(byte) if is_bytes && c == '\\' => bytes.push(byte),
            _ => bytes.extend(code.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    Ok(bytes)
}

/// Reads what follows a backslash.
fn escaped(chars: &mut Chars<'_>, is_bytes: bool) -> Result<char, &'static str> {
    let (leading, digits, radix) = match chars.next().ok_or(BAD_ESCAPE)? {
        'a' => return Ok('\x07'),
        'b' => return Ok('\x08'),
        'f' => return Ok('\x0c'),
        'n' => return Ok('\n'),
        'r' => return Ok('\r'),
        't' => return Ok('\t'),
        'v' => return Ok('\x0b'),
        'u' | 'U' if is_bytes => return Err(BAD_ESCAPE),
        'x' | 'X' => (0, 2, 16),
        'u' => (0, 4, 16),
        'U' => (0, 8, 16),
        digit @ '0'..='3' => (u32::from(digit) - u32::from('0'), 2, 8),
        itself => return Ok(itself),
    };
    let code = chars
        .take(digits)
        .try_fold(leading, |code, c| Some(code * radix + c.to_digit(radix)?));
    code.and_then(char::from_u32)
        .ok_or("invalid unicode code point")
}
