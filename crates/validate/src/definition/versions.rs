//! The list of versions, and the parts of each.

use std::collections::HashSet;

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{DefinitionSpec, Version};
use kindsmith_go::fmt::is_printable;
use serde_json::Value;

use super::assessment::Assessment;
use super::crd_path::{CrdPath, Hop};
use super::names::label_fault;
use super::schema::StatusSubresource;
use super::search::any_node;
use super::{columns, lints, schema, selectable, subresources};
use crate::Release;
use crate::cause::{invalid, missing};

const SCHEMA: &[&str] = &["schema", "openAPIV3Schema"];
const MAX_WARNING_BYTES: usize = 256;

pub(super) fn check(spec: &DefinitionSpec, assessment: &mut Assessment) {
    let versions = &spec.versions;
    let release = assessment.release;
    let out = &mut assessment.diagnostics;
    check_unique_names(versions, out);
    check_storage(versions, out);
    check_preserve_unknown_fields(spec, out);
    for (index, version) in versions.iter().enumerate() {
        check_version(version, index, release, out);
    }
    for (version, at) in Part::new(versions, |version| &version.columns).each() {
        columns::check(&version.columns, &at, out);
    }
    for (version, at) in Part::new(versions, |version| &version.subresources).each() {
        subresources::check(version, &at, out);
    }

    let schemas = Part::new(versions, |version| &version.schema);
    let fields = Part::new(versions, |version| &version.selectable_fields);
    let mismatch = if fields.is_hoisted {
        selectable::only_with_shared_schema(release)
    } else {
        selectable::only_with_own_schema(release)
    };
    for (version, at) in fields.each() {
        match &version.schema {
            Some(schema) if schemas.is_hoisted == fields.is_hoisted => {
                selectable::check(&version.selectable_fields, schema, &at, release, out);
            }
            _ => selectable::refuse_any(&version.selectable_fields, &mismatch, &at, out),
        }
    }
    check_schemas(&schemas, assessment);
}

/// One part of every version, such as its schema.
///
/// The server moves a part that is the same in all versions up into `spec`, and checks it once.
struct Part<'a> {
    versions: &'a [Version],
    is_hoisted: bool,
}

impl<'a> Part<'a> {
    fn new<T: PartialEq>(versions: &'a [Version], part: impl Fn(&Version) -> &T) -> Self {
        let is_hoisted = versions
            .windows(2)
            .all(|pair| part(&pair[0]) == part(&pair[1]));
        Self {
            versions,
            is_hoisted,
        }
    }

    /// The versions whose part the server checks, each with the path that it reports.
    fn each(&self) -> Vec<(&'a Version, CrdPath<'static>)> {
        if self.is_hoisted {
            let first = self.versions.first();
            return Vec::from_iter(
                first.map(|version| (version, CrdPath::SPEC.then(Hop::Hoisted))),
            );
        }
        let versions = self.versions.iter().enumerate();
        versions
            .map(|(index, version)| (version, CrdPath::SPEC.nth("versions", index)))
            .collect()
    }
}

fn check_schemas(schemas: &Part<'_>, assessment: &mut Assessment) {
    let any_has_status = schemas.versions.iter().any(Version::has_status_subresource);
    for (version, at) in schemas.each() {
        let Some(root) = &version.schema else {
            continue;
        };
        let (field, has_status) = if schemas.is_hoisted {
            ("validation.openAPIV3Schema", any_has_status)
        } else {
            ("schema.openAPIV3Schema", version.has_status_subresource())
        };
        let status = if has_status {
            StatusSubresource::Enabled
        } else {
            StatusSubresource::Disabled
        };
        let at = at.renamed(SCHEMA, field);
        let costs = schema::check(
            root,
            status,
            &at,
            assessment.release,
            &mut assessment.diagnostics,
        );
        assessment
            .costs
            .extend(costs.into_iter().map(|cost| cost.in_version(&version.name)));
    }
}

/// What the server quotes in an error about the list of versions.
fn names(versions: &[Version]) -> Value {
    versions
        .iter()
        .map(|version| version.name.as_str())
        .collect()
}

