//! The name of a kind, as `skip` and `--skip` take it.

use std::fmt;
use std::str::FromStr;

use kindsmith_yaml::Document;

/// `Kind.group`, or a bare `Kind` for that kind in any group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KindName {
    kind: String,
    group: Option<String>,
}

impl KindName {
    /// The kind of `document`, if it states one. A kind of the core group has a bare name.
    pub fn of(document: &Document) -> Option<Self> {
        Some(Self {
            kind: document.kind()?.to_owned(),
            group: group_of(document).map(str::to_owned),
        })
    }

    /// Whether `document` is of this kind.
    pub fn matches(&self, document: &Document) -> bool {
        let is_in_group = self.group.is_none() || self.group.as_deref() == group_of(document);
        is_in_group && document.kind() == Some(&self.kind)
    }
}

fn group_of(document: &Document) -> Option<&str> {
    let (group, _version) = document.value["apiVersion"].as_str()?.split_once('/')?;
    Some(group)
}

impl FromStr for KindName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let (kind, group) = match name.split_once('.') {
            Some((kind, group)) => (kind, Some(group)),
            None => (name, None),
        };
        // The capital tells a kind from a plural or a group, which would never match.
        let is_kind = kind.starts_with(|c: char| c.is_ascii_uppercase());
        let is_plain = name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '.' || c == '-');
        if !is_kind || !is_plain || group == Some("") {
            return Err(format!(
                "`{name}` is not a kind: write `Kind.group`, such as `Rollout.argoproj.io`"
            ));
        }
        Ok(Self {
            kind: kind.to_owned(),
            group: group.map(str::to_owned),
        })
    }
}

impl fmt::Display for KindName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.group {
            Some(group) => write!(f, "{}.{group}", self.kind),
            None => f.write_str(&self.kind),
        }
    }
}
