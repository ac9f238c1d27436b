//! Crossplane's CompositeResourceDefinition (`apiextensions.crossplane.io/v1` and `v2`).
//!
//! An XRD is a [`Definition`] whose notes hold a [`Composite`]. It says what its author wrote, and
//! [`Definition::installed`] gives the CRD that Crossplane makes of it.

mod derived;
mod dropped;
mod machinery;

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
    /// The function that the enforced Composition calls, if that Composition is generated.
    #[serde(skip)]
    pub function: Option<String>,
    /// A label selector for the revision of the Composition to start with.
    pub default_revision_selector: Option<Value>,
    /// `Automatic` or `Manual`: whether objects move to new revisions.
    pub update_policy: Option<String>,
    /// Labels for the CRD, besides the XRD's own.
    pub crd_labels: BTreeMap<String, String>,
    /// Annotations for the CRD.
    pub crd_annotations: BTreeMap<String, String>,
    /// Set if the scope is `LegacyCluster`, as in a v1 XRD that names none. The definition's own
    /// scope is then `Cluster`.
    #[serde(skip_serializing_if = "is_unset")]
    pub legacy: Option<Legacy>,
}

impl Composite {
    /// The conditions that Crossplane sets itself.
    #[doc(hidden)]
    pub const RESERVED_CONDITIONS: [&str; 5] =
        ["Ready", "Synced", "Healthy", "UpToDate", "Responsive"];
}

/// What only an XRD of the scope `LegacyCluster` says.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Legacy {
    /// The names of the namespaced kind that claims an object, if the XRD offers one.
    pub claim_names: Option<Names>,
    /// The keys that a connection Secret may have; empty for any.
    pub connection_secret_keys: Vec<String>,
    /// `Background` or `Foreground`: how deleting a claim deletes its object.
    pub delete_policy: Option<String>,
    /// Whether this is the definition that [`Definition::claim`] makes.
    #[serde(skip)]
    is_claim: bool,
}

/// An XRD on the wire. It is written without its `apiVersion` and `kind`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Xrd {
    /// Read, because the default scope depends on it.
    #[serde(skip_serializing)]
    api_version: String,
    metadata: DefinitionMeta,
    spec: Spec,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    group: String,
    names: Names,
    #[serde(skip_serializing_if = "is_unset")]
    claim_names: Option<Names>,
    #[serde(skip_serializing_if = "is_unset")]
    scope: Option<Scope>,
    #[serde(skip_serializing_if = "is_unset")]
    connection_secret_keys: Option<Vec<String>>,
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
    #[serde(skip_serializing_if = "is_unset")]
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
    /// The older `apiVersion`, which alone can create an XRD of the [legacy](Legacy) scope.
    pub const LEGACY_API_VERSION: &str = "apiextensions.crossplane.io/v1";
    /// That scope.
    const LEGACY_SCOPE: &str = "LegacyCluster";
    /// The value of an XRD's `kind`.
    pub const KIND: &str = "CompositeResourceDefinition";

    /// The `apiVersion` to write it with.
    pub fn api_version(&self) -> &'static str {
        if self.is_legacy() {
            Self::LEGACY_API_VERSION
        } else {
            Self::API_VERSION
        }
    }

    fn is_legacy(&self) -> bool {
        match &self.spec.scope {
            Some(scope) => scope.as_str() == Self::LEGACY_SCOPE,
            None => self.api_version == Self::LEGACY_API_VERSION,
        }
    }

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
        // Crossplane 1 has no `scope`, and Crossplane 2 takes its absence for the legacy one.
        let (api_version, scope) = match composite.legacy {
            Some(_) => (Self::LEGACY_API_VERSION, None),
            None => (Self::API_VERSION, scope),
        };
        let legacy = composite.legacy.unwrap_or_default();
        let secret_keys = Some(legacy.connection_secret_keys);
        let spec = Spec {
            group,
            names,
            claim_names: legacy.claim_names,
            scope,
            connection_secret_keys: secret_keys.filter(|keys| !keys.is_empty()),
            conversion,
            default_composition_ref: composite.default_composition.map(|name| Reference { name }),
            enforced_composition_ref: composite
                .enforced_composition
                .map(|name| Reference { name }),
            default_composition_revision_selector: composite.default_revision_selector,
            default_composition_update_policy: composite.update_policy,
            default_composite_delete_policy: legacy.delete_policy,
            metadata: CrdMeta {
                labels: composite.crd_labels,
                annotations: composite.crd_annotations,
            },
            versions: versions.into_iter().map(version).collect(),
        };
        Some(Self {
            api_version: api_version.to_owned(),
            metadata: definition.metadata.clone(),
            spec,
        })
    }
}

impl From<Xrd> for Definition {
    fn from(xrd: Xrd) -> Self {
        let is_legacy = xrd.is_legacy();
        let Xrd { metadata, spec, .. } = xrd;
        let legacy = is_legacy.then(|| Legacy {
            claim_names: spec.claim_names,
            connection_secret_keys: spec.connection_secret_keys.unwrap_or_default(),
            delete_policy: spec.default_composite_delete_policy,
            is_claim: false,
        });
        let scope = if is_legacy {
            Scope::Cluster
        } else {
            spec.scope.unwrap_or(Scope::Namespaced)
        };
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
            function: None,
            default_revision_selector: spec.default_composition_revision_selector,
            update_policy: spec.default_composition_update_policy,
            crd_labels: spec.metadata.labels,
            crd_annotations: spec.metadata.annotations,
            legacy,
        });
        definition.spec = DefinitionSpec {
            group: spec.group,
            names: spec.names,
            scope: Some(scope),
            conversion: spec.conversion,
            preserve_unknown_fields: false,
            versions: spec.versions.into_iter().map(version).collect(),
        };
        definition
    }
}
