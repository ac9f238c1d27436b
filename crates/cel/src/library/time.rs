//! Timestamps and durations.

use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::{self, DateTime};
use jiff::tz::{TimeZone, TimeZoneDatabase};
use kindsmith_go::fmt::quote;
use kindsmith_go::time::{Time, parse_rfc3339};

use super::declaration::{Declaration, function};
use super::price::Price::Unit;
use crate::value::Val::{Int, Text, Timestamp};
use crate::value::{Arena, Eval, Fault, Val};

/// The Unix times of the years 1 to 9999.
pub(crate) const SECONDS: RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;
pub(crate) const NANOS_PER_SECOND: i64 = 1_000_000_000;
/// After this long the calendar repeats.
const SECONDS_PER_400_YEARS: i64 = 146_097 * 86_400;

/// A field in UTC, or in the time zone that the argument names.
const OF_TIMESTAMP: &[&str] = &["timestamp.() int", "timestamp.(string) int"];
const OF_DURATION: &[&str] = &["duration.() int"];

pub(super) const DECLARATIONS: &[Declaration] = &[
    function("getFullYear", OF_TIMESTAMP, Unit, year),
    function("getMonth", OF_TIMESTAMP, Unit, month),
    function("getDayOfYear", OF_TIMESTAMP, Unit, day_of_year),
    function("getDayOfMonth", OF_TIMESTAMP, Unit, day_of_month),
    function("getDate", OF_TIMESTAMP, Unit, date),
    function("getDayOfWeek", OF_TIMESTAMP, Unit, day_of_week),
    function("getHours", OF_TIMESTAMP, Unit, hour),
    function("getMinutes", OF_TIMESTAMP, Unit, minute),
    function("getSeconds", OF_TIMESTAMP, Unit, second),
    function("getMilliseconds", OF_TIMESTAMP, Unit, millisecond),
    function("getHours", OF_DURATION, Unit, total_hours),
    function("getMinutes", OF_DURATION, Unit, total_minutes),
    function("getSeconds", OF_DURATION, Unit, total_seconds),
    function("getMilliseconds", OF_DURATION, Unit, total_milliseconds),
];

fn year<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(local_time(arena, args)?.year))
}

/// Counts from 0.
fn month<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(i64::from(local_time(arena, args)?.civil.month()) - 1))
}

/// Counts from 0.
fn day_of_year<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let day = local_time(arena, args)?.civil.day_of_year();
    Ok(Int(i64::from(day) - 1))
}

/// Counts from 0.
fn day_of_month<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(i64::from(local_time(arena, args)?.civil.day()) - 1))
}

/// The day of the month, counted from 1.
fn date<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(local_time(arena, args)?.civil.day().into()))
}

fn day_of_week<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    let weekday = local_time(arena, args)?.civil.weekday();
    Ok(Int(weekday.to_sunday_zero_offset().into()))
}

fn hour<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(local_time(arena, args)?.civil.hour().into()))
}

fn minute<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(local_time(arena, args)?.civil.minute().into()))
}

fn second<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(local_time(arena, args)?.civil.second().into()))
}

fn millisecond<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(local_time(arena, args)?.civil.millisecond().into()))
}

fn total_hours<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(args[0].as_duration()? / NANOS_PER_SECOND / 3600))
}

fn total_minutes<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(args[0].as_duration()? / NANOS_PER_SECOND / 60))
}

fn total_seconds<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(seconds(args[0].as_duration()?) as i64))
}

fn total_milliseconds<'a>(_: &'a Arena, args: &[Val<'a>]) -> Eval<'a> {
    Ok(Int(args[0].as_duration()? / 1_000_000))
}

pub(crate) fn timestamp_from(text: &str) -> Eval<'static> {
    const INVALID: &str = "type conversion error from 'string' to 'google.protobuf.Timestamp'";
    in_range(parse_rfc3339(text).map_err(|_| Fault::Message(INVALID))?)
}

/// `time` as a timestamp, unless it is outside the years 1 to 9999.
pub(super) fn in_range(time: Time) -> Eval<'static> {
    shifted(time, 0)
}

/// The timestamp that is `by_nanos` later than `time`.
pub(crate) fn shifted(time: Time, by_nanos: i128) -> Eval<'static> {
    let total = nanos(time) + by_nanos;
    let second = i128::from(NANOS_PER_SECOND);
    match i64::try_from(total.div_euclid(second)) {
        Ok(seconds) if SECONDS.contains(&seconds) => Ok(Timestamp(Time {
            seconds,
            nanos: total.rem_euclid(second) as u32,
            ..time
        })),
        _ => Err(Fault::Message("timestamp overflow")),
    }
}

