//! The status and scale subresources.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{Node, Scale, Type, Version};

use super::columns::{path_fault, target_mistake};
use super::mistake;
use super::place::Place;
use crate::cause::invalid;

/// One of the paths of a [`Scale`].
struct ScalePath<'a> {
    key: &'static str,
    path: &'a str,
    parents: &'static [&'static str],
    ty: Type,
}

fn paths(scale: &Scale) -> impl Iterator<Item = ScalePath<'_>> {
    let selector = scale
        .label_selector_path
        .as_deref()
        .filter(|path| !path.is_empty());
    let counts = [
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
    counts.into_iter().chain(selector.map(|path| ScalePath {
        key: "labelSelectorPath",
        path,
        parents: &[".spec", ".status"],
        ty: Type::String,
    }))
}

impl ScalePath<'_> {
    fn fault(&self) -> Option<Diagnostic> {
        let is_under = |parent: &&str| {
            self.path
                .strip_prefix(parent)
                .is_some_and(|rest| rest.starts_with('.'))
        };
        path_fault(self.path).or_else(|| {
            let either = if self.parents.len() > 1 {
                "either "
            } else {
                ""
            };
            let detail = format!(
                "should be a json path under {either}{}",
                self.parents.join(" or ")
            );
            (!self.parents.iter().any(is_under)).then(|| invalid(self.path, detail))
        })
    }

    fn blame(&self, version: &Place<'_>, diagnostic: Diagnostic) -> Diagnostic {
        version
            .key("subresources")
            .key("scale")
            .key(self.key)
            .blame(diagnostic)
    }
}

pub(super) fn check(version: &Version, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    for path in version.scale().into_iter().flat_map(paths) {
        out.extend(path.fault().map(|fault| path.blame(at, fault)));
    }
}

/// Warns of subresources that the schema defeats.
pub(super) fn advise(version: &Version, root: &Node, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    for path in version
        .scale()
        .into_iter()
        .flat_map(paths)
        .filter(|path| path.fault().is_none())
    {
        let warning = target_mistake(path.path, root, std::slice::from_ref(&path.ty));
        out.extend(warning.map(|warning| path.blame(at, warning)));
    }
    let required = root.required.iter().position(|name| name == "status");
    if let Some(index) = required.filter(|_| version.has_status_subresource()) {
        let warning = mistake(
            Code::RequiredStatus,
            "no object can be created: `status` is required, but the status subresource drops it",
            "make `status` optional",
        );
        out.push(
            at.key("schema")
                .key("openAPIV3Schema")
                .nth("required", index)
                .blame(warning),
        );
    }
}
