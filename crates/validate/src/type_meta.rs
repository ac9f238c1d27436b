//! `apiVersion` and `kind`, which say what an object is.

use kindsmith::diagnostic::{Diagnostic, Path, Reason};
use serde_json::Value;

use crate::cause::{self, Printed};

#[derive(Clone, Copy)]
pub struct TypeMeta<'a> {
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
}

impl<'a> TypeMeta<'a> {
    pub fn of(object: &'a Value) -> Result<Self, Box<Diagnostic>> {
        const ADVICE: &str = "a manifest is a map with `apiVersion`, `kind` and `metadata`";
        if !object.is_object() {
            return Err(
                Diagnostic::error(Reason::Syntax, "the document is not a map")
                    .hint(ADVICE.to_owned())
                    .into(),
            );
        }
        let text = |name| {
            let fault = match &object[name] {
                Value::String(text) if !text.is_empty() => return Ok(text.as_str()),
                Value::String(_) | Value::Null => cause::required("").hint(ADVICE.to_owned()),
                other => cause::type_invalid(other, "must be a string"),
            };
            Err(Box::new(fault.at(Path::from([name]))))
        };
        let api_version = text("apiVersion")?;
        let kind = text("kind")?;
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        Ok(Self {
            group,
            version,
            kind,
        })
    }

    /// kubectl's words for a kind that the server does not serve, pointing at the `field` at fault.
    pub fn unknown(self, field: &str) -> Diagnostic {
        let separator = if self.group.is_empty() { "" } else { "/" };
        let api_version = [self.group, self.version].join(separator);
        let message = format!(
            "no matches for kind {} in version {}",
            self.kind.printed(),
            api_version.printed()
        );
        Diagnostic::error(Reason::UnknownKind, message).at(Path::from([field]))
    }
}
