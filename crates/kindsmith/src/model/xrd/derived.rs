//! The CRD that Crossplane makes of an XRD.
#![expect(dead_code, reason = "the structs here are only described, never built")]

use std::collections::BTreeMap;

use super::Composite;
use crate::model::{Column, Definition, Node, Scope, StatusSubresource, Type};
use crate::{Schema, Time, schema::describe};

/// Crossplane puts an object's name in a label.
pub(super) const LONGEST_NAME: i64 = 63;

/// The columns that follow the author's.
pub(super) fn crossplane_columns() -> [Column; 5] {
    let column = |name: &str, path: &str| Column {
        name: name.to_owned(),
        ty: "string".to_owned(),
        json_path: path.to_owned(),
        ..Column::default()
    };
    let revision = ".spec.crossplane.compositionRevisionRef.name";
    [
        column("SYNCED", ".status.conditions[?(@.type=='Synced')].status"),
        column("READY", ".status.conditions[?(@.type=='Ready')].status"),
        column("COMPOSITION", ".spec.crossplane.compositionRef.name"),
        Column {
            priority: 1,
            ..column("COMPOSITIONREVISION", revision)
        },
        Column {
            ty: "date".to_owned(),
            ..column("AGE", ".metadata.creationTimestamp")
        },
    ]
}

impl Definition {
    /// The CRD that the API server gets: this one, or for an XRD the one that Crossplane derives.
    #[must_use]
    pub fn installed(mut self) -> Self {
        let Some(composite) = self.notes.composite.take() else {
            return self;
        };
        self.metadata.labels.extend(composite.crd_labels.clone());
        self.metadata
            .annotations
            .clone_from(&composite.crd_annotations);
        self.spec.names.categories.push("composite".to_owned());
        let machinery = machinery(&composite, self.spec.scope.as_ref());
        for version in &mut self.spec.versions {
            version.columns.extend(crossplane_columns());
            version.selectable_fields.clear();
            version.subresources.get_or_insert_default().status = Some(StatusSubresource {});
            version.schema = version
                .schema
                .take()
                .map(|written| root(written, machinery.clone()));
        }
        self
    }
}

/// The root schema that Crossplane makes of the one that is `written` in the XRD.
fn root(mut written: Node, machinery: Node) -> Node {
    let mut take = |name| written.properties.shift_remove(name).unwrap_or_default();
    let declared_name = take("metadata")
        .properties
        .shift_remove("name")
        .unwrap_or_default();
    let name = Node {
        max_length: Some(
            declared_name
                .max_length
                .map_or(LONGEST_NAME, |most| most.min(LONGEST_NAME)),
        ),
        notes: declared_name.notes,
        ..Node::of(Type::String)
    };
    let (spec, status) = (take("spec"), take("status"));
    let spec = Node {
        preserve_unknown_fields: spec.preserve_unknown_fields,
        ..kept(spec)
    };
    let fields = [
        ("apiVersion", Node::of(Type::String)),
        ("kind", Node::of(Type::String)),
        ("metadata", with(Node::of(Type::Object), "name", name)),
        ("spec", with(spec, "crossplane", machinery)),
        (
            "status",
            with(kept(status), "conditions", describe::<Conditions>().0),
        ),
    ];
    Node {
        description: written.description,
        required: vec!["spec".to_owned()],
        properties: fields.map(|(name, node)| (name.to_owned(), node)).into(),
        rules: written.rules,
        notes: written.notes,
        ..Node::of(Type::Object)
    }
}

/// What Crossplane keeps of `spec` and of `status` alike.
pub(super) fn kept(part: Node) -> Node {
    let Node {
        description,
        required,
        properties,
        one_of,
        rules,
        notes,
        ..
    } = part;
    Node {
        description,
        required,
        properties,
        one_of,
        rules,
        notes,
        ..Node::of(Type::Object)
    }
}

fn with(mut object: Node, name: &str, field: Node) -> Node {
    object.properties.insert(name.to_owned(), field);
    object
}

/// The schema of `spec.crossplane`.
fn machinery(composite: &Composite, scope: Option<&Scope>) -> Node {
    let (mut node, _) = describe::<Machinery>();
    let update_policy = composite.update_policy.as_deref().unwrap_or("Automatic");
    node.properties["compositionUpdatePolicy"].default = Some(update_policy.into());

    // A namespaced object composes only in its own namespace.
    if scope != Some(&Scope::Cluster) {
        let reference = node.properties["resourceRefs"].innermost_mut();
        reference.properties.shift_remove("namespace");
    }
    node
}

/// How Crossplane reconciles this object.
#[derive(Schema)]
#[serde(rename_all = "camelCase")]
struct Machinery {
    /// The Composition to use.
    composition_ref: Option<Named>,
    /// Chooses the Composition by its labels.
    composition_selector: Option<Selector>,
    /// The revision of the Composition to use.
    composition_revision_ref: Option<Named>,
    /// Chooses the revision by its labels.
    composition_revision_selector: Option<Selector>,
    /// Whether the object moves to new revisions by itself.
    #[schema(values = ["Automatic", "Manual"])]
    composition_update_policy: Option<String>,
    /// What was composed. Crossplane sets it.
    #[schema(list_type = atomic)]
    resource_refs: Option<Vec<Composed>>,
}

#[derive(Schema)]
struct Named {
    name: String,
}

#[derive(Schema)]
#[serde(rename_all = "camelCase")]
struct Selector {
    match_labels: BTreeMap<String, String>,
}

#[derive(Schema)]
#[serde(rename_all = "camelCase")]
struct Composed {
    api_version: String,
    kind: String,
    name: Option<String>,
    namespace: Option<String>,
}

/// The object's conditions.
#[derive(Schema)]
#[schema(list_map_keys = ["type"])]
struct Conditions(Vec<Condition>);

#[derive(Schema)]
#[serde(rename_all = "camelCase")]
struct Condition {
    r#type: String,
    status: String,
    reason: String,
    message: Option<String>,
    observed_generation: Option<i64>,
    last_transition_time: Time,
}
