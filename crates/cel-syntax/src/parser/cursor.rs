//! The parser's place among the tokens, its limits, and how it carries on after a fault.
//!
//! The server lists every fault that its generated parser meets, so the same recovery is needed for
//! the same list: drop one stray token, assume one missing token, or else skip to a token that an
//! enclosing construct can use, and stay silent until one has been used.

use super::tree::{EXPRESSION, OPERATORS, SUFFIXES, Tree};
use crate::error::Fault;
use crate::token::{Lexeme, Set, Token};
use crate::{Expr, Grammar, Kind, Literal, Name, Span, lexer};

const MAX_DEPTH: usize = 250;
const MAX_RECOVERIES: usize = 30;
const MAX_QUOTED_BYTES: usize = 40;

/// A construct was given up, and its fault reported.
pub(super) struct Abandoned;

pub(super) type Parsed<T> = Result<T, Abandoned>;

/// What encloses the construct being parsed.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// The tokens that may follow the innermost whole expression.
    closers: Set,
    /// The tokens that some enclosing construct can go on with.
    resumable: Set,
    /// How deep the server's grammar is in relations, and in arithmetic: it limits each.
    relations: u16,
    arithmetic: u16,
}

/// The two kinds of nesting that the server limits apart.
#[derive(Clone, Copy)]
pub(super) enum Nesting {
    Relation,
    Arithmetic,
}

