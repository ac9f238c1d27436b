//! Maps a kind to [Score](https://score.dev), by the `#[score(...)]` declarations on its fields.

mod check;
mod document;
mod targets;
mod writer;

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

pub(crate) use self::check::check;
pub use self::document::Document;
pub use self::targets::API_VERSION;
pub use self::writer::{Writer, literal};
use crate::diagnostic::{Code, Diagnostic, Path, Reason};
use crate::model::Node;
use crate::{Object, Resource};

/// Where one field goes in a Score file. A target is a dotted path, with `*` for any name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Mapping {
    /// Its value is copied.
    #[non_exhaustive]
    Copied {
        /// Where to.
        targets: Vec<&'static str>,
    },
    /// A function writes it.
    #[non_exhaustive]
    Computed {
        /// The only places that the function may write to.
        targets: Vec<&'static str>,
        /// The function.
        function: Function,
    },
    /// Score has no place for it.
    #[non_exhaustive]
    NotExpressible {
        /// Why not.
        reason: String,
    },
}

/// The function of a [`Mapping::Computed`]. It prints as its name.
#[derive(Clone)]
pub struct Function {
    pub(crate) name: &'static str,
    pub(crate) call: Arc<Call>,
}

type Call = dyn Fn(&Value, &mut Writer) -> serde_json::Result<()> + Send + Sync;

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An object as a Score file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The Score document.
    pub document: Document,
    /// A warning for each field that is set, to other than its default, and that Score cannot hold.
    pub lost: Vec<Diagnostic>,
}

/// Converts `object`. The mapping's functions get `settings` from [`Writer::settings`]; pass `&()`
/// for their defaults.
///
/// # Errors
///
/// Each value that Score would refuse, with its path in the object.
pub fn convert<S: Resource>(
    object: &Object<S>,
    settings: &dyn Any,
) -> Result<Converted, Vec<Diagnostic>> {
    let refuse = |message: String| vec![Diagnostic::error(Reason::Declaration, message)];
    let version = S::declared()
        .version()
        .filter(|version| version.notes.score);
    let root = version.and_then(|version| version.schema.as_ref());
    let root =
        root.ok_or_else(|| refuse(format!("{} {} is not mapped to Score", S::KIND, S::VERSION)))?;
    convert_value(
        root,
        &serde_json::to_value(object).map_err(|error| refuse(error.to_string()))?,
        settings,
    )
}

/// Like [`convert`], for a defaulted object and the schema of its version.
///
/// # Errors
///
/// Each value that Score would refuse, with its path in the object.
pub fn convert_value(
    root: &Node,
    object: &Value,
    settings: &dyn Any,
) -> Result<Converted, Vec<Diagnostic>> {
    let mut writer = Writer::new(settings);
    let mut lost = Vec::new();
    writer.copy(
        ["metadata", "name"].into(),
        &["metadata.name"],
        &object["metadata"]["name"],
    );
    for Mapped { path, node } in mapped_fields(root) {
        let value = path.iter().fold(object, |value, name| &value[name]);
        if value.is_null() {
            continue;
        }
        let path: Path = path.into_iter().collect();
        match &node.notes.score {
            Some(Mapping::Copied { targets }) => writer.copy(path, targets, value),
            Some(Mapping::Computed { targets, function }) => {
                writer.call(path, targets, function, value)
            }
            Some(Mapping::NotExpressible { reason }) if node.default.as_ref() != Some(value) => {
                lost.push(
                    Diagnostic::new(Code::LostInScore, format!("lost in Score: {reason}")).at(path),
                );
            }
            Some(Mapping::NotExpressible { .. }) | None => {}
        }
    }
    writer.finish().map(|document| Converted {
        document: Document(document),
        lost,
    })
}

/// A field that needs a [`Mapping`], which is in its node's notes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mapped<'a> {
    /// Its wire names, from `spec` down.
    pub path: Vec<&'a str>,
    /// Its schema.
    pub node: &'a Node,
}

/// The fields of `spec`, in order. A struct without a mapping of its own stands for its fields.
pub fn mapped_fields(root: &Node) -> Vec<Mapped<'_>> {
    fn below<'a>(path: Vec<&'a str>, node: &'a Node) -> Vec<Mapped<'a>> {
        if node.notes.score.is_some() || !node.is_struct() || node.preserves_unknown_fields() {
            return vec![Mapped { path, node }];
        }
        node.properties
            .iter()
            .flat_map(|(name, field)| below([&path[..], &[name]].concat(), field))
            .collect()
    }
    root.properties
        .get("spec")
        .map(|spec| below(vec!["spec"], spec))
        .unwrap_or_default()
}
