//! The peers that are written in Go, and the schemas that two of them read.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::measure::{command, once};
use crate::{Result, checkout, write};

const CONTROLLER_GEN: &str = "sigs.k8s.io/controller-tools/cmd/controller-gen@v0.22.0";
const KUBECONFORM: &str = "github.com/yannh/kubeconform/cmd/kubeconform@v0.8.0";

pub(crate) fn controller_gen() -> Result<PathBuf> {
    Ok(install(CONTROLLER_GEN)?.join("controller-gen"))
}

pub(crate) struct Kubeconform(PathBuf);

impl Kubeconform {
    pub(crate) fn install() -> Result<Self> {
        Ok(Self(install(KUBECONFORM)?.join("kubeconform")))
    }

    /// It reads the folders `schemas` alone, and fails on a kind that they lack.
    pub(crate) fn command(&self, directory: &Path, schemas: &[&Path]) -> Command {
        let mut kubeconform = command(directory, &self.0, &["-strict"]);
        for group in ["{{.Group}}", "core"] {
            for folder in schemas {
                let file = folder
                    .join(group)
                    .join("{{.ResourceKind}}_{{.ResourceAPIVersion}}.json");
                kubeconform.arg("-schema-location").arg(file);
            }
        }
        kubeconform
    }
}

/// Installs the command `package`, and returns the folder that it is in.
fn install(package: &str) -> Result<PathBuf> {
    let folder = checkout("bench/target/go");
    let mut go = command(&checkout("bench"), "go", &["install", package]);
    go.env("GOBIN", &folder);
    once(go)?;
    Ok(folder)
}

/// Writes each version of the CRD in the file `crd` below `folder`, as kubeconform and flux-schema
/// read it.
pub(crate) fn write_schemas(crd: &Path, folder: &Path) -> Result {
    let crd: Value = serde_yaml::from_str(&fs::read_to_string(crd)?)?;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_lowercase();
    let (group, kind) = (
        text(&crd["spec"]["group"]),
        text(&crd["spec"]["names"]["kind"]),
    );
    for version in crd["spec"]["versions"].as_array().into_iter().flatten() {
        let mut schema = version["schema"]["openAPIV3Schema"].clone();
        refuse_unknown_fields(&mut schema);
        let name = format!("{group}/{kind}_{}.json", text(&version["name"]));
        write(&folder.join(name), &schema.to_string())?;
    }
    Ok(())
}

fn refuse_unknown_fields(schema: &mut Value) {
    for keyword in ["items", "additionalProperties"] {
        schema
            .get_mut(keyword)
            .into_iter()
            .for_each(refuse_unknown_fields);
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().for_each(refuse_unknown_fields);
        schema["additionalProperties"] = false.into();
    }
}
