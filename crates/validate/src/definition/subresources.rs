//! The server's checks of the scale subresource.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::{Type, Version};

use super::columns::path_fault;
use super::crd_path::CrdPath;
use crate::cause::invalid;

pub(super) fn check(version: &Version, at: &CrdPath<'_>, out: &mut Vec<Diagnostic>) {
    for scale in scale_paths(version) {
        if let Some(fault) = scale.fault() {
            out.push(scale.locate(at, fault));
        }
    }
}

/// One of the JSONPaths of the scale subresource.
pub(super) struct ScalePath<'a> {
    key: &'static str,
    pub(super) path: &'a str,
    /// It must lead into one of these.
    parents: &'static [&'static str],
    /// The type of the field that it should lead to.
    pub(super) ty: Type,
}

pub(super) fn scale_paths(version: &Version) -> Vec<ScalePath<'_>> {
    let Some(scale) = version.scale() else {
        return Vec::new();
    };
    let mut paths = vec![
        ScalePath {
            key: "specReplicasPath",
            path: &scale.spec_replicas_path,
            parents: &[".spec"],
            ty: Type::Integer,
        },
        ScalePath {
            key: "statusReplicasPath",
            path: &scale.status_replicas_path,
            parents: &[".status"],
            ty: Type::Integer,
        },
    ];
    if let Some(path) = &scale.label_selector_path
        && !path.is_empty()
    {
        paths.push(ScalePath {
            key: "labelSelectorPath",
            path,
            parents: &[".spec", ".status"],
            ty: Type::String,
        });
    }
    paths
}

impl ScalePath<'_> {
    /// Why the server refuses this path.
    pub(super) fn fault(&self) -> Option<Diagnostic> {
        if let Some(fault) = path_fault(self.path) {
            return Some(fault);
        }
        let is_under = |parent: &&str| self.path.starts_with(&format!("{parent}."));
        if self.parents.iter().any(is_under) {
            return None;
        }

        let either = if self.parents.len() > 1 {
            "either "
        } else {
            ""
        };
        let parents = self.parents.join(" or ");
        let detail = format!("should be a json path under {either}{parents}");
        Some(invalid(self.path, detail))
    }

    /// Points `diagnostic` at this path of the `version`.
    pub(super) fn locate(&self, version: &CrdPath<'_>, diagnostic: Diagnostic) -> Diagnostic {
        let subresources = version.key("subresources");
        subresources.key("scale").key(self.key).locate(diagnostic)
    }
}
