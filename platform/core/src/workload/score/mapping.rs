//! Queries of the declared mapping to Score. Asking it keeps the import in step with the export.

use kindsmith::Resource;
use kindsmith::model::Node;
use kindsmith::score::{self, Document};
use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::Name;
use platform_schema::workload::v1beta1::{Dependency, DependencyType, WorkloadSpec};
use serde_json::json;

use crate::workload::definition;

/// The schema of the version that is mapped to Score.
pub(super) fn schema() -> Option<&'static Node> {
    definition().version(WorkloadSpec::VERSION)?.schema.as_ref()
}

/// The type of Score resource that a type of dependency becomes.
pub(super) fn resource_type(r#type: DependencyType, config: &PlatformConfig) -> Option<String> {
    let name = Name("any".to_owned());
    let document = export(&Dependency { name, r#type }, config)?;
    let resource_type = document["resources"]["any"]["type"].as_str()?;
    Some(resource_type.to_owned())
}

/// The Score document of a Workload that has only `dependency`.
pub(super) fn export(dependency: &Dependency, config: &PlatformConfig) -> Option<Document> {
    let spec = json!({ "container": { "image": "any" }, "dependencies": [dependency] });
    let object = json!({ "metadata": { "name": "any" }, "spec": spec });
    let converted = score::convert_value(schema()?, &object, config).ok()?;
    Some(converted.document)
}
