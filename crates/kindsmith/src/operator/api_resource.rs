//! The objects of one kind, as RBAC names them.

use schemars::JsonSchema;

use super::{caller, error};
use crate::Resource;
use crate::diagnostic::Diagnostic;

/// Built-in kinds that are only sent to a subresource or received as an answer.
const WITHOUT_A_RESOURCE: [&str; 6] = [
    "APIGroup",
    "APIVersions",
    "Eviction",
    "Scale",
    "Status",
    "TokenRequest",
];

/// The objects of one kind, in all of its versions: an API group and a plural.
#[derive(Clone, Debug)]
pub struct ApiResource(pub(super) Result<GroupResource, Box<Diagnostic>>);

#[derive(Clone, Debug)]
pub(super) struct GroupResource {
    pub(super) group: String,
    pub(super) plural: String,
}

impl ApiResource {
    /// The kind whose spec is `S`.
    pub fn of<S: Resource>() -> Self {
        Self::named(S::GROUP, S::PLURAL)
    }

    /// One of Kubernetes' own kinds, by its type in k8s-openapi: `builtin::<Deployment>()`.
    ///
    /// It needs k8s-openapi's feature `schemars`. Any other type is an error when generating.
    #[track_caller]
    pub fn builtin<T: JsonSchema>() -> Self {
        let name = T::schema_name();
        let kind = kindsmith_core_schemas::schemas()
            .history(&name)
            .and_then(|history| history.newest_facts()?.kind.as_ref());
        match kind {
            Some(kind) if has_a_resource(&kind.kind) => {
                Self::named(&kind.group, &builtin_plural(&kind.kind))
            }
            _ => Self(Err(Box::new(error(
                &caller(),
                format!("`{name}` is no built-in kind with a resource of its own"),
                "use `ApiResource::of` for a kind of yours, or `ApiResource::named(group, plural)`",
            )))),
        }
    }

    /// Any other kind, or a subresource such as `named("", "pods/log")`. The core group is `""`.
    pub fn named(group: &str, plural: &str) -> Self {
        Self(Ok(GroupResource {
            group: group.to_owned(),
            plural: plural.to_owned(),
        }))
    }
}

fn has_a_resource(kind: &str) -> bool {
    !kind.ends_with("List") && !WITHOUT_A_RESOURCE.contains(&kind)
}

/// Kubernetes forms the plurals of its own kinds by these rules, with no exception.
fn builtin_plural(kind: &str) -> String {
    let singular = kind.to_lowercase();
    if singular.ends_with("ss") || singular.ends_with("us") {
        format!("{singular}es")
    } else if singular.ends_with('s') {
        // `Endpoints` is a plural already.
        singular
    } else if let Some(stem) = singular.strip_suffix('y') {
        format!("{stem}ies")
    } else {
        format!("{singular}s")
    }
}

#[cfg(test)]
mod tests {
    use super::builtin_plural;

    #[test]
    fn plurals_are_those_of_kubernetes() {
        for (kind, plural) in [
            ("Deployment", "deployments"),
            ("Ingress", "ingresses"),
            ("ComponentStatus", "componentstatuses"),
            ("Endpoints", "endpoints"),
            ("NetworkPolicy", "networkpolicies"),
        ] {
            assert_eq!(builtin_plural(kind), plural);
        }
    }
}
