//! The syntax of CEL as the Kubernetes API server reads it: its grammar, its limits and its errors.
//!
//! This crate is an implementation detail of kindsmith: its API may change in any release.
//!
//! ```
//! use kindsmith_cel_syntax::parse;
//!
//! assert_eq!(parse("self.min<=self.max"), parse("(self.min <= self.max) // in order"));
//!
//! let error = parse("self.replicas = 1").unwrap_err();
//! assert_eq!(error.span, 14..15);
//! assert_eq!(error.message, "unexpected `=`: compare with `==`");
//! ```

mod ast;
mod error;
mod grammar;
mod lexer;
mod literal;
mod macros;
mod names;
mod parser;
#[cfg(test)]
mod tests;
mod token;

pub use ast::{
    Comprehension, Element, Entry, Expr, Kind, Literal, Logic, Macro, Name, Operator, Span,
};
pub use error::{SyntaxError, server_report};
pub use grammar::Grammar;
pub use literal::quote;
pub use names::{escape, unescape};
pub use parser::{parse, parse_in};
