//! Turns tokens into the tree that `regex-automata` compiles.

use std::mem::take;

use regex_syntax::hir::{Class, Hir, Repetition};

use super::token::{Repeat, Token};

/// The finished alternatives of a group, and the one being read.
#[derive(Default)]
struct Group {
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
        Hir::alternation(self.alternatives)
    }
}

/// No caller asks for a group's text, so none captures.
pub(super) fn build(tokens: &[Token]) -> Hir {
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
            Token::Open { .. } => {
                outer.push(take(&mut group));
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
