//! `rbac/`, `webhooks/` and `kustomization.yaml`, for the projects that declare them.

use kindsmith::operator::{ControllerRole, user_roles};
use serde_json::{Value, json};

use super::{NOTICE, composition, crd, sorted, yaml_file};
use crate::File;
use crate::checked::{CheckedApi, file_stem};
use crate::emitter::EmitError;

/// The objects of one file.
pub(super) struct Manifest {
    pub(super) path: String,
    pub(super) objects: Vec<Value>,
}

impl Manifest {
    /// The objects as a YAML stream.
    pub(super) fn yaml(&self) -> serde_json::Result<String> {
        let mut documents = Vec::new();
        for object in &self.objects {
            documents.push(kindsmith_yaml::to_string(&sorted(object.clone()))?);
        }
        Ok(documents.join("---\n"))
    }
}

pub(super) fn emit_roles(api: &CheckedApi) -> Result<Vec<File>, EmitError> {
    files(&roles(api, ControllerRole::namespace)?)
}

pub(super) fn emit_webhooks(api: &CheckedApi) -> Result<Vec<File>, EmitError> {
    files(&webhooks(api))
}

pub(super) fn emit_kustomization(api: &CheckedApi) -> Result<Vec<File>, EmitError> {
    if !api.operator.kustomization {
        return Ok(Vec::new());
    }
    let mut resources: Vec<_> = api.kinds().map(|kind| crd::path(kind.definition)).collect();
    let roles = roles(api, ControllerRole::namespace)?;
    let webhooks = webhooks(api);
    let compositions = composition::manifests(api);
    let manifests = compositions.iter().chain(&roles).chain(&webhooks);
    resources.extend(manifests.map(|manifest| manifest.path.clone()));
    let mut kustomization = json!({
        "apiVersion": "kustomize.config.k8s.io/v1beta1",
        "kind": "Kustomization",
        "resources": resources,
    });

    let mut files = Vec::new();
    if !webhooks.is_empty() {
        let file = namespace_configuration()?;
        kustomization["configurations"] = json!([file.path]);
        files.push(file);
    }
    files.push(yaml_file(
        "kustomization.yaml".to_owned(),
        &sorted(kustomization),
    )?);
    Ok(files)
}

/// Makes an overlay's `namespace` reach the admission webhooks. By itself, kustomize moves them only
/// together with a Service that is among the resources.
fn namespace_configuration() -> serde_json::Result<File> {
    let fields = [
        "MutatingWebhookConfiguration",
        "ValidatingWebhookConfiguration",
    ]
    .map(|kind| {
        json!({
            "group": "admissionregistration.k8s.io",
            "kind": kind,
            "path": "webhooks/clientConfig/service/namespace",
        })
    });
    let configuration = sorted(json!({ "namespace": fields }));
    yaml_file("kustomizeconfig.yaml".to_owned(), &configuration)
}

/// The roles of the controllers, each in the namespace that `namespace_of` gives, and of the users.
pub(super) fn roles<'a>(
    api: &'a CheckedApi,
    namespace_of: impl Fn(&'a ControllerRole) -> &'a str,
) -> Result<Vec<Manifest>, EmitError> {
    let mut manifests = Vec::new();
    for role in &api.operator.controller_roles {
        let objects = role
            .objects(namespace_of(role))
            .map_err(|_| format!("the role `{}` is not valid", role.name()))?;
        let path = format!("rbac/{}.yaml", role.name());
        manifests.push(Manifest { path, objects });
    }
    if api.operator.user_roles {
        manifests.extend(api.kinds().map(|kind| Manifest {
            path: format!("rbac/{}.yaml", file_stem(kind.definition)),
            objects: user_roles(kind.definition),
        }));
    }
    Ok(manifests)
}

/// The webhook configurations of each Service that has any.
pub(super) fn webhooks(api: &CheckedApi) -> Vec<Manifest> {
    let admissions = api.operator.admissions.iter();
    admissions
        .map(|admission| Manifest {
            path: format!("webhooks/{}.yaml", admission.name()),
            objects: admission.objects(&admission.client_config()),
        })
        .filter(|manifest| !manifest.objects.is_empty())
        .collect()
}

pub(super) fn files(manifests: &[Manifest]) -> Result<Vec<File>, EmitError> {
    let mut files = Vec::new();
    for manifest in manifests {
        let yaml = manifest.yaml()?;
        files.push(File::new(&manifest.path, format!("# {NOTICE}\n{yaml}")));
    }
    Ok(files)
}
