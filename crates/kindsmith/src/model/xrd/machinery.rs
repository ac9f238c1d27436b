//! The fields and columns that Crossplane adds to what an XRD declares.
#![expect(dead_code, reason = "the structs here are only described, never built")]

use std::collections::BTreeMap;

use super::Composite;
use crate::model::{Column, IndexMap, Node, Scope};
use crate::{Schema, Time, schema::describe};

pub(super) type Fields = IndexMap<String, Node>;

/// What Crossplane adds to each version of one CRD.
pub(super) struct Machinery {
    pub(super) category: &'static str,
    /// They follow the author's.
    pub(super) columns: Vec<Column>,
    pub(super) spec: Fields,
    pub(super) status: Fields,
}

impl Machinery {
    pub(super) fn of(composite: &Composite, scope: Option<&Scope>) -> Self {
        match &composite.legacy {
            None => Self::of_composite(composite, scope),
            Some(legacy) if legacy.is_claim => Self::of_claim(legacy.delete_policy.as_deref()),
            Some(_) => Self::of_legacy_composite(composite),
        }
    }

    fn of_composite(composite: &Composite, scope: Option<&Scope>) -> Self {
        let mut crossplane = composition(composite);
        // A namespaced object composes only in its own namespace.
        if scope != Some(&Scope::Cluster) {
            let reference = crossplane.properties["resourceRefs"].innermost_mut();
            reference.properties.shift_remove("namespace");
        }
        Self {
            category: "composite",
            columns: columns(composition_columns(".spec.crossplane")),
            spec: [("crossplane".to_owned(), crossplane)].into(),
            status: conditions(),
        }
    }

    fn of_legacy_composite(composite: &Composite) -> Self {
        let mut spec = composition(composite).properties;
        spec.extend(fields::<LegacySpec>());
        Self {
            category: "composite",
            columns: columns(composition_columns(".spec")),
            spec,
            status: legacy_status(),
        }
    }

    fn of_claim(delete_policy: Option<&str>) -> Self {
        let mut spec = fields::<Composition>();
        spec.extend(fields::<ClaimSpec>());
        spec["compositeDeletePolicy"].default = Some(delete_policy.unwrap_or("Background").into());
        let secret = column("CONNECTION-SECRET", ".spec.writeConnectionSecretToRef.name");
        Self {
            category: "claim",
            columns: columns(vec![secret]),
            spec,
            status: legacy_status(),
        }
    }
}

fn fields<T: Schema>() -> Fields {
    describe::<T>().0.properties
}

/// The fields that choose a composite object's Composition, and list what it composed.
fn composition(composite: &Composite) -> Node {
    let (mut node, _) = describe::<Composition>();
    node.properties.extend(fields::<CompositeSpec>());
    let update_policy = composite.update_policy.as_deref().unwrap_or("Automatic");
    node.properties["compositionUpdatePolicy"].default = Some(update_policy.into());
    node
}

fn conditions() -> Fields {
    [("conditions".to_owned(), describe::<Conditions>().0)].into()
}

fn legacy_status() -> Fields {
    let mut status = conditions();
    status.extend(fields::<LegacyStatus>());
    status
}

/// The columns that every kind has, around its `own`.
fn columns(own: Vec<Column>) -> Vec<Column> {
    let mut columns = vec![
        column("SYNCED", ".status.conditions[?(@.type=='Synced')].status"),
        column("READY", ".status.conditions[?(@.type=='Ready')].status"),
    ];
    columns.extend(own);
    columns.push(Column {
        ty: "date".to_owned(),
        ..column("AGE", ".metadata.creationTimestamp")
    });
    columns
}

fn composition_columns(parent: &str) -> Vec<Column> {
    let revision = format!("{parent}.compositionRevisionRef.name");
    vec![
        column("COMPOSITION", &format!("{parent}.compositionRef.name")),
        Column {
            priority: 1,
            ..column("COMPOSITIONREVISION", &revision)
        },
    ]
}

fn column(name: &str, path: &str) -> Column {
    Column {
        name: name.to_owned(),
        ty: "string".to_owned(),
        json_path: path.to_owned(),
        ..Column::default()
    }
}

/// How Crossplane reconciles this object.
#[derive(Schema)]
#[serde(rename_all = "camelCase")]
struct Composition {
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
}

#[derive(Schema)]
#[serde(rename_all = "camelCase")]
struct CompositeSpec {
    /// What was composed. Crossplane sets it.
    #[schema(list_type = atomic)]
    resource_refs: Option<Vec<Composed>>,
}

#[derive(Schema)]
#[serde(rename_all = "camelCase")]
struct LegacySpec {
    /// The claim of this object. Crossplane sets it.
    claim_ref: Option<ClaimReference>,
    /// The Secret to write the connection details to.
    write_connection_secret_to_ref: Option<SecretReference>,
}

#[derive(Schema)]
#[serde(rename_all = "camelCase")]
struct ClaimSpec {
    /// How deleting the claim deletes its composite object.
    #[schema(values = ["Background", "Foreground"])]
    composite_delete_policy: Option<String>,
    /// The composite object that is claimed.
    resource_ref: Option<CompositeReference>,
    /// The Secret to write the connection details to.
    write_connection_secret_to_ref: Option<Named>,
}

#[derive(Schema)]
#[serde(rename_all = "camelCase")]
struct LegacyStatus {
    /// What became of the connection details.
    connection_details: Option<ConnectionDetails>,
    /// The conditions that are copied to the claim.
    #[schema(list_type = set)]
    claim_condition_types: Option<Vec<String>>,
}

#[derive(Schema)]
#[serde(rename_all = "camelCase")]
struct ConnectionDetails {
    last_published_time: Option<Time>,
}

#[derive(Schema)]
#[serde(rename_all = "camelCase")]
struct ClaimReference {
    api_version: String,
    kind: String,
    namespace: String,
    name: String,
}

#[derive(Schema)]
#[serde(rename_all = "camelCase")]
struct CompositeReference {
    api_version: String,
    kind: String,
    name: String,
}

#[derive(Schema)]
struct SecretReference {
    name: String,
    namespace: String,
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
