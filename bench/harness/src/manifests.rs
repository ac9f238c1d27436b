//! The manifests to validate: Gateway API's HTTPRoutes, or our Workloads if those are not at hand.

use std::env;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Result, checkout};

pub(crate) struct Manifests {
    pub(crate) kind: &'static str,
    /// The directory of all CRDs of its API.
    pub(crate) crds: PathBuf,
    pub(crate) crd: PathBuf,
    /// Where a server takes them, after `/apis/`, with `{}` for the namespace.
    pub(crate) collection: &'static str,
    /// Valid documents, all in the stored version.
    pub(crate) texts: Vec<String>,
}

impl Manifests {
    pub(crate) fn find() -> Result<Self> {
        match env::var_os("KINDSMITH_REFERENCE") {
            Some(folder) => Self::routes(&Path::new(&folder).join("parity")),
            None => Self::workloads(),
        }
    }

    fn routes(parity: &Path) -> Result<Self> {
        let crd = "crds/gateway-api/gateway.networking.k8s.io_httproutes.yaml";
        let mut texts = Vec::new();
        for line in fs::read_to_string(parity.join("objects/gateway-api.jsonl"))?.lines() {
            let case: Value = serde_json::from_str(line)?;
            if case["crd"] == crd && case["accepted"] == true {
                texts.extend(case["yaml"].as_str().map(str::to_owned));
            }
        }
        Ok(Self {
            kind: "HTTPRoute",
            crds: parity.join("crds/gateway-api"),
            crd: parity.join(crd),
            collection: "gateway.networking.k8s.io/v1/namespaces/{}/httproutes",
            texts,
        })
    }

    fn workloads() -> Result<Self> {
        let read =
            |name| fs::read_to_string(checkout(&format!("schema/manifests/workload/{name}.yaml")));
        Ok(Self {
            kind: "Workload",
            crds: checkout("generated/crds"),
            crd: checkout("generated/crds/platform.kindsmith.dev_workloads.yaml"),
            collection: "platform.kindsmith.dev/v1beta1/namespaces/{}/workloads",
            texts: vec![read("orders")?, read("sessions")?, read("storefront")?],
        })
    }

    pub(crate) fn group(&self) -> &str {
        self.collection.split('/').next().unwrap_or_default()
    }

    /// Writes `count` documents to one file.
    ///
    /// It streams them, because a child process's peak memory would include ours.
    pub(crate) fn write_stream(&self, path: &Path, count: usize, style: Style) -> Result {
        let texts = self.texts.iter().map(|text| style.document(text));
        let texts = texts.collect::<Result<Vec<_>>>()?;
        let mut file = BufWriter::new(File::create(path)?);
        for text in texts.iter().cycle().take(count) {
            file.write_all(text.as_bytes())?;
        }
        Ok(file.flush()?)
    }

    /// Writes `count` files, a hundred to a directory.
    pub(crate) fn write_tree(&self, root: &Path, count: usize) -> Result {
        for (index, text) in self.texts.iter().cycle().take(count).enumerate() {
            let path = root.join(format!("{}/{index}.yaml", index / 100));
            crate::write(&path, text)?;
        }
        Ok(())
    }
}

/// A way to write the same documents.
#[derive(Clone, Copy)]
pub(crate) enum Style {
    Block,
    Crlf,
    /// Everything below the top level in `{}` and `[]`.
    Flow,
    /// Indented, as kubectl prints it.
    Json,
}

impl Style {
    /// The block YAML `text` as a document of a stream.
    fn document(self, text: &str) -> Result<String> {
        let value: Value = serde_yaml::from_str(text)?;
        Ok(match self {
            Self::Block => format!("---\n{}\n", text.trim_end()),
            Self::Crlf => Self::Block.document(text)?.replace('\n', "\r\n"),
            Self::Flow => format!("---\n{}\n", flow_entries(&value).join("\n")),
            Self::Json => format!("{value:#}\n"),
        })
    }
}

fn flow(value: &Value) -> String {
    match value {
        Value::Object(_) => format!("{{{}}}", flow_entries(value).join(", ")),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(", ")),
        scalar => scalar.to_string(),
    }
}

fn flow_entries(object: &Value) -> Vec<String> {
    let entries = object.as_object().into_iter().flatten();
    entries
        .map(|(key, value)| format!("{key}: {}", flow(value)))
        .collect()
}
