//! Kubernetes releases, and ranges of them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A minor release of Kubernetes, such as 1.34.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release {
    minor: u16,
}

impl Release {
    /// The oldest release whose behaviour is known.
    pub const OLDEST: Self = Self::new(29);

    /// The newest release whose behaviour is known.
    pub const NEWEST: Self = Self::new(37);

    /// The release that judges where none is named.
    pub const DEFAULT: Self = Self::new(34);

    /// Release 1.`minor`.
    pub const fn new(minor: u16) -> Self {
        Self { minor }
    }

    /// 34 for 1.34.
    pub const fn minor(self) -> u16 {
        self.minor
    }
}

impl Default for Release {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.strip_prefix("1.")
            .and_then(|minor| minor.parse().ok())
            .map(Self::new)
            .ok_or_else(|| format!("`{text}` is no Kubernetes release such as `1.34`"))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

/// A range of releases with both ends included, such as `1.30..1.32`. Either end can be open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Releases {
    /// The oldest release.
    pub first: Option<Release>,
    /// The newest release.
    pub last: Option<Release>,
}

impl Releases {
    /// Whether `release` is in the range.
    pub fn contains(self, release: Release) -> bool {
        self.first.is_none_or(|first| first <= release)
            && self.last.is_none_or(|last| release <= last)
    }
}

impl FromStr for Releases {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let end = |text: &str| match text {
            "" => Ok(None),
            release => release.parse().map(Some),
        };
        Ok(Self {
            first: end(first)?,
            last: end(last)?,
        })
    }
}

impl fmt::Display for Releases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |end: Option<Release>| end.map(|end| end.to_string()).unwrap_or_default();
        write!(f, "{}..{}", end(self.first), end(self.last))
    }
}

macro_rules! serde_as_text {
    ($type:ty) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                text.parse().map_err(de::Error::custom)
            }
        }
    };
}

serde_as_text!(Release);
serde_as_text!(Releases);
