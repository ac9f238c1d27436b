//! Reads a file of cases, with the comments that say what they expect.
#![no_main]

use libfuzzer_sys::fuzz_target;

fuzz_target!(|data: &[u8]| {
    match kindsmith_test::read_cases("cases.yaml", data) {
        Ok(cases) => assert!(cases.iter().all(|case| case.location().line > 0)),
        Err(refusal) => assert!(!refusal.errors().is_empty()),
    }
});
