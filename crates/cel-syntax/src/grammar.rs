//! The parts of the grammar that only some servers have.

/// What a parser reads besides the oldest server's grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grammar {
    /// The macros with two variables, such as `all(i, x, …)`.
    pub two_variable_macros: bool,
    /// The macro `sortBy`.
    pub sort_by: bool,
    /// A field's name in backticks.
    pub backticks: bool,
    /// Whether an escape that is no character, such as `\ud800`, reads as U+FFFD.
    pub surrogate_escapes: bool,
}

impl Grammar {
    /// The grammar of the newest server.
    pub const NEWEST: Self = Self {
        two_variable_macros: true,
        sort_by: true,
        backticks: true,
        surrogate_escapes: false,
    };
}
