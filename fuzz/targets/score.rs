//! Reads a Score file, with its placeholders, into a Workload, and exports that again.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use platform::workload::score::{Given, export, import_document};
use serde_json::Value;

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    kindsmith_fuzz::mutate_json(data, size, max_size, seed)
});

fuzz_target!(|data: &[u8]| {
    let Ok(score) = serde_json::from_slice::<Value>(data) else {
        return;
    };
    let given = Given {
        image: Some("example.com/app:1.0"),
        ..Given::default()
    };
    let config = Default::default();
    if let Some(workload) = import_document(&score.into(), given, &config).workload {
        _ = export(&workload, &config);
    }
});
