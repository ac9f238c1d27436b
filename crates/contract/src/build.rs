//! Builds a contract from definitions.

use kindsmith::diagnostic::Code;
use kindsmith::model::{self, ConditionFacts, Definition, Facts, Node, Role, Scope};
use kindsmith_validate::{Validator, sample_manifest};
use serde_json::{Value, json};

use crate::words::{doc, one_line, summary};
use crate::{
    Condition, Contract, Deletion, Environment, Kind, Meaning, NarrowedField, Outputs, Setting,
    UseCase, Version,
};

impl Contract {
    /// The contract of `kinds`, without environments.
    pub fn of(kinds: &[Definition]) -> Self {
        let versions = kinds.iter().flat_map(|kind| &kind.spec.versions);
        let use_cases = versions.flat_map(|version| version.notes.facts.use_cases());
        Self {
            format: Self::FORMAT,
            kinds: kinds.iter().map(describe_kind).collect(),
            use_cases: use_cases
                .map(|declared| use_case(declared.task, declared.manifests.text))
                .collect(),
            environments: Vec::new(),
        }
    }

    /// The contract of `kinds`. Each of `environments` has a name, and the kinds as they are there.
    #[deprecated(note = "use `Contract::of` and `Contract::add_environment`")]
    pub fn new(kinds: &[Definition], environments: &[(&str, Vec<Definition>)]) -> Self {
        let mut contract = Self::of(kinds);
        for (name, narrowed) in environments {
            contract.add_environment(name, narrowed);
        }
        contract
    }

    /// Adds an environment. `kinds` are this contract's kinds as they are there, in the same order.
    pub fn add_environment(&mut self, name: &str, kinds: &[Definition]) {
        let mut narrowed = Vec::new();
        for (kind, definition) in self.kinds.iter().zip(kinds) {
            for (usual, version) in kind.versions.iter().zip(served(definition)) {
                let fields = fields_and_rules(version).fields;
                for (usual_field, field) in usual.fields.iter().zip(fields) {
                    if field != *usual_field {
                        narrowed.push(NarrowedField {
                            api_version: usual.api_version.clone(),
                            kind: kind.kind.clone(),
                            field,
                        });
                    }
                }
            }
        }
        let name = name.to_owned();
        self.environments.push(Environment { name, narrowed });
    }

    /// The contract as it holds in the environment `name`, if there is one.
    pub fn in_environment(mut self, name: &str) -> Option<Self> {
        let environment = self.environments.iter().find(|other| other.name == name)?;
        for narrowed in &environment.narrowed {
            let field = self
                .kinds
                .iter_mut()
                .filter(|kind| kind.kind == narrowed.kind)
                .flat_map(|kind| &mut kind.versions)
                .filter(|version| version.api_version == narrowed.api_version)
                .flat_map(|version| &mut version.fields)
                .find(|field| field.path == narrowed.field.path);
            if let Some(field) = field {
                field.clone_from(&narrowed.field);
            }
        }
        Some(self)
    }
}

fn describe_kind(definition: &Definition) -> Kind {
    let spec = &definition.spec;
    let mut kind = Kind {
        kind: spec.names.kind.clone(),
        group: spec.group.clone(),
        plural: spec.names.plural.clone(),
        short_names: spec.names.short_names.clone(),
        namespaced: spec.scope != Some(Scope::Cluster),
        summary: summary(definition),
        versions: served(definition)
            .map(|version| describe_version(definition, version))
            .collect(),
        ..Kind::default()
    };

    if let Some(stored) = definition.storage_version() {
        let no_schema = Node::default();
        let root = stored.schema.as_ref().unwrap_or(&no_schema);
        let facts = &stored.notes.facts;
        kind.description = doc(root).to_owned();
        kind.outputs = outputs(facts, root);
        kind.condition = facts.condition.as_ref().map(condition);
        kind.deletion = deletion(facts, root);
    }
    kind
}

fn outputs(facts: &Facts, root: &Node) -> Option<Outputs> {
    let keys = facts.outputs();
    let keys: Vec<_> = keys
        .map(|output| meaning(output.key, output.meaning))
        .collect();
    if keys.is_empty() {
        return None;
    }
    let mut outputs = Outputs {
        keys,
        ..Outputs::default()
    };
    for (path, _, role) in root.fields_with_roles() {
        if let Role::SecretName(default_name) = role {
            outputs.secret_name = Some(default_name.clone());
            outputs.secret_name_field = Some(path.join("."));
            break;
        }
    }
    Some(outputs)
}

