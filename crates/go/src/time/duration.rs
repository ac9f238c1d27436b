//! Durations, counted in nanoseconds.

use super::quote;
use crate::{Error, Sign, split_digits, split_sign, split_while};

const MICROSECOND: u64 = 1_000;
const MILLISECOND: u64 = 1_000_000;
const SECOND: u64 = 1_000_000_000;
const MINUTE: u64 = 60 * SECOND;
const HOUR: u64 = 60 * MINUTE;

/// A unit of the `duration` format.
struct Unit {
    abbreviations: &'static [&'static str],
    /// Any word that starts with this names the unit.
    stem: &'static str,
    nanos: u64,
}

const LENIENT_UNITS: [Unit; 8] = [
    unit(&["ns"], "nano", 1),
    unit(&["us", "µs"], "micro", MICROSECOND),
    unit(&["ms"], "milli", MILLISECOND),
    unit(&["s"], "sec", SECOND),
    unit(&["m"], "min", MINUTE),
    unit(&["h", "hr"], "hour", HOUR),
    unit(&["d"], "day", 24 * HOUR),
    unit(&["w", "wk"], "week", 7 * 24 * HOUR),
];

const fn unit(abbreviations: &'static [&'static str], stem: &'static str, nanos: u64) -> Unit {
    Unit {
        abbreviations,
        stem,
        nanos,
    }
}

/// `time.ParseDuration`, such as `1h30m` or `-1.5s`, in nanoseconds.
#[doc(hidden)]
pub fn parse_duration(text: &str) -> Result<i64, Error> {
    let refuse = |fault: &str| Error(format!("time: {fault} duration {}", quote(text)));
    let (sign, mut rest) = split_sign(text);
    match rest {
        "" => return Err(refuse("invalid")),
        "0" => return Ok(0),
        _ => {}
    }
    let mut total = 0_i128;
    while !rest.is_empty() {
        let (whole, after) = split_digits(rest);
        let (fraction, after) = after.strip_prefix('.').map_or(("", after), split_digits);
        let count = match whole {
            "" if !fraction.is_empty() => Some(0),
            _ => whole.parse::<u64>().ok().filter(|&count| count <= 1 << 63),
        };
        let count = count.ok_or_else(|| refuse("invalid"))?;
        let (name, after) = split_while(after, |c| c != '.' && !c.is_ascii_digit());
        let unit = match name {
            "" => return Err(refuse("missing unit in")),
            "ns" => 1,
            "us" | "µs" | "μs" => MICROSECOND,
            "ms" => MILLISECOND,
            "s" => SECOND,
            "m" => MINUTE,
            "h" => HOUR,
            _ => return Err(refuse(&format!("unknown unit {} in", quote(name)))),
        };
        total += i128::from(count) * i128::from(unit) + fraction_of(fraction, unit);
        if total > 1 << 63 {
            return Err(refuse("invalid"));
        }
        rest = after;
    }

    if sign == Sign::Minus {
        total = -total;
    }
    i64::try_from(total).map_err(|_| refuse("invalid"))
}

/// The part of `unit` that the digits after a point stand for. Go works it out in floats.
fn fraction_of(fraction: &str, unit: u64) -> i128 {
    let fraction = &fraction[..fraction.len().min(18)];
    let numerator = fraction.parse::<u64>().unwrap_or(0) as f64;
    (numerator * (unit as f64 / 10_f64.powi(fraction.len() as i32))) as i128
}

/// The `duration` format: Go's syntax, or else the sum of each count and unit in the text.
///
/// So `1d` and `2 weeks` work, but `1.5d` is five days, `-1d` is one, and a sum wraps around.
#[doc(hidden)]
pub fn parse_lenient_duration(text: &str) -> Result<i64, Error> {
    if let Ok(exact) = parse_duration(text) {
        return Ok(exact);
    }
    let mut total = None;
    let mut rest = text;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (count, after) = split_digits(&rest[start..]);
        let after = after.trim_start_matches(|c: char| c.is_ascii_whitespace());
        let (name, after) = split_while(after, |c| c.is_ascii_alphabetic() || c == 'µ');
        rest = after;
        if name.is_empty() {
            continue;
        }
        let count: i64 = count.parse().map_err(|_| {
            Error(format!(
                "strconv.Atoi: parsing \"{count}\": value out of range"
            ))
        })?;
        if let Some(unit) = lenient_unit(&name.to_ascii_lowercase()) {
            total = Some(count.wrapping_mul(unit).wrapping_add(total.unwrap_or(0)));
        }
    }
    total.ok_or_else(|| Error(format!("unable to parse {text} as duration")))
}

/// The nanoseconds in the unit called `name`.
fn lenient_unit(name: &str) -> Option<i64> {
    let is_named = |unit: &&Unit| unit.abbreviations.contains(&name) || name.starts_with(unit.stem);
    Some(LENIENT_UNITS.iter().find(is_named)?.nanos as i64)
}

/// `Duration.String`, such as `1h0m0.5s` or `1.5ms`.
#[doc(hidden)]
pub fn format_duration(nanos: i64) -> String {
    let sign = if nanos < 0 { "-" } else { "" };
    let length = nanos.unsigned_abs();
    let minutes = length % HOUR / MINUTE;
    let seconds = decimal(length % MINUTE, SECOND);
    match length {
        0 => "0s".to_owned(),
        1..MICROSECOND => format!("{nanos}ns"),
        MICROSECOND..MILLISECOND => format!("{sign}{}µs", decimal(length, MICROSECOND)),
        MILLISECOND..SECOND => format!("{sign}{}ms", decimal(length, MILLISECOND)),
        SECOND..MINUTE => format!("{sign}{seconds}s"),
        MINUTE..HOUR => format!("{sign}{minutes}m{seconds}s"),
        HOUR.. => format!("{sign}{}h{minutes}m{seconds}s", length / HOUR),
    }
}

/// `length` / `unit` as a decimal without trailing zeros.
fn decimal(length: u64, unit: u64) -> String {
    let places = unit.ilog10() as usize;
    let text = format!("{}.{:0places$}", length / unit, length % unit);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printing_undoes_parsing() {
        for text in [
            "0s",
            "-7ns",
            "1.5µs",
            "20ms",
            "10s",
            "1m0s",
            "1h0m0.5s",
            "-2562047h47m16.854775808s",
        ] {
            assert_eq!(format_duration(parse_duration(text).unwrap()), text);
        }
    }

    #[test]
    fn each_error_has_gos_message() {
        for (text, fault) in [
            ("5", r#"time: missing unit in duration "5""#),
            ("1d", r#"time: unknown unit "d" in duration "1d""#),
            (".s", r#"time: invalid duration ".s""#),
            ("3000000h", r#"time: invalid duration "3000000h""#),
        ] {
            assert_eq!(parse_duration(text).unwrap_err().to_string(), fault);
        }
    }

    #[test]
    fn the_format_finds_units_anywhere() {
        let read = |text| parse_lenient_duration(text).map(format_duration).ok();
        assert_eq!(read("1d 2 Hours").as_deref(), Some("26h0m0s"));
        assert_eq!(read("1.5d").as_deref(), Some("120h0m0s"));
        assert_eq!(read("1y"), None);
    }
}
