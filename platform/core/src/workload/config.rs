//! The platform config: a file's settings over the defaults, judged by the config's own type.

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith::schema_of;
use kindsmith_validate::{Refusal, ValueValidator, Verdict};
use platform_schema::platform_config::{PlatformConfig, Resources, Sizes};
use serde_json::{Value, json};

/// Deep-merges `settings` over the defaults, and validates the result.
///
/// # Errors
///
/// If [`PlatformConfig`] declares what a schema cannot say.
pub fn admit(settings: &Value) -> Result<Verdict, Refusal> {
    let mut merged = json!(PlatformConfig::default());
    json_patch::merge(&mut merged, settings);
    Ok(ValueValidator::new(&schema_of::<PlatformConfig>()?).validate(merged))
}

/// The sizes for which the API server would refuse every pod.
pub fn check(config: &PlatformConfig) -> Vec<Diagnostic> {
    let Sizes {
        small,
        medium,
        large,
    } = &config.sizes;
    [("small", small), ("medium", medium), ("large", large)]
        .into_iter()
        .filter_map(|(size, resources)| {
            let (field, message) = fault(resources)?;
            let error = Diagnostic::error(Reason::FieldValueInvalid, message);
            Some(error.at(["sizes", size, field].into()))
        })
        .collect()
}

fn fault(resources: &Resources) -> Option<(&'static str, String)> {
    let Resources {
        cpu_request,
        memory_request,
        memory_limit,
    } = resources;
    let negative = [
        ("cpuRequest", cpu_request),
        ("memoryRequest", memory_request),
    ]
    .into_iter()
    .find(|(_, amount)| amount.to_f64() < 0.0)
    .map(|(field, _)| (field, "must not be negative".to_owned()));
    negative.or_else(|| {
        (memory_request.to_f64() > memory_limit.to_f64()).then(|| {
            (
                "memoryRequest",
                format!("{memory_request} is above the memoryLimit of {memory_limit}"),
            )
        })
    })
}
