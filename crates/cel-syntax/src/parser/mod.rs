//! The grammar's operators, from the loosest to the tightest.

mod cursor;
mod primary;

use self::cursor::{Parser, Step};
use crate::error::{self, Fault, SyntaxError};
use crate::token::Set;
use crate::token::Token::{self, *};
use crate::{Expr, Kind, Logic, Name, Operator, macros};

const MOST_CODE_POINTS: usize = 100_000;

const PRIMARY: Set = Set::of(&[
    OpenBracket,
    OpenBrace,
    OpenParen,
    Dot,
    Minus,
    True,
    False,
    Null,
    Double,
    Int,
    Uint,
    Text,
    Bytes,
    Ident,
]);
const EXPRESSION: Set = PRIMARY.with(&[Bang]);
const RELATIONS: Set = Set::of(&[
    Equal,
    NotEqual,
    In,
    Less,
    LessOrEqual,
    GreaterOrEqual,
    Greater,
]);
const ARITHMETIC: Set = Set::of(&[Plus, Minus, Star, Slash, Percent]);
const SUFFIXES: Set = Set::of(&[Dot, OpenBracket]);
const OPERATORS: Set = RELATIONS
    .union(ARITHMETIC)
    .union(SUFFIXES)
    .with(&[And, Or, Question]);

/// Parses an expression.
pub fn parse(source: &str) -> Result<Expr, SyntaxError> {
    let size = source.chars().count();
    let fits = size <= MOST_CODE_POINTS;
    let mut parser = Parser::new(if fits { source } else { "" });
    if !fits {
        let servers = format!(
            "expression code point size exceeds limit: size: {size}, limit {MOST_CODE_POINTS}"
        );
        parser.give_up(
            0..0,
            "the expression is longer than 100,000 characters",
            &servers,
        );
    }
    let tree = parser.expression(Set::of(&[End]));
    // Whatever is left over has been reported, and nothing follows it.
    let _ = parser.expect(End, Set::default());
    error::gather(source, &parser.faults).map_or(Ok(*tree.expr), Err)
}

/// An expression, with the height that the server limits: operators, selections and method calls.
struct Tree {
    expr: Box<Expr>,
    height: usize,
}

