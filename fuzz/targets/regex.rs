//! Translates and runs a pattern. The input is the pattern, and on further lines a text.
#![no_main]

use kindsmith_go::regex::{self, Regex};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|input: &str| {
    let (pattern, text) = input.split_once('\n').unwrap_or((input, input));
    regex::to_ecmascript(pattern);
    match Regex::new(pattern) {
        Ok(regex) => {
            assert_eq!(regex::check(pattern), Ok(()));
            assert_eq!(regex.is_match(text), regex.find_iter(text).count() > 0);
        }
        // Only building the matcher tells that it is too large.
        Err(error) if error.to_string().contains("too large") => {}
        Err(error) => assert_eq!(regex::check(pattern), Err(error)),
    }
});
