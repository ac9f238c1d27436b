//! The grammar's operators, from the loosest to the tightest.

mod cursor;
mod primary;
mod tree;

use self::cursor::{Nesting, Parsed, Parser};
use self::tree::{EXPRESSION, PRIMARY, SUFFIXES, Tree};
use crate::error::{self, Fault, SyntaxError};
use crate::token::Set;
use crate::token::Token::{self, *};
use crate::{Expr, Grammar, Kind, Logic, Name, Operator, macros};

const MAX_CODE_POINTS: usize = 100_000;

// The precedences of the binary operators. A higher one binds more tightly.
const RELATION: u8 = 1;
const SUM: u8 = 2;
const PRODUCT: u8 = 3;

/// Parses an expression as the newest server does.
pub fn parse(source: &str) -> Result<Expr, SyntaxError> {
    parse_in(source, Grammar::NEWEST)
}

/// Parses an expression in one server's `grammar`.
pub fn parse_in(source: &str, grammar: Grammar) -> Result<Expr, SyntaxError> {
    let size = source.chars().count();
    let fits = size <= MAX_CODE_POINTS;
    let mut parser = Parser::new(if fits { source } else { "" }, grammar);
    if !fits {
        let server_message = format!(
            "expression code point size exceeds limit: size: {size}, limit {MAX_CODE_POINTS}"
        );
        parser.give_up(
            0..0,
            "the expression is longer than 100,000 characters",
            &server_message,
        );
    }
    let tree = parser.expression(Set::of(&[End]));
    // Whatever is left over has been reported, and nothing follows it.
    let _ = parser.expect(End, Set::default());
    match error::combine(source, &parser.faults) {
        Some(error) => Err(error),
        None => Ok(*tree.expr),
    }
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

    /// What follows the `?` of a conditional.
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

    /// A chain of `||`, whose terms are chains of `&&`, whose terms are relations.
    fn logic(&mut self, logic: Logic) -> Tree {
        let start = self.start();
        let operator = if logic == Logic::Or { Or } else { And };
        let mut terms = Vec::new();
        let mut anchor = start;
        loop {
            let term = if logic == Logic::Or {
                self.logic(Logic::And)
            } else {
                self.binary(RELATION)
            };
            match self.eat(operator) {
                Some(at) => anchor = at,
                None if terms.is_empty() => return term,
                None => {
                    terms.push(term);
                    return self.flatten_logic(logic, terms, start, anchor);
                }
            }
            terms.push(term);
        }
    }

    /// Joins the terms, and takes `a && (b && c)` as one chain.
    fn flatten_logic(
        &mut self,
        logic: Logic,
        trees: Vec<Tree>,
        start: usize,
        anchor: usize,
    ) -> Tree {
        let height = max_height(&trees);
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
        while let Some(operator) = binary_operator(self.peek(0))
            && precedence(operator) >= least
        {
            let anchor = self.advance().start;
            let outer = self.enter_operand(match precedence(operator) {
                RELATION => Nesting::Relation,
                _ => Nesting::Arithmetic,
            });
            let right = self.binary(precedence(operator) + 1);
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

    /// An operand with the selections, method calls and indexes that follow it.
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

    fn index(&mut self, operand: Tree, start: usize) -> Parsed<Tree> {
        let anchor = self.advance().start;
        self.require(EXPRESSION.with(&[Question]))?;
        let operator = self
            .eat(Question)
            .map_or(Operator::Index, |_| Operator::OptionalIndex);
        let key = self.expression(Set::of(&[CloseBracket]));
        self.close(CloseBracket)?;
        Ok(self.operation(operator, vec![operand, key], start, anchor))
    }

    fn select(&mut self, operand: Tree, start: usize) -> Parsed<Tree> {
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

    fn field(&mut self) -> Parsed<Name> {
        self.require(Set::of(&[Ident, Backticked]))?;
        let mut name = self.name();
        if !name.text.starts_with('`') {
            return Ok(name);
        }
        name.text = name.text.trim_matches('`').to_owned();
        if !self.grammar.backticks {
            let escaped = crate::escape(&name.text).unwrap_or("a__dash__b".into());
            let message =
                format!("this release has no backticks: escape the name, as in `{escaped}`");
            self.report(Fault::new(
                name.span.clone(),
                message,
                "unsupported syntax: '`'",
            ));
        }
        Ok(name)
    }

    /// A call, from its dot or its name.
    fn call(&mut self, target: Option<Tree>, start: usize) -> Parsed<Tree> {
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
        Ok(self.call_or_macro(target, function, args, start, anchor))
    }

    /// Builds a parsed call. `function` is `None` if its name was reported as reserved.
    fn call_or_macro(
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
            Some(target) => max_height(&args).max(target.height) + 1,
            None => max_height(&args),
        };
        let target = target.map(|target| *target.expr);
        match macros::call(target, function, exprs(args), self.grammar) {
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
        let height = max_height(&operands) + 1;
        self.tree(
            Kind::Operation(operator, exprs(operands)),
            start,
            anchor,
            height,
        )
    }
}

fn binary_operator(token: Token) -> Option<Operator> {
    Some(match token {
        Equal => Operator::Equal,
        NotEqual => Operator::NotEqual,
        Less => Operator::Less,
        LessOrEqual => Operator::LessOrEqual,
        Greater => Operator::Greater,
        GreaterOrEqual => Operator::GreaterOrEqual,
        In => Operator::In,
        Plus => Operator::Add,
        Minus => Operator::Subtract,
        Star => Operator::Multiply,
        Slash => Operator::Divide,
        Percent => Operator::Remainder,
        _ => return None,
    })
}

fn precedence(binary: Operator) -> u8 {
    match binary {
        Operator::Add | Operator::Subtract => SUM,
        Operator::Multiply | Operator::Divide | Operator::Remainder => PRODUCT,
        _ => RELATION,
    }
}

fn max_height(trees: &[Tree]) -> usize {
    trees.iter().map(|tree| tree.height).max().unwrap_or(0)
}

fn exprs(trees: Vec<Tree>) -> Vec<Expr> {
    trees.into_iter().map(|tree| *tree.expr).collect()
}
