//! Splits source into tokens. Text that is no token is reported and skipped, as the server does.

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

/// A token and its length, or the offset of the first byte that fits no token.
type Scan = Result<(Token, usize), usize>;

/// The tokens of `source`, of which the last is [`Token::End`].
pub(crate) fn tokenize(source: &str, faults: &mut Vec<Fault>) -> Vec<Lexeme> {
    let mut lexemes = Vec::with_capacity(source.len() / 3 + 1);
    let mut at = skip_blanks(source, 0);
    while at < source.len() {
        let end = match scan(&source.as_bytes()[at..]) {
            Ok((token, length)) => {
                lexemes.push(Lexeme {
                    token,
                    span: at..at + length,
                });
                at + length
            }
            Err(stuck) => {
                let end = source.ceil_char_boundary(at + stuck + 1);
                faults.push(unrecognized(source, at, at + stuck, end));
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

fn scan(text: &[u8]) -> Scan {
    match text {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => Ok(number(text)),
        [b'\'' | b'"', ..] => string(text, false).map(|length| (Token::Text, length)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            Ok(prefixed_string(text).unwrap_or_else(|| word(text)))
        }
        [b'`', name @ ..] => {
            let length = run(name, |byte| {
                byte.is_ascii_alphanumeric() || b"_.-/ ".contains(byte)
            });
            match name.get(length) {
                Some(b'`') if length > 0 => Ok((Token::Backticked, length + 2)),
                _ => Err(length + 1),
            }
        }
        _ => SYMBOLS
            .iter()
            .find(|(symbol, _)| text.starts_with(symbol.as_bytes()))
            .map(|&(symbol, token)| (token, symbol.len()))
            .ok_or(usize::from(matches!(text, [b'=' | b'&' | b'|', ..]))),
    }
}

fn run(text: &[u8], fits: impl Fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| fits(byte)).count()
}

fn word(text: &[u8]) -> (Token, usize) {
    let length = run(text, |byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    let token = match &text[..length] {
        b"in" => Token::In,
        b"true" => Token::True,
        b"false" => Token::False,
        b"null" => Token::Null,
        _ => Token::Ident,
    };
    (token, length)
}

fn number(text: &[u8]) -> (Token, usize) {
    let integer = |length: usize| match text.get(length) {
        Some(b'u' | b'U') => (Token::Uint, length + 1),
        _ => (Token::Int, length),
    };
    if matches!(text, [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit()) {
        return integer(2 + run(&text[2..], u8::is_ascii_hexdigit));
    }
    let past_digits = |from: usize| from + run(&text[from..], u8::is_ascii_digit);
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
        (Token::Double, end)
    }
}

/// `r'…'`, `b'…'` or `br'…'`.
fn prefixed_string(text: &[u8]) -> Option<(Token, usize)> {
    let (token, prefix, raw) = match text {
        [b'r' | b'R', b'\'' | b'"', ..] => (Token::Text, 1, true),
        [b'b' | b'B', b'\'' | b'"', ..] => (Token::Bytes, 1, false),
        [b'b' | b'B', b'r' | b'R', b'\'' | b'"', ..] => (Token::Bytes, 2, true),
        _ => return None,
    };
    Some((token, prefix + string(&text[prefix..], raw).ok()?))
}

/// The length of the string whose opening quote starts `text`.
fn string(text: &[u8], raw: bool) -> Result<usize, usize> {
    let triple = [text[0]; 3];
    if text.starts_with(&triple) {
        // Left open, it reads as an empty string and another opening quote.
        return quoted(text, &triple, raw).or(Ok(2));
    }
    quoted(text, &text[..1], raw)
}

fn quoted(text: &[u8], quote: &[u8], raw: bool) -> Result<usize, usize> {
    let mut at = quote.len();
    loop {
        at += match &text[at..] {
            rest if rest.starts_with(quote) => return Ok(at + quote.len()),
            [] => return Err(at),
            [b'\n' | b'\r', ..] if quote.len() == 1 => return Err(at),
            [b'\\', escape @ ..] if !raw => {
                1 + escape_length(escape).map_err(|stuck| at + 1 + stuck)?
            }
            _ => 1,
        };
    }
}

/// The length of what follows a backslash.
fn escape_length(text: &[u8]) -> Result<usize, usize> {
    let (digits, radix) = match text.first() {
        Some(letter) if b"abfnrtv\"'\\?`".contains(letter) => return Ok(1),
        Some(b'x' | b'X') => (2, 16),
        Some(b'u') => (4, 16),
        Some(b'U') => (8, 16),
        Some(b'0'..=b'3') => (2, 8),
        _ => return Err(0),
    };
    match run(&text[1..text.len().min(1 + digits)], |&byte| {
        char::from(byte).is_digit(radix)
    }) {
        found if found == digits => Ok(1 + digits),
        found => Err(1 + found),
    }
}

/// The fault for the text from `start` to `end`, which stopped being a token at `stuck`.
fn unrecognized(source: &str, start: usize, stuck: usize, end: usize) -> Fault {
    let text = &source[start..end];
    let first = text.chars().next().unwrap_or_default();
    let alone = start..start + first.len_utf8();
    let open = source[stuck..]
        .chars()
        .next()
        .is_none_or(|c| c == '\n' || c == '\r');
    let (span, ours) = match (first, source[start..stuck].rfind('\\')) {
        ('\'' | '"', Some(backslash)) if !open => (
            start + backslash..end,
            "unknown escape: double the backslash, or write a raw string such as `r'\\d'`"
                .to_owned(),
        ),
        ('\'' | '"', _) => (start..stuck, "this string is never closed".to_owned()),
        ('=', _) => (alone, "unexpected `=`: compare with `==`".to_owned()),
        ('&' | '|', _) => (
            alone,
            format!("unexpected `{first}`: write `{first}{first}`"),
        ),
        ('#', _) => (
            alone,
            "unexpected `#`: a comment starts with `//`".to_owned(),
        ),
        _ => (alone, format!("unexpected `{}`", first.escape_debug())),
    };
    let servers = format!("Syntax error: token recognition error at: '{text}'");
    Fault {
        anchor: Some(start),
        ..Fault::new(span, ours, servers)
    }
}
