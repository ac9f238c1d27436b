//! What the emitters read: the registry's kinds, once every check has passed.

use kindsmith::model::{Definition, Node, Version};
use kindsmith::score;
use kindsmith_contract::Contract;
use kindsmith_yaml::Document;
use serde_json::Value;

pub(crate) struct Catalog<'a> {
    pub(crate) kinds: Vec<Kind<'a>>,
    pub(crate) settings: &'a [(&'static str, Node)],
    pub(crate) environments: &'a [(&'static str, Vec<Definition>)],
    pub(crate) contract: Contract,
}

impl<'a> Catalog<'a> {
    /// The versions that manifests can be written in.
    pub(crate) fn served(&self) -> impl Iterator<Item = &KindVersion<'a>> {
        self.kinds
            .iter()
            .flat_map(|kind| &kind.versions)
            .filter(|it| it.version.served)
    }
}

pub(crate) struct Kind<'a> {
    pub(crate) definition: &'a Definition,
    /// Its entry in the contract.
    pub(crate) about: kindsmith_contract::Kind,
    pub(crate) versions: Vec<KindVersion<'a>>,
}

/// `<group>_<plural>`, as controller-gen names a kind's files.
pub(crate) fn file_stem(definition: &Definition) -> String {
    format!("{}_{}", definition.spec.group, definition.spec.names.plural)
}

pub(crate) struct KindVersion<'a> {
    pub(crate) definition: &'a Definition,
    pub(crate) version: &'a Version,
    /// The schema as its author wrote it.
    pub(crate) root: &'a Node,
    /// The schema that the server has, which for an XRD holds Crossplane's fields too.
    pub(crate) installed_root: Node,
    pub(crate) examples: Vec<Example>,
    /// The first example, or one made up from the schema.
    pub(crate) starter: Value,
}

impl KindVersion<'_> {
    pub(crate) fn kind(&self) -> &str {
        &self.definition.spec.names.kind
    }

    pub(crate) fn api_version(&self) -> String {
        format!("{}/{}", self.definition.spec.group, self.version.name)
    }

    /// `<group>_<lower-case kind>_<version>`.
    pub(crate) fn file_stem(&self) -> String {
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
