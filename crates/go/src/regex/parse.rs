//! Reads a pattern into a flat list of tokens, with its flags already applied.

use regex_syntax::hir::Look;

use super::class::{self, Case, Class};
use super::limits::Limits;
use super::token::{Repeat, Token};
use super::{GroupNames, consumed, escape, syntax_error, take_char, take_prefix};
use crate::{Error, split_digits};

/// How often a repeat operator asks for its operand.
struct Bounds {
    min: u32,
    max: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    case: Case,
    multi_line: bool,
    dot_all: bool,
    ungreedy: bool,
}

pub(super) fn tokens(pattern: &str) -> Result<Vec<Token>, Error> {
    tokens_with(pattern, GroupNames::Any)
}

pub(super) fn tokens_with(pattern: &str, group_names: GroupNames) -> Result<Vec<Token>, Error> {
    let mut parser = Parser {
        pattern,
        group_names,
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
        return Err(syntax_error("missing closing )", pattern));
    }
    parser
        .limits
        .finish()
        .map_err(|what| syntax_error(what, pattern))?;
    Ok(parser.tokens)
}

struct Parser<'a> {
    pattern: &'a str,
    group_names: GroupNames,
    rest: &'a str,
    /// How far from the end the last `:]` is. Searching again at each `[:` would be quadratic.
    posix_tail: Option<usize>,
    flags: Flags,
    /// For each open group, the flags to restore when it closes.
    outer_flags: Vec<Flags>,
    limits: Limits,
    tokens: Vec<Token>,
}

impl<'a> Parser<'a> {
    fn element(&mut self) -> Result<(), Error> {
        let Flags {
            case,
            multi_line,
            dot_all,
            ..
        } = self.flags;
        let start = self.rest;
        let token = match take_char(&mut self.rest) {
            Some('(') => return self.group(start),
            Some('\\') => return self.escape(start),
            Some(')') => {
                let outer = self.outer_flags.pop();
                self.flags = outer.ok_or_else(|| syntax_error("unexpected )", self.pattern))?;
                Token::Close
            }
            Some('|') => Token::Or,
            Some('^') => Token::Look(if multi_line {
                Look::StartLF
            } else {
                Look::Start
            }),
            Some('$') => Token::Look(if multi_line { Look::EndLF } else { Look::End }),
            Some('.') if dot_all => Token::Class(Class::any()),
            Some('.') => Token::Class(Class::any_but_newline()),
            Some('[') => {
                self.rest = start;
                Token::Class(class::bracketed(&mut self.rest, case, self.posix_tail)?)
            }
            c => self.literal(c.unwrap_or_default().into()),
        };
        self.push(token);
        Ok(())
    }

    /// A character that may match another case, or a surrogate, becomes a class.
    fn literal(&self, code: u32) -> Token {
        let is_caseless = |c: char| c.is_ascii() && !c.is_ascii_alphabetic();
        match char::from_u32(code) {
            Some(c) if self.flags.case == Case::Sensitive || is_caseless(c) => Token::Literal(c),
            _ => Token::Class(Class::of(class::Item::Range(code, code), self.flags.case)),
        }
    }

