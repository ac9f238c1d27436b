//! Reads a pattern into a flat list of tokens, with its flags already applied.

use regex_syntax::hir::Look;

use super::class::{self, Class};
use super::limits::Limits;
use super::{before, eat, escape, fault, next};
use crate::{Error, split_digits};

/// One element of a valid pattern. Groups are balanced, and each repeat follows its operand.
#[derive(Debug)]
pub(super) enum Token {
    Literal(char),
    Class(Class),
    Look(Look),
    Open { captures: bool },
    Close,
    Or,
    Repeat(Repeat),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Repeat {
    pub(super) min: u32,
    pub(super) max: Option<u32>,
    pub(super) greedy: bool,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multi_line: bool,
    dot_all: bool,
    ungreedy: bool,
}

pub(super) fn tokens(pattern: &str) -> Result<Vec<Token>, Error> {
    let mut parser = Parser {
        pattern,
        rest: pattern,
        posix_tail: pattern.rfind(":]").map(|end| pattern.len() - end),
        flags: Flags::default(),
        outer_flags: Vec::new(),
        limits: Limits::default(),
        tokens: Vec::new(),
    };
    let mut last_repeat = None;
    while !parser.rest.is_empty() {
        let start = parser.rest;
        if let Some(bounds) = repeat_bounds(&mut parser.rest) {
            parser.repeat(bounds, start, last_repeat.replace(start))?;
        } else {
            last_repeat = None;
            parser.element()?;
        }
    }
    if !parser.outer_flags.is_empty() {
        return Err(fault("missing closing )", pattern));
    }
    parser
        .limits
        .finish()
        .map_err(|what| fault(what, pattern))?;
    Ok(parser.tokens)
}

struct Parser<'a> {
    pattern: &'a str,
    rest: &'a str,
    /// How far from the end the last `:]` is, so that no search for one is in vain.
    posix_tail: Option<usize>,
    flags: Flags,
    outer_flags: Vec<Flags>,
    limits: Limits,
    tokens: Vec<Token>,
}

impl<'a> Parser<'a> {
    fn element(&mut self) -> Result<(), Error> {
        let Flags {
            ignore_case,
            multi_line,
            dot_all,
            ..
        } = self.flags;
        let start = self.rest;
        let token = match next(&mut self.rest) {
            Some('(') => return self.group(start),
            Some('\\') => return self.escape(start),
            Some(')') => {
                let outer = self.outer_flags.pop();
                self.flags = outer.ok_or_else(|| fault("unexpected )", self.pattern))?;
                Token::Close
            }
            Some('|') => Token::Or,
            Some('^') => Token::Look(if multi_line {
                Look::StartLF
            } else {
                Look::Start
            }),
            Some('$') => Token::Look(if multi_line { Look::EndLF } else { Look::End }),
            Some('.') => Token::Class(Class::dot(dot_all)),
            Some('[') => {
                self.rest = start;
                Token::Class(class::bracketed(
                    &mut self.rest,
                    ignore_case,
                    self.posix_tail,
                )?)
            }
            c => self.literal(c.unwrap_or_default().into()),
        };
        self.push(token);
        Ok(())
    }

    fn literal(&self, code: u32) -> Token {
        match char::from_u32(code) {
            Some(c) if !self.flags.ignore_case || c.is_ascii() && !c.is_ascii_alphabetic() => {
                Token::Literal(c)
            }
            _ => Token::Class(Class::of(
                class::Item::Range(code, code),
                self.flags.ignore_case,
            )),
        }
    }

    fn escape(&mut self, start: &'a str) -> Result<(), Error> {
        let token = match next(&mut self.rest) {
            Some('A') => Token::Look(Look::Start),
            Some('z') => Token::Look(Look::End),
            Some('b') => Token::Look(Look::WordAscii),
            Some('B') => Token::Look(Look::WordAsciiNegate),
            Some('Q') => {
                let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
                quoted
                    .chars()
                    .for_each(|c| self.push(self.literal(c.into())));
                self.rest = rest;
                return Ok(());
            }
            _ => {
                self.rest = start;
                match escape::class(&mut self.rest)? {
                    Some(item) => Token::Class(Class::of(item, self.flags.ignore_case)),
                    None => {
                        let code = escape::character(&mut self.rest)?;
                        self.literal(code)
                    }
                }
            }
        };
        self.push(token);
        Ok(())
    }

