//! The least rights that a controller needs, from what it says that it does.

use serde_json::{Value, json};

use super::api_resource::GroupResource;
use super::rbac::{API_VERSION, CHANGE, GROUP, Permissions, READ};
use super::{ApiResource, caller, check_name};
use crate::Resource;
use crate::diagnostic::{Diagnostic, Location};
use crate::model::Version;

/// What a controller does with which kinds. It becomes a ServiceAccount, its roles and their
/// bindings, all of one name.
#[derive(Clone, Debug)]
#[must_use]
pub struct ControllerRole {
    name: String,
    namespace: String,
    pub(super) site: Location,
    grants: Vec<Grant>,
    lease: Option<String>,
}

/// Verbs on a resource in every namespace.
#[derive(Clone, Debug)]
struct Grant {
    resource: ApiResource,
    /// The one object that it is limited to.
    name: Option<String>,
    verbs: Vec<&'static str>,
}

impl ControllerRole {
    /// A controller that may do nothing yet, and runs as the ServiceAccount `name` of `namespace`.
    #[track_caller]
    pub fn new(name: &str, namespace: &str) -> Self {
        Self {
            name: name.to_owned(),
            namespace: namespace.to_owned(),
            site: caller(),
            grants: Vec::new(),
            lease: None,
        }
    }

    /// It watches the kind of `S` and writes its status. It cannot change a spec.
    pub fn reconciles<S: Resource>(self) -> Self {
        let role = self.reads(ApiResource::of::<S>());
        let version = S::declared().version();
        if !version.is_some_and(Version::has_status_subresource) {
            return role;
        }
        role.allows(subresource::<S>("status"), CHANGE)
    }

    /// It adds and removes finalizers on the kind of `S`, and its owner references to that kind may
    /// block deletion. RBAC cannot tell a finalizer from any other change to the object.
    pub fn finalizes<S: Resource>(self) -> Self {
        self.allows(ApiResource::of::<S>(), CHANGE)
            .allows(subresource::<S>("finalizers"), &["update"])
    }

    /// It creates, watches, changes and deletes these objects.
    pub fn owns(self, resource: ApiResource) -> Self {
        self.allows(resource, &[READ, CHANGE, &["create", "delete"]].concat())
    }

    /// It gets, lists and watches these objects.
    pub fn reads(self, resource: ApiResource) -> Self {
        self.allows(resource, READ)
    }

    /// It publishes events through `events.k8s.io`, as kube-rs's `Recorder` does.
    pub fn records_events(self) -> Self {
        let events = ApiResource::named("events.k8s.io", "events");
        self.allows(events, &["create", "patch"])
    }

    /// It takes part in leader election by the Lease `lease`, in its own namespace.
    pub fn elects_leader(mut self, lease: &str) -> Self {
        self.lease = Some(lease.to_owned());
        self
    }

    /// It rewrites the stored objects of the kind of `S`, and trims its CRD's `storedVersions`.
    pub fn migrates<S: Resource>(mut self) -> Self {
        for (resource, verbs) in [
            ("customresourcedefinitions", &["get"][..]),
            ("customresourcedefinitions/status", CHANGE),
        ] {
            self.grants.push(Grant {
                resource: ApiResource::named("apiextensions.k8s.io", resource),
                name: Some(format!("{}.{}", S::PLURAL, S::GROUP)),
                verbs: verbs.to_vec(),
            });
        }
        self.allows(ApiResource::of::<S>(), &[READ, CHANGE].concat())
    }

    /// It uses exactly these `verbs` on these objects.
    pub fn allows(mut self, resource: ApiResource, verbs: &[&'static str]) -> Self {
        self.grants.push(Grant {
            resource,
            name: None,
            verbs: verbs.to_vec(),
        });
        self
    }

    /// The name of the ServiceAccount, the roles and the bindings.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The namespace that it was declared with.
    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// The manifests for a controller that runs in `namespace`: a ServiceAccount, a ClusterRole and
    /// its binding, and for a Lease a Role and its binding.
    ///
    /// # Errors
    ///
    /// If a name is not valid, or [`ApiResource::builtin`] was given a type that is no such kind.
    pub fn objects(&self, namespace: &str) -> Result<Vec<Value>, Vec<Diagnostic>> {
        let mut errors = Vec::new();
        errors.extend(check_name("ServiceAccount", &self.name, &self.site));
        errors.extend(check_name("namespace", namespace, &self.site));
        let mut everywhere = Permissions::default();
        for grant in &self.grants {
            match &grant.resource.0 {
                Ok(GroupResource { group, plural }) => {
                    everywhere.allow_named(group, plural, grant.name.as_deref(), &grant.verbs);
                }
                Err(error) => errors.push(Diagnostic::clone(error)),
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }

        let global = json!({ "name": self.name });
        let local = json!({ "name": self.name, "namespace": namespace });
        let mut objects =
            vec![json!({ "apiVersion": "v1", "kind": "ServiceAccount", "metadata": local })];
        objects.extend(self.bound_role("ClusterRole", &global, everywhere, namespace));
        if let Some(lease) = &self.lease {
            objects.extend(self.bound_role("Role", &local, lease_permissions(lease), namespace));
        }
        Ok(objects)
    }

    /// A role of `kind`, and its binding to the ServiceAccount in `namespace`.
    fn bound_role(
        &self,
        kind: &str,
        metadata: &Value,
        permissions: Permissions,
        namespace: &str,
    ) -> [Value; 2] {
        let role = json!({
            "apiVersion": API_VERSION,
            "kind": kind,
            "metadata": metadata,
            "rules": permissions.into_rules(),
        });
        let binding = json!({
            "apiVersion": API_VERSION,
            "kind": format!("{kind}Binding"),
            "metadata": metadata,
            "roleRef": { "apiGroup": GROUP, "kind": kind, "name": self.name },
            "subjects": [{ "kind": "ServiceAccount", "name": self.name, "namespace": namespace }],
        });
        [role, binding]
    }
}

fn subresource<S: Resource>(name: &str) -> ApiResource {
    ApiResource::named(S::GROUP, &format!("{}/{name}", S::PLURAL))
}

fn lease_permissions(lease: &str) -> Permissions {
    let group = "coordination.k8s.io";
    let mut permissions = Permissions::default();
    // RBAC cannot limit `create` to a name.
    permissions.allow(group, "leases", &["create"]);
    permissions.allow_named(group, "leases", Some(lease), &[READ, CHANGE].concat());
    permissions
}
