//! The schema model: what a CustomResourceDefinition says, whether it was derived or read.
//!
//! The types mirror the CRD's wire form and (de)serialize as it, so that a path into a CRD document
//! is also a path into the model. They can hold what the server would refuse: judging is the
//! validator's job. What Rust declares and a CRD has no place for is kept beside, in `notes`.

mod definition;
mod facts;
mod keywords;
mod node;
mod notes;
mod origins;
mod reader;
mod shapes;
mod wire;
mod xrd;

pub use definition::{
    ClientConfig, Column, Conversion, Definition, DefinitionMeta, DefinitionSpec, Names, Scale,
    SelectableField, ServiceReference, StatusSubresource, Subresources, Version, Webhook,
};
pub use facts::{ConditionFacts, Facts, Output, Role, UseCase};
pub use indexmap::IndexMap;
pub use keywords::{ListType, MapType, RuleReason, Scope, Strategy, Type};
pub use node::{Additional, ExternalDocs, Items, Node, Rule};
pub use notes::{DefinitionNotes, Example, Notes, RuleNotes, ValueNote, VersionNotes};
pub use origins::Origins;
#[doc(hidden)]
pub use reader::Reader;
pub(crate) use wire::is_unset;
pub use xrd::{Composite, Legacy, Xrd};

/// The fields that every object has, whatever its schema says.
#[doc(hidden)]
pub const STANDARD_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];
