//! Builds a contract from definitions.

use std::collections::BTreeSet;

use kindsmith::model::{self, Definition, Node, Role, Scope};
use kindsmith_validate::sample;
use serde_json::{Value, json};

use crate::words::{bounds, code, doc, one_line, summary, type_name, value_meaning};
use crate::{
    Condition, Contract, Deletion, Environment, Field, Kind, Meaning, NarrowedField, Outputs, Rule,
    Setting, UseCase, Version,
};

/// What every object has, and so needs no explaining.
const ENVELOPE: [&str; 3] = ["apiVersion", "kind", "metadata"];

impl Contract {
    /// The contract of `kinds`. Each of `environments` has a name, and the same kinds as they are there.
    pub fn new(kinds: &[Definition], environments: &[(&str, Vec<Definition>)]) -> Self {
        let versions = kinds.iter().flat_map(|kind| &kind.spec.versions);
        let use_cases = versions.flat_map(|version| &version.notes.facts.use_cases);
        Self {
            format: Self::FORMAT,
            use_cases: use_cases
                .map(|(task, manifests)| use_case(task, manifests.text))
                .collect(),
            environments: environments
                .iter()
                .map(|(name, narrowed)| environment(name, kinds, narrowed))
                .collect(),
            kinds: kinds.iter().map(Kind::new).collect(),
        }
    }

    /// The contract as it holds in the environment `name`, if there is one.
    pub fn in_environment(mut self, name: &str) -> Option<Self> {
        for narrowed in &self
            .environments
            .iter()
            .find(|it| it.name == name)?
            .narrowed
        {
            let versions = self
                .kinds
                .iter_mut()
                .filter(|it| it.kind == narrowed.kind)
                .flat_map(|kind| &mut kind.versions);
            let fields = versions
                .filter(|it| it.api_version == narrowed.api_version)
                .flat_map(|it| &mut it.fields);
            fields
                .filter(|it| it.path == narrowed.field.path)
                .for_each(|field| field.clone_from(&narrowed.field));
        }
        Some(self)
    }
}

impl Kind {
    /// What the contract says about `definition`.
    fn new(definition: &Definition) -> Self {
        let (spec, stored) = (&definition.spec, definition.storage_version());
        let root = stored.and_then(|version| version.schema.as_ref());
        let facts = stored
            .map(|version| version.notes.facts.clone())
            .unwrap_or_default();
        let roles = root.map(Node::fields_with_roles).unwrap_or_default();
        let secret = roles.iter().find_map(|(path, _, role)| match role {
            Role::SecretName(otherwise) => Some((path.join("."), otherwise.clone())),
            _ => None,
        });
        let chooser = roles.iter().find(|(.., role)| **role == Role::Deletion);
        let deletion = Deletion {
            effect: facts.deletion.unwrap_or_default(),
            field: chooser.map(|(path, ..)| path.join(".")),
            default: chooser.and_then(|(_, field, _)| field.default.clone()),
        };
        let meaning = |value: &str, meaning: &str| Meaning {
            value: value.into(),
            meaning: one_line(meaning),
        };
        let (secret_name_field, secret_name) = secret.unzip();
        let keys: Vec<_> = facts
            .outputs
            .iter()
            .map(|(key, text)| meaning(key, text))
            .collect();
        Self {
            kind: spec.names.kind.clone(),
            group: spec.group.clone(),
            plural: spec.names.plural.clone(),
            short_names: spec.names.short_names.clone(),
            namespaced: spec.scope != Some(Scope::Cluster),
            summary: summary(definition),
            description: root.map_or("", doc).to_owned(),
            outputs: (!keys.is_empty()).then_some(Outputs {
                secret_name,
                secret_name_field,
                keys,
            }),
            condition: facts.condition.map(|it| Condition {
                reasons: it
                    .reasons
                    .iter()
                    .map(|reason| meaning(&reason.value, reason.doc.as_deref().unwrap_or_default()))
                    .collect(),
                ty: it.ty,
                ready: it.ready,
            }),
            deletion: Some(deletion).filter(|it| *it != Deletion::default()),
            versions: served(definition)
                .map(|version| described(definition, version))
                .collect(),
        }
    }
}

/// The stored version first.
fn served(definition: &Definition) -> impl Iterator<Item = &model::Version> {
    let (stored, others): (Vec<_>, Vec<_>) = definition
        .spec
        .versions
        .iter()
        .partition(|version| version.storage);
    stored
        .into_iter()
        .chain(others)
        .filter(|version| version.served)
}

fn described(definition: &Definition, version: &model::Version) -> Version {
    let api_version = format!("{}/{}", definition.spec.group, version.name);
    let mut examples: Vec<_> = version
        .notes
        .examples
        .iter()
        .map(|example| plain_text(example.text))
        .collect();
    if examples.is_empty() {
        let spec = version
            .schema
            .as_ref()
            .and_then(|root| root.properties.get("spec"))
            .map(sample);
        let mut object = json!({ "apiVersion": api_version, "kind": definition.spec.names.kind, "metadata": { "name": "example" }, "spec": spec });
        object.sort_all_objects();
        examples.extend(kindsmith_yaml::to_string(&object).ok());
    }
    Version {
        deprecated: version
            .deprecated
            .then(|| version.deprecation_warning.clone().unwrap_or_default()),
        api_version,
        examples,
        ..version
            .schema
            .as_ref()
            .map(Version::of_schema)
            .unwrap_or_default()
    }
}

