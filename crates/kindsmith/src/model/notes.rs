//! What Rust declares beyond a CRD's wire form. All of it is empty in a CRD that was read, and
//! nearly all in an XRD.

use serde_json::Value;

use super::{Column, Composite, Facts, Node, Origins, Reader, Role};
use crate::context::short_name;
use crate::diagnostic::{Code, Location};
use crate::gates::ClosedField;
use crate::score::{Mapping, Provided};

/// Facts about a [`Node`] that a CRD has no keyword for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Notes {
    /// The doc comment alone; `description` adds deprecation and enum values, and may be trimmed.
    pub doc: Option<String>,
    /// Why the field is deprecated, and what to use.
    pub deprecated: Option<String>,
    /// What each value of an enum means.
    pub values: Vec<ValueNote>,
    /// The gate of a field that only some [channels](crate::Channel) have.
    pub gate: Option<String>,
    /// Whether the value can never change.
    pub immutable: bool,
    /// The constraints on a map's keys, which the CRD holds as rules.
    pub keys: Option<Box<Node>>,
    /// Where the field goes in a Score file.
    pub score: Option<Mapping>,
    /// The part that the field plays in the contract.
    pub role: Option<Role>,
    /// The findings that are silenced for this node and everything inside it.
    pub allow: Vec<Code>,
    /// Where the node and each of its keywords were written.
    pub origins: Origins,
    /// Set for one of Kubernetes' own types: its name, such as `io.k8s.api.core.v1.PodSpec`.
    pub core_type: Option<String>,
    /// Set where the Rust type may refuse a value that the schema accepts.
    #[doc(hidden)]
    pub reader: Option<Reader>,
    pub(crate) rust: RustNotes,
}

impl Notes {
    /// The name in Rust, if the node is a field of a type that derives `Schema`.
    #[doc(hidden)]
    pub fn rust_field(&self) -> Option<&str> {
        self.rust.field_name
    }

    /// The name in Rust of the node's type, without its path, if that derives `Schema`.
    #[doc(hidden)]
    pub fn rust_type(&self) -> Option<String> {
        self.rust.type_name.map(short_name)
    }
}

/// What the derives keep for themselves.
#[derive(Clone, Debug, Default)]
pub(crate) struct RustNotes {
    pub(crate) field_name: Option<&'static str>,
    pub(crate) type_name: Option<&'static str>,
    /// The outermost declaration, the field rather than its type, has a doc comment of its own.
    pub(crate) documented: bool,
    /// The type is an `Option`.
    pub(crate) optional: bool,
    /// Serde has a value for a missing field.
    pub(crate) has_fallback: bool,
    /// `default` is that value, so the schema may do without it.
    pub(crate) default_is_fallback: bool,
    /// The node stands in for one that an error was reported about, so it earns no further errors.
    pub(crate) broken: bool,
    /// The field has `skip_serializing_if`.
    pub(crate) sometimes_skipped: bool,
    /// The type that this node stands in for reads all that it accepts, so it needs no `reader`.
    pub(crate) is_exact: bool,
    pub(crate) required: bool,
    pub(crate) selectable: bool,
    pub(crate) trim_descriptions: bool,
    /// The type iterates in an order that changes from run to run.
    pub(crate) unordered: bool,
    /// Keywords in their wire form, which replace the derived ones at the very end.
    pub(crate) raw: serde_json::Map<String, Value>,
    /// Columns that show this node, still without their paths.
    pub(crate) columns: Vec<Column>,
}

/// The documentation of one enum value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ValueNote {
    /// The value on the wire.
    pub value: String,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Why it is deprecated, and what to use.
    pub deprecated: Option<String>,
    /// Its gate, if only some [channels](crate::Channel) have it.
    pub gate: Option<String>,
}

/// Facts about a [`Rule`](super::Rule) that a CRD has no keyword for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RuleNotes {
    /// Whether the derive wrote the rule for a field that is [immutable](Notes::immutable).
    pub from_immutable: bool,
    /// Whether the derive wrote the rule to say which fields may be set together, as for an enum.
    #[doc(hidden)]
    pub chooses_fields: bool,
    /// Its gate, if only some [channels](crate::Channel) have it.
    pub gate: Option<String>,
    /// Whether reserved words stay as they are written.
    pub(crate) verbatim: bool,
    /// Where the rule and each of its options were written.
    pub origins: Origins,
}

/// Facts about a [`Version`](super::Version) that a CRD has no keyword for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VersionNotes {
    /// Its example manifests.
    pub examples: Vec<Example>,
    /// What it promises beyond its schema.
    pub facts: Facts,
    /// Whether it is mapped to Score.
    pub score: bool,
    /// The type of Score resource that it provides.
    pub provides: Option<Provided>,
    /// Where the version and each of its settings were written.
    pub origins: Origins,
    /// The fields that closed gates have left out of its schema.
    #[doc(hidden)]
    pub closed_fields: Vec<ClosedField>,
    /// How it converts to and from the hub, unless it is the hub.
    pub(crate) spoke: Option<crate::convert::Link>,
    /// Reads an object into the version's Rust type, and writes it out again.
    pub(crate) round_trip: Option<fn(Value) -> serde_json::Result<Value>>,
}

impl VersionNotes {
    /// The version that this one converts to and from, if it is a spoke.
    #[doc(hidden)]
    pub fn hub(&self) -> Option<&str> {
        let [_group, _kind, version] = self.spoke?.hub;
        Some(version)
    }

    /// Reads `object` into the version's Rust type and writes it back. `None` unless the version is
    /// declared in Rust, and has an example or takes part in a conversion.
    #[doc(hidden)]
    pub fn round_trip(&self, object: Value) -> Option<serde_json::Result<Value>> {
        self.round_trip.map(|round_trip| round_trip(object))
    }
}

/// A manifest that shows a kind in use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Example {
    /// Its YAML.
    pub text: &'static str,
    /// The start of its file.
    pub location: Location,
}

/// Facts about a [`Definition`](super::Definition) that a CRD has no keyword for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DefinitionNotes {
    /// Set if the definition is a Crossplane XRD.
    pub composite: Option<Composite>,
    /// Whether mistakes that the server lets through are warnings, rather than errors.
    pub lenient: bool,
    /// `status.storedVersions`, if the definition was read from a cluster.
    pub stored_versions: Vec<String>,
    /// Where the kind and each of its settings were written.
    pub origins: Origins,
    /// The rule that holds a composite to the Composition of its function.
    pub(crate) composition_rule: Option<super::Rule>,
}

/// Notes never make two definitions differ: the server does not see them.
macro_rules! always_equal {
    ($($notes:ty),*) => {$(
        impl PartialEq for $notes {
            fn eq(&self, _: &Self) -> bool {
                true
            }
        }
    )*};
}

always_equal!(Notes, RuleNotes, VersionNotes, DefinitionNotes, Origins);
