//! Built-in kinds in the form of CRDs, for `kindsmith explain`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use kindsmith::model::{Additional, Definition, Items, Node, Scope, Type, Version};
use kindsmith_core_schemas::{Field, Release, Shape, reference_url, schemas};

use crate::serving::{self, Served};

/// Manifests of the most common kinds, as one YAML stream.
pub const EXAMPLES: &str = include_str!("../examples.yaml");

/// Each kind that `release` can serve, with its preferred version as the stored one. The core group
/// comes last.
pub fn definitions(release: Release) -> Vec<Definition> {
    let mut kinds = BTreeMap::<_, Vec<Served>>::new();
    for served in serving::all(release) {
        let (group, kind) = (&served.identity.group, &served.identity.kind);
        let versions = kinds.entry((group.is_empty(), group, kind)).or_default();
        versions.push(served);
        versions.sort_by_key(|served| Reverse(served.rank()));
    }
    let kinds = kinds.values();
    kinds
        .map(|versions| definition(versions, release))
        .collect()
}

/// The scope of a built-in `kind`, if any release has it.
pub fn scope(group: &str, kind: &str) -> Option<Scope> {
    let releases = schemas().releases().iter();
    let mut served = releases.flat_map(|&release| serving::called(kind, release));
    let served = served.find(|served| served.identity.group == group)?;
    Some(scope_of(served))
}

fn scope_of(served: Served) -> Scope {
    if served.resource.namespaced {
        Scope::Namespaced
    } else {
        Scope::Cluster
    }
}

fn definition(versions: &[Served], release: Release) -> Definition {
    let mut definition = Definition::default();
    let spec = &mut definition.spec;
    for served in versions {
        let mut version = Version::default();
        version.name.clone_from(&served.identity.version);
        version.served = true;
        version.storage = spec.versions.is_empty();
        version.schema = Some(root(*served, release));
        spec.versions.push(version);
    }
    if let Some(served) = versions.first() {
        spec.group.clone_from(&served.identity.group);
        spec.names.kind.clone_from(&served.identity.kind);
        spec.names.plural.clone_from(&served.resource.name);
        spec.names
            .short_names
            .clone_from(&served.resource.short_names);
        spec.scope = Some(scope_of(*served));
    }
    definition
}

fn root(served: Served, release: Release) -> Node {
    let mut builder = Builder {
        release,
        enclosing: Vec::new(),
    };
    let mut root = builder.named(served.type_name);
    root.properties.shift_remove("metadata");
    let link = reference_url(served.type_name).unwrap_or_default();
    root.description = Some(format!("Built into Kubernetes {release}.\n\n{link}"));
    root
}

struct Builder {
    release: Release,
    /// The types that are being built. A CRD's schema contains itself.
    enclosing: Vec<&'static str>,
}

impl Builder {
    fn named(&mut self, name: &'static str) -> Node {
        let mut node = Node::of(Type::Object);
        let history = schemas().history(name);
        let Some(history) = history.filter(|_| !self.enclosing.contains(&name)) else {
            return node;
        };
        let facts = history.facts_in(self.release);
        if let Some(shape) = facts.and_then(|facts| facts.shape.as_ref()) {
            return self.of(shape, &[]);
        }

        self.enclosing.push(name);
        for field in history.fields_in(self.release) {
            if field.required {
                node.required.push(field.name.clone());
            }
            node.properties
                .insert(field.name.clone(), self.field(field));
        }
        self.enclosing.pop();
        node
    }

    fn field(&mut self, field: &'static Field) -> Node {
        let mut node = self.of(&field.shape, &field.values);
        node.default.clone_from(&field.default);
        node
    }

    /// `values` are those that a string inside `shape` may have.
    fn of(&mut self, shape: &'static Shape, values: &[String]) -> Node {
        let formatted = |ty, format: &str| {
            let mut node = Node::of(ty);
            node.format = Some(format.to_owned());
            node
        };
        let mut node = Node::default();
        match shape {
            Shape::Ref(name) => return self.named(name),
            Shape::Int32 => return formatted(Type::Integer, "int32"),
            Shape::Int64 => return formatted(Type::Integer, "int64"),
            Shape::Bytes => return formatted(Type::String, "byte"),
            Shape::Time => return formatted(Type::String, "date-time"),
            Shape::Boolean => node.ty = Some(Type::Boolean),
            Shape::Double => node.ty = Some(Type::Number),
            Shape::Object => node.ty = Some(Type::Object),
            Shape::Any => {}
            Shape::IntOrString => node.int_or_string = true,
            Shape::Quantity => {
                node.int_or_string = true;
                node.description = Some("A quantity, such as `500m` or `1Gi`.".to_owned());
            }
            Shape::String => {
                node.ty = Some(Type::String);
                node.allowed = values.iter().map(|value| value.as_str().into()).collect();
            }
            Shape::List(item) => {
                node.ty = Some(Type::Array);
                node.items = Some(Items::Each(Box::new(self.of(item, values))));
            }
            Shape::Map(entry) => {
                node.ty = Some(Type::Object);
                let entry = Box::new(self.of(entry, values));
                node.additional_properties = Some(Additional::Schema(entry));
            }
        }
        node
    }
}
