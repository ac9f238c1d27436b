//! Timestamps and durations.

use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::{self, DateTime};
use jiff::tz::{TimeZone, TimeZoneDatabase};
use kindsmith_go::fmt::quote;
use kindsmith_go::time::{Time, parse_rfc3339};

use super::Price::Unit;
use super::{Row, function};
use crate::value::Val::{Duration, Int, Text, Timestamp};
use crate::value::{Eval, Fault, Heap, Val};

/// The years 1 to 9999.
pub(crate) const SECONDS: RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;
const NANOS_PER_SECOND: i64 = 1_000_000_000;
/// The calendar repeats every 400 years.
const CYCLE: i64 = 146_097 * 86_400;

/// A getter of a timestamp's field, in UTC or in a named zone.
macro_rules! getter {
    ($name:literal, |$local:ident| $field:expr) => {
        function!($name, "timestamp.() int; timestamp.(string) int", Unit, |heap|
            [Timestamp(time)] => Ok(Int({ let $local = Local::new(time, 0); $field.into() })),
            [Timestamp(time), Text(zone)] => offset(heap, time, zone).map(|offset| Local::new(time, offset)).map(|$local| Int($field.into())),
        )
    };
}

pub(super) const ROWS: &[Row] = &[
    getter!("getFullYear", |local| local.year),
    getter!("getMonth", |local| (local.civil.month() - 1)),
    getter!("getDayOfYear", |local| (local.civil.day_of_year() - 1)),
    getter!("getDayOfMonth", |local| (local.civil.day() - 1)),
    getter!("getDate", |local| local.civil.day()),
    getter!("getDayOfWeek", |local| local
        .civil
        .weekday()
        .to_sunday_zero_offset()),
    getter!("getHours", |local| local.civil.hour()),
    getter!("getMinutes", |local| local.civil.minute()),
    getter!("getSeconds", |local| local.civil.second()),
    getter!("getMilliseconds", |local| local.civil.millisecond()),
    function!("getHours", "duration.() int", Unit, |_| [Duration(nanos)] => Ok(Int(nanos / NANOS_PER_SECOND / 3600))),
    function!("getMinutes", "duration.() int", Unit, |_| [Duration(nanos)] => Ok(Int(nanos / NANOS_PER_SECOND / 60))),
    function!("getSeconds", "duration.() int", Unit, |_| [Duration(nanos)] => Ok(Int(seconds(nanos) as i64))),
    function!("getMilliseconds", "duration.() int", Unit, |_| [Duration(nanos)] => Ok(Int(nanos / 1_000_000))),
];

pub(crate) fn timestamp_from(text: &str) -> Eval<'static> {
    let time = parse_rfc3339(text).map_err(|_| {
        Fault::Said("type conversion error from 'string' to 'google.protobuf.Timestamp'")
    })?;
    shifted(time, 0)
}

pub(crate) fn shifted(time: Time, by_nanos: i128) -> Eval<'static> {
    let (total, unit) = (nanos(time) + by_nanos, i128::from(NANOS_PER_SECOND));
    match i64::try_from(total.div_euclid(unit)) {
        Ok(seconds) if SECONDS.contains(&seconds) => Ok(Val::Timestamp(Time {
            seconds,
            nanos: total.rem_euclid(unit) as u32,
            ..time
        })),
        _ => Err(Fault::Said("timestamp overflow")),
    }
}

pub(super) fn nanos(time: Time) -> i128 {
    i128::from(time.seconds) * i128::from(NANOS_PER_SECOND) + i128::from(time.nanos)
}

pub(crate) fn saturated(nanos: i128) -> i64 {
    nanos.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// A duration in seconds, rounded as Go rounds it.
pub(super) fn seconds(nanos: i64) -> f64 {
    (nanos / NANOS_PER_SECOND) as f64 + (nanos % NANOS_PER_SECOND) as f64 / 1e9
}

/// `time` in the offset that it was written in.
pub(super) fn rfc3339(time: Time) -> String {
    let Local { year, civil } = Local::new(time, time.offset.into());
    let fraction = format!(".{:09}", time.nanos);
    let zone = match (time.offset.signum(), time.offset.abs() / 60) {
        (0, _) => "Z".to_owned(),
        (sign, minutes) => {
            format!(
                "{}{:02}:{:02}",
                if sign < 0 { '-' } else { '+' },
                minutes / 60,
                minutes % 60
            )
        }
    };
    format!(
        "{year:04}-{}{}{zone}",
        civil.strftime("%m-%dT%H:%M:%S"),
        fraction.trim_end_matches('0').trim_end_matches('.')
    )
}

/// A wall clock. The year stands apart, because it can lie beyond those that `jiff` has.
struct Local {
    year: i64,
    civil: DateTime,
}

impl Local {
    fn new(time: Time, offset: i64) -> Self {
        let seconds = time.seconds.saturating_add(offset);
        let within_cycle = SignedDuration::new(seconds.rem_euclid(CYCLE), time.nanos.cast_signed());
        let civil = civil::date(1970, 1, 1)
            .at(0, 0, 0, 0)
            .saturating_add(within_cycle);
        Self {
            year: i64::from(civil.year()) + 400 * seconds.div_euclid(CYCLE),
            civil,
        }
    }
}

/// The seconds by which `zone`, an IANA name or `±hh:mm`, is east of UTC at `time`.
fn offset<'a>(heap: &'a Heap, time: Time, zone: &str) -> Eval<'a, i64> {
    let Some((hours, minutes)) = zone.split_once(':') else {
        let instant = jiff::Timestamp::from_second(time.seconds).unwrap_or(jiff::Timestamp::MAX);
        return Ok(named_zone(heap, zone)?.to_offset(instant).seconds().into());
    };
    let number = |digits: &str| {
        digits.parse::<i64>().map_err(|_| {
            heap.fault(format_args!(
                "strconv.Atoi: parsing {}: invalid syntax",
                quote(digits)
            ))
        })
    };
    let (hours, minutes) = (number(hours)?, number(minutes)?);
    let minutes = if zone.starts_with('-') {
        minutes.wrapping_neg()
    } else {
        minutes
    };
    Ok(hours
        .wrapping_mul(60)
        .wrapping_add(minutes)
        .wrapping_mul(60))
}

fn named_zone<'a>(heap: &'a Heap, name: &str) -> Eval<'a, TimeZone> {
    match name {
        "" | "UTC" | "Local" => Ok(TimeZone::UTC),
        _ if name.contains("..") || name.starts_with(['/', '\\']) => {
            Err(Fault::Said("time: invalid location name"))
        }
        // `jiff` ignores case, and the server's files do not.
        _ => (TimeZoneDatabase::bundled().get(name).ok())
            .filter(|zone| zone.iana_name() == Some(name))
            .ok_or_else(|| heap.fault(format_args!("unknown time zone {name}"))),
    }
}
