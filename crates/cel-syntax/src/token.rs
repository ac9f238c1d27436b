//! Tokens, and sets of them.

use std::fmt;

use crate::Span;

#[derive(Clone, Debug)]
pub(crate) struct Lexeme {
    pub(crate) token: Token,
    pub(crate) span: Span,
}

macro_rules! tokens {
    ($($variant:ident = $name:literal,)*) => {
        /// In the order in which the server lists what it expected.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Token {
            $($variant,)*
        }

        const NAMES: &[&str] = &[$($name,)*];
    };
}

tokens! {
    End = "<EOF>",
    Equal = "'=='",
    NotEqual = "'!='",
    In = "'in'",
    Less = "'<'",
    LessOrEqual = "'<='",
    GreaterOrEqual = "'>='",
    Greater = "'>'",
    And = "'&&'",
    Or = "'||'",
    OpenBracket = "'['",
    CloseBracket = "']'",
    OpenBrace = "'{'",
    CloseBrace = "'}'",
    OpenParen = "'('",
    CloseParen = "')'",
    Dot = "'.'",
    Comma = "','",
    Minus = "'-'",
    Bang = "'!'",
    Question = "'?'",
    Colon = "':'",
    Plus = "'+'",
    Star = "'*'",
    Slash = "'/'",
    Percent = "'%'",
    True = "'true'",
    False = "'false'",
    Null = "'null'",
    Double = "NUM_FLOAT",
    Int = "NUM_INT",
    Uint = "NUM_UINT",
    Text = "STRING",
    Bytes = "BYTES",
    Ident = "IDENTIFIER",
    Backticked = "ESC_IDENTIFIER",
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Set(u64);

impl Set {
    pub(crate) const fn of(tokens: &[Token]) -> Self {
        match tokens {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    pub(crate) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) const fn with(self, tokens: &[Token]) -> Self {
        self.union(Self::of(tokens))
    }

    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn has(self, token: Token) -> bool {
        self.0 >> token as u32 & 1 == 1
    }

    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        NAMES
            .iter()
            .enumerate()
            .filter(move |(bit, _)| self.0 >> bit & 1 == 1)
            .map(|(_, name)| *name)
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.names().collect::<Vec<_>>().as_slice() {
            [only] => f.write_str(only),
            names => write!(f, "{{{}}}", names.join(", ")),
        }
    }
}
