//! Compiles an expression, and offers what can be done with the result.

use kindsmith_cel_syntax::{parse_in, server_report};
use serde_json::Value;

use crate::check::{self, Checked};
use crate::cost;
use crate::dialect::Dialect;
use crate::error::{CompileError, EvalError, Problem};
use crate::eval::{self, OldSelf, Op, Run};
use crate::outcome::Outcome;
use crate::shape::Shape;
use crate::types::{Generic, Type};

/// Compiles `source` with `self` and `oldSelf` of this `shape`. No cost is estimated yet.
pub fn compile(source: &str, shape: &Shape, options: Options) -> Result<Program, CompileError> {
    let (compilation, instantiation) = match options.purpose {
        Purpose::Rule => ("compilation", "program instantiation"),
        Purpose::Message => (
            "messageExpression compilation",
            "messageExpression instantiation",
        ),
    };
    let syntax = parse_in(source, options.dialect.grammar()).map_err(|error| CompileError {
        message: format!("{compilation} failed: {}", error.server_message),
        summary: error.message,
        span: error.span,
        hint: None,
    })?;

    let mut old_self = Type::of(shape);
    if options.optional_old_self {
        old_self = Generic::Optional.of([old_self]);
    }
    let checked = check::check(&syntax, shape, old_self, options.dialect).map_err(|problems| {
        let listed = problems
            .all
            .iter()
            .map(|(anchor, message)| (Some(*anchor), message.as_str()));
        let report = server_report(source, listed);
        problems
            .first
            .into_error(format!("{compilation} failed: {report}"))
    })?;
    require_result(&checked, shape, options.purpose)?;

    let code = eval::plan(&checked).map_err(|problem| {
        let message = format!("{instantiation} failed: {}", problem.message.full);
        problem.into_error(message)
    })?;
    Ok(Program {
        code,
        checked,
        source: source.into(),
        shape: shape.clone(),
        options,
    })
}

/// A rule must give a bool, and a message a string.
fn require_result(checked: &Checked, shape: &Shape, purpose: Purpose) -> Result<(), CompileError> {
    let (wanted, message) = match purpose {
        Purpose::Rule => (Type::Bool, "cel expression must evaluate to a bool"),
        Purpose::Message => (Type::String, "messageExpression must evaluate to a string"),
    };
    let found = checked.type_of(&checked.root);
    if found == wanted {
        return Ok(());
    }
    let problem = Problem {
        span: checked.root.span.clone(),
        anchor: checked.root.anchor,
        message: format!("{message}, not '{}'", found.name(shape)).into(),
        hint: Some(check::hints::for_result(&found, &wanted).to_owned()),
    };
    Err(problem.into_error(message.to_owned()))
}

/// What an expression is compiled as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Which field of a rule it is.
    pub purpose: Purpose,
    /// The rule's `optionalOldSelf`.
    pub optional_old_self: bool,
    /// The server that compiles it.
    pub dialect: Dialect,
}

/// Which field of a rule an expression is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// `rule`, which must be a bool.
    #[default]
    Rule,
    /// `messageExpression`, which must be a string.
    Message,
}

/// An expression that the server accepts, cost aside. Many threads may run it at once.
#[derive(Debug)]
pub struct Program {
    code: Op,
    checked: Checked,
    source: Box<str>,
    shape: Shape,
    options: Options,
}

impl Program {
    /// Whether it names `oldSelf`, even as a loop's variable.
    pub fn uses_old_self(&self) -> bool {
        self.checked.uses_old_self
    }

    /// The server's estimate of the most expensive single run, computed on each call.
    pub fn cost(&self) -> u64 {
        cost::estimate(&self.checked, &self.shape)
    }

    /// How to bring the [cost](Self::cost) within `limit`.
    pub fn cost_advice(&self, limit: u64) -> Option<cost::CostAdvice> {
        cost::Advisor::new(&self.checked, &self.shape).advice(limit, &self.source)
    }

    /// Runs it with `this` as `self` and `old` as `oldSelf`, and takes the cost out of `budget`.
    ///
    /// Under `optionalOldSelf` a rule sees `old` as an optional. A message never does, although it
    /// is type-checked as if it did.
    pub fn eval(
        &self,
        this: &Value,
        old: Option<&Value>,
        budget: &mut Budget,
    ) -> Result<Outcome, EvalError> {
        let old = if self.options.optional_old_self && self.options.purpose == Purpose::Rule {
            OldSelf::Optional(old)
        } else {
            OldSelf::Plain(old)
        };
        let Run { outcome, cost } =
            eval::run(&self.code, &self.shape, this, old, self.options.dialect);

        if cost > budget.0 {
            budget.0 = 0;
            return Err(EvalError::OutOfBudget);
        }
        budget.0 -= cost;
        outcome
    }
}

/// What all the runs on one object may still cost. The default is the server's 10,000,000.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Budget(u64);

impl Budget {
    /// A budget of `cost`.
    pub fn new(cost: u64) -> Self {
        Self(cost)
    }

    /// What is left.
    pub fn remaining(&self) -> u64 {
        self.0
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self(10_000_000)
    }
}
