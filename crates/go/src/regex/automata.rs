//! Decides whether some text matches one set of patterns and none of another, by walking the
//! product of their automata.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};

use super::token::Token;
use super::{hir, parse};

/// How many characters one search may feed to its automata.
const MAX_STEPS: usize = 200_000;
/// The memory of one automaton, which also bounds the time to build it.
const MAX_AUTOMATON_BYTES: usize = 1 << 20;
/// Sorting characters into classes takes time in the number of tokens times that of ranges.
const MAX_TOKENS: usize = 2000;
const MAX_RANGES: usize = 20_000;
/// The compiler recurses.
const MAX_GROUP_DEPTH: usize = 24;

/// The characters that a found text is made of where it has a choice, the most readable first.
const READABLE: &str = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-._/:";

/// What to look for. Patterns are unanchored, and in Go's dialect.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextQuery<'a> {
    /// The patterns that the text must match.
    pub matching: Vec<&'a str>,
    /// Those that it must not.
    pub not_matching: Vec<&'a str>,
    /// How many characters it may have.
    pub length: RangeInclusive<usize>,
}

/// The answer to a [`TextQuery`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TextSearch {
    /// One of the shortest such texts.
    Found(String),
    /// There is no such text.
    Impossible,
    /// A pattern is invalid, or the search was too long.
    Undecided,
}

impl TextSearch {
    /// The text, if one was found.
    pub fn found(self) -> Option<String> {
        match self {
            Self::Found(text) => Some(text),
            _ => None,
        }
    }
}

/// A pattern that matches exactly the characters of `text`.
pub fn literal(text: &str) -> String {
    let escaped = |c: char| {
        if c.is_ascii_alphanumeric() {
            c.to_string()
        } else {
            format!("\\x{{{:x}}}", u32::from(c))
        }
    };
    text.chars().map(escaped).collect()
}

impl TextQuery<'_> {
    /// The query that any text answers.
    pub fn any() -> Self {
        Self {
            matching: Vec::new(),
            not_matching: Vec::new(),
            length: 0..=usize::MAX,
        }
    }

    /// Looks for the text, in bounded time and memory.
    pub fn search(&self) -> TextSearch {
        self.walk().unwrap_or(TextSearch::Undecided)
    }

    /// Breadth first, so each state is met with its shortest text.
    fn walk(&self) -> Option<TextSearch> {
        if self.length.is_empty() {
            return Some(TextSearch::Impossible);
        }
        let patterns = self.matching.iter().chain(&self.not_matching);
        let patterns: Option<Vec<_>> = patterns.map(|text| parse::tokens(text).ok()).collect();
        let patterns = patterns?;
        let alphabet = alphabet(&patterns)?;
        let automata = patterns.iter().map(|tokens| Automaton::new(tokens));
        let mut product = Product {
            automata: automata.collect::<Option<_>>()?,
            wanted: self.matching.len(),
        };

        let mut reached = vec![Reached {
            states: product.start()?,
            length: 0,
            from: None,
        }];
        let mut seen = HashSet::new();
        let mut steps = 0;
        let mut position = 0;
        while let Some(current) = reached.get(position).cloned() {
            if self.length.contains(&current.length) && product.accepts(&current.states)? {
                return Some(TextSearch::Found(text_of(&reached, position)));
            }
            if current.length < *self.length.end() {
                steps += alphabet.len() * patterns.len().max(1);
                if steps > MAX_STEPS {
                    return None;
                }
                let length = current.length + 1;
                for &c in &alphabet {
                    let states = product.next(&current.states, c)?;
                    // Until a text is long enough, its length is part of its state.
                    let key = (states.clone(), length.min(*self.length.start()));
                    if !product.is_hopeless(&states) && seen.insert(key) {
                        reached.push(Reached {
                            states,
                            length,
                            from: Some((position, c)),
                        });
                    }
                }
            }
            position += 1;
        }
        Some(TextSearch::Impossible)
    }
}

/// A state of the product, and the way to it.
#[derive(Clone)]
struct Reached {
    states: Vec<State>,
    length: usize,
    from: Option<(usize, char)>,
}

fn text_of(reached: &[Reached], mut position: usize) -> String {
    let mut backwards = Vec::new();
    while let Some((earlier, c)) = reached[position].from {
        backwards.push(c);
        position = earlier;
    }
    backwards.into_iter().rev().collect()
}