    fn escape(&mut self, start: &'a str) -> Result<(), Error> {
        let token = match take_char(&mut self.rest) {
            Some('A') => Token::Look(Look::Start),
            Some('z') => Token::Look(Look::End),
            Some('b') => Token::Look(Look::WordAscii),
            Some('B') => Token::Look(Look::WordAsciiNegate),
            Some('Q') => {
                let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
                for c in quoted.chars() {
                    self.push(self.literal(c.into()));
                }
                self.rest = rest;
                return Ok(());
            }
            _ => {
                self.rest = start;
                match escape::class(&mut self.rest)? {
                    Some(item) => Token::Class(Class::of(item, self.flags.case)),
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
        if !take_prefix(&mut self.rest, "?") {
            self.push(Token::Open {
                captures: true,
                name: None,
            });
            return Ok(());
        }
        let short = self.rest.strip_prefix('<');
        let short = short.filter(|_| self.group_names == GroupNames::Any);
        let named = self.rest.strip_prefix("P<").or(short);
        let Some(named) = named.filter(|named| !named.is_empty()) else {
            return self.flag_group(start);
        };
        let (name, rest) = named.split_once('>').unwrap_or_default();
        if name.is_empty() || !name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_') {
            return Err(syntax_error("invalid named capture", consumed(start, rest)));
        }
        self.rest = rest;
        self.push(Token::Open {
            captures: true,
            name: Some(name.into()),
        });
        Ok(())
    }

    /// What follows `(?` in `(?i)`, `(?s-m:` or `(?:`.
    fn flag_group(&mut self, start: &str) -> Result<(), Error> {
        let mut flags = self.flags;
        let mut on = true;
        loop {
            let may_end = !consumed(start, self.rest).ends_with('-');
            match take_char(&mut self.rest) {
                Some('i') if on => flags.case = Case::Insensitive,
                Some('i') => flags.case = Case::Sensitive,
                Some('m') => flags.multi_line = on,
                Some('s') => flags.dot_all = on,
                Some('U') => flags.ungreedy = on,
                Some('-') if on => on = false,
                Some(end @ (':' | ')')) if may_end => {
                    if end == ':' {
                        self.push(Token::Open {
                            captures: false,
                            name: None,
                        });
                    }
                    self.flags = flags;
                    return Ok(());
                }
                _ => {
                    let piece = consumed(start, self.rest);
                    return Err(syntax_error("invalid or unsupported Perl syntax", piece));
                }
            }
        }
    }

    /// Finishes the repeat that began at `start`. `previous` is where one just before it began.
    fn repeat(
        &mut self,
        Bounds { min, max }: Bounds,
        start: &str,
        previous: Option<&str>,
    ) -> Result<(), Error> {
        const BAD_COUNT: &str = "invalid repeat count";
        if !Limits::allow_count(min, max) {
            return Err(syntax_error(BAD_COUNT, consumed(start, self.rest)));
        }
        // `(?U)` swaps the meanings of `x*` and `x*?`.
        let has_question_mark = take_prefix(&mut self.rest, "?");
        let greedy = has_question_mark == self.flags.ungreedy;
        let operator = consumed(start, self.rest);
        if let Some(previous) = previous {
            return Err(syntax_error(
                "invalid nested repetition operator",
                consumed(previous, self.rest),
            ));
        }
        if matches!(
            self.tokens.last(),
            None | Some(Token::Open { .. } | Token::Or)
        ) {
            return Err(syntax_error(
                "missing argument to repetition operator",
                operator,
            ));
        }
        self.push(Token::Repeat(Repeat { min, max, greedy }));
        if self.limits.has_too_many_copies() {
            return Err(syntax_error(BAD_COUNT, operator));
        }
        Ok(())
    }

    fn push(&mut self, token: Token) {
        if let Token::Open { .. } = token {
            self.outer_flags.push(self.flags);
        }
        self.limits.count(&token);
        self.tokens.push(token);
    }
}

/// Takes `*`, `+`, `?` or a well-formed `{n,m}` off `text`.
fn repeat_bounds(text: &mut &str) -> Option<Bounds> {
    let mut rest = *text;
    let (min, max) = match take_char(&mut rest)? {
        '*' => (0, None),
        '+' => (1, None),
        '?' => (0, Some(1)),
        '{' => {
            let min = count(&mut rest)?;
            let max = if take_prefix(&mut rest, ",") {
                count(&mut rest)
            } else {
                Some(min)
            };
            take_prefix(&mut rest, "}").then_some((min, max))?
        }
        _ => return None,
    };
    *text = rest;
    Some(Bounds { min, max })
}

/// Takes a number without leading zeros off `text`.
fn count(text: &mut &str) -> Option<u32> {
    let (digits, rest) = split_digits(text);
    if digits.is_empty() || digits.len() > 1 && digits.starts_with('0') {
        return None;
    }
    *text = rest;
    Some(digits.parse().unwrap_or(u32::MAX))
}
