//! Judges an object of a built-in kind, which may have unknown values. The input is `[object, old]`.
#![no_main]

use kindsmith_builtin::BuiltinValidator;
use kindsmith_validate::{Release, Unknowns};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use serde_json::Value;

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    kindsmith_fuzz::mutate_json(data, size, max_size, seed)
});

fuzz_target!(|data: &[u8]| {
    let Ok((mut object, old)) = serde_json::from_slice::<(Value, Value)>(data) else {
        return;
    };
    let unknowns = Unknowns::take_from(&mut object);
    for release in [Release::OLDEST, Release::NEWEST] {
        let validator = BuiltinValidator::new(release.into());
        _ = unknowns.judge(object.clone(), None, |object| validator.create(&object));
        _ = validator.update(&object, &old);
    }
});
