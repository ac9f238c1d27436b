//! What the k8s-openapi crate offers, and under which paths.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use kindsmith::model::{Definition, Node};
use kindsmith_core_schemas::{History, Release, schemas};

/// The version of k8s-openapi that imported code is written for.
pub const K8S_OPENAPI_VERSION: &str = "0.29";

/// The releases that this version has a feature for.
pub const K8S_OPENAPI_RELEASES: RangeInclusive<Release> = Release::new(33)..=Release::new(37);

/// The module of k8s-openapi that has some type.
pub(crate) struct RustModule {
    /// Such as `k8s_openapi::api::core`.
    pub(crate) parent: String,
    /// Such as `v1`.
    pub(crate) name: String,
    /// What Go programs call it, such as `corev1`.
    pub(crate) alias: String,
}

impl RustModule {
    /// That of the type with the schema name `name`.
    pub(crate) fn of(name: &str) -> Self {
        let mut path: Vec<_> = name.trim_start_matches("io.k8s.").split('.').collect();
        let _type_name = path.pop();
        let version = path.pop().unwrap_or_default();
        let group = path.last().copied().unwrap_or_default();
        Self {
            parent: format!("k8s_openapi::{}", path.join("::")),
            name: version.to_owned(),
            alias: format!("{group}{version}"),
        }
    }
}

/// Whether k8s-openapi's type `name` can stand for a copy, if their schemas agree.
pub(crate) fn can_replace(name: &str) -> bool {
    // A whole kind refuses any `apiVersion` and `kind` but its own, which a copy does not.
    let facts = schemas().history(name).and_then(History::newest_facts);
    let is_kind = facts.is_some_and(|facts| facts.kind.is_some());
    // The derive would key any list of these, and `kindsmith::Condition` is there for them.
    let is_condition = name.ends_with(".meta.v1.Condition");
    !is_kind && !is_condition
}

/// A copy of a type, by the names of its fields.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CopiedType<'a> {
    name: &'a str,
    fields: Vec<&'a String>,
}

/// How far a release is from some copies. A field that it lacks weighs more than any that it adds.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    lacking_fields: usize,
    added_fields: usize,
}

/// The newest of the releases whose types differ least from the marked ones in `definitions`.
pub(crate) fn closest_release(definitions: &[Definition]) -> Release {
    let mut copies = BTreeSet::new();
    for version in definitions.iter().flat_map(|kind| &kind.spec.versions) {
        if let Some(root) = &version.schema {
            collect_copies(root, &mut copies);
        }
    }

    let newest_first = schemas().releases().iter().rev().copied();
    newest_first
        .filter(|release| K8S_OPENAPI_RELEASES.contains(release))
        .min_by_key(|&release| distance(&copies, release))
        .unwrap_or(*K8S_OPENAPI_RELEASES.start())
}

fn collect_copies<'a>(node: &'a Node, copies: &mut BTreeSet<CopiedType<'a>>) {
    if let Some(name) = &node.notes.core_type {
        let fields = node.properties.keys().collect();
        copies.insert(CopiedType { name, fields });
    }
    for inner in node.properties.values().chain(node.element()) {
        collect_copies(inner, copies);
    }
}

fn distance(copies: &BTreeSet<CopiedType>, release: Release) -> Distance {
    let mut distance = Distance::default();
    for copy in copies {
        let history = schemas().history(copy.name);
        let original = history.and_then(|history| history.in_release(release));
        let fields = original.unwrap_or_default().fields;

        let is_copied = |name| copy.fields.contains(&name);
        let shared = fields.iter().filter(|field| is_copied(&field.name)).count();
        distance.lacking_fields += copy.fields.len() - shared;
        distance.added_fields += fields.len() - shared;
    }
    distance
}