/// The nanoseconds since 1970.
pub(super) fn nanos(time: Time) -> i128 {
    i128::from(time.seconds) * i128::from(NANOS_PER_SECOND) + i128::from(time.nanos)
}

/// A duration in seconds, rounded as Go rounds it.
pub(super) fn seconds(nanos: i64) -> f64 {
    (nanos / NANOS_PER_SECOND) as f64 + (nanos % NANOS_PER_SECOND) as f64 / 1e9
}

/// Prints `time` in the offset that it was written in.
pub(super) fn rfc3339(time: Time) -> String {
    let LocalTime { year, civil } = LocalTime::new(time, time.offset.into());
    let rest = civil.strftime("%m-%dT%H:%M:%S");
    let fraction = format!(".{:09}", time.nanos);
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    if time.offset == 0 {
        return format!("{year:04}-{rest}{fraction}Z");
    }

    let sign = if time.offset < 0 { '-' } else { '+' };
    let hours = time.offset.abs() / 3600;
    let minutes = time.offset.abs() / 60 % 60;
    format!("{year:04}-{rest}{fraction}{sign}{hours:02}:{minutes:02}")
}

/// A date and time in some zone. The year stands apart, because it can be beyond `jiff`'s range.
struct LocalTime {
    year: i64,
    civil: DateTime,
}

impl LocalTime {
    fn new(time: Time, utc_offset: i64) -> Self {
        let seconds = time.seconds.saturating_add(utc_offset);
        let cycles = seconds.div_euclid(SECONDS_PER_400_YEARS);
        let within_cycle = seconds.rem_euclid(SECONDS_PER_400_YEARS);

        let epoch = civil::date(1970, 1, 1).at(0, 0, 0, 0);
        let civil =
            epoch.saturating_add(SignedDuration::new(within_cycle, time.nanos.cast_signed()));
        let year = i64::from(civil.year()) + 400 * cycles;
        Self { year, civil }
    }
}

/// The time that a getter reads: its receiver, in UTC or in the zone that its argument names.
fn local_time<'a>(arena: &'a Arena, args: &[Val<'a>]) -> Eval<'a, LocalTime> {
    match *args {
        [Timestamp(time)] => Ok(LocalTime::new(time, 0)),
        [Timestamp(time), Text(zone)] => Ok(LocalTime::new(time, utc_offset(arena, time, zone)?)),
        _ => Err(Fault::Arguments),
    }
}

/// The seconds by which `zone`, an IANA name or `±hh:mm`, is east of UTC at `time`.
fn utc_offset<'a>(arena: &'a Arena, time: Time, zone: &str) -> Eval<'a, i64> {
    let Some((hours, minutes)) = zone.split_once(':') else {
        let instant = jiff::Timestamp::from_second(time.seconds).unwrap_or(jiff::Timestamp::MAX);
        return Ok(named_zone(arena, zone)?.to_offset(instant).seconds().into());
    };

    let hours = parse_int(arena, hours)?;
    let mut minutes = parse_int(arena, minutes)?;
    if zone.starts_with('-') {
        minutes = minutes.wrapping_neg();
    }
    let total_minutes = hours.wrapping_mul(60).wrapping_add(minutes);
    Ok(total_minutes.wrapping_mul(60))
}

fn parse_int<'a>(arena: &'a Arena, digits: &str) -> Eval<'a, i64> {
    digits.parse().map_err(|_| {
        let digits = quote(digits);
        arena.fault(format_args!(
            "strconv.Atoi: parsing {digits}: invalid syntax"
        ))
    })
}

fn named_zone<'a>(arena: &'a Arena, name: &str) -> Eval<'a, TimeZone> {
    if matches!(name, "" | "UTC" | "Local") {
        return Ok(TimeZone::UTC);
    }
    if name.contains("..") || name.starts_with(['/', '\\']) {
        return Err(Fault::Message("time: invalid location name"));
    }
    match TimeZoneDatabase::bundled().get(name) {
        // `jiff` ignores case, and the server's files do not.
        Ok(zone) if zone.iana_name() == Some(name) => Ok(zone),
        _ => Err(arena.fault(format_args!("unknown time zone {name}"))),
    }
}
