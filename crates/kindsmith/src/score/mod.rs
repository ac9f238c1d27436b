//! Maps a kind to [Score](https://score.dev) and back, by the `#[score(...)]` declarations on its
//! fields.

mod check;
mod document;
mod import;
mod placeholders;
mod provided;
mod targets;
mod variables;
mod writer;

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

pub(crate) use self::check::check;
pub use self::document::Document;
pub use self::import::{Imported, Importer, Output, Reader};
pub use self::placeholders::literal;
pub use self::provided::Provided;
pub use self::targets::API_VERSION;
pub use self::writer::Writer;
use crate::diagnostic::{Diagnostic, Reason};
use crate::model::Node;
use crate::{Object, Resource};

/// Above any key that Score or Kubernetes allows. A longer one is refused early, since it would be
/// copied into every path below it.
const MAX_KEY: usize = 4096;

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
        /// The function that reads it from those places again.
        inverse: Option<Inverse>,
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

/// The way back of a [`Mapping::Computed`]. It prints as its name.
#[derive(Clone)]
pub struct Inverse {
    pub(crate) name: &'static str,
    pub(crate) call: Arc<InverseCall>,
}

type InverseCall = dyn Fn(&mut Reader) -> serde_json::Result<Option<Value>> + Send + Sync;

impl fmt::Display for Inverse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Debug for Inverse {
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
    let mut writer = Writer::new(object, settings);
    writer.begin(["metadata", "name"].into(), &["metadata.name"]);
    writer.set(&["metadata", "name"], &object["metadata"]["name"]);
    for field in mapped_fields(root) {
        let value = field.path.iter().fold(object, |value, name| &value[name]);
        if value.is_null() {
            continue;
        }
        let node = field.node;
        writer.begin(field.path.iter().copied().collect(), field.targets());
        match &node.notes.score {
            Some(Mapping::Copied { .. }) => writer.copy(node, value),
            Some(Mapping::Computed { function, .. }) => writer.call(function, value),
            Some(Mapping::NotExpressible { reason }) if node.default.as_ref() != Some(value) => {
                writer.lose(reason);
            }
            Some(Mapping::NotExpressible { .. }) | None => {}
        }
    }

    for field in ["labels", "annotations"] {
        let entries = object["metadata"][field].as_object();
        if entries.is_some_and(|entries| !entries.is_empty()) {
            let reason = "of the metadata, only the name is mapped";
            writer.lose_at(["metadata", field].into(), reason);
        }
    }
    writer.finish()
}

/// The `given` settings as a `T`, or its default where they are `()`.
fn settings<T: Any + Clone + Default>(given: &dyn Any) -> Result<T, Box<Diagnostic>> {
    if given.is::<()>() {
        return Ok(T::default());
    }
    given.downcast_ref().cloned().ok_or_else(|| {
        let name = std::any::type_name::<T>();
        let message = format!("the Score mapping needs settings of type `{name}`");
        Box::new(Diagnostic::error(Reason::Declaration, message))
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

impl<'a> Mapped<'a> {
    /// The places of a Score file that it is mapped to.
    pub fn targets(&self) -> &'a [&'static str] {
        match &self.node.notes.score {
            Some(Mapping::Copied { targets } | Mapping::Computed { targets, .. }) => targets,
            Some(Mapping::NotExpressible { .. }) | None => &[],
        }
    }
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