fn condition(facts: &ConditionFacts) -> Condition {
    let reasons = facts.reasons.iter().map(|reason| {
        let doc = reason.doc.as_deref().unwrap_or_default();
        meaning(&reason.value, doc)
    });
    Condition {
        ty: facts.ty.clone(),
        ready: facts.ready.clone(),
        reasons: reasons.collect(),
    }
}

fn deletion(facts: &Facts, root: &Node) -> Option<Deletion> {
    let mut deletion = Deletion {
        effect: facts.deletion.clone().unwrap_or_default(),
        ..Deletion::default()
    };
    for (path, field, role) in root.fields_with_roles() {
        if *role == Role::Deletion {
            deletion.field = Some(path.join("."));
            deletion.default = field.default.clone();
            break;
        }
    }
    (deletion != Deletion::default()).then_some(deletion)
}

fn meaning(value: &str, text: &str) -> Meaning {
    Meaning {
        value: value.into(),
        meaning: one_line(text),
    }
}

/// The served versions, with the stored one first.
fn served(definition: &Definition) -> impl Iterator<Item = &model::Version> {
    let versions = &definition.spec.versions;
    let stored = versions.iter().filter(|version| version.storage);
    let others = versions.iter().filter(|version| !version.storage);
    stored.chain(others).filter(|version| version.served)
}

fn describe_version(definition: &Definition, version: &model::Version) -> Version {
    let mut described = fields_and_rules(version);
    described.api_version = format!("{}/{}", definition.spec.group, version.name);
    if version.deprecated {
        described.deprecated = Some(version.deprecation_warning.clone().unwrap_or_default());
    }

    for example in &version.notes.examples {
        described.examples.push(plain_text(example.text));
    }
    if described.examples.is_empty() {
        described
            .examples
            .extend(made_up_example(definition, version));
    }
    described
}

/// A manifest made from the schema. If it is not valid, comments above it say what to fill in.
fn made_up_example(definition: &Definition, version: &model::Version) -> Option<String> {
    let mut object = sample_manifest(definition, version);
    if definition.notes.composite.is_some() && object["spec"].is_null() {
        // Crossplane requires a `spec`, even where the XRD declares none.
        object["spec"] = json!({});
    }
    object.sort_all_objects();
    let manifest = kindsmith_yaml::to_string(&object).ok()?;

    let verdict = Validator::new(definition.clone()).create(object);
    let mut notes = String::new();
    for error in verdict.errors() {
        if error.code != Code::RulesNotChecked {
            notes += &format!("# To fill in: {}\n", one_line(&error.to_string()));
        }
    }
    Some(notes + &manifest)
}

fn fields_and_rules(version: &model::Version) -> Version {
    let root = version.schema.as_ref();
    root.map(Version::of_schema).unwrap_or_default()
}

fn use_case(task: &str, manifests: &str) -> UseCase {
    let mut settings = Vec::new();
    for mut document in kindsmith_yaml::read("", manifests).into_iter().flatten() {
        document.value.sort_all_objects();
        let kind = document.kind().unwrap_or_default();
        add_settings(kind, "spec", &document.value["spec"], &mut settings);
    }
    UseCase {
        task: task.to_owned(),
        settings,
        manifests: plain_text(manifests),
    }
}

/// Adds a setting for each scalar, and each list of scalars, at or below `path`.
fn add_settings(kind: &str, path: &str, value: &Value, settings: &mut Vec<Setting>) {
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                add_settings(kind, &format!("{path}.{name}"), field, settings);
            }
        }
        Value::Array(items) if items.iter().any(Value::is_object) => {
            for item in items {
                add_settings(kind, &format!("{path}[]"), item, settings);
            }
        }
        _ => settings.push(Setting {
            kind: kind.to_owned(),
            field: path.to_owned(),
            value: value.clone(),
        }),
    }
}

/// An included file's text, the same on any checkout: no byte order mark, and LF line ends.
fn plain_text(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}
