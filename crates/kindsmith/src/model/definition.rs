//! A CustomResourceDefinition, around its schemas.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::wire::{is_unset, version_schema};
use super::{DefinitionNotes, Node, Origins, Scope, Strategy, VersionNotes};

/// A CustomResourceDefinition, without its `apiVersion`, `kind` and `status`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Definition {
    /// Its name, labels and annotations.
    pub metadata: DefinitionMeta,
    /// The kind that it defines.
    pub spec: DefinitionSpec,
    /// What Rust declared besides.
    #[serde(skip)]
    pub notes: DefinitionNotes,
}

impl Definition {
    #[doc(hidden)]
    pub fn converts_by_webhook(&self) -> bool {
        let conversion = self.spec.conversion.as_ref();
        conversion.is_some_and(|conversion| conversion.strategy == Some(Strategy::Webhook))
    }

    /// The `apiVersion` of a CRD's manifest.
    pub const API_VERSION: &str = "apiextensions.k8s.io/v1";
    /// The `kind` of a CRD's manifest.
    pub const KIND: &str = "CustomResourceDefinition";

    /// The version called `name`.
    pub fn version(&self, name: &str) -> Option<&Version> {
        self.spec
            .versions
            .iter()
            .find(|version| version.name == name)
    }

    /// The version that objects are stored in.
    pub fn storage_version(&self) -> Option<&Version> {
        self.spec.versions.iter().find(|version| version.storage)
    }
}

/// The metadata that a [`Definition`]'s author sets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct DefinitionMeta {
    /// `<plural>.<group>`.
    pub name: String,
    /// Labels of the definition itself.
    #[serde(skip_serializing_if = "is_unset")]
    pub labels: BTreeMap<String, String>,
    /// Annotations of the definition itself.
    #[serde(skip_serializing_if = "is_unset")]
    pub annotations: BTreeMap<String, String>,
}

/// The kind that a [`Definition`] defines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct DefinitionSpec {
    /// The API group.
    pub group: String,
    /// What the kind is called.
    pub names: Names,
    /// Where its objects live.
    #[serde(skip_serializing_if = "is_unset")]
    pub scope: Option<Scope>,
    /// How objects move between versions.
    #[serde(skip_serializing_if = "is_unset")]
    pub conversion: Option<Conversion>,
    /// Refused by the server when true.
    #[serde(skip_serializing_if = "is_unset")]
    pub preserve_unknown_fields: bool,
    /// Its versions.
    pub versions: Vec<Version>,
}

/// The names of a kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Names {
    /// The value of `kind` in its objects.
    pub kind: String,
    /// The kind of its lists; the server defaults it to `<kind>List`.
    #[serde(skip_serializing_if = "is_unset")]
    pub list_kind: String,
    /// Its name in URLs.
    pub plural: String,
    /// The server defaults it to the lower-cased kind.
    #[serde(skip_serializing_if = "is_unset")]
    pub singular: String,
    /// Abbreviations for kubectl.
    #[serde(skip_serializing_if = "is_unset")]
    pub short_names: Vec<String>,
    /// Groups of kinds that it belongs to, such as `all`.
    #[serde(skip_serializing_if = "is_unset")]
    pub categories: Vec<String>,
}

/// One version of a kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Version {
    /// Such as `v1beta1`.
    pub name: String,
    /// Whether clients can use it.
    pub served: bool,
    /// Whether objects are stored in it.
    pub storage: bool,
    /// Whether using it earns a warning.
    #[serde(skip_serializing_if = "is_unset")]
    pub deprecated: bool,
    /// That warning, in place of the server's own.
    #[serde(skip_serializing_if = "is_unset")]
    pub deprecation_warning: Option<String>,
    /// What `kubectl get` shows.
    #[serde(rename = "additionalPrinterColumns", skip_serializing_if = "is_unset")]
    pub columns: Vec<Column>,
    /// What field selectors can ask about.
    #[serde(skip_serializing_if = "is_unset")]
    pub selectable_fields: Vec<SelectableField>,
    /// Its `/status` and `/scale`.
    #[serde(skip_serializing_if = "is_unset")]
    pub subresources: Option<Subresources>,
    /// The schema of a whole object.
    #[serde(with = "version_schema", skip_serializing_if = "is_unset")]
    pub schema: Option<Node>,
    /// What Rust declared besides.
    #[serde(skip)]
    pub notes: VersionNotes,
}