pub(super) struct Parser<'a> {
    pub(super) source: &'a str,
    pub(super) grammar: Grammar,
    pub(super) faults: Vec<Fault>,
    lexemes: Vec<Lexeme>,
    next: usize,
    context: Context,
    /// Whether no token has been used since the last fault, so that another would only repeat it.
    recovering: bool,
    recoveries: usize,
    given_up: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn new(source: &'a str, grammar: Grammar) -> Self {
        let mut faults = Vec::new();
        let lexemes = lexer::tokenize(source, &mut faults);
        Self {
            source,
            grammar,
            faults,
            lexemes,
            next: 0,
            context: Context::default(),
            recovering: false,
            recoveries: 0,
            given_up: false,
        }
    }

    fn lexeme(&self, ahead: usize) -> &Lexeme {
        &self.lexemes[(self.next + ahead).min(self.lexemes.len() - 1)]
    }

    pub(super) fn peek(&self, ahead: usize) -> Token {
        self.lexeme(ahead).token
    }

    /// Where the next token starts.
    pub(super) fn start(&self) -> usize {
        self.lexeme(0).span.start
    }

    /// Uses the next token.
    pub(super) fn advance(&mut self) -> Span {
        let span = self.lexeme(0).span.clone();
        self.next = (self.next + 1).min(self.lexemes.len() - 1);
        self.recovering = false;
        span
    }

    pub(super) fn name(&mut self) -> Name {
        let span = self.advance();
        Name {
            text: self.source[span.clone()].to_owned(),
            span,
        }
    }

    /// Uses the next token if it is `token`, and says where it started.
    pub(super) fn eat(&mut self, token: Token) -> Option<usize> {
        if self.peek(0) != token {
            return None;
        }
        Some(self.advance().start)
    }

    /// Makes sure that the next token is one of `expected`.
    pub(super) fn require(&mut self, expected: Set) -> Parsed<()> {
        if expected.has(self.peek(0)) || (!self.recovering && self.drop_stray(expected)) {
            return Ok(());
        }
        Err(self.mismatch(expected))
    }

    /// Uses `token`, or assumes it if the next token is one of its `followers`.
    pub(super) fn expect(&mut self, token: Token, followers: Set) -> Parsed<()> {
        let expected = Set::of(&[token]);
        if self.peek(0) == token || self.drop_stray(expected) {
            self.advance();
        } else if followers.has(self.peek(0)) {
            self.unexpected(
                0,
                expected,
                format!("missing {expected} at {}", self.quoted_token(0)),
            );
        } else {
            return Err(self.mismatch(expected));
        }
        Ok(())
    }

    /// Uses the bracket that ends an operand.
    pub(super) fn close(&mut self, bracket: Token) -> Parsed<()> {
        self.expect(bracket, OPERATORS.union(self.context.closers))
    }

    /// Reports and skips the next token if the one after it is `expected`. True if it did.
    fn drop_stray(&mut self, expected: Set) -> bool {
        let is_stray = expected.has(self.peek(1));
        if is_stray {
            self.unexpected(
                0,
                expected,
                format!(
                    "extraneous input {} expecting {expected}",
                    self.quoted_token(0)
                ),
            );
            self.advance();
        }
        is_stray
    }

    fn mismatch(&mut self, expected: Set) -> Abandoned {
        self.unexpected(
            0,
            expected,
            format!(
                "mismatched input {} expecting {expected}",
                self.quoted_token(0)
            ),
        );
        Abandoned
    }

    /// Reports that the next tokens, up to the one `ahead`, begin no construct.
    pub(super) fn no_alternative(&mut self, ahead: usize) -> Abandoned {
        let text = &self.source[self.start()..self.lexeme(ahead).span.end];
        let server_message = match text.get(1..) {
            Some(word @ ("true" | "false" | "null")) => {
                format!("mismatched input '{word}' expecting IDENTIFIER")
            }
            _ => format!("no viable alternative at input {}", quote_for_server(text)),
        };
        let expected = if self.peek(0) == Token::Dot {
            Set::of(&[Token::Ident])
        } else {
            EXPRESSION
        };
        self.unexpected(ahead, expected, server_message);
        Abandoned
    }

    fn quoted_token(&self, ahead: usize) -> String {
        match self.lexeme(ahead) {
            Lexeme {
                token: Token::End, ..
            } => quote_for_server("<EOF>"),
            Lexeme { span, .. } => quote_for_server(&self.source[span.clone()]),
        }
    }

    /// Reports the token that is `ahead`, unless the parser is still recovering.
    fn unexpected(&mut self, ahead: usize, expected: Set, server_message: String) {
        if self.recovering {
            return;
        }
        self.recovering = true;

        let span = self.lexeme(ahead).span.clone();
        let message = unexpected_token_message(&self.source[span.clone()], expected);
        let server_message = format!("Syntax error: {server_message}");
        self.report(Fault::new(span, message, server_message));
    }

    pub(super) fn report(&mut self, fault: Fault) {
        if !self.given_up {
            self.faults.push(fault);
        }
    }

    /// Reports a limit, and skips the rest of the source.
    pub(super) fn give_up(&mut self, span: Span, message: &str, server_message: &str) {
        self.report(Fault {
            anchor: None,
            ..Fault::new(span, message, server_message)
        });
        self.given_up = true;
        self.next = self.lexemes.len() - 1;
    }

    /// Skips to where parsing can go on after a broken primary.
    pub(super) fn abandon(&mut self) -> Tree {
        self.skip_to(OPERATORS)
    }

    /// Skips to where parsing can go on after a broken operand, with its suffixes.
    pub(super) fn abandon_operand(&mut self) -> Tree {
        self.skip_to(OPERATORS.without(SUFFIXES))
    }

    /// Skips to where parsing can go on after a whole broken expression.
    pub(super) fn abandon_expression(&mut self) -> Tree {
        self.skip_to(Set::default())
    }

    fn skip_to(&mut self, operators: Set) -> Tree {
        let start = self.start();
        self.recoveries += 1;
        if self.recoveries > MAX_RECOVERIES {
            let limit =
                format!("Syntax error: error recovery attempt limit exceeded: {MAX_RECOVERIES}");
            self.report(Fault::new(start..start, "too many faults", limit));
            self.given_up = true;
        }
        let stops = if self.given_up {
            Set::default()
        } else {
            operators.union(self.context.resumable)
        };
        while !stops.with(&[Token::End]).has(self.peek(0)) {
            self.next += 1;
        }
        self.placeholder(start)
    }

    /// Whether tokens were skipped, so that a macro's arguments may not be what was written.
    pub(super) fn has_skipped(&self) -> bool {
        self.recoveries > 0
    }

    pub(super) fn closers(&self) -> Set {
        self.context.closers
    }

    /// Enters a whole expression. The result is for [`Self::leave`].
    pub(super) fn enter(&mut self, closers: Set) -> Context {
        let outer = self.close_with(closers);
        self.enter_operand(Nesting::Relation);
        self.enter_operand(Nesting::Arithmetic);
        outer
    }

    /// Enters the right operand of a relation, or of arithmetic.
    pub(super) fn enter_operand(&mut self, nesting: Nesting) -> Context {
        let outer = self.context;
        let depth = match nesting {
            Nesting::Relation => &mut self.context.relations,
            Nesting::Arithmetic => &mut self.context.arithmetic,
        };
        *depth += 1;
        if usize::from(*depth) > MAX_DEPTH {
            let server_message = format!("expression recursion limit exceeded: {MAX_DEPTH}");
            self.give_up(
                self.lexeme(0).span.clone(),
                "the expression nests too deeply",
                &server_message,
            );
        }
        outer
    }

    /// Enters a construct that is followed by one of `closers`.
    pub(super) fn close_with(&mut self, closers: Set) -> Context {
        let outer = self.context;
        self.context.closers = closers;
        self.context.resumable = outer.resumable.union(closers);
        if [Token::CloseParen, Token::CloseBracket, Token::CloseBrace]
            .iter()
            .any(|&bracket| closers.has(bracket))
        {
            self.context.resumable = self.context.resumable.union(OPERATORS.without(SUFFIXES));
        }
        outer
    }

    pub(super) fn leave(&mut self, outer: Context) {
        self.context = outer;
    }

    /// The expression from `start` to the last token used.
    pub(super) fn tree(&mut self, kind: Kind, start: usize, anchor: usize, height: usize) -> Tree {
        let end = self.lexemes[..self.next]
            .last()
            .map_or(start, |last| last.span.end.max(start));
        if height > MAX_DEPTH {
            self.give_up(
                start..end,
                "the expression chains too many operators",
                "max recursion depth exceeded",
            );
        }
        Tree {
            expr: Box::new(Expr {
                kind,
                span: start..end,
                anchor,
            }),
            height,
        }
    }

    /// Stands for an expression whose fault has been reported.
    pub(super) fn placeholder(&mut self, start: usize) -> Tree {
        self.tree(Kind::Literal(Literal::Null), start, start, 0)
    }
}