/// All automata in step. The first `wanted` must match, and the others must not.
struct Product {
    automata: Vec<Automaton>,
    wanted: usize,
}

impl Product {
    fn start(&mut self) -> Option<Vec<State>> {
        self.automata.iter_mut().map(Automaton::start).collect()
    }

    fn next(&mut self, states: &[State], c: char) -> Option<Vec<State>> {
        let each = self.automata.iter_mut().zip(states);
        each.map(|(automaton, &state)| automaton.next(state, c))
            .collect()
    }

    fn is_hopeless(&self, states: &[State]) -> bool {
        let (wanted, unwanted) = states.split_at(self.wanted);
        wanted.contains(&State::Failed) || unwanted.contains(&State::Matched)
    }

    fn accepts(&mut self, states: &[State]) -> Option<bool> {
        for (position, (automaton, &state)) in self.automata.iter_mut().zip(states).enumerate() {
            if automaton.matches_at_end(state)? != (position < self.wanted) {
                return Some(false);
            }
        }
        Some(true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Running(LazyStateID),
    /// The pattern matches, whatever follows.
    Matched,
    /// It cannot match, whatever follows.
    Failed,
}

/// One pattern. Its methods give `None` once it outgrows its memory.
struct Automaton {
    dfa: DFA,
    cache: Cache,
}

impl Automaton {
    fn new(tokens: &[Token]) -> Option<Self> {
        if group_depth(tokens) > MAX_GROUP_DEPTH {
            return None;
        }
        let nfa_config = thompson::Config::new()
            .which_captures(WhichCaptures::None)
            .nfa_size_limit(Some(MAX_AUTOMATON_BYTES));
        let nfa = thompson::Compiler::new()
            .configure(nfa_config)
            .build_from_hir(&hir::build(tokens, hir::Groups::Ignored))
            .ok()?;
        // Clearing the cache would renumber the states, so a full one must be an error.
        let dfa_config = DFA::config()
            .match_kind(MatchKind::All)
            .cache_capacity(MAX_AUTOMATON_BYTES)
            .minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder().configure(dfa_config).build_from_nfa(nfa);
        let dfa = dfa.ok()?;
        let cache = dfa.create_cache();
        Some(Self { dfa, cache })
    }

    fn start(&mut self) -> Option<State> {
        let config = start::Config::new().anchored(Anchored::No);
        let id = self.dfa.start_state(&mut self.cache, &config).ok()?;
        Some(State::Running(id))
    }

    fn next(&mut self, state: State, c: char) -> Option<State> {
        let State::Running(mut id) = state else {
            return Some(state);
        };
        for (position, byte) in c.encode_utf8(&mut [0; 4]).bytes().enumerate() {
            id = self.dfa.next_state(&mut self.cache, id, byte).ok()?;
            // A match shows one byte after its end, and one inside a character does not count.
            if position == 0 && id.is_match() {
                return Some(State::Matched);
            }
            if id.is_dead() {
                return Some(State::Failed);
            }
        }
        Some(State::Running(id))
    }

    fn matches_at_end(&mut self, state: State) -> Option<bool> {
        let State::Running(id) = state else {
            return Some(state == State::Matched);
        };
        let end = self.dfa.next_eoi_state(&mut self.cache, id).ok()?;
        Some(end.is_match())
    }
}

fn group_depth(tokens: &[Token]) -> usize {
    let mut depth = 0_usize;
    let mut deepest = 0;
    for token in tokens {
        match token {
            Token::Open { .. } => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// One character of each class that no part of the `patterns` can tell apart.
fn alphabet(patterns: &[Vec<Token>]) -> Option<Vec<char>> {
    if patterns.iter().map(Vec::len).sum::<usize>() > MAX_TOKENS {
        return None;
    }
    // Assertions look at line breaks and at the characters of words.
    let word = vec![('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')];
    let mut sets = BTreeSet::from([vec![('\n', '\n')], word]);
    for token in patterns.iter().flatten() {
        match token {
            Token::Literal(c) => sets.insert(vec![(*c, *c)]),
            Token::Class(class) => {
                let characters = class.characters();
                let ranges = characters.iter().map(|range| (range.start(), range.end()));
                sets.insert(ranges.collect())
            }
            _ => continue,
        };
    }
    if sets.iter().map(Vec::len).sum::<usize>() > MAX_RANGES {
        return None;
    }

    // Each class starts at the start of a range, just after the end of one, or at zero.
    let edges = sets.iter().flatten();
    let edges = edges.flat_map(|&(first, last)| [Some(first), (last..=char::MAX).nth(1)]);
    let edges: BTreeSet<_> = edges.flatten().collect();
    let candidates = READABLE.chars().chain(' '..='~').chain(edges).chain(['\0']);

    let mut classes = HashMap::new();
    let mut alphabet = Vec::new();
    for c in candidates {
        let membership: Vec<_> = sets.iter().map(|set| contains(set, c)).collect();
        classes
            .entry(membership)
            .or_insert_with(|| alphabet.push(c));
    }
    Some(alphabet)
}

fn contains(sorted_ranges: &[(char, char)], c: char) -> bool {
    let position = sorted_ranges.partition_point(|&(_, last)| last < c);
    sorted_ranges
        .get(position)
        .is_some_and(|&(first, _)| first <= c)
}

#[cfg(test)]
mod tests {
    use super::TextSearch::{Found, Impossible, Undecided};
    use super::*;
    use crate::regex::Regex;

    fn difference(old: &str, new: &str, length: RangeInclusive<usize>) -> TextSearch {
        let query = TextQuery {
            matching: vec![old],
            not_matching: vec![new],
            length,
        };
        query.search()
    }

    #[test]
    fn finds_the_shortest_text_of_a_difference() {
        for (old, new, expected) in [
            ("^[a-z]+$", "^[a-z_]+$", Impossible),
            ("^[a-z_]+$", "^[a-z]+$", Found("_".into())),
            ("^(ab)+$", "^(ab){1,3}$", Found("abababab".into())),
            ("^ab", "b", Impossible),
            ("b", "^b", Found("ab".into())),
            ("(?m)^a$", "^a$", Found("a\n".into())),
            ("(?i)^k$", "^[kK]$", Found("\u{212a}".into())),
            (r"^\pL$", "^[a-zA-Z]$", Found("ª".into())),
            ("(", "a", Undecided),
        ] {
            assert_eq!(difference(old, new, 0..=usize::MAX), expected, "{old}");
        }
    }

    #[test]
    fn lengths_count_characters() {
        assert_eq!(difference("^é*$", "^é{0,3}$", 0..=3), Impossible);
        assert_eq!(difference("^é*$", "^é{0,3}$", 0..=4), Found("éééé".into()));
        assert_eq!(difference("^a*$", "^a+$", 1..=9), Impossible);
        assert_eq!(difference("^(ab)*$", "c", 3..=9), Found("abab".into()));
    }

    #[test]
    fn an_exponential_automaton_is_given_up() {
        let (old, new) = ("^[ab]*a[ab]{40}$", "^[abc]*a[ab]{40}$");
        assert_eq!(difference(old, new, 0..=usize::MAX), Undecided);
    }

    #[test]
    fn agrees_with_the_matcher_on_every_short_text() {
        let patterns = [
            "",
            "^$",
            "a",
            "^a",
            "a$",
            r"\ba",
            r"a\B",
            r"\B",
            "(?m)^a",
            "(?m)a$",
            "^.$",
            "(?s)^.$",
            "^[^a]*$",
            "é|aa",
            r"^\w*$",
            "^(a|é ?)+$",
            "^.{2}",
            r"[^\x00-\x{10FFFF}]",
        ];
        let letters = ["", "a", "b", "é", " ", "\n"];
        let longer = |texts: Vec<String>| -> Vec<String> {
            let each = |text: &String| letters.map(|letter| format!("{text}{letter}"));
            texts.iter().flat_map(each).collect()
        };
        let texts = longer(longer(longer(vec![String::new()])));
        let matchers = patterns.map(|pattern| (pattern, Regex::new(pattern).unwrap()));
        for (old, before) in &matchers {
            for (new, after) in &matchers {
                let differs = |text: &String| before.is_match(text) && !after.is_match(text);
                match difference(old, new, 0..=3) {
                    Found(text) => assert!(differs(&text), "{old} {new} {text:?}"),
                    Impossible => assert!(!texts.iter().any(differs), "{old} {new}"),
                    Undecided => panic!("{old} {new}"),
                }
            }
        }
    }
}
