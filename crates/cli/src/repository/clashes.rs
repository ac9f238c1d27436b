//! What is wrong only beside an earlier document: the same object again, or a name that is taken.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use kindsmith::diagnostic::{Code, Diagnostic, Path};
use kindsmith_validate::definition;
use kindsmith_yaml::Document;
use serde_json::Value;

/// What one document lays claim to.
pub(super) struct Claims {
    /// Without its value, to give findings their lines.
    document: Document,
    /// A hash of its group, kind, namespace and name, since a stream may have millions.
    identity: u64,
    /// For a definition, the names that it takes.
    names: Vec<Name>,
}

/// A name that a definition takes in its group.
struct Name {
    key: Key,
    definition: String,
    path: Path,
}

/// Kinds and resources have a set of names each.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Kind { group: String, name: String },
    Resource { group: String, name: String },
}

impl Claims {
    /// An object without a name claims nothing.
    pub(super) fn of(document: &mut Document) -> Option<Self> {
        let api_version = document.value["apiVersion"].as_str()?;
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        let namespace = document.value["metadata"]["namespace"].as_str();
        let name = document.name().filter(|name| !name.is_empty())?;
        let mut hasher = DefaultHasher::new();
        (
            group,
            document.kind()?,
            namespace.unwrap_or("default"),
            name,
        )
            .hash(&mut hasher);

        let mut names = Vec::new();
        if definition::is_definition(&document.value) {
            for field in ["names", "claimNames"] {
                names.extend(names_under(field, &document.value["spec"], name));
            }
        }
        let value = document.value.take();
        let without_value = document.clone();
        document.value = value;
        Some(Self {
            document: without_value,
            identity: hasher.finish(),
            names,
        })
    }

    /// A definition that is refused takes no name.
    pub(super) fn without_names(self) -> Self {
        Self {
            names: Vec::new(),
            ..self
        }
    }
}

/// The names under `field` of a definition's `spec`, with those that the server derives.
fn names_under(field: &str, spec: &Value, definition: &str) -> Vec<Name> {
    let written = &spec[field];
    let (Some(group), Some(kind)) = (spec["group"].as_str(), written["kind"].as_str()) else {
        return Vec::new();
    };
    let of_kind = |name: String| Key::Kind {
        group: group.to_owned(),
        name,
    };
    let of_resource = |name: String| Key::Resource {
        group: group.to_owned(),
        name,
    };
    let text = |key: &str| {
        written[key]
            .as_str()
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
    };
    let at = |key: &str| Path::from(["spec", field, key]);

    let mut keys = vec![(of_kind(kind.to_owned()), at("kind"))];
    keys.extend(text("plural").map(|name| (of_resource(name), at("plural"))));
    keys.push(match text("singular") {
        Some(name) => (of_resource(name), at("singular")),
        None => (of_resource(kind.to_lowercase()), at("kind")),
    });
    keys.push(match text("listKind") {
        Some(name) => (of_kind(name), at("listKind")),
        None => (of_kind(format!("{kind}List")), at("kind")),
    });
    for (index, name) in written["shortNames"]
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
    {
        keys.extend(
            name.as_str()
                .map(|name| (of_resource(name.to_owned()), at("shortNames").join(index))),
        );
    }

    let definition = definition.to_owned();
    let name = |(key, path)| Name {
        key,
        definition: definition.clone(),
        path,
    };
    keys.into_iter().map(name).collect()
}

/// The claims of the documents so far.
#[derive(Default)]
pub(super) struct Clashes {
    file: Arc<str>,
    /// How often the file has had each object.
    objects_in_file: HashMap<u64, usize>,
    owners: HashMap<Key, Owner>,
}

struct Owner {
    definition: String,
    file: Arc<str>,
}

impl Clashes {
    /// Records the `claims` of the next document, and returns the findings about it.
    pub(super) fn review(&mut self, claims: Claims) -> Vec<Diagnostic> {
        let Claims {
            document,
            identity,
            names,
        } = claims;
        let file = document.source().file();
        if *file != self.file {
            self.file = file.clone();
            self.objects_in_file = HashMap::new();
        }

        let mut found = Vec::new();
        let count = self.objects_in_file.entry(identity).or_default();
        *count += 1;
        // One warning says it, however many copies follow.
        if *count == 2 {
            let message =
                "an earlier document in this file is the same object, which this replaces";
            let hint = "rename one of them, or remove it".to_owned();
            let warning = Diagnostic::new(Code::RepeatedObject, message).hint(hint);
            found.push(warning.at(["metadata", "name"].into()));
        }
        for name in names {
            // The names that are derived from a kind clash whenever it does.
            let is_reported = found.iter().any(|earlier| earlier.path == name.path);
            found.extend(self.take(name).filter(|_| !is_reported));
        }
        found
            .into_iter()
            .map(|found| document.locate(found))
            .collect()
    }

    fn take(&mut self, name: Name) -> Option<Diagnostic> {
        let owner = self
            .owners
            .entry(name.key.clone())
            .or_insert_with(|| Owner {
                definition: name.definition.clone(),
                file: self.file.clone(),
            });
        if owner.definition == name.definition {
            return None;
        }
        let (Key::Kind { name: text, .. } | Key::Resource { name: text, .. }) = &name.key;
        let message = format!(
            "`{text}` is already a name of {}, in {}; the server never serves the second of the two",
            owner.definition, owner.file
        );
        let hint = "give each kind of a group its own names".to_owned();
        Some(
            Diagnostic::new(Code::NameClash, message)
                .at(name.path)
                .hint(hint),
        )
    }
}
