//! A moment in time.

use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{ParseError, exact, kept_as_text};
use crate::model::{Node, Type};
use crate::std_types::formatted;
use crate::{Context, Schema};

/// A moment in RFC 3339 form, such as `2024-05-01T12:00:00Z`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Schema)]
#[serde(try_from = "String", into = "String")]
#[schema(with = TimeSchema)]
pub struct Time {
    text: String,
    moment: SystemTime,
}

struct TimeSchema;

impl Schema for TimeSchema {
    fn schema(_: &Context) -> Node {
        exact(formatted(Type::String, "date-time"))
    }
}

impl Time {
    /// The moment.
    pub fn to_system_time(&self) -> SystemTime {
        self.moment
    }
}

/// In UTC and whole seconds, as Kubernetes writes its own times.
impl From<SystemTime> for Time {
    fn from(moment: SystemTime) -> Self {
        let beyond_range = if moment < SystemTime::UNIX_EPOCH {
            Timestamp::MIN
        } else {
            Timestamp::MAX
        };
        let seconds = Timestamp::try_from(moment)
            .unwrap_or(beyond_range)
            .as_second();
        let moment = Timestamp::from_second(seconds).unwrap_or(beyond_range);
        Self {
            text: moment.to_string(),
            moment: moment.into(),
        }
    }
}

impl TryFrom<String> for Time {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        let moment = moment_of(&text).ok_or(ParseError {
            expected: "a time such as `2024-05-01T12:00:00Z`",
        })?;
        Ok(Self { text, moment })
    }
}

/// Reads all that the server's format `date-time` accepts, which is more than RFC 3339: lower case,
/// any character before the fraction, any offset, and anything after a second `T`.
fn moment_of(text: &str) -> Option<SystemTime> {
    let text = text.to_ascii_uppercase();
    let mut parts = text.split('T');
    let date = parts.next()?;
    let (local, offset) = split_offset(parts.next()?)?;
    let (clock, fraction) = local.split_at_checked(local.len().min("00:00:00".len()))?;
    let fraction = match fraction.chars().next() {
        Some(separator) => format!(".{}", &fraction[separator.len_utf8()..]),
        None => String::new(),
    };

    let time = kindsmith_go::time::parse_rfc3339(&format!("{date}T{clock}{fraction}Z")).ok()?;
    let seconds = time.seconds - offset;
    let from_epoch = Duration::from_secs(seconds.unsigned_abs());
    let whole = if seconds < 0 {
        SystemTime::UNIX_EPOCH.checked_sub(from_epoch)?
    } else {
        SystemTime::UNIX_EPOCH.checked_add(from_epoch)?
    };
    whole.checked_add(Duration::from_nanos(time.nanos.into()))
}

/// The local part of `12:00:00+01:00`, and its offset in seconds east of UTC.
fn split_offset(time: &str) -> Option<(&str, i64)> {
    if let Some(local) = time.strip_suffix('Z') {
        return Some((local, 0));
    }
    let (local, offset) = time.split_at_checked(time.len().checked_sub("+00:00".len())?)?;
    let (hours, minutes) = offset.strip_prefix(['+', '-'])?.split_once(':')?;
    let seconds = hours.parse::<i64>().ok()? * 3600 + minutes.parse::<i64>().ok()? * 60;
    let sign = if offset.starts_with('-') { -1 } else { 1 };
    Some((local, sign * seconds))
}

kept_as_text!(Time);