fn check_unique_names(versions: &[Version], out: &mut Vec<Diagnostic>) {
    let mut seen = HashSet::new();
    for (index, version) in versions.iter().enumerate() {
        if !seen.insert(&version.name) {
            let fault = invalid(names(versions), "must contain unique version names");
            let at = CrdPath::SPEC.nth("versions", index);
            out.push(at.key("name").locate(fault).field("spec.versions"));
            return;
        }
    }
}

fn check_storage(versions: &[Version], out: &mut Vec<Diagnostic>) {
    const STORED_VERSIONS: &str = "status.storedVersions";
    let storage_fault =
        |value: Value, detail: &str| invalid(value, detail).with_code(Code::StorageVersion);
    let stored: Vec<_> = (0..versions.len())
        .filter(|&index| versions[index].storage)
        .collect();
    let at = CrdPath::SPEC.key("versions");
    if stored.len() != 1 {
        let detail = "must have exactly one version marked as storage version";
        let hint = "mark exactly one version as `storage`".to_owned();
        out.push(at.locate(storage_fault(names(versions), detail).hint(hint)));
    }

    let Some((&first, others)) = stored.split_first() else {
        let fault = storage_fault(Value::Null, "must have at least one stored version");
        out.push(at.locate(fault).field(STORED_VERSIONS));
        return;
    };
    for &index in others {
        let detail = format!("must have the storage version {}", versions[index].name);
        let fault = storage_fault(names(&versions[first..=first]), &detail);
        let at = CrdPath::SPEC.nth("versions", index);
        out.push(at.key("storage").locate(fault).field(STORED_VERSIONS));
    }
}

fn check_preserve_unknown_fields(spec: &DefinitionSpec, out: &mut Vec<Diagnostic>) {
    if !spec.preserve_unknown_fields {
        return;
    }
    let at = CrdPath::SPEC.key("preserveUnknownFields");
    let detail = "cannot set to true, set \
        x-kubernetes-preserve-unknown-fields to true in \
        spec.versions[*].schema instead";
    out.push(at.locate(invalid(true, detail)));
    let mut roots = spec
        .versions
        .iter()
        .filter_map(|version| version.schema.as_ref());
    if roots.any(|root| any_node(root, &|node| node.default.is_some())) {
        out.push(at.locate(invalid(
            true,
            "must be false in order to use defaults in the schema",
        )));
    }
}

fn check_version(version: &Version, index: usize, release: Release, out: &mut Vec<Diagnostic>) {
    let at = &CrdPath::SPEC.nth("versions", index);
    if let Some(fault) = label_fault(&version.name) {
        let fault = at.key("name").locate(fault);
        // The server keeps the first version's name in a second, legacy field.
        if index == 0 && !version.name.is_empty() {
            out.push(fault.clone().field("spec.version"));
        }
        out.push(fault);
    }
    if let Some(warning) = &version.deprecation_warning {
        for detail in deprecation_faults(warning, version) {
            out.push(
                at.key("deprecationWarning")
                    .locate(invalid(warning, detail)),
            );
        }
    }
    match &version.schema {
        None => {
            let fault = missing("schemas are required", release);
            out.push(at.key("schema").key("openAPIV3Schema").locate(fault));
        }
        Some(root) => lints::check_version(version, root, at, out),
    }
}

fn deprecation_faults(warning: &str, version: &Version) -> Vec<String> {
    if !version.deprecated {
        return vec!["can only be set for deprecated versions".into()];
    }

    let mut faults = Vec::new();
    if warning.len() > MAX_WARNING_BYTES {
        faults.push(format!("must be <= {MAX_WARNING_BYTES} characters long"));
    }
    if warning.is_empty() {
        faults.push("must not be an empty string".into());
    }
    if let Some(index) = warning.find(|c| !is_printable(c)) {
        faults.push(format!(
            "must only contain printable UTF-8 characters; \
             non-printable character found at index {index}"
        ));
    }
    faults
}
