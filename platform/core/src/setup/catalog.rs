//! A catalog: the definitions of its services, and its tree of templates.

use std::collections::BTreeMap;

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith::{Object, Resource, Schema};
use kindsmith_validate::{Refusal, Validator};
use kindsmith_yaml::Document;
use platform_schema::platform_setup::{ClusterType, Status};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::config_schema::ConfigSchema;
use super::layout::{COMPONENTS, CONFIGS};
use crate::template::{Finding, Source};

/// kubara's own, for a setup that names no `bootstrapCatalog`.
pub const DEFAULT_BOOTSTRAP_CATALOG: &str = "oci://ghcr.io/kubara-io/catalogs/bootstrap:2.0.1";

/// The files of a catalog's directory, with its services read.
#[derive(Debug)]
pub struct Catalog {
    pub(super) source: Source,
    pub(super) services: BTreeMap<String, Service>,
}

/// A service that a catalog offers.
#[derive(Debug, Serialize, Deserialize, Schema, Resource)]
#[resource(group = "kubara.io", version = "v1alpha1", kind = "ServiceDefinition")]
#[resource(plural = "servicedefinitions", cluster)]
#[serde(rename_all = "camelCase")]
pub(super) struct ServiceSpec {
    /// Its folder below `helm/`.
    #[schema(length = 1..=2048)]
    pub(super) chart_path: String,

    /// Whether a cluster that does not say gets it.
    #[schema(default = Status::Disabled)]
    pub(super) status: Status,

    /// The clusters that it suits; all of them if it names none.
    pub(super) cluster_types: Option<Vec<ClusterType>>,

    /// The OpenAPI schema of its `config`.
    config_schema: Option<Map<String, Value>>,
}

#[derive(Debug)]
pub(super) struct Service {
    pub(super) spec: ServiceSpec,
    /// The file that defines it.
    pub(super) file: String,
    pub(super) config_schema: Option<ConfigSchema>,
}

impl Catalog {
    /// The folders of a catalog's directory that are read.
    pub const FOLDERS: [&str; 3] = ["services", COMPONENTS, CONFIGS];

    /// Reads each `services/*.yaml` of `source`.
    ///
    /// # Errors
    ///
    /// With each fault of those files.
    pub fn new(source: Source) -> Result<Self, Vec<Finding>> {
        let mut services = BTreeMap::new();
        let mut errors = Vec::new();
        for file in source.files.iter().filter(|file| is_definition(&file.path)) {
            let name = format!("{}/{}", source.name.trim_end_matches('/'), file.path);
            for document in kindsmith_yaml::read(&name, &file.contents) {
                match document {
                    Ok(document) => {
                        if let Err(refusal) = add_service(&mut services, &document) {
                            errors.extend(findings_of(&refusal, &document));
                        }
                    }
                    Err(malformed) => {
                        let text = malformed.text().clone();
                        errors.push(Finding::new(*malformed.diagnostic, text));
                    }
                }
            }
        }

        if errors.is_empty() {
            Ok(Self { source, services })
        } else {
            Err(errors)
        }
    }
}

fn is_definition(path: &str) -> bool {
    path.starts_with("services/") && (path.ends_with(".yaml") || path.ends_with(".yml"))
}

fn findings_of(refusal: &Refusal, document: &Document) -> Vec<Finding> {
    let located = refusal
        .errors()
        .iter()
        .map(|error| document.locate(error.clone()));
    located
        .map(|error| Finding::new(error, document.source().clone()))
        .collect()
}

fn add_service(
    services: &mut BTreeMap<String, Service>,
    document: &Document,
) -> Result<(), Refusal> {
    let verdict = Validator::of::<ServiceSpec>()?.create(document.value.clone());
    let definition: Object<ServiceSpec> = verdict.located(document).decode()?;
    let name = definition.name().to_owned();
    if let Some(other) = services.get(&name) {
        let message = format!("{} defines this service too", other.file);
        let error = Diagnostic::error(Reason::FieldValueDuplicate, message);
        return Err(error.at(["metadata", "name"].into()).into());
    }

    let config_schema = match &definition.spec.config_schema {
        Some(schema) => Some(ConfigSchema::new(json!(schema))?),
        None => None,
    };
    let service = Service {
        config_schema,
        spec: definition.spec,
        file: document.source().file().to_string(),
    };
    services.insert(name, service);
    Ok(())
}

impl Service {
    pub(super) fn suits(&self, cluster: ClusterType) -> bool {
        let types = self.spec.cluster_types.as_deref().unwrap_or_default();
        types.is_empty() || types.contains(&cluster)
    }
}