impl Version {
    /// The fields and rules of `root`, and nothing else.
    #[doc(hidden)]
    pub fn of_schema(root: &Node) -> Self {
        let places = root.places();
        let is_envelope =
            |path: &str| root.properties.contains_key("apiVersion") && ENVELOPE.contains(&path);
        let mut fields = Vec::new();
        add_fields(root, "", &mut fields);
        fields.retain(|field| !is_envelope(&field.path));
        let rules = places.iter().flat_map(|(path, node)| {
            node.rules
                .iter()
                .filter(|rule| !rule.notes.from_immutable)
                .map(move |rule| Rule {
                    on: path.clone(),
                    message: rule
                        .message
                        .clone()
                        .or_else(|| rule.message_expression.as_deref().map(code))
                        .unwrap_or_default(),
                    cel: rule.rule.clone(),
                })
        });
        Self {
            fields,
            rules: rules.collect(),
            ..Self::default()
        }
    }
}

fn add_fields(object: &Node, prefix: &str, fields: &mut Vec<Field>) {
    let required = BTreeSet::from_iter(&object.required);
    for (name, node) in &object.properties {
        let path = format!("{prefix}.{name}");
        fields.push(field(
            path.strip_prefix('.').unwrap_or(&path),
            node,
            required.contains(name),
        ));
        add_fields(node, &path, fields);
    }
    object
        .item()
        .into_iter()
        .for_each(|item| add_fields(item, &format!("{prefix}[]"), fields));
    object
        .map_values()
        .into_iter()
        .for_each(|values| add_fields(values, &format!("{prefix}.*"), fields));
}

fn field(path: &str, node: &Node, is_required: bool) -> Field {
    let layers: Vec<_> = std::iter::successors(Some(node), |node| node.element()).collect();
    let of_layer = |(depth, layer): (usize, &&Node)| {
        bounds(layer)
            .into_iter()
            .map(move |phrase| "each: ".repeat(depth) + &phrase)
    };
    let innermost = layers[layers.len() - 1];
    let says_it_never_changes = |rule: &model::Rule| {
        matches!(
            &*rule.rule.replace(' ', ""),
            "self==oldSelf" | "oldSelf==self"
        )
    };
    Field {
        path: path.to_owned(),
        ty: type_name(node),
        required: is_required && node.default.is_none(),
        immutable: node.rules.iter().any(says_it_never_changes),
        default: node.default.clone(),
        bounds: layers.iter().enumerate().flat_map(of_layer).collect(),
        values: innermost
            .allowed
            .iter()
            .map(|value| Meaning {
                value: value.clone(),
                meaning: value_meaning(innermost, value),
            })
            .collect(),
        title: node.title.clone(),
        description: doc(node).to_owned(),
        deprecated: node.notes.deprecated.clone(),
        example: node.example.clone(),
        link: node
            .external_docs
            .as_ref()
            .and_then(|docs| docs.url.clone()),
    }
}

fn use_case(task: &str, manifests: &str) -> UseCase {
    fn leaves(kind: &str, path: &str, value: &Value, settings: &mut Vec<Setting>) {
        match value {
            Value::Object(fields) => fields
                .iter()
                .for_each(|(name, inner)| leaves(kind, &format!("{path}.{name}"), inner, settings)),
            Value::Array(items) if items.iter().any(Value::is_object) => {
                items
                    .iter()
                    .for_each(|item| leaves(kind, &format!("{path}[]"), item, settings));
            }
            _ => settings.push(Setting {
                kind: kind.to_owned(),
                field: path.to_owned(),
                value: value.clone(),
            }),
        }
    }
    let mut settings = Vec::new();
    for mut document in kindsmith_yaml::read("", manifests).into_iter().flatten() {
        document.value.sort_all_objects();
        leaves(
            document.kind().unwrap_or_default(),
            "spec",
            &document.value["spec"],
            &mut settings,
        );
    }
    UseCase {
        task: task.to_owned(),
        settings,
        manifests: plain_text(manifests),
    }
}

fn environment(name: &str, kinds: &[Definition], narrowed: &[Definition]) -> Environment {
    let mut environment = Environment {
        name: name.to_owned(),
        narrowed: Vec::new(),
    };
    for (usual, here) in kinds
        .iter()
        .zip(narrowed)
        .filter(|(usual, here)| usual != here)
    {
        for (before, after) in served(usual).zip(served(here)) {
            let [usual_fields, fields] = [before, after].map(|it| {
                it.schema
                    .as_ref()
                    .map(Version::of_schema)
                    .unwrap_or_default()
                    .fields
            });
            let differing = usual_fields
                .into_iter()
                .zip(fields)
                .filter(|(usual, field)| usual != field);
            environment
                .narrowed
                .extend(differing.map(|(_, field)| NarrowedField {
                    api_version: format!("{}/{}", here.spec.group, after.name),
                    kind: here.spec.names.kind.clone(),
                    field,
                }));
        }
    }
    environment
}

/// An included file as it is on any checkout.
fn plain_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}
