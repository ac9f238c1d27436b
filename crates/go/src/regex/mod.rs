//! Regular expressions in Go's dialect, which differs from Rust's: `\d`, `\w`, `\s` and `\b` are
//! ASCII, `\Q…\E` and octal escapes work, a stray brace is a literal, and classes do not nest.

mod class;
mod ecmascript;
mod escape;
mod hir;
mod limits;
mod parse;
#[cfg(test)]
mod tests;

use std::thread;

use regex_automata::meta;
use regex_automata::nfa::thompson::WhichCaptures;

use self::parse::Token;
use crate::Error;

/// The memory that one matcher may take, as in Go.
const LARGEST_MATCHER: usize = 128 << 20;
/// The compiler recurses, so a pattern that may nest deeper than this gets a stack of its own.
const SHALLOW: usize = 48;
/// Enough for the 1000 levels that Go allows, in a debug build.
const DEEP_STACK: usize = 64 << 20;

/// Checks a pattern as `regexp.Compile` does, without building a matcher.
pub fn check(pattern: &str) -> Result<(), Error> {
    parse::tokens(pattern).map(drop)
}

/// The same pattern for an ECMAScript engine with the `u` flag, as JSON Schema wants it.
///
/// `None` if the pattern is invalid, or if no such translation matches exactly the same texts.
pub fn to_ecmascript(pattern: &str) -> Option<String> {
    ecmascript::print(&parse::tokens(pattern).ok()?)
}

/// A compiled pattern. It is unanchored, and matches in time linear in the text.
#[derive(Clone, Debug)]
pub struct Regex(meta::Regex);

impl Regex {
    /// `regexp.Compile`.
    pub fn new(pattern: &str) -> Result<Self, Error> {
        let tokens = parse::tokens(pattern)?;
        let nesting = tokens
            .iter()
            .filter(|token| matches!(token, Token::Close | Token::Repeat(_)));
        let matcher = if nesting.count() <= SHALLOW {
            compile(&tokens)
        } else {
            thread::scope(|scope| {
                let roomy = thread::Builder::new().stack_size(DEEP_STACK);
                roomy
                    .spawn_scoped(scope, || compile(&tokens))
                    .ok()?
                    .join()
                    .ok()?
            })
        };
        matcher
            .map(Self)
            .ok_or_else(|| fault(limits::TOO_LARGE, pattern))
    }

    /// Whether the pattern matches anywhere in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// The leftmost match.
    pub fn find<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.find_iter(text).next()
    }

    /// Every match that does not overlap an earlier one.
    pub fn find_iter<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        self.0
            .find_iter(text)
            .filter_map(|found| text.get(found.range()))
    }
}

fn compile(tokens: &[Token]) -> Option<meta::Regex> {
    let config = meta::Config::new()
        .which_captures(WhichCaptures::Implicit)
        .nfa_size_limit(Some(LARGEST_MATCHER));
    meta::Builder::new()
        .configure(config)
        .build_from_hir(&hir::build(tokens))
        .ok()
}

fn fault(what: &str, piece: &str) -> Error {
    Error(format!("error parsing regexp: {what}: `{piece}`"))
}

/// The start of `text` up to `rest`, which is a tail of it.
fn before<'a>(text: &'a str, rest: &str) -> &'a str {
    &text[..text.len() - rest.len()]
}

/// Takes the first character off `text`.
fn next(text: &mut &str) -> Option<char> {
    let c = text.chars().next()?;
    *text = &text[c.len_utf8()..];
    Some(c)
}

/// Takes `prefix` off `text`, if it is there.
fn eat(text: &mut &str, prefix: &str) -> bool {
    text.strip_prefix(prefix).map(|rest| *text = rest).is_some()
}
