//! What the emitters read: the registry's kinds, once every check has passed.

use std::borrow::Cow;

use kindsmith::model::{Definition, Node, Version};
use kindsmith::operator::Declarations;
use kindsmith::{NarrowedKinds, SettingsSchema, score};
use kindsmith_contract::Contract;
use kindsmith_validate::Kubernetes;
use kindsmith_yaml::Document;
use serde_json::Value;

/// All that a registry declares, after every check has passed.
pub struct CheckedApi<'a> {
    pub(crate) kinds: Vec<Kind<'a>>,
    pub(crate) settings: Vec<SettingsSchema<'a>>,
    pub(crate) environments: Vec<NarrowedKinds<'a>>,
    pub(crate) operator: &'a Declarations,
    pub(crate) contract: Contract,
    pub(crate) kubernetes: Kubernetes,
    pub(crate) channels: Vec<CheckedChannel<'a>>,
    /// The definitions of `kinds` with every gate open.
    pub(crate) with_all_gates: &'a [Definition],
}

/// The kinds as one channel has them.
pub struct CheckedChannel<'a> {
    pub(crate) name: &'a str,
    pub(crate) api: CheckedApi<'a>,
}

impl<'a> CheckedChannel<'a> {
    /// The name that it was registered under.
    pub fn name(&self) -> &str {
        self.name
    }

    /// Its kinds. It has no channels of its own.
    pub fn api(&self) -> &CheckedApi<'a> {
        &self.api
    }
}

impl<'a> CheckedApi<'a> {
    /// Every kind, sorted by group and kind.
    pub fn kinds(&self) -> impl Iterator<Item = &Kind<'a>> {
        self.kinds.iter()
    }

    /// Every version of every kind that manifests can be written in.
    pub fn served(&self) -> impl Iterator<Item = &KindVersion<'a>> {
        self.kinds()
            .flat_map(Kind::versions)
            .filter(|version| version.version.served)
    }

    /// The channels. Only they have the fields, variants and rules with a gate.
    pub fn channels(&self) -> impl Iterator<Item = &CheckedChannel<'a>> {
        self.channels.iter()
    }

    /// The whole API as `contract.json` has it, with each field's constraints in words.
    pub fn contract(&self) -> &Contract {
        &self.contract
    }
}

/// One kind, with all of its versions.
pub struct Kind<'a> {
    pub(crate) definition: &'a Definition,
    /// Its entry in the contract.
    pub(crate) about: kindsmith_contract::Kind,
    pub(crate) versions: Vec<KindVersion<'a>>,
}

impl<'a> Kind<'a> {
    /// Its CRD. For a Crossplane composite, this is what the XRD is made from.
    pub fn definition(&self) -> &'a Definition {
        self.definition
    }

    /// Its versions in the order of registration, served or not.
    pub fn versions(&self) -> impl Iterator<Item = &KindVersion<'a>> {
        self.versions.iter()
    }
}

/// `<group>_<plural>`, as controller-gen names a kind's files.
pub(crate) fn file_stem(definition: &Definition) -> String {
    format!("{}_{}", definition.spec.group, definition.spec.names.plural)
}

/// One version of a kind.
pub struct KindVersion<'a> {
    pub(crate) definition: &'a Definition,
    pub(crate) version: &'a Version,
    /// The schema as its author wrote it.
    pub(crate) root: &'a Node,
    /// The schema that the server has, which for an XRD holds Crossplane's fields too.
    pub(crate) installed_root: Cow<'a, Node>,
    pub(crate) examples: Vec<Example>,
    /// The first example, or one made up from the schema.
    pub(crate) starter: Value,
}

impl<'a> KindVersion<'a> {
    /// The kind's name, such as `Widget`.
    pub fn kind(&self) -> &str {
        &self.definition.spec.names.kind
    }

    /// The group and version, such as `example.com/v1`.
    pub fn api_version(&self) -> String {
        format!("{}/{}", self.definition.spec.group, self.version.name)
    }

    /// The CRD of the whole kind.
    pub fn definition(&self) -> &'a Definition {
        self.definition
    }

    /// This version's entry in the CRD: its name, columns and subresources.
    pub fn version(&self) -> &'a Version {
        self.version
    }

    /// The schema of a whole object. Each node's `notes` have its doc comment and its line of Rust.
    pub fn schema(&self) -> &'a Node {
        self.root
    }

    /// The manifests that were declared as its examples. Each is valid.
    pub fn examples(&self) -> impl Iterator<Item = &Value> {
        self.examples.iter().map(|example| &example.document.value)
    }

    /// A name for this version's files: `<group>_<lower-case kind>_<version>`.
    pub fn file_stem(&self) -> String {
        format!(
            "{}_{}_{}",
            self.definition.spec.group,
            self.kind().to_lowercase(),
            self.version.name
        )
    }

    /// The editor schema's path, in the layout that kubeconform reads.
    pub(crate) fn schema_path(&self) -> String {
        format!(
            "jsonschema/{}/{}_{}.json",
            self.definition.spec.group,
            self.kind().to_lowercase(),
            self.version.name
        )
    }

    pub(crate) fn example_path(&self) -> String {
        format!("examples/{}.yaml", self.file_stem())
    }
}

/// A valid manifest.
pub(crate) struct Example {
    pub(crate) document: Document,
    /// Its text, with plain line ends.
    pub(crate) text: String,
    /// The manifest as a Score file, where its version is mapped.
    pub(crate) score: Option<score::Document>,
}

impl Example {
    pub(crate) fn name(&self) -> &str {
        self.document
            .name()
            .or(self.document.value["metadata"]["generateName"].as_str())
            .unwrap_or_default()
    }

    pub(crate) fn score_path(&self) -> String {
        format!("score/{}.score.yaml", self.name())
    }
}