fn quote_for_server(text: &str) -> String {
    format!(
        "'{}'",
        text.replace('\t', "\\t")
            .replace('\n', "\\n")
            .replace('\r', "\\r")
    )
}

/// Our words for meeting `found` in place of one of `expected`.
fn unexpected_token_message(found: &str, expected: Set) -> String {
    let wants_value = expected.has(Token::Int);
    let wants_name = !wants_value && expected.has(Token::Ident);
    let wanted = if wants_value {
        "a value".to_owned()
    } else if wants_name {
        "a name".to_owned()
    } else if expected.has(Token::End) {
        "an operator".to_owned()
    } else {
        let names: Vec<_> = expected.names().collect();
        names.join(" or ").replace('\'', "`")
    };

    match found {
        "" => format!("expected {wanted}, but the expression ends"),
        "and" => "unexpected `and`: write `&&`".to_owned(),
        "or" => "unexpected `or`: write `||`".to_owned(),
        "not" => "unexpected `not`: negate with `!(…)`".to_owned(),
        "in" | "true" | "false" | "null" if wants_name => {
            format!("`{found}` is a reserved word: select that field as `__{found}__`")
        }
        _ => format!(
            "expected {wanted}, found `{}`",
            &found[..found.floor_char_boundary(MAX_QUOTED_BYTES)]
        ),
    }
}
