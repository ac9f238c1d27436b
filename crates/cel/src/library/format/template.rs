//! Splits a format string into text and `%` clauses.

/// How many decimals a clause without a precision prints.
const DEFAULT_PRECISION: usize = 6;

/// An iterator over the pieces of a format string.
pub(crate) struct Template<'t> {
    rest: &'t str,
}

pub(crate) enum Piece<'t> {
    Text(&'t str),
    Clause(Result<Clause, ClauseError>),
}

/// Such as `%s` or `%.2f`.
#[derive(Clone, Copy)]
pub(crate) struct Clause {
    pub(crate) verb: char,
    pub(super) precision: usize,
}

/// Why what follows a `%` is no clause. It prints in the server's words.
pub(crate) enum ClauseError {
    UnexpectedEnd,
    UnfinishedPrecision,
    MissingPrecision,
    PrecisionOutOfRange(String),
    UnknownVerb(char),
}

impl<'t> Template<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        Self { rest: text }
    }

    /// Reads what follows a `%`.
    fn clause(&mut self) -> Result<Clause, ClauseError> {
        let precision = self.precision()?;
        let byte = self.rest.bytes().next().ok_or(ClauseError::UnexpectedEnd)?;
        let verb = char::from(byte);
        if !"sdfebxXo".contains(verb) {
            return Err(ClauseError::UnknownVerb(verb));
        }
        self.rest = &self.rest[1..];
        Ok(Clause { verb, precision })
    }

    fn precision(&mut self) -> Result<usize, ClauseError> {
        let Some(rest) = self.rest.strip_prefix('.') else {
            return Ok(DEFAULT_PRECISION);
        };
        let end = rest.find(|c: char| !c.is_ascii_digit());
        let (digits, rest) = rest.split_at(end.ok_or(ClauseError::UnfinishedPrecision)?);
        if digits.is_empty() {
            return Err(ClauseError::MissingPrecision);
        }
        let Ok(precision) = digits.parse() else {
            return Err(ClauseError::PrecisionOutOfRange(digits.to_owned()));
        };
        self.rest = rest;
        Ok(precision)
    }
}

impl<'t> Iterator for Template<'t> {
    type Item = Piece<'t>;

    fn next(&mut self) -> Option<Piece<'t>> {
        if self.rest.is_empty() {
            return None;
        }
        if let Some(rest) = self.rest.strip_prefix("%%") {
            self.rest = rest;
            return Some(Piece::Text("%"));
        }
        if let Some(rest) = self.rest.strip_prefix('%') {
            self.rest = rest;
            return Some(Piece::Clause(self.clause()));
        }

        let end = self.rest.find('%').unwrap_or(self.rest.len());
        let (text, rest) = self.rest.split_at(end);
        self.rest = rest;
        Some(Piece::Text(text))
    }
}

impl Clause {
    /// The server's message for a value of a type that this clause does not print.
    pub(crate) fn wrong_type(self, type_name: &str) -> String {
        let rule = match self.verb {
            'd' => "decimal clause can only be used on integers",
            'f' => "fixed-point clause can only be used on doubles",
            'e' => "scientific clause can only be used on doubles",
            'b' => "only integers and bools can be formatted as binary",
            'x' | 'X' => "only integers, byte buffers, and strings can be formatted as hex",
            'o' => "octal clause can only be used on integers",
            _ => {
                "string clause can only be used on strings, bools, bytes, ints, doubles, maps, \
                 lists, types, durations, and timestamps"
            }
        };
        format!("error during formatting: {rule}, was given {type_name}")
    }
}

impl std::fmt::Display for ClauseError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const CLAUSE: &str = "could not parse formatting clause";
        const PRECISION: &str = "error while parsing precision";
        const ATOI: &str = "error while converting precision to integer: strconv.Atoi: parsing";
        match self {
            Self::UnexpectedEnd => f.write_str("unexpected end of string"),
            Self::UnfinishedPrecision => {
                write!(
                    f,
                    "{CLAUSE}: {PRECISION}: could not find end of precision specifier"
                )
            }
            Self::MissingPrecision => {
                write!(f, "{CLAUSE}: {PRECISION}: {ATOI} \"\": invalid syntax")
            }
            Self::PrecisionOutOfRange(digits) => {
                write!(
                    f,
                    "{CLAUSE}: {PRECISION}: {ATOI} \"{digits}\": value out of range"
                )
            }
            Self::UnknownVerb(verb) => {
                write!(f, "{CLAUSE}: unrecognized formatting clause \"{verb}\"")
            }
        }
    }
}
