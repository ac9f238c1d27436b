//! Parses, checks, prices and runs a rule. The input is `[rule, schema, value]`.
#![no_main]

use kindsmith::model::Node;
use kindsmith_cel::{Budget, Dialect, Options, Purpose, Shape, compile};
use kindsmith_validate::Release;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use serde_json::Value;

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    kindsmith_fuzz::mutate_json(data, size, max_size, seed)
});

fuzz_target!(|data: &[u8]| {
    if let Ok((rule, schema, value)) = serde_json::from_slice::<(String, Node, Value)>(data)
        && let Some(shape) = Shape::of(&schema)
    {
        for (purpose, optional_old_self, release) in [
            (Purpose::Rule, false, Release::NEWEST),
            (Purpose::Message, true, Release::DEFAULT),
            (Purpose::Rule, false, Release::OLDEST),
        ] {
            let options = Options {
                purpose,
                optional_old_self,
                dialect: Dialect::for_new_rules(release),
            };
            exercise(&rule, &shape, options, &value);
        }
    }
});

fn exercise(rule: &str, shape: &Shape, options: Options, value: &Value) {
    match compile(rule, shape, options) {
        Ok(program) => {
            program.cost_advice(program.cost() / 2);
            _ = program.eval(value, Some(value), &mut Budget::default());
        }
        Err(error) => assert!(rule.get(error.span).is_some(), "a span outside the rule"),
    }
}
