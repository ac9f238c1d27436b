//! Matches with the texts of their groups.

use std::ops::Range;

use regex_automata::meta;
use regex_automata::util::captures::Captures;

use super::hir::Groups;
use super::token::Token;
use super::{matcher, parse};
use crate::Error;

/// A compiled pattern that tells what its groups have matched.
#[derive(Clone, Debug)]
pub struct CapturingRegex {
    matcher: meta::Regex,
    /// The name of each group, from the first on.
    names: Vec<Option<Box<str>>>,
}

/// One match in a text.
#[derive(Clone, Debug)]
pub struct Match<'a> {
    text: &'a str,
    names: &'a [Option<Box<str>>],
    captures: Captures,
}

impl CapturingRegex {
    /// `regexp.Compile`.
    ///
    /// # Errors
    ///
    /// If Go would refuse the pattern.
    pub fn new(pattern: &str) -> Result<Self, Error> {
        let tokens = parse::tokens(pattern)?;
        let matcher = matcher(pattern, &tokens, Groups::Captured)?;
        let names = tokens.into_iter().filter_map(|token| match token {
            Token::Open {
                captures: true,
                name,
            } => Some(name),
            _ => None,
        });
        let names = names.collect();
        Ok(Self { matcher, names })
    }

    /// Every match that does not overlap an earlier one.
    pub fn matches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Match<'a>> {
        self.matcher.captures_iter(text).map(move |captures| Match {
            text,
            names: &self.names,
            captures,
        })
    }
}

impl<'a> Match<'a> {
    /// Where it is in the text, in bytes.
    pub fn range(&self) -> Range<usize> {
        let whole = self.captures.get_match();
        whole.map(|found| found.range()).unwrap_or_default()
    }

    /// The text of the group with this number, if it took part. Group 0 is the whole match.
    pub fn group(&self, number: usize) -> Option<&'a str> {
        self.text.get(self.captures.get_group(number)?.range())
    }

    /// The text of the first group with this name that took part.
    pub fn named_group(&self, name: &str) -> Option<&'a str> {
        let groups = self.names.iter().zip(1..);
        let mut named = groups.filter(|(own, _)| own.as_deref() == Some(name));
        named.find_map(|(_, number)| self.group(number))
    }
}
