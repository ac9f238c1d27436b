//! The built-in emitters: one pure function for each output, from the checked API to files.

mod argocd;
mod chart;
mod composition;
mod contract;
mod core_types;
mod crd;
mod docs;
mod editor;
mod example;
mod operator;
mod score;

use serde::Serialize;
use serde_json::Value;

use crate::File;
use crate::checked::CheckedApi;
use crate::emitter::{EmitError, Emitter, NOTICE, Output};

/// An emitter that runs unless it is left out with [`without`](crate::Generator::without).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Builtin {
    /// `crds/`, `xrds/` and `environments/`, and the first two for each channel.
    Definitions,
    /// `jsonschema/`, also for each channel.
    EditorSchemas,
    /// `docs/`.
    Docs,
    /// `examples/`.
    Examples,
    /// `score/`.
    Score,
    /// `contract.json`, `contract.schema.json` and `llms.txt`.
    Contract,
    /// `argocd/`.
    ArgoCd,
    /// `rbac/`, where the registry declares roles.
    Roles,
    /// `webhooks/`, where the registry declares admission webhooks.
    Webhooks,
    /// `kustomization.yaml`, where the registry declares it.
    Kustomization,
    /// `chart/`, where the registry declares a Helm chart.
    HelmChart,
    /// `compositions/`, where an XRD names a function.
    Compositions,
}

impl Builtin {
    /// Every built-in emitter.
    pub const ALL: &[Self] = &[
        Self::Definitions,
        Self::EditorSchemas,
        Self::Docs,
        Self::Examples,
        Self::Score,
        Self::Contract,
        Self::ArgoCd,
        Self::Roles,
        Self::Webhooks,
        Self::Kustomization,
        Self::HelmChart,
        Self::Compositions,
    ];
}

impl Emitter for Builtin {
    fn name(&self) -> &str {
        match self {
            Self::Definitions => "definitions",
            Self::EditorSchemas => "editor-schemas",
            Self::Docs => "docs",
            Self::Examples => "examples",
            Self::Score => "score",
            Self::Contract => "contract",
            Self::ArgoCd => "argocd",
            Self::Roles => "roles",
            Self::Webhooks => "webhooks",
            Self::Kustomization => "kustomization",
            Self::HelmChart => "helm-chart",
            Self::Compositions => "compositions",
        }
    }

    fn emit(&self, api: &CheckedApi<'_>, output: &mut Output) -> Result<(), EmitError> {
        let files = match self {
            Self::Definitions => with_channels(api, crd::emit)?,
            Self::EditorSchemas => with_channels(api, editor::emit)?,
            Self::Docs => docs::emit(api)?,
            Self::Examples => example::emit(api)?,
            Self::Score => score::emit(api)?,
            Self::Contract => contract::emit(api)?,
            Self::ArgoCd => argocd::emit(api)?,
            Self::Roles => operator::emit_roles(api)?,
            Self::Webhooks => operator::emit_webhooks(api)?,
            Self::Kustomization => operator::emit_kustomization(api)?,
            Self::HelmChart => chart::emit(api)?,
            Self::Compositions => operator::files(&composition::manifests(api))?,
        };
        for file in files {
            output.add(file);
        }
        Ok(())
    }
}

/// The files of `emit` for `api`, and those for each of its channels below `channels/<name>/`.
fn with_channels(
    api: &CheckedApi,
    emit: fn(&CheckedApi) -> serde_json::Result<Vec<File>>,
) -> serde_json::Result<Vec<File>> {
    let mut files = emit(api)?;
    for channel in api.channels() {
        for mut file in emit(&channel.api)? {
            file.path = format!("channels/{}/{}", channel.name, file.path);
            files.push(file);
        }
    }
    Ok(files)
}

fn yaml_file(path: String, value: &impl Serialize) -> serde_json::Result<File> {
    let yaml = kindsmith_yaml::to_string(value)?;
    Ok(File::new(path, format!("# {NOTICE}\n{yaml}")))
}

fn json_file(path: String, mut value: Value) -> File {
    value["$comment"] = NOTICE.into();
    File::new(path, format!("{:#}\n", sorted(value)))
}

/// The order of a `Value`'s keys depends on a feature of `serde_json` that any crate can turn on.
fn sorted(mut value: Value) -> Value {
    value.sort_all_objects();
    value
}
