//! Quantities as the server compares and shows them.

use std::fmt;

use kindsmith_go::Error;
use kindsmith_go::quantity::Quantity;
use serde_json::Value;

const DECIMAL_SUFFIXES: [&str; 8] = ["m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_SUFFIXES: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// The server reads a quantity from the text of any JSON value.
pub(crate) fn quantity(value: &Value) -> Result<Quantity, Error> {
    match value {
        Value::String(text) => text.trim().parse(),
        other => other.to_string().parse(),
    }
}

/// Advice for a `value` that is no quantity.
pub(crate) fn hint(value: &Value) -> Option<String> {
    let text = value.as_str()?;
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = &text[..text.len() - unit.len()];
    let first = unit.trim_start().get(..1).filter(|_| !number.is_empty());
    let meant = first.and_then(|first| {
        let mut suffixes = BINARY_SUFFIXES.iter();
        suffixes.find(|suffix| suffix.starts_with(&first.to_ascii_uppercase()))
    });
    Some(match meant {
        Some(suffix) if unit.ends_with(['b', 'B', 'i', 'I']) => {
            format!("did you mean `{number}{suffix}`?")
        }
        _ => "write an amount such as `500m`, `2` or `1Gi`".to_owned(),
    })
}

/// A quantity in a list of resources, which the server rounds up to thousandths.
#[derive(Clone, Copy)]
pub(crate) struct Amount {
    pub(crate) millis: i128,
    notation: Notation,
}

#[derive(Clone, Copy, PartialEq)]
enum Notation {
    Decimal,
    Binary,
}

impl Amount {
    /// `None` if there is no value, or one too large to compare.
    pub(crate) fn of(value: &Value) -> Option<Self> {
        let notation = match value.as_str() {
            Some(text) if text.trim_end().ends_with('i') => Notation::Binary,
            _ => Notation::Decimal,
        };
        let millis = quantity(value).ok()?.millis()?;
        Some(Self { millis, notation })
    }

    pub(crate) fn is_whole(self) -> bool {
        self.millis % 1000 == 0
    }
}

/// With the largest suffix that leaves a whole number: `1024Mi` is `1Gi`, and `0.5` is `500m`.
impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.millis == 0 {
            return f.write_str("0");
        }
        let is_binary = self.notation == Notation::Binary && self.is_whole();
        let (mut number, step, suffixes) = if is_binary {
            (self.millis / 1000, 1024, &BINARY_SUFFIXES[..])
        } else {
            (self.millis, 1000, &DECIMAL_SUFFIXES[..])
        };
        let mut rank = 0;
        while number % step == 0 && rank + 1 < suffixes.len() {
            number /= step;
            rank += 1;
        }
        write!(f, "{number}{}", suffixes[rank])
    }
}
