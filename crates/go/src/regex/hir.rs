//! Turns tokens into the tree that `regex-automata` compiles.

use std::mem::take;

use regex_syntax::hir::{Capture, Class, Hir, Repetition};

use super::token::{Repeat, Token};

/// The finished alternatives of a group, and the one being read.
#[derive(Default)]
struct Group {
    /// Its number, if it captures.
    number: Option<u32>,
    alternatives: Vec<Hir>,
    sequence: Vec<Hir>,
}

impl Group {
    fn end_alternative(&mut self) {
        self.alternatives
            .push(Hir::concat(take(&mut self.sequence)));
    }

    fn close(mut self) -> Hir {
        self.end_alternative();
        let sub = Hir::alternation(self.alternatives);
        match self.number {
            Some(index) => Hir::capture(Capture {
                index,
                name: None,
                sub: Box::new(sub),
            }),
            None => sub,
        }
    }
}

/// Whether the text of a group can be asked for, which makes matching slower.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Groups {
    Captured,
    Ignored,
}

pub(super) fn build(tokens: &[Token], groups: Groups) -> Hir {
    let mut numbers = 1..;
    let mut outer = Vec::new();
    let mut group = Group::default();
    for token in tokens {
        let part = match *token {
            Token::Literal(c) => Hir::literal(c.to_string().into_bytes()),
            Token::Class(ref class) => Hir::class(Class::Unicode(class.characters())),
            Token::Look(look) => Hir::look(look),
            Token::Repeat(Repeat { min, max, greedy }) => {
                let sub = Box::new(group.sequence.pop().unwrap_or_else(Hir::empty));
                Hir::repetition(Repetition {
                    min,
                    max,
                    greedy,
                    sub,
                })
            }
            Token::Close => {
                let inner = group;
                group = outer.pop().unwrap_or_default();
                inner.close()
            }
            Token::Open { captures, .. } => {
                outer.push(take(&mut group));
                if captures && groups == Groups::Captured {
                    group.number = numbers.next();
                }
                continue;
            }
            Token::Or => {
                group.end_alternative();
                continue;
            }
        };
        group.sequence.push(part);
    }
    group.close()
}
