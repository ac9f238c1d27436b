//! Runs a text as a template, in both dialects.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use platform::template::{Context, Dialect, execute};
use serde_json::Value;

/// What the templates of the seeds read.
static DATA: LazyLock<Value> = LazyLock::new(|| {
    let text = include_str!("../../fixtures/templates/context.yaml");
    let document = kindsmith_yaml::read("context.yaml", text).remove(0);
    document.expect("valid YAML").value
});

fuzz_target!(|template: &str| {
    for dialect in [Dialect::Strict, Dialect::Kubara] {
        _ = execute("fuzz.tplt", template, &Context::in_dialect(&DATA, dialect));
    }
});
