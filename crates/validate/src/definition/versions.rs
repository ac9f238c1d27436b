//! The list of versions, and the parts of each.

use std::collections::HashSet;

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{DefinitionSpec, Version};
use kindsmith_go::fmt::is_printable;
use serde_json::Value;

use super::names::label_fault;
use super::place::{Hop, Place};
use super::{Findings, columns, schema, selectable, subresources};
use crate::cause::{invalid, required};

const SCHEMA: &[&str] = &["schema", "openAPIV3Schema"];
const MAX_WARNING_BYTES: usize = 256;

pub(super) fn check(spec: &DefinitionSpec, findings: &mut Findings) {
    let versions = &spec.versions;
    let out = &mut findings.diagnostics;
    check_list(versions, out);
    check_preserving(spec, out);
    for (index, version) in versions.iter().enumerate() {
        check_version(version, index, out);
    }
    for (version, at) in Part::new(versions, |version| &version.columns).each() {
        columns::check(&version.columns, &at, out);
    }
    for (version, at) in Part::new(versions, |version| &version.subresources).each() {
        subresources::check(version, &at, out);
    }
    let schemas = Part::new(versions, |version| &version.schema);
    let fields = Part::new(versions, |version| &version.selectable_fields);
    for (version, at) in fields.each() {
        let schema = version
            .schema
            .as_ref()
            .filter(|_| schemas.is_hoisted == fields.is_hoisted);
        selectable::check(
            &version.selectable_fields,
            schema,
            fields.is_hoisted,
            &at,
            out,
        );
    }
    check_schemas(&schemas, findings);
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

    fn each(&self) -> impl Iterator<Item = (&'a Version, Place<'static>)> {
        let count = if self.is_hoisted {
            1
        } else {
            self.versions.len()
        };
        self.versions
            .iter()
            .take(count)
            .enumerate()
            .map(|(index, version)| {
                let hop = if self.is_hoisted {
                    Hop::Hoisted
                } else {
                    Hop::Nth("versions", index)
                };
                (version, Place::SPEC.then(hop))
            })
    }
}

fn check_schemas(schemas: &Part<'_>, findings: &mut Findings) {
    let any_has_status = schemas.versions.iter().any(Version::has_status_subresource);
    for (version, at) in schemas.each() {
        let Some(root) = &version.schema else {
            continue;
        };
        let (field, has_status) = match schemas.is_hoisted {
            true => ("validation.openAPIV3Schema", any_has_status),
            false => ("schema.openAPIV3Schema", version.has_status_subresource()),
        };
        let at = at.renamed(SCHEMA, field);
        let costs = schema::check(root, has_status, &at, &mut findings.diagnostics);
        findings
            .costs
            .extend(costs.into_iter().map(|cost| cost.in_version(&version.name)));
    }
}

fn check_list(versions: &[Version], out: &mut Vec<Diagnostic>) {
    let at = Place::SPEC.key("versions");
    let names = || Value::from_iter(versions.iter().map(|version| version.name.as_str()));
    let mut seen = HashSet::new();
    if let Some(index) = versions
        .iter()
        .position(|version| !seen.insert(&version.name))
    {
        let fault = invalid(names(), "must contain unique version names");
        out.push(
            Place::SPEC
                .nth("versions", index)
                .key("name")
                .blame(fault)
                .field(at.field()),
        );
    }
    let mut stored = versions
        .iter()
        .enumerate()
        .filter(|(_, version)| version.storage);
    let miscount = || {
        let fault = invalid(
            names(),
            "must have exactly one version marked as storage version",
        );
        at.blame(
            fault
                .with_code(Code::StorageVersion)
                .hint("mark exactly one version as `storage`".to_owned()),
        )
    };
    let Some((_, first)) = stored.next() else {
        let fault = invalid(Value::Null, "must have at least one stored version")
            .with_code(Code::StorageVersion);
        return out.extend([miscount(), at.blame(fault).field("status.storedVersions")]);
    };
    for (extra, (index, version)) in stored.enumerate() {
        out.extend((extra == 0).then(miscount));
        let detail = format!("must have the storage version {}", version.name);
        let fault = invalid(Value::from_iter([first.name.as_str()]), detail)
            .with_code(Code::StorageVersion);
        out.push(
            Place::SPEC
                .nth("versions", index)
                .key("storage")
                .blame(fault)
                .field("status.storedVersions"),
        );
    }
}

fn check_preserving(spec: &DefinitionSpec, out: &mut Vec<Diagnostic>) {
    if !spec.preserve_unknown_fields {
        return;
    }
    let at = Place::SPEC.key("preserveUnknownFields");
    let detail = "cannot set to true, set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead";
    out.push(at.blame(invalid(true, detail)));
    let mut roots = spec
        .versions
        .iter()
        .filter_map(|version| version.schema.as_ref());
    if roots.any(|root| schema::any_node(root, &|node| node.default.is_some())) {
        out.push(at.blame(invalid(
            true,
            "must be false in order to use defaults in the schema",
        )));
    }
}

fn check_version(version: &Version, index: usize, out: &mut Vec<Diagnostic>) {
    let at = &Place::SPEC.nth("versions", index);
    if let Some(fault) = label_fault(&version.name) {
        let fault = at.key("name").blame(fault);
        // The server keeps the first version's name in a second, legacy field.
        let is_first = index == 0 && !version.name.is_empty();
        out.extend(is_first.then(|| fault.clone().field("spec.version")));
        out.push(fault);
    }
    if let Some(warning) = &version.deprecation_warning {
        let details = deprecation_faults(warning, version.deprecated);
        out.extend(
            details
                .iter()
                .map(|detail| at.key("deprecationWarning").blame(invalid(warning, detail))),
        );
    }
    match &version.schema {
        None => out.push(at.key("schema").key("openAPIV3Schema").blame(required(""))),
        Some(root) => {
            columns::advise(&version.columns, root, at, out);
            subresources::advise(version, root, at, out);
        }
    }
}

fn deprecation_faults(warning: &str, is_deprecated: bool) -> Vec<String> {
    if !is_deprecated {
        return vec!["can only be set for deprecated versions".into()];
    }
    let faults = [
        (warning.len() > MAX_WARNING_BYTES).then(|| format!("must be <= {MAX_WARNING_BYTES} characters long")),
        warning.is_empty().then(|| "must not be an empty string".into()),
        warning.find(|c| !is_printable(c)).map(|index| {
            format!("must only contain printable UTF-8 characters; non-printable character found at index {index}")
        }),
    ];
    faults.into_iter().flatten().collect()
}
