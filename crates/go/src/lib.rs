//! The behaviour of Go and apimachinery that a Kubernetes API server exposes: how it prints values,
//! which times, addresses, names and patterns it accepts, and its messages for the others.
//!
//! The modules [`fmt`], [`names`] and [`time`] keep working in later releases, as does `regex`, of the
//! feature with that name. Hidden items serve kindsmith's own crates, and may change in any release.

pub mod fmt;
#[doc(hidden)]
pub mod formats;
pub mod names;
#[doc(hidden)]
pub mod net;
#[doc(hidden)]
pub mod quantity;
#[cfg(feature = "regex")]
pub mod regex;
pub mod time;
#[doc(hidden)]
pub mod url;

/// Why a text was refused, in Go's words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Splits `text` after the characters at its start that `belongs` takes.
fn split_while(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()))
}

/// Splits `text` after the decimal digits at its start.
fn split_digits(text: &str) -> (&str, &str) {
    split_while(text, |c| c.is_ascii_digit())
}

/// Whether `text` is one or more decimal digits.
fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `text` is one or more hexadecimal digits.
fn is_hex(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Plus,
    Minus,
}

/// Takes a sign off `text`. Without one it is positive.
fn split_sign(text: &str) -> (Sign, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (Sign::Minus, rest),
        None => (Sign::Plus, text.strip_prefix('+').unwrap_or(text)),
    }
}
