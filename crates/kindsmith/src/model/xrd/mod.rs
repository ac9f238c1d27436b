//! Crossplane's CompositeResourceDefinition (`apiextensions.crossplane.io/v2`).
//!
//! An XRD is a [`Definition`] whose notes hold a [`Composite`]. It says what its author wrote, and
//! [`Definition::installed`] gives the CRD that Crossplane makes of version.

mod derived;
mod dropped;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::wire::{is_unset, version_schema};
use super::{
    Column, Conversion, Definition, DefinitionMeta, DefinitionSpec, Names, Node, Scale, Scope,
    Subresources, Version,
};

/// What an XRD says beyond a CRD.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Composite {
    /// The Composition to use where an object names none.
    pub default_composition: Option<String>,
    /// The Composition that every object must use.
    pub enforced_composition: Option<String>,
    /// A label selector for the revision of the Composition to start with.
    pub default_revision_selector: Option<Value>,
    /// `Automatic` or `Manual`: whether objects move to new revisions.
    pub update_policy: Option<String>,
    /// Labels for the CRD, besides the XRD's own.
    pub crd_labels: BTreeMap<String, String>,
    /// Annotations for the CRD.
    pub crd_annotations: BTreeMap<String, String>,
}

/// An XRD on the wire, without its `apiVersion` and `kind`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Xrd {
    metadata: DefinitionMeta,
    spec: Spec,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    group: String,
    names: Names,
    scope: Option<Scope>,
    #[serde(skip_serializing_if = "is_unset")]
    conversion: Option<Conversion>,
    #[serde(skip_serializing_if = "is_unset")]
    default_composition_ref: Option<Reference>,
    #[serde(skip_serializing_if = "is_unset")]
    enforced_composition_ref: Option<Reference>,
    #[serde(skip_serializing_if = "is_unset")]
    default_composition_revision_selector: Option<Value>,
    #[serde(skip_serializing_if = "is_unset")]
    default_composition_update_policy: Option<String>,
    /// Accepted and ignored: it is for claims, which this version of the format lacks.
    #[serde(skip_serializing)]
    default_composite_delete_policy: Option<String>,
    #[serde(skip_serializing_if = "is_unset")]
    metadata: CrdMeta,
    versions: Vec<XrdVersion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Reference {
    name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct CrdMeta {
    #[serde(skip_serializing_if = "is_unset")]
    labels: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_unset")]
    annotations: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct XrdVersion {
    name: String,
    served: bool,
    referenceable: bool,
    #[serde(default, skip_serializing_if = "is_unset")]
    deprecated: bool,
    #[serde(default, skip_serializing_if = "is_unset")]
    deprecation_warning: Option<String>,
    #[serde(default, skip_serializing_if = "is_unset")]
    additional_printer_columns: Vec<Column>,
    #[serde(default, skip_serializing_if = "is_unset")]
    subresources: OnlyScale,
    #[serde(default, with = "version_schema")]
    schema: Option<Node>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct OnlyScale {
    scale: Option<Scale>,
}

impl Xrd {
    /// The value of an XRD's `apiVersion`.
    pub const API_VERSION: &str = "apiextensions.crossplane.io/v2";
    /// The value of an XRD's `kind`.
    pub const KIND: &str = "CompositeResourceDefinition";

    /// The wire form of `definition`, if it is an XRD.
    pub fn of(definition: &Definition) -> Option<Self> {
        let composite = definition.notes.composite.clone()?;
        let DefinitionSpec {
            group,
            names,
            scope,
            conversion,
            versions,
            ..
        } = definition.spec.clone();
        let version = |version: Version| XrdVersion {
            subresources: OnlyScale {
                scale: version.scale().cloned(),
            },
            name: version.name,
            served: version.served,
            referenceable: version.storage,
            deprecated: version.deprecated,
            deprecation_warning: version.deprecation_warning,
            additional_printer_columns: version.columns,
            schema: version.schema,
        };
        let spec = Spec {
            group,
            names,
            scope,
            conversion,
            default_composition_ref: composite.default_composition.map(|name| Reference { name }),
            enforced_composition_ref: composite
                .enforced_composition
                .map(|name| Reference { name }),
            default_composition_revision_selector: composite.default_revision_selector,
            default_composition_update_policy: composite.update_policy,
            default_composite_delete_policy: None,
            metadata: CrdMeta {
                labels: composite.crd_labels,
                annotations: composite.crd_annotations,
            },
            versions: versions.into_iter().map(version).collect(),
        };
        Some(Self {
            metadata: definition.metadata.clone(),
            spec,
        })
    }
}

impl From<Xrd> for Definition {
    fn from(Xrd { metadata, spec }: Xrd) -> Self {
        let version = |version: XrdVersion| Version {
            name: version.name,
            served: version.served,
            storage: version.referenceable,
            deprecated: version.deprecated,
            deprecation_warning: version.deprecation_warning,
            columns: version.additional_printer_columns,
            subresources: version.subresources.scale.map(|scale| Subresources {
                scale: Some(scale),
                status: None,
            }),
            schema: version.schema,
            ..Version::default()
        };
        let mut definition = Self {
            metadata,
            ..Self::default()
        };
        definition.notes.composite = Some(Composite {
            default_composition: spec.default_composition_ref.map(|reference| reference.name),
            enforced_composition: spec
                .enforced_composition_ref
                .map(|reference| reference.name),
            default_revision_selector: spec.default_composition_revision_selector,
            update_policy: spec.default_composition_update_policy,
            crd_labels: spec.metadata.labels,
            crd_annotations: spec.metadata.annotations,
        });
        definition.spec = DefinitionSpec {
            group: spec.group,
            names: spec.names,
            scope: spec.scope.or(Some(Scope::Namespaced)),
            conversion: spec.conversion,
            preserve_unknown_fields: false,
            versions: spec.versions.into_iter().map(version).collect(),
        };
        definition
    }
}
