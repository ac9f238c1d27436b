//! Regular expressions in Go's dialect, which differs from Rust's: `\d`, `\w`, `\s` and `\b` are
//! ASCII, `\Q…\E` and octal escapes work, a stray brace is a literal, and classes do not nest.

mod automata;
mod capturing;
mod class;
mod ecmascript;
mod escape;
mod hir;
mod limits;
mod parse;
mod recent;
#[cfg(test)]
mod tests;
mod token;

use std::sync::Arc;
use std::thread;

use regex_automata::meta;
use regex_automata::nfa::thompson::WhichCaptures;

#[doc(hidden)]
pub use self::automata::{TextQuery, TextSearch, literal};
pub use self::capturing::{CapturingRegex, Match};
use self::hir::Groups;
use self::token::Token;
use crate::Error;

/// The memory that one matcher may take, as in Go.
const MAX_MATCHER_BYTES: usize = 128 << 20;
/// The compiler recurses, so a pattern that may nest deeper than this gets a stack of its own.
const MAX_INLINE_NESTING: usize = 48;
/// Enough for the 1000 levels that Go allows, in a debug build.
const LARGE_STACK_BYTES: usize = 64 << 20;

/// Checks a pattern as `regexp.Compile` does, without building a matcher.
#[doc(hidden)]
pub fn check(pattern: &str) -> Result<(), Error> {
    check_with(pattern, GroupNames::Any)
}

/// [`check`], for a release of Go that takes these `group_names`.
#[doc(hidden)]
pub fn check_with(pattern: &str, group_names: GroupNames) -> Result<(), Error> {
    parse::tokens_with(pattern, group_names).map(drop)
}

/// How a pattern may name a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum GroupNames {
    /// As `(?P<name>…)` or `(?<name>…)`.
    Any,
    /// Only as `(?P<name>…)`, as before Go 1.22.
    Long,
}

/// The same pattern for an ECMAScript engine with the `u` flag, as JSON Schema wants it.
///
/// `None` if the pattern is invalid, or if no such translation matches exactly the same texts.
#[doc(hidden)]
pub fn to_ecmascript(pattern: &str) -> Option<String> {
    ecmascript::print(&parse::tokens(pattern).ok()?)
}

/// A compiled pattern. It is unanchored, and matches in time linear in the text.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Regex(Arc<meta::Regex>);

impl Regex {
    /// `regexp.Compile`.
    pub fn new(pattern: &str) -> Result<Self, Error> {
        let matcher = matcher(pattern, &parse::tokens(pattern)?, Groups::Ignored)?;
        Ok(Self(Arc::new(matcher)))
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

fn matcher(pattern: &str, tokens: &[Token], groups: Groups) -> Result<meta::Regex, Error> {
    let nesting = tokens
        .iter()
        .filter(|token| matches!(token, Token::Close | Token::Repeat(_)));
    let matcher = if nesting.count() <= MAX_INLINE_NESTING {
        compile(tokens, groups)
    } else {
        compile_on_large_stack(tokens, groups)
    };
    matcher.ok_or_else(|| syntax_error(limits::TOO_LARGE, pattern))
}

fn compile(tokens: &[Token], groups: Groups) -> Option<meta::Regex> {
    let captures = match groups {
        Groups::Captured => WhichCaptures::All,
        Groups::Ignored => WhichCaptures::Implicit,
    };
    let config = meta::Config::new()
        .which_captures(captures)
        .nfa_size_limit(Some(MAX_MATCHER_BYTES));
    meta::Builder::new()
        .configure(config)
        .build_from_hir(&hir::build(tokens, groups))
        .ok()
}

fn compile_on_large_stack(tokens: &[Token], groups: Groups) -> Option<meta::Regex> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(LARGE_STACK_BYTES);
        let compiler = builder
            .spawn_scoped(scope, || compile(tokens, groups))
            .ok()?;
        compiler.join().ok()?
    })
}

fn syntax_error(what: &str, piece: &str) -> Error {
    Error(format!("error parsing regexp: {what}: `{piece}`"))
}

/// The start of `text` up to `rest`, which is a tail of it.
fn consumed<'a>(text: &'a str, rest: &str) -> &'a str {
    &text[..text.len() - rest.len()]
}

/// Takes the first character off `text`.
fn take_char(text: &mut &str) -> Option<char> {
    let c = text.chars().next()?;
    *text = &text[c.len_utf8()..];
    Some(c)
}

/// Takes `prefix` off `text`, if it is there.
fn take_prefix(text: &mut &str, prefix: &str) -> bool {
    let Some(rest) = text.strip_prefix(prefix) else {
        return false;
    };
    *text = rest;
    true
}
