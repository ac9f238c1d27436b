//! CEL as the Kubernetes API server runs it in `x-kubernetes-validations`: the same types,
//! libraries, costs and messages, in the [`Dialect`] of each release.
//!
//! This crate is an implementation detail of kindsmith: its API may change in any release.
//!
//! ```
//! use kindsmith_cel::{Budget, Options, Outcome, Shape, compile};
//! use serde_json::json;
//!
//! let schema = json!({"type": "array", "maxItems": 8, "items": {"type": "integer"}});
//! let shape = Shape::of(&serde_json::from_value(schema)?).unwrap();
//! let program = compile("self.all(port, port > 0)", &shape, Options::default())?;
//!
//! assert_eq!(program.cost(), 42);
//! assert_eq!(program.eval(&json!([80, 0]), None, &mut Budget::default())?, Outcome::Fails);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A parsed expression becomes a typed tree (`check`), which is read for its static cost (`cost`)
//! and lowered to operations that run on the document in place (`eval`). Each function is declared
//! once, with its signatures, its price and its behaviour (`library`).

mod check;
mod cost;
mod dialect;
mod error;
mod eval;
mod library;
pub mod lookup;
mod outcome;
mod program;
mod shape;
mod types;
mod value;

pub use cost::CostAdvice;
pub use dialect::Dialect;
pub use error::{CompileError, EvalError};
pub use outcome::Outcome;
pub use program::{Budget, Options, Program, Purpose, compile};
pub use shape::Shape;
