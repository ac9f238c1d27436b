//! A moment in time.

use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{ParseError, kept_as_text};
use crate::Schema;

/// A moment in RFC 3339 form, such as `2024-05-01T12:00:00Z`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Schema)]
#[serde(try_from = "String", into = "String")]
#[schema(with = String, format = "date-time")]
pub struct Time {
    text: String,
    moment: SystemTime,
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
        // The format takes `t` and `z` in lower case too.
        let moment = kindsmith_go::time::parse_rfc3339(&text.to_ascii_uppercase())
            .ok()
            .and_then(|time| {
                let (epoch, seconds) = (
                    SystemTime::UNIX_EPOCH,
                    Duration::from_secs(time.seconds.unsigned_abs()),
                );
                let whole = if time.seconds < 0 {
                    epoch.checked_sub(seconds)
                } else {
                    epoch.checked_add(seconds)
                };
                whole?.checked_add(Duration::from_nanos(time.nanos.into()))
            });
        Ok(Self {
            moment: moment.ok_or(ParseError {
                expected: "a time such as `2024-05-01T12:00:00Z`",
            })?,
            text,
        })
    }
}

kept_as_text!(Time);
