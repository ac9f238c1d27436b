//! A length of time.

use kindsmith_go::time::{format_duration, parse_lenient_duration};
use serde::{Deserialize, Serialize};

use super::{ParseError, exact, kept_as_text};
use crate::model::{Node, Type};
use crate::std_types::formatted;
use crate::{Context, Schema};

/// A length of time such as `90s`, `1h30m` or `1d`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Schema)]
#[serde(try_from = "String", into = "String")]
#[schema(with = DurationSchema)]
pub struct Duration {
    text: String,
    nanoseconds: i64,
}

struct DurationSchema;

impl Schema for DurationSchema {
    fn schema(_: &Context) -> Node {
        exact(formatted(Type::String, "duration"))
    }
}

impl Duration {
    /// For `#[schema(pattern = Duration::STRICT)]`: only the durations that mean what they say.
    ///
    /// The server's format picks whole numbers with units out of any text, so it takes `1.5d` for
    /// five days and `5 bananas and 3s` for three seconds. This pattern allows Go's own syntax, and
    /// whole days and weeks. A value that was stored without it can still be read.
    pub const STRICT: &str =
        r"^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+|([0-9]+(ms|s|m|h|d|w))+)$";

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
