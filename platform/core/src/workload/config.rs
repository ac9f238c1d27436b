//! The platform config: a file's settings over the defaults, judged by the config's own type.

use kindsmith::diagnostic::{Diagnostic, Path, Reason};
use kindsmith::schema_of;
use kindsmith_config::Layers;
use kindsmith_validate::{Refusal, ValueValidator, Verdict};
use platform_schema::platform_config::{PlatformConfig, Resources, Sizes};
use serde_json::{Value, json};

/// The config that `layers` make of the defaults.
///
/// # Errors
///
/// With each mistake, at its line.
pub fn read(layers: &Layers) -> Result<PlatformConfig, Refusal> {
    let config = layers.read()?;
    let errors = check(&config).into_iter().map(|error| layers.locate(error));
    match Vec::from_iter(errors) {
        errors if errors.is_empty() => Ok(config),
        errors => Err(errors.into()),
    }
}

/// Deep-merges `settings` over the defaults, and validates the result.
///
/// # Errors
///
/// If [`PlatformConfig`] declares what a schema cannot say.
#[deprecated = "use `read`, which takes several files and says where each mistake is"]
pub fn admit(settings: &Value) -> Result<Verdict, Refusal> {
    let mut merged = json!(PlatformConfig::default());
    json_patch::merge(&mut merged, settings);
    Ok(ValueValidator::new(&schema_of::<PlatformConfig>()?).validate(merged))
}

/// An error for each size with which the API server would refuse every pod.
pub fn check(config: &PlatformConfig) -> Vec<Diagnostic> {
    let mut errors = check_sizes(&config.sizes, &Path::from(["sizes"]));
    let path = Path::from(["cloud", "databaseSizes"]);
    errors.extend(check_sizes(&config.cloud.database_sizes, &path));
    errors
}

fn check_sizes(sizes: &Sizes, path: &Path) -> Vec<Diagnostic> {
    let Sizes {
        small,
        medium,
        large,
    } = sizes;
    [("small", small), ("medium", medium), ("large", large)]
        .into_iter()
        .filter_map(|(size, resources)| check_size(resources, &path.join(size)))
        .collect()
}

fn check_size(resources: &Resources, path: &Path) -> Option<Diagnostic> {
    let Resources {
        cpu_request,
        memory_request,
        memory_limit,
    } = resources;
    let error = |field: &str, message: &str| {
        Diagnostic::error(Reason::FieldValueInvalid, message).at(path.join(field))
    };

    if cpu_request.to_f64() < 0.0 {
        return Some(error("cpuRequest", "must not be negative"));
    }
    if memory_request.to_f64() < 0.0 {
        return Some(error("memoryRequest", "must not be negative"));
    }
    if memory_request.to_f64() > memory_limit.to_f64() {
        let message = format!("{memory_request} is above the memoryLimit of {memory_limit}");
        return Some(error("memoryRequest", &message));
    }
    None
}
