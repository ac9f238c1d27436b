//! Splits source into tokens. Text that is no token is reported and skipped, as the server does.

use crate::Span;
use crate::error::Fault;
use crate::token::{Lexeme, Token};

/// Longer symbols come before their prefixes.
const SYMBOLS: [(&str, Token); 24] = [
    ("==", Token::Equal),
    ("!=", Token::NotEqual),
    ("<=", Token::LessOrEqual),
    (">=", Token::GreaterOrEqual),
    ("&&", Token::And),
    ("||", Token::Or),
    ("<", Token::Less),
    (">", Token::Greater),
    ("[", Token::OpenBracket),
    ("]", Token::CloseBracket),
    ("{", Token::OpenBrace),
    ("}", Token::CloseBrace),
    ("(", Token::OpenParen),
    (")", Token::CloseParen),
    (".", Token::Dot),
    (",", Token::Comma),
    ("-", Token::Minus),
    ("!", Token::Bang),
    ("?", Token::Question),
    (":", Token::Colon),
    ("+", Token::Plus),
    ("*", Token::Star),
    ("/", Token::Slash),
    ("%", Token::Percent),
];

/// The token at the start of a text.
struct Scanned {
    token: Token,
    length: usize,
}

impl Scanned {
    fn new(token: Token, length: usize) -> Self {
        Self { token, length }
    }
}

/// A result, or the offset of the first byte that fits no token.
type Scan<T> = Result<T, usize>;

#[derive(Clone, Copy, PartialEq)]
enum Backslash {
    Escapes,
    /// In a raw string.
    IsPlain,
}

/// The tokens of `source`, of which the last is [`Token::End`].
pub(crate) fn tokenize(source: &str, faults: &mut Vec<Fault>) -> Vec<Lexeme> {
    let mut lexemes = Vec::with_capacity(source.len() / 3 + 1);
    let mut at = skip_blanks(source, 0);
    while at < source.len() {
        let end = match scan(&source.as_bytes()[at..]) {
            Ok(Scanned { token, length }) => {
                lexemes.push(Lexeme {
                    token,
                    span: at..at + length,
                });
                at + length
            }
            Err(stuck) => {
                let end = source.ceil_char_boundary(at + stuck + 1);
                faults.push(unrecognized(source, at..end, at + stuck));
                end
            }
        };
        at = skip_blanks(source, end);
    }
    lexemes.push(Lexeme {
        token: Token::End,
        span: at..at,
    });
    lexemes
}

/// The offset of the first byte from `at` on that is neither white space nor in a comment.
fn skip_blanks(source: &str, at: usize) -> usize {
    let mut rest = &source[at..];
    loop {
        rest = rest.trim_ascii_start();
        if !rest.starts_with("//") {
            return source.len() - rest.len();
        }
        rest = rest.split_once('\n').map_or("", |(_, next)| next);
    }
}

fn scan(text: &[u8]) -> Scan<Scanned> {
    match text {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => Ok(number(text)),
        [b'\'' | b'"', ..] => Ok(Scanned::new(Token::Text, string(text, Backslash::Escapes)?)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            Ok(prefixed_string(text).unwrap_or_else(|| word(text)))
        }
        [b'`', ..] => backticked(text),
        _ => symbol(text),
    }
}

fn backticked(text: &[u8]) -> Scan<Scanned> {
    let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-/ ".contains(byte);
    let end = 1 + count_while(&text[1..], is_allowed);
    match text.get(end) {
        Some(b'`') if end > 1 => Ok(Scanned::new(Token::Backticked, end + 1)),
        _ => Err(end),
    }
}

fn symbol(text: &[u8]) -> Scan<Scanned> {
    for (symbol, token) in SYMBOLS {
        if text.starts_with(symbol.as_bytes()) {
            return Ok(Scanned::new(token, symbol.len()));
        }
    }
    match text {
        // These could still have begun a symbol, so it is the next byte that does not fit.
        [b'=' | b'&' | b'|', ..] => Err(1),
        _ => Err(0),
    }
}

fn count_while(text: &[u8], fits: impl Fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| fits(byte)).count()
}

