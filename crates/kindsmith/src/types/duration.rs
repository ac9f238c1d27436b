//! A length of time.

use kindsmith_go::time::{format_duration, parse_lenient_duration};
use serde::{Deserialize, Serialize};

use super::{ParseError, kept_as_text};
use crate::Schema;

/// A length of time such as `90s`, `1h30m` or `1d`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Schema)]
#[serde(try_from = "String", into = "String")]
#[schema(with = String, format = "duration")]
pub struct Duration {
    text: String,
    nanoseconds: i64,
}

impl Duration {
    /// The length, as the server reads it; `None` if it is negative.
    pub fn to_std(&self) -> Option<std::time::Duration> {
        self.nanoseconds
            .try_into()
            .ok()
            .map(std::time::Duration::from_nanos)
    }
}

/// Saturates at Kubernetes' longest duration, about 292 years.
impl From<std::time::Duration> for Duration {
    fn from(length: std::time::Duration) -> Self {
        let nanoseconds = length.as_nanos().try_into().unwrap_or(i64::MAX);
        Self {
            text: format_duration(nanoseconds),
            nanoseconds,
        }
    }
}

impl TryFrom<String> for Duration {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        let nanoseconds = parse_lenient_duration(&text).or(Err(ParseError {
            expected: "a duration such as `90s` or `1h30m`",
        }))?;
        Ok(Self { text, nanoseconds })
    }
}

kept_as_text!(Duration);
