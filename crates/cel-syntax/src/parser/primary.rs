//! The grammar's operands: names, literals and whatever stands in brackets.

use super::cursor::{Parsed, Parser};
use super::tree::{EXPRESSION, PRIMARY, Tree};
use crate::error::Fault;
use crate::literal::Sign;
use crate::names::RESERVED;
use crate::token::Set;
use crate::token::Token::{self, *};
use crate::{Element, Entry, Kind, Name, literal};

const ITEM: Set = EXPRESSION.with(&[Question]);
const FIELD: Set = Set::of(&[Question, Ident, Backticked]);

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Parsed<Tree> {
        self.require(PRIMARY)?;
        match self.peek(0) {
            OpenParen => self.parenthesized(),
            OpenBracket => self.list(),
            OpenBrace => self.map(),
            Dot | Ident => self.named(),
            _ => self.literal(),
        }
    }

    fn parenthesized(&mut self) -> Parsed<Tree> {
        self.advance();
        let tree = self.expression(Set::of(&[CloseParen]));
        self.close(CloseParen)?;
        Ok(tree)
    }

    /// A variable, a global call or a message literal.
    fn named(&mut self) -> Parsed<Tree> {
        let start = self.start();
        let first = usize::from(self.peek(0) == Dot);
        if self.peek(first) != Ident {
            return Err(self.no_alternative(first));
        }
        let mut after = first + 1;
        if self.peek(after) == OpenParen {
            return self.call(None, start);
        }
        while self.peek(after) == Dot && self.peek(after + 1) == Ident {
            after += 2;
        }
        if self.peek(after) == OpenBrace {
            return self.message(start);
        }
        Ok(self.variable(start))
    }

    fn variable(&mut self, start: usize) -> Tree {
        match self.global_name() {
            Some(name) => self.tree(Kind::Ident(name.text), start, name.span.start, 0),
            None => self.placeholder(start),
        }
    }

    /// The name of a variable or a global function, unless it is reserved.
    pub(super) fn global_name(&mut self) -> Option<Name> {
        let dot = self.eat(Dot);
        let mut name = self.name();
        if RESERVED.contains(&name.text.as_str()) {
            let message = format!("`{}` is a reserved word: choose another name", name.text);
            let span = dot.unwrap_or(name.span.start)..name.span.end;
            self.report(Fault::new(
                span,
                message,
                format!("reserved identifier: {}", name.text),
            ));
            return None;
        }
        if dot.is_some() {
            name.text.insert(0, '.');
        }
        Some(name)
    }

    fn literal(&mut self) -> Parsed<Tree> {
        let start = self.start();
        if self.peek(0) == Minus && !matches!(self.peek(1), Int | Double) {
            return Err(self.no_alternative(1));
        }
        let sign = match self.eat(Minus) {
            Some(_) => Sign::Minus,
            None => Sign::Plus,
        };
        let token = self.peek(0);
        let span = self.advance();

        match literal::read(token, &self.source[span.clone()], sign, self.grammar) {
            Ok(literal) => Ok(self.tree(Kind::Literal(literal), start, start, 0)),
            Err(message) => {
                self.report(Fault::new(start..span.end, message, message));
                Ok(self.placeholder(start))
            }
        }
    }

    fn list(&mut self) -> Parsed<Tree> {
        let start = self.start();
        let mut height = 0;
        let elements = self.bracketed(ITEM, CloseBracket, |parser| {
            let optional = parser.eat(Question).is_some();
            let value = parser.expression(Set::of(&[Comma, CloseBracket]));
            height = height.max(value.height);
            Ok(Element {
                value: *value.expr,
                optional,
            })
        })?;
        Ok(self.tree(Kind::List(elements), start, start, height))
    }

    fn map(&mut self) -> Parsed<Tree> {
        let start = self.start();
        let mut height = 0;
        let entries = self.bracketed(ITEM, CloseBrace, |parser| {
            let optional = parser.eat(Question).is_some();
            let key = parser.expression(Set::of(&[Colon]));
            let value = parser.entry_value()?;
            height = height.max(key.height).max(value.height);
            Ok(Entry {
                key: *key.expr,
                value: *value.expr,
                optional,
            })
        })?;
        Ok(self.tree(Kind::Map(entries), start, start, height))
    }

    fn message(&mut self, start: usize) -> Parsed<Tree> {
        let mut name = String::new();
        while self.peek(0) != OpenBrace {
            name.push_str(&self.name().text);
        }
        let anchor = self.start();
        let mut height = 0;
        let fields = self.bracketed(FIELD, CloseBrace, |parser| {
            let optional = parser.eat(Question).is_some();
            let key = parser.field()?;
            let value = parser.entry_value()?;
            height = height.max(value.height);
            Ok(Entry {
                key,
                value: *value.expr,
                optional,
            })
        })?;
        Ok(self.tree(Kind::Message(name, fields), start, anchor, height))
    }

    fn entry_value(&mut self) -> Parsed<Tree> {
        self.expect(Colon, EXPRESSION)?;
        Ok(self.expression(Set::of(&[Comma, CloseBrace])))
    }

    /// The items from an opening bracket to its `closer`. Each begins with one of `starters`.
    fn bracketed<T>(
        &mut self,
        starters: Set,
        closer: Token,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let enders = Set::of(&[Comma, closer]);
        self.advance();
        self.require(starters.union(enders))?;
        let mut items = Vec::new();
        let mut more = starters.has(self.peek(0));
        while more {
            let outer = self.close_with(enders);
            match item(self) {
                Ok(item) => items.push(item),
                Err(_) => {
                    self.abandon_expression();
                }
            }
            self.leave(outer);
            more = starters.has(self.peek(1)) && self.eat(Comma).is_some();
        }
        self.require(enders)?;
        self.eat(Comma);
        self.close(closer)?;
        Ok(items)
    }
}