fn word(text: &[u8]) -> Scanned {
    let length = count_while(text, |byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    let token = match &text[..length] {
        b"in" => Token::In,
        b"true" => Token::True,
        b"false" => Token::False,
        b"null" => Token::Null,
        _ => Token::Ident,
    };
    Scanned { token, length }
}

fn number(text: &[u8]) -> Scanned {
    let integer = |length: usize| match text.get(length) {
        Some(b'u' | b'U') => Scanned::new(Token::Uint, length + 1),
        _ => Scanned::new(Token::Int, length),
    };
    if matches!(text, [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit()) {
        return integer(2 + count_while(&text[2..], u8::is_ascii_hexdigit));
    }
    let past_digits = |from: usize| from + count_while(&text[from..], u8::is_ascii_digit);
    let whole = past_digits(0);
    let fraction = match text[whole..] {
        [b'.', b'0'..=b'9', ..] => past_digits(whole + 1),
        _ => whole,
    };
    let end = match text[fraction..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
            past_digits(fraction + 2)
        }
        _ => fraction,
    };
    if end == whole {
        integer(whole)
    } else {
        Scanned::new(Token::Double, end)
    }
}

/// `r'…'`, `b'…'` or `br'…'`.
fn prefixed_string(text: &[u8]) -> Option<Scanned> {
    let (token, prefix, backslash) = match text {
        [b'r' | b'R', b'\'' | b'"', ..] => (Token::Text, 1, Backslash::IsPlain),
        [b'b' | b'B', b'\'' | b'"', ..] => (Token::Bytes, 1, Backslash::Escapes),
        [b'b' | b'B', b'r' | b'R', b'\'' | b'"', ..] => (Token::Bytes, 2, Backslash::IsPlain),
        _ => return None,
    };
    let length = string(&text[prefix..], backslash).ok()?;
    Some(Scanned::new(token, prefix + length))
}

/// The length of the string whose opening quote starts `text`.
fn string(text: &[u8], backslash: Backslash) -> Scan<usize> {
    let triple = [text[0]; 3];
    if text.starts_with(&triple) {
        // Left open, it reads as an empty string and another opening quote.
        return quoted(text, &triple, backslash).or(Ok(2));
    }
    quoted(text, &text[..1], backslash)
}

fn quoted(text: &[u8], quote: &[u8], backslash: Backslash) -> Scan<usize> {
    let mut at = quote.len();
    loop {
        at += match &text[at..] {
            rest if rest.starts_with(quote) => return Ok(at + quote.len()),
            [] => return Err(at),
            [b'\n' | b'\r', ..] if quote.len() == 1 => return Err(at),
            [b'\\', escape @ ..] if backslash == Backslash::Escapes => {
                1 + escape_length(escape).map_err(|stuck| at + 1 + stuck)?
            }
            _ => 1,
        };
    }
}

/// The length of what follows a backslash.
fn escape_length(text: &[u8]) -> Scan<usize> {
    let (digits, radix) = match text.first() {
        Some(letter) if b"abfnrtv\"'\\?`".contains(letter) => return Ok(1),
        Some(b'x' | b'X') => (2, 16),
        Some(b'u') => (4, 16),
        Some(b'U') => (8, 16),
        Some(b'0'..=b'3') => (2, 8),
        _ => return Err(0),
    };
    let candidates = &text[1..text.len().min(1 + digits)];
    let found = count_while(candidates, |&byte| char::from(byte).is_digit(radix));
    if found < digits {
        return Err(1 + found);
    }
    Ok(1 + digits)
}

/// The fault for the `skipped` text, which stopped being a token at the offset `stuck`.
fn unrecognized(source: &str, skipped: Span, stuck: usize) -> Fault {
    let Span { start, end } = skipped;
    let text = &source[start..end];
    let server_message = format!("Syntax error: token recognition error at: '{text}'");
    let first = text.chars().next().unwrap_or_default();

    if !matches!(first, '\'' | '"') {
        let span = start..start + first.len_utf8();
        return Fault::new(span, unexpected_character(first), server_message);
    }

    let is_at_line_end = matches!(source[stuck..].chars().next(), None | Some('\n' | '\r'));
    match source[start..stuck].rfind('\\') {
        Some(backslash) if !is_at_line_end => {
            let message =
                r"unknown escape: double the backslash, or write a raw string such as `r'\d'`";
            Fault {
                anchor: Some(start),
                ..Fault::new(start + backslash..end, message, server_message)
            }
        }
        _ => Fault::new(start..stuck, "this string is never closed", server_message),
    }
}

fn unexpected_character(c: char) -> String {
    match c {
        '=' => "unexpected `=`: compare with `==`".to_owned(),
        '&' | '|' => format!("unexpected `{c}`: write `{c}{c}`"),
        '#' => "unexpected `#`: a comment starts with `//`".to_owned(),
        _ => format!("unexpected `{}`", c.escape_debug()),
    }
}
