//! A catalog: the definitions of its services, and its tree of templates.

use std::collections::BTreeMap;

use kindsmith::diagnostic::{Diagnostic, Path, Reason, Step};
use kindsmith::model::{Definition, Node};
use kindsmith::{Object, Resource, Schema};
use kindsmith_validate::{Refusal, Validator, ValueValidator, Verdict, definition};
use kindsmith_yaml::Document;
use platform_schema::platform_setup::{ClusterType, Status};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::layout::{COMPONENTS, CONFIGS};
use crate::template::{Finding, Source};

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
    config: Option<ConfigSchema>,
}

#[derive(Debug)]
struct ConfigSchema {
    default: Value,
    when_enabled: ValueValidator,
    when_disabled: ValueValidator,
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
        let (mut services, mut errors) = (BTreeMap::<String, Service>::new(), Vec::new());
        let files = source.files.iter().filter(|file| is_definition(&file.path));
        let documents = files.flat_map(|file| {
            let name = format!("{}/{}", source.name.trim_end_matches('/'), file.path);
            kindsmith_yaml::read(&name, &file.contents)
        });
        for document in documents {
            match document {
                Ok(document) => {
                    let faults = add(&mut services, &document).err();
                    errors.extend(faults.iter().flat_map(Refusal::errors).map(|error| {
                        Finding::new(document.locate(error.clone()), document.source().clone())
                    }));
                }
                Err(malformed) => {
                    let text = malformed.text().clone();
                    errors.push(Finding::new(*malformed.diagnostic, text));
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

fn add(services: &mut BTreeMap<String, Service>, document: &Document) -> Result<(), Refusal> {
    let verdict = Validator::of::<ServiceSpec>()?.create(document.value.clone());
    let definition: Object<ServiceSpec> = verdict.located(document).decode()?;
    let name = definition.name().to_owned();
    if let Some(other) = services.get(&name) {
        let message = format!("{} defines this service too", other.file);
        let error = Diagnostic::error(Reason::FieldValueDuplicate, message);
        return Err(error.at(["metadata", "name"].into()).into());
    }
    let schema = definition.spec.config_schema.as_ref();
    let service = Service {
        config: schema.map(|it| ConfigSchema::new(json!(it))).transpose()?,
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

    /// Defaults and validates `config`, if the service has a schema for it.
    pub(super) fn judge(&self, config: Option<&Value>, is_enabled: bool) -> Option<Verdict> {
        let schema = self.config.as_ref()?;
        let validator = if is_enabled {
            &schema.when_enabled
        } else {
            &schema.when_disabled
        };
        Some(validator.validate(config.unwrap_or(&schema.default).clone()))
    }
}

impl ConfigSchema {
    fn new(mut schema: Value) -> Result<Self, Refusal> {
        let node = node_of(&schema)?;
        relax(&mut schema);
        Ok(Self {
            default: node.default.clone().unwrap_or(json!({})),
            when_enabled: ValueValidator::new(&node),
            when_disabled: ValueValidator::new(&node_of(&schema)?),
        })
    }
}

/// Reads `schema` as the server reads a CRD's, so that a misspelt keyword is found. The other
/// demands on a CRD, such as its cost, do not apply.
fn node_of(schema: &Value) -> Result<Node, Refusal> {
    let crd = json!({
        "apiVersion": Definition::API_VERSION,
        "kind": Definition::KIND,
        "spec": { "versions": [{ "name": "v1", "schema": { "openAPIV3Schema": schema } }] },
    });
    let in_file = |found: Diagnostic| {
        let inside = found
            .path
            .steps()
            .iter()
            .skip_while(|it| **it != "openAPIV3Schema".into());
        let start = ["spec", "configSchema"].map(Step::from);
        let path: Path = start.into_iter().chain(inside.skip(1).cloned()).collect();
        found.at(path)
    };
    let definition = definition::parse(&crd)
        .map_err(|refusal| Vec::from_iter(refusal.into_iter().map(&in_file)))?;
    let unknown = definition::lint(&crd)
        .into_iter()
        .filter(|it| it.reason == Reason::UnknownField);
    let unknown: Vec<_> = unknown
        .map(|found| {
            let error = Diagnostic::error(found.reason, "unknown keyword").hint(found.hint);
            in_file(error.at(found.path).focus(found.focus))
        })
        .collect();
    if !unknown.is_empty() {
        return Err(unknown.into());
    }
    let mut versions = definition.spec.versions.into_iter();
    Ok(versions.next().and_then(|it| it.schema).unwrap_or_default())
}

/// A service that is off need not be configured: this drops what asks for a setting to be there.
fn relax(schema: &mut Value) {
    const DEMANDS: [&str; 6] = [
        "required",
        "minProperties",
        "allOf",
        "anyOf",
        "oneOf",
        "x-kubernetes-validations",
    ];
    let Some(schema) = schema
        .as_object_mut()
        .filter(|it| it.contains_key("properties"))
    else {
        return;
    };
    schema.retain(|keyword, _| !DEMANDS.contains(&keyword.as_str()));
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    properties
        .into_iter()
        .flat_map(Map::values_mut)
        .for_each(relax);
}