    fn group(&mut self, start: &str) -> Result<(), Error> {
        if !eat(&mut self.rest, "?") {
            self.open(true);
            return Ok(());
        }
        let named = self.rest.strip_prefix("P<").or(self.rest.strip_prefix('<'));
        let Some(named) = named.filter(|named| !named.is_empty()) else {
            return self.flag_group(start);
        };
        let (name, rest) = named.split_once('>').unwrap_or_default();
        if name.is_empty() || !name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_') {
            return Err(fault("invalid named capture", before(start, rest)));
        }
        self.rest = rest;
        self.open(true);
        Ok(())
    }

    /// What follows `(?` in `(?i)`, `(?s-m:` or `(?:`.
    fn flag_group(&mut self, start: &str) -> Result<(), Error> {
        let mut flags = self.flags;
        let mut on = true;
        loop {
            let may_end = !before(start, self.rest).ends_with('-');
            match next(&mut self.rest) {
                Some('i') => flags.ignore_case = on,
                Some('m') => flags.multi_line = on,
                Some('s') => flags.dot_all = on,
                Some('U') => flags.ungreedy = on,
                Some('-') if on => on = false,
                Some(end @ (':' | ')')) if may_end => {
                    if end == ':' {
                        self.open(false);
                    }
                    self.flags = flags;
                    return Ok(());
                }
                _ => {
                    let piece = before(start, self.rest);
                    return Err(fault("invalid or unsupported Perl syntax", piece));
                }
            }
        }
    }

    fn open(&mut self, captures: bool) {
        self.outer_flags.push(self.flags);
        self.push(Token::Open { captures });
    }

    fn repeat(
        &mut self,
        (min, max): (u32, Option<u32>),
        start: &str,
        previous: Option<&str>,
    ) -> Result<(), Error> {
        const BAD_COUNT: &str = "invalid repeat count";
        if !Limits::allow_count(min, max) {
            return Err(fault(BAD_COUNT, before(start, self.rest)));
        }
        let greedy = eat(&mut self.rest, "?") == self.flags.ungreedy;
        let operator = before(start, self.rest);
        if let Some(previous) = previous {
            return Err(fault(
                "invalid nested repetition operator",
                before(previous, self.rest),
            ));
        }
        if matches!(
            self.tokens.last(),
            None | Some(Token::Open { .. } | Token::Or)
        ) {
            return Err(fault("missing argument to repetition operator", operator));
        }
        self.push(Token::Repeat(Repeat { min, max, greedy }));
        if self.limits.has_too_many_copies() {
            return Err(fault(BAD_COUNT, operator));
        }
        Ok(())
    }

    fn push(&mut self, token: Token) {
        self.limits.count(&token);
        self.tokens.push(token);
    }
}

/// Takes `*`, `+`, `?` or a well-formed `{n,m}` off `text`.
fn repeat_bounds(text: &mut &str) -> Option<(u32, Option<u32>)> {
    let mut rest = *text;
    let bounds = match next(&mut rest)? {
        '*' => (0, None),
        '+' => (1, None),
        '?' => (0, Some(1)),
        '{' => {
            let min = count(&mut rest)?;
            let max = if eat(&mut rest, ",") {
                count(&mut rest)
            } else {
                Some(min)
            };
            eat(&mut rest, "}").then_some((min, max))?
        }
        _ => return None,
    };
    *text = rest;
    Some(bounds)
}

fn count(text: &mut &str) -> Option<u32> {
    let (digits, rest) = split_digits(text);
    if digits.is_empty() || digits.len() > 1 && digits.starts_with('0') {
        return None;
    }
    *text = rest;
    Some(digits.parse().unwrap_or(u32::MAX))
}
