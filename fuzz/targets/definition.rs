//! Lints and imports a CRD, compares it with itself, and judges an object by it.
//! The input is `[crd, object]`.
#![no_main]

use std::slice;

use kindsmith_import::{CoreTypes, Options};
use kindsmith_validate::{Validator, compat, definition};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use serde_json::Value;

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    kindsmith_fuzz::mutate_json(data, size, max_size, seed)
});

fuzz_target!(|data: &[u8]| {
    let Ok((crd, object)) = serde_json::from_slice::<(Value, Value)>(data) else {
        return;
    };
    definition::lint(&crd);
    let Ok(definition) = definition::parse(&crd) else {
        return;
    };
    definition::conventions(&definition);
    let same = slice::from_ref(&definition);
    for core_types in [CoreTypes::Copied, CoreTypes::OfClosestRelease] {
        let options = Options {
            core_types,
            ..Options::default()
        };
        _ = kindsmith_import::import(same, &options);
    }
    for kind in compat::compare(same, same) {
        assert!(kind.changes.is_empty(), "{:?}", kind.changes);
    }
    // A CRD in the object's place gives `compat` something to tell apart.
    if let Ok(other) = definition::parse(&object) {
        compat::compare(same, &[other]);
    }
    let validator = Validator::new(definition);
    _ = validator.create(object.clone());
    _ = validator.update(object.clone(), object);
});
