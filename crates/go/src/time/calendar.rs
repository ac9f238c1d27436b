//! Dates and times in the few layouts that the server reads, with the errors of `time.Parse`.

use super::quote;
use crate::{Error, is_digits, split_digits};

const DATE: &str = "2006-01-02";
const LOCAL_TIME: &str = "2006-01-02T15:04:05";
const RFC_3339: &str = "2006-01-02T15:04:05Z07:00";

/// An instant, with the offset that it was written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Time {
    /// Seconds since 1970 began in UTC.
    pub seconds: i64,
    /// Nanoseconds past that second.
    pub nanos: u32,
    /// Seconds east of UTC.
    pub offset: i32,
}

/// Midnight UTC of a date such as `2024-02-29`.
pub fn parse_date(text: &str) -> Result<Time, Error> {
    parse(text, DATE)
}

/// `time.Parse(time.RFC3339, text)`.
#[doc(hidden)]
pub fn parse_rfc3339(text: &str) -> Result<Time, Error> {
    parse(text, RFC_3339)
}

/// A `date-time` value as a rule sees it: RFC 3339, or without a zone in UTC, or empty for 1970.
#[doc(hidden)]
pub fn parse_date_time(text: &str) -> Result<Time, Error> {
    match text {
        "" => Ok(Time::default()),
        _ => parse_rfc3339(text).or_else(|_| parse(text, LOCAL_TIME)),
    }
}

fn parse(text: &str, layout: &str) -> Result<Time, Error> {
    let mut reader = Reader {
        text,
        layout,
        rest: text,
    };
    let year = reader.number("2006", 4)?;
    reader.literal("-")?;
    let month = reader.bounded("01", "month", 1..=12)?;
    reader.literal("-")?;
    let day = reader.number("02", 2)?;
    let mut time = match layout {
        DATE => Time::default(),
        _ => reader.clock()?,
    };
    if layout == RFC_3339 {
        time.offset = reader.zone()?;
    }
    if !reader.rest.is_empty() {
        return Err(reader.refuse(&format!("extra text: {}", quote(reader.rest))));
    }
    let first = days_since_1970(year, month);
    if !(1..=days_since_1970(year, month + 1) - first).contains(&day) {
        return Err(reader.refuse("day out of range"));
    }
    time.seconds += (first + day - 1) * 86_400 - i64::from(time.offset);
    Ok(time)
}

/// The day on which a month starts. Month 13 is the next year's first.
fn days_since_1970(year: i64, month: i64) -> i64 {
    // Years that start in March have their leap day last.
    let (year, month) = if month > 2 {
        (year, month - 3)
    } else {
        (year - 1, month + 9)
    };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 - 719_468
}

/// Reads a text piece by piece. An `element` is a piece's name in Go's layouts, such as `2006`.
struct Reader<'a> {
    text: &'a str,
    layout: &'a str,
    rest: &'a str,
}

impl Reader<'_> {
    fn clock(&mut self) -> Result<Time, Error> {
        self.literal("T")?;
        let hour = self.bounded("15", "hour", 0..=23)?;
        self.literal(":")?;
        let minute = self.bounded("04", "minute", 0..=59)?;
        self.literal(":")?;
        let second = self.bounded("05", "second", 0..=59)?;
        let mut nanos = 0;
        if let Some((fraction, rest)) = self.rest.strip_prefix(['.', ',']).map(split_digits)
            && !fraction.is_empty()
        {
            nanos = format!("{fraction:0<9.9}").parse().unwrap_or(0);
            self.rest = rest;
        }
        let seconds = hour * 3600 + minute * 60 + second;
        Ok(Time {
            seconds,
            nanos,
            offset: 0,
        })
    }

    /// Reads `Z` or `±hh:mm`, as seconds east of UTC. The checks come in Go's order.
    fn zone(&mut self) -> Result<i32, Error> {
        if self.literal("Z").is_ok() {
            return Ok(0);
        }
        let [sign, _, _, b':', _, _, ..] = *self.rest.as_bytes() else {
            return Err(self.mismatch("Z07:00"));
        };
        let two_digits = |start: usize| {
            let digits = self
                .rest
                .get(start..start + 2)
                .filter(|digits| is_digits(digits))?;
            digits.parse::<i32>().ok()
        };
        let hours = two_digits(1).ok_or_else(|| self.mismatch("Z07:00"))?;
        let minutes = two_digits(4);
        if minutes.is_some_and(|minutes| minutes > 60) {
            return Err(self.refuse("time zone offset minute out of range"));
        }
        if hours > 24 {
            return Err(self.refuse("time zone offset hour out of range"));
        }
        let (b'+' | b'-', Some(minutes)) = (sign, minutes) else {
            return Err(self.mismatch("Z07:00"));
        };

        self.rest = &self.rest[6..];
        let offset = hours * 3600 + minutes * 60;
        Ok(if sign == b'-' { -offset } else { offset })
    }

    /// Reads a number of two digits that must be in `range`.
    fn bounded(
        &mut self,
        element: &str,
        name: &str,
        range: std::ops::RangeInclusive<i64>,
    ) -> Result<i64, Error> {
        // Only the hour may have a single digit.
        let short = element == "15" && split_digits(self.rest).0.len() == 1;
        let number = self.number(element, if short { 1 } else { 2 })?;
        if range.contains(&number) {
            Ok(number)
        } else {
            Err(self.refuse(&format!("{name} out of range")))
        }
    }

    fn number(&mut self, element: &str, width: usize) -> Result<i64, Error> {
        let digits = self.rest.get(..width).filter(|digits| is_digits(digits));
        let number = digits.and_then(|digits| digits.parse().ok());
        let number = number.ok_or_else(|| self.mismatch(element))?;
        self.rest = &self.rest[width..];
        Ok(number)
    }

    fn literal(&mut self, element: &str) -> Result<(), Error> {
        let rest = self.rest.strip_prefix(element);
        self.rest = rest.ok_or_else(|| self.mismatch(element))?;
        Ok(())
    }

    fn mismatch(&self, element: &str) -> Error {
        let [text, layout, rest, element] = [self.text, self.layout, self.rest, element].map(quote);
        Error(format!(
            "parsing time {text} as {layout}: cannot parse {rest} as {element}"
        ))
    }

    fn refuse(&self, fault: &str) -> Error {
        Error(format!("parsing time {}: {fault}", quote(self.text)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_from_1970() {
        let time = parse_rfc3339("2024-02-29T5:30:00,25+05:30").unwrap();
        assert_eq!(
            (time.seconds, time.nanos, time.offset),
            (1_709_164_800, 250_000_000, 19_800)
        );
        assert_eq!(parse_date("0000-01-01").unwrap().seconds, -62_167_219_200);
        assert_eq!(
            parse_date_time("1970-12-31T00:00:01").unwrap().seconds,
            364 * 86_400 + 1
        );
    }

    #[test]
    fn each_error_has_gos_message() {
        for (text, fault) in [
            (
                "soon",
                r#" as "2006-01-02T15:04:05Z07:00": cannot parse "soon" as "2006""#,
            ),
            ("2023-02-29T00:00:00Z", ": day out of range"),
            ("2023-02-28T24:00:00Z", ": hour out of range"),
            (
                "2023-02-28T00:00:00+99:00",
                ": time zone offset hour out of range",
            ),
            ("2023-02-28T00:00:00Zz", r#": extra text: "z""#),
        ] {
            let error = parse_rfc3339(text).unwrap_err().to_string();
            assert_eq!(error, format!("parsing time {text:?}{fault}"));
        }
    }
}
