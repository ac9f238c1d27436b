//! The answer of a run.

/// What a run gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// `true`.
    Holds,
    /// `false`, or the `null` of a nullable field.
    Fails,
    /// The text of a `messageExpression`.
    Message(String),
}