impl Version {
    /// Whether `status` is written through its own subresource only.
    pub fn has_status_subresource(&self) -> bool {
        self.subresources
            .as_ref()
            .is_some_and(|subresources| subresources.status.is_some())
    }

    /// The scale subresource.
    pub fn scale(&self) -> Option<&Scale> {
        self.subresources.as_ref()?.scale.as_ref()
    }
}

/// A column of `kubectl get`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Column {
    /// Its heading.
    pub name: String,
    /// `integer`, `number`, `string`, `boolean` or `date`.
    #[serde(rename = "type", skip_serializing_if = "is_unset")]
    pub ty: String,
    /// A hint on how to print it.
    #[serde(skip_serializing_if = "is_unset")]
    pub format: String,
    /// What it shows.
    #[serde(skip_serializing_if = "is_unset")]
    pub description: String,
    /// Above 0, it is shown only with `-o wide`.
    #[serde(skip_serializing_if = "is_unset")]
    pub priority: i32,
    /// Where its value is.
    pub json_path: String,
    #[serde(skip)]
    pub(crate) origins: Origins,
}

/// A field that `--field-selector` can ask about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct SelectableField {
    /// Where it is, such as `.spec.owner`.
    pub json_path: String,
    #[serde(skip)]
    pub(crate) origins: Origins,
}

/// The subresources of a version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Subresources {
    /// `/status`.
    #[serde(skip_serializing_if = "is_unset")]
    pub status: Option<StatusSubresource>,
    /// `/scale`.
    #[serde(skip_serializing_if = "is_unset")]
    pub scale: Option<Scale>,
}

/// The status subresource, which has no settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StatusSubresource {}

/// The fields behind the scale subresource.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Scale {
    /// The wanted count, below `.spec`.
    pub spec_replicas_path: String,
    /// The observed count, below `.status`.
    pub status_replicas_path: String,
    /// The pods' label selector, as a string.
    #[serde(skip_serializing_if = "is_unset")]
    pub label_selector_path: Option<String>,
}

/// How the server converts between a kind's versions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Conversion {
    /// Whether it calls a webhook.
    #[serde(skip_serializing_if = "is_unset")]
    pub strategy: Option<Strategy>,
    /// That webhook.
    #[serde(skip_serializing_if = "is_unset")]
    pub webhook: Option<Webhook>,
}

/// A conversion webhook.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Webhook {
    /// How to reach it.
    #[serde(skip_serializing_if = "is_unset")]
    pub client_config: Option<ClientConfig>,
    /// The versions of ConversionReview that it speaks.
    #[serde(skip_serializing_if = "is_unset")]
    pub conversion_review_versions: Vec<String>,
}

/// The address of a webhook: a URL or a Service.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ClientConfig {
    /// An `https` URL.
    #[serde(skip_serializing_if = "is_unset")]
    pub url: Option<String>,
    /// A Service in the cluster.
    #[serde(skip_serializing_if = "is_unset")]
    pub service: Option<ServiceReference>,
    /// The certificates to trust: PEM, in base64.
    #[serde(skip_serializing_if = "is_unset")]
    pub ca_bundle: Option<String>,
}

/// The Service in front of a webhook.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ServiceReference {
    /// Its namespace.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// The URL path to post to.
    #[serde(skip_serializing_if = "is_unset")]
    pub path: Option<String>,
    /// Its port; the server defaults it to 443.
    #[serde(skip_serializing_if = "is_unset")]
    pub port: Option<i32>,
}