impl Parser<'_> {
    /// A whole expression, after which the enclosing construct goes on with one of `closers`.
    fn expression(&mut self, closers: Set) -> Tree {
        let outer = self.enter(closers);
        let tree = self.conditional();
        self.leave(outer);
        tree
    }

    fn conditional(&mut self) -> Tree {
        let start = self.start();
        let condition = self.logic(Logic::Or);
        match self.eat(Question) {
            Some(anchor) => self.branches(condition, start, anchor),
            None => condition,
        }
    }

    fn branches(&mut self, condition: Tree, start: usize, anchor: usize) -> Tree {
        let outer = self.close_with(Set::of(&[Colon]));
        let then = self.logic(Logic::Or);
        self.leave(outer);
        if self.expect(Colon, EXPRESSION).is_err() {
            return self.abandon_expression();
        }
        let otherwise = self.expression(self.closers());
        self.operation(
            Operator::Conditional,
            vec![condition, then, otherwise],
            start,
            anchor,
        )
    }

    fn logic(&mut self, logic: Logic) -> Tree {
        let start = self.start();
        let joint = if logic == Logic::Or { Or } else { And };
        let mut terms = Vec::new();
        let mut anchor = start;
        loop {
            let term = if logic == Logic::Or {
                self.logic(Logic::And)
            } else {
                self.binary(1)
            };
            match self.eat(joint) {
                Some(at) => anchor = at,
                None if terms.is_empty() => return term,
                None => {
                    terms.push(term);
                    return self.joined(logic, terms, start, anchor);
                }
            }
            terms.push(term);
        }
    }

    fn joined(&mut self, logic: Logic, trees: Vec<Tree>, start: usize, anchor: usize) -> Tree {
        let height = tallest(&trees);
        let mut terms = Vec::with_capacity(trees.len());
        for tree in trees {
            match tree.expr.kind {
                Kind::Logic(inner, nested) if inner == logic => terms.extend(nested),
                _ => terms.push(*tree.expr),
            }
        }
        self.tree(Kind::Logic(logic, terms), start, anchor, height)
    }

    /// A chain of the binary operators that bind at least as tightly as `least`.
    fn binary(&mut self, least: u8) -> Tree {
        let start = self.start();
        let mut left = self.unary();
        while let Some((operator, power)) =
            binary_operator(self.peek(0)).filter(|&(_, power)| power >= least)
        {
            let anchor = self.advance().start;
            let outer = self.enter_operand(power == 1);
            let right = self.binary(power + 1);
            self.leave(outer);
            left = self.operation(operator, vec![left, right], start, anchor);
        }
        left
    }

    fn unary(&mut self) -> Tree {
        if self.require(EXPRESSION).is_err() {
            return self.abandon_operand();
        }
        match (self.peek(0), self.peek(1)) {
            (Minus, Int | Double) => self.member(),
            (Minus, next) if !PRIMARY.has(next) => {
                self.no_alternative(1);
                self.abandon_operand()
            }
            (Minus, _) => self.prefixed(Minus, Operator::Negate),
            (Bang, _) => self.prefixed(Bang, Operator::Not),
            _ => self.member(),
        }
    }

    /// A run of `!` or of `-`, in which each pair cancels out.
    fn prefixed(&mut self, prefix: Token, operator: Operator) -> Tree {
        let start = self.start();
        let mut applies = false;
        while self.eat(prefix).is_some() {
            applies = !applies;
            if self.require(PRIMARY.with(&[prefix])).is_err() {
                return self.abandon_operand();
            }
        }
        let operand = self.member();
        if !applies {
            return operand;
        }
        self.tree(
            Kind::Operation(operator, vec![*operand.expr]),
            start,
            start,
            operand.height,
        )
    }

    fn member(&mut self) -> Tree {
        let start = self.start();
        let mut tree = self.primary().unwrap_or_else(|_| self.abandon());
        while SUFFIXES.has(self.peek(0)) {
            let longer = match (self.peek(0), self.peek(1), self.peek(2)) {
                (OpenBracket, ..) => self.index(tree, start),
                (_, Ident, OpenParen) => self.call(Some(tree), start),
                _ => self.select(tree, start),
            };
            match longer {
                Ok(longer) => tree = longer,
                Err(_) => return self.abandon_operand(),
            }
        }
        tree
    }

    fn index(&mut self, operand: Tree, start: usize) -> Step<Tree> {
        let anchor = self.advance().start;
        self.require(EXPRESSION.with(&[Question]))?;
        let operator = self
            .eat(Question)
            .map_or(Operator::Index, |_| Operator::OptionalIndex);
        let key = self.expression(Set::of(&[CloseBracket]));
        self.close(CloseBracket)?;
        Ok(self.operation(operator, vec![operand, key], start, anchor))
    }

    fn select(&mut self, operand: Tree, start: usize) -> Step<Tree> {
        if !matches!(self.peek(1), Ident | Backticked | Question) {
            return Err(self.no_alternative(1));
        }
        let anchor = self.advance().start;
        let optional = self.eat(Question).is_some();
        let field = self.field()?;
        let kind = Kind::Select {
            operand: operand.expr,
            field,
            optional,
        };
        Ok(self.tree(kind, start, anchor, operand.height + 1))
    }

    fn field(&mut self) -> Step<Name> {
        self.require(Set::of(&[Ident, Backticked]))?;
        let name = self.name();
        if name.text.starts_with('`') {
            let escaped = crate::escape(name.text.trim_matches('`')).unwrap_or("a__dash__b".into());
            let ours = format!("Kubernetes has no backticks: escape the name, as in `{escaped}`");
            self.report(Fault::new(
                name.span.clone(),
                ours,
                "unsupported syntax: '`'",
            ));
        }
        Ok(name)
    }

    /// A call, from its dot or its name.
    fn call(&mut self, target: Option<Tree>, start: usize) -> Step<Tree> {
        let function = if target.is_some() {
            self.advance();
            Some(self.name())
        } else {
            self.global_name()
        };
        let anchor = self.advance().start;
        self.require(EXPRESSION.with(&[CloseParen]))?;
        let mut args = Vec::new();
        let mut more = EXPRESSION.has(self.peek(0));
        while more {
            args.push(self.expression(Set::of(&[Comma, CloseParen])));
            more = self.eat(Comma).is_some();
        }
        self.close(CloseParen)?;
        Ok(self.called(target, function, args, start, anchor))
    }

    fn called(
        &mut self,
        target: Option<Tree>,
        function: Option<Name>,
        args: Vec<Tree>,
        start: usize,
        anchor: usize,
    ) -> Tree {
        let Some(function) = function else {
            return self.placeholder(start);
        };
        let height = match &target {
            Some(target) => tallest(&args).max(target.height) + 1,
            None => tallest(&args),
        };
        match macros::call(target.map(|target| *target.expr), function, exprs(args)) {
            Ok(kind) => self.tree(kind, start, anchor, height),
            Err(fault) => {
                if !self.has_skipped() {
                    self.report(fault);
                }
                self.placeholder(start)
            }
        }
    }

    fn operation(
        &mut self,
        operator: Operator,
        operands: Vec<Tree>,
        start: usize,
        anchor: usize,
    ) -> Tree {
        let height = tallest(&operands) + 1;
        self.tree(
            Kind::Operation(operator, exprs(operands)),
            start,
            anchor,
            height,
        )
    }
}

/// The operator that `token` spells, and how tightly it binds.
fn binary_operator(token: Token) -> Option<(Operator, u8)> {
    Some(match token {
        Equal => (Operator::Equal, 1),
        NotEqual => (Operator::NotEqual, 1),
        Less => (Operator::Less, 1),
        LessOrEqual => (Operator::LessOrEqual, 1),
        Greater => (Operator::Greater, 1),
        GreaterOrEqual => (Operator::GreaterOrEqual, 1),
        In => (Operator::In, 1),
        Plus => (Operator::Add, 2),
        Minus => (Operator::Subtract, 2),
        Star => (Operator::Multiply, 3),
        Slash => (Operator::Divide, 3),
        Percent => (Operator::Remainder, 3),
        _ => return None,
    })
}

fn tallest(trees: &[Tree]) -> usize {
    trees.iter().map(|tree| tree.height).max().unwrap_or(0)
}

fn exprs(trees: Vec<Tree>) -> Vec<Expr> {
    trees.into_iter().map(|tree| *tree.expr).collect()
}
