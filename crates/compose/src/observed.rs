//! An object as the cluster has it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

pub(crate) const EXTERNAL_NAME: &str = "crossplane.io/external-name";

/// An object as the cluster has it, with its status.
#[derive(Clone, Copy, Debug)]
pub struct Observed<'a>(&'a Value);

/// One of an [`Observed`] object's conditions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ObservedCondition<'a> {
    /// Whether it holds; nothing if that is unknown.
    pub status: Option<bool>,
    /// Why, as one word.
    pub reason: &'a str,
    /// Why, for people.
    pub message: &'a str,
}

impl<'a> Observed<'a> {
    /// Reads `object`, such as one that another holds in its status.
    pub fn new(object: &'a Value) -> Self {
        Self(object)
    }

    /// The whole object.
    pub fn object(self) -> &'a Value {
        self.0
    }

    /// The string at a JSON pointer, such as `/status/atProvider/id`.
    pub fn text(self, pointer: &str) -> Option<&'a str> {
        self.0.pointer(pointer)?.as_str()
    }

    /// A managed resource's name at its provider.
    pub fn external_name(self) -> Option<&'a str> {
        let name = self.0["metadata"]["annotations"][EXTERNAL_NAME].as_str();
        name.filter(|name| !name.is_empty())
    }

    /// The text under `key`, if this is a Secret that has it.
    pub fn secret_value(self, key: &str) -> Option<String> {
        let bytes = BASE64_STANDARD.decode(self.0["data"][key].as_str()?).ok()?;
        String::from_utf8(bytes).ok()
    }

    /// The condition of this type.
    pub fn condition(self, ty: &str) -> Option<ObservedCondition<'a>> {
        let conditions = self.0["status"]["conditions"].as_array()?;
        let condition = conditions.iter().find(|found| found["type"] == ty)?;
        Some(ObservedCondition {
            status: match condition["status"].as_str() {
                Some("True") => Some(true),
                Some("False") => Some(false),
                _ => None,
            },
            reason: condition["reason"].as_str().unwrap_or_default(),
            message: condition["message"].as_str().unwrap_or_default(),
        })
    }

    /// Whether `Ready`, `Available` or `Complete` holds, whichever it has first. A built-in kind
    /// that runs no pods, such as a Secret, has none of them, and is ready once it exists.
    pub fn is_ready(self) -> bool {
        if self.is_being_deleted() {
            return false;
        }
        let types = ["Ready", "Available", "Complete"];
        match types.into_iter().find_map(|ty| self.condition(ty)) {
            Some(condition) => condition.status == Some(true),
            None => self.never_has_conditions(),
        }
    }

    pub(crate) fn is_being_deleted(self) -> bool {
        self.text("/metadata/deletionTimestamp").is_some()
    }

    /// Its API group, which is empty for the core group.
    pub(crate) fn group(self) -> &'a str {
        let api_version = self.text("/apiVersion").unwrap_or_default();
        api_version.split_once('/').map_or("", |(group, _)| group)
    }

    fn never_has_conditions(self) -> bool {
        match (self.group(), self.text("/kind")) {
            ("", Some("Pod")) | ("batch", Some("Job")) | ("apps", _) => false,
            (group, _) => !group.contains('.') || group.ends_with(".k8s.io"),
        }
    }
}
