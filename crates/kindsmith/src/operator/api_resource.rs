//! The objects of one kind, as RBAC names them.

use schemars::JsonSchema;

use super::{caller, error};
use crate::Resource;
use crate::diagnostic::Diagnostic;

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
        let facts = kindsmith_core_schemas::schemas()
            .history(&name)
            .and_then(|history| history.newest_facts());
        match facts.map(|facts| (&facts.kind, &facts.resource)) {
            Some((Some(kind), Some(resource))) => Self::named(&kind.group, &resource.name),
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
