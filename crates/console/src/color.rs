//! Whether output is coloured.

use std::io::{self, IsTerminal};

/// Whether text is styled with terminal escapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Color {
    /// Plain text.
    Off,
    /// ANSI colours.
    On,
}

impl Color {
    /// On if standard output is a terminal with colours, and `NO_COLOR` is unset or empty.
    pub fn for_stdout() -> Self {
        Self::for_stream(&io::stdout())
    }

    /// On if standard error is a terminal with colours, and `NO_COLOR` is unset or empty.
    pub fn for_stderr() -> Self {
        Self::for_stream(&io::stderr())
    }

    fn for_stream(stream: &impl IsTerminal) -> Self {
        let is_wanted = anstyle_query::term_supports_color() && !anstyle_query::no_color();
        if is_wanted && stream.is_terminal() {
            Self::On
        } else {
            Self::Off
        }
    }
}
