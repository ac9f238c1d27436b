//! From a document of either version to a valid Workload of the hub version.

use std::sync::LazyLock;

use kindsmith::diagnostic::{Diagnostic, Focus, Path, Reason, Step};
use kindsmith::model::Definition;
use kindsmith::{Registry, Resource, convert};
use kindsmith_validate::{Catalog, Validator, Verdict};
use platform_schema::workload::v1alpha1;
use platform_schema::workload::v1beta1::{DependencyType, WorkloadSpec};
use serde_json::Value;

use super::Workload;
use super::accessors::calls;

static VALIDATOR: LazyLock<Validator> = LazyLock::new(|| {
    let versions = Registry::new()
        .resource::<v1alpha1::WorkloadSpec>()
        .resource::<WorkloadSpec>();
    Validator::new(versions.build().kinds.pop().unwrap_or_default())
});

/// The CRD of Workload, with both versions.
pub fn definition() -> &'static Definition {
    VALIDATOR.definition()
}

/// Tells Workloads from the documents of other groups.
pub fn catalog() -> Catalog {
    [definition().clone()].into_iter().collect()
}

/// The API server's verdict on creating `object`.
pub fn admit(object: Value) -> Verdict {
    VALIDATOR.create(object)
}

/// The Workload that an `object` of either version stands for, once [`admit`] has accepted it.
///
/// # Errors
///
/// If it has no name, or if its annotation is unreadable or restores invalid fields.
pub fn to_hub(object: Value) -> Result<Workload, Vec<Diagnostic>> {
    let was_hub = is_hub(&object);
    let hub = convert::to_version(definition(), object, WorkloadSpec::VERSION)
        .map_err(|error| vec![*error])?;
    // The server does not validate the annotation, so the fields that it restores are unchecked.
    if !was_hub {
        let verdict = admit(hub.clone());
        if !verdict.is_valid() {
            return Err(verdict.errors().cloned().map(in_annotation).collect());
        }
    }

    let workload: Workload = match serde_json::from_value(hub) {
        Ok(workload) => workload,
        Err(error) => {
            let error = Diagnostic::error(Reason::FieldValueInvalid, error.to_string());
            return Err(vec![error]);
        }
    };
    if workload.name().is_empty() {
        let message = "Required value: the rendered objects are named after it";
        let error = Diagnostic::error(Reason::FieldValueRequired, message);
        return Err(vec![error.at(["metadata", "name"].into())]);
    }
    Ok(workload)
}

/// Gives a finding about `workload` its path in `written`, which may be of the older version.
pub fn as_written(found: Diagnostic, workload: &Workload, written: &Value) -> Diagnostic {
    if is_hub(written) {
        return found;
    }
    let spec = &workload.spec;
    let steps = found.path.steps();
    let keys: Vec<_> = steps.iter().filter_map(key).collect();
    let index = steps.iter().find_map(|step| match step {
        Step::Index(index) => Some(*index),
        Step::Key(_) => None,
    });

    let field = |name| Path::from(["spec", name]);
    let path = match (&keys[..], index) {
        (["spec", "owner"], _) => field("team"),
        (["spec", "scaling", ..], _) => field("replicas"),
        (["spec", "route", ..], _) => field("public"),
        (["spec", "container", "env", ..], Some(index)) => {
            field("env").join(spec.container.env[index].name.as_str())
        }
        (["spec", "container", name, ..], _) => field(name),
        (["spec", "dependencies", ..], Some(index)) => {
            let dependency = &spec.dependencies[index];
            let position = calls(workload).position(|name| name == dependency.name.0);
            match (position, dependency.r#type) {
                (Some(position), _) => field("calls").join(position),
                (None, DependencyType::Postgres) => field("database"),
                (None, _) => return in_annotation(found),
            }
        }
        (["spec", "overrides", ..], _) => return in_annotation(found),
        _ => return found,
    };
    found.at(path)
}

fn key(step: &Step) -> Option<&str> {
    match step {
        Step::Key(key) => Some(key),
        Step::Index(_) => None,
    }
}

fn is_hub(object: &Value) -> bool {
    object["apiVersion"] == WorkloadSpec::api_version()
}

/// Moves a finding about a field that only the hub has to the annotation that carries it.
fn in_annotation(found: Diagnostic) -> Diagnostic {
    let name = format!("{}/{}-spec", WorkloadSpec::GROUP, WorkloadSpec::VERSION);
    let field = found.field.clone();
    found
        .at(["metadata", "annotations", &name].into())
        .field(field)
        .focus(Focus::Value)
}
