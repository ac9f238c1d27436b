//! Prints numbers for `format`, as the server's locale-aware printer does.

use kindsmith_core_schemas::Feature;

use super::template::Clause;
use crate::dialect::Dialect;

/// No double has more digits after its point.
const MAX_DECIMALS: usize = 1074;
const SUPERSCRIPT_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// `%d`, `%b`, `%o`, `%x` and `%X`.
pub(super) fn integer(clause: Clause, number: i128) -> String {
    let sign = if number < 0 { "-" } else { "" };
    let magnitude = number.unsigned_abs();
    match clause.verb {
        'b' => format!("{sign}{magnitude:b}"),
        'o' => format!("{sign}{magnitude:o}"),
        'x' => format!("{sign}{magnitude:x}"),
        'X' => format!("{sign}{magnitude:X}"),
        _ => number.to_string(),
    }
}

/// `%x` and `%X` of a string or of bytes.
pub(super) fn hex(clause: Clause, bytes: &[u8]) -> String {
    let two_digits = |&byte: &u8| format!("{:0>2}", integer(clause, byte.into()));
    bytes.iter().map(two_digits).collect()
}

/// `%f` and `%e`.
pub(super) fn float(clause: Clause, number: f64, dialect: Dialect) -> String {
    let sign = if number < 0.0 { "-" } else { "" };
    let magnitude = if number.is_nan() {
        "NaN".to_owned()
    } else if number.is_infinite() {
        "∞".to_owned()
    } else if clause.verb == 'f' {
        group_thousands(&fixed(number.abs(), clause.precision))
    } else {
        scientific(number.abs(), dialect)
    };

    // The server hands the precision of `%e` to its printer as a width.
    let width = match clause.verb {
        'e' => usize::from(clause.precision as u16),
        _ => 0,
    };
    format!("{:>width$}", format!("{sign}{magnitude}"))
}

/// The server keeps the number of decimals to pad to in one byte, so it pads to `precision % 256`.
fn fixed(magnitude: f64, precision: usize) -> String {
    let decimals = precision.min(MAX_DECIMALS);
    let exact = format!("{magnitude:.decimals$}");
    let padded_length = exact.len() - (decimals - precision % 256);
    let length = exact.trim_end_matches('0').len().max(padded_length);
    exact[..length].trim_end_matches('.').to_owned()
}

fn group_thousands(decimal: &str) -> String {
    let point = decimal.find('.').unwrap_or(decimal.len());
    let mut grouped = String::new();
    for (index, digit) in decimal.char_indices() {
        if 0 < index && index < point && (point - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// Such as `1.500000×10⁰³`.
fn scientific(magnitude: f64, dialect: Dialect) -> String {
    let text = format!("{magnitude:.6e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let sign = if exponent.starts_with('-') { "⁻" } else { "" };
    let digits = format!("{:0>2}", exponent.trim_start_matches('-'));
    let superscript = |digit: u8| SUPERSCRIPT_DIGITS[usize::from(digit - b'0')];
    let exponent: String = digits.bytes().map(superscript).collect();
    let space = if dialect.has(Feature::NarrowExponents) {
        ""
    } else {
        "\u{202f}"
    };
    format!("{mantissa}{space}×{space}10{sign}{exponent}")
}
