//! Rules, and what they cost.

use kindsmith::diagnostic::Focus;
use serde_json::Value;

use super::{expect, expect_each, with_spec};
use crate::definition::{costs, lint, parse};

fn with_rule(rule: &str) -> Value {
    with_spec(&format!(
        "{{type: object, properties: {{heat: {{type: \
         integer}}}}, x-kubernetes-validations: [{rule}]}}"
    ))
}

/// `self.all(v, v > 0)` costs 2, and 5 an item.
fn all_positive(max_items: u32) -> String {
    format!(
        "{{type: array, maxItems: {max_items}, items: {{type: integer}}, \
         x-kubernetes-validations: [{{rule: 'self.all(v, v > 0)'}}]}}"
    )
}

#[test]
fn settings() {
    for (rule, pattern) in [
        ("{rule: ' '}", "…rule: Required"),
        ("{rule: \"1 >\\n0\"}", "…message: Required"),
        ("{rule: 1 > 0, message: ' '}", "…message: …non-empty"),
        (
            "{rule: 1 > 0, message: \"a\\nb\"}",
            "…message: …line breaks",
        ),
        (
            "{rule: 1 > 0, messageExpression: ' '}",
            "…messageExpression: Required",
        ),
        ("{rule: 1 > 0, reason: Bad}", "…reason: Unsupported"),
        ("{rule: 1 > 0, fieldPath: .haet}", "…fieldPath: …valid path"),
        (
            "{rule: 1 > 0, optionalOldSelf: false}",
            "…optionalOldSelf: …not used",
        ),
        (
            "{rule: self.heat}",
            "…rule: Invalid value: {\"Rule\":\"self.heat\",…evaluate to a bool",
        ),
        (
            "{rule: 1 > 0, messageExpression: self.heat}",
            "…messageExpression: …evaluate to a string",
        ),
    ] {
        expect(&with_rule(rule), &[pattern]);
    }
    expect(
        &with_rule("{rule: self.heat > oldSelf.heat, fieldPath: \"['heat']\"}"),
        &[],
    );
}

#[test]
fn a_fault_is_underlined_in_its_rule() {
    let rule = "0 < self.haet";
    let found = lint(&with_rule(&format!("{{rule: {rule}}}"))).remove(0);
    let Focus::Text(span) = found.focus else {
        panic!("{found}")
    };
    assert!(rule[span].ends_with("haet"));
    assert!(found.hint.unwrap().contains("heat"));
}

#[test]
fn where_a_rule_can_stand() {
    expect_each(&[
        "{x-kubernetes-preserve-unknown-fields: true, x-kubernetes-validations: \
         [{rule: 1 > 0}]} => .x-kubernetes-validations: Internal error",
        "{type: array, maxItems: 1, items: {type: integer, \
         x-kubernetes-validations: [{rule: self == oldSelf}]}} => …uncorrelatable \
         portion of the schema within \
         spec.validation.openAPIV3Schema.properties[spec]",
        "{type: object, additionalProperties: {type: integer, \
         x-kubernetes-validations: [{rule: self == oldSelf}]}}",
    ]);
}

#[test]
fn a_rule_has_a_budget() {
    let fits = with_spec(&all_positive(1_999_999));
    expect(&fits, &[]);
    assert_eq!(costs(&parse(&fits).unwrap())[0].estimate, 9_999_997);
    expect(
        &with_spec(&all_positive(2_000_000)),
        &["…rule: …by factor of 1.000000x"],
    );
    let found = lint(&with_spec(&all_positive(4_000_000))).remove(0);
    assert!(found.message.contains("2.0x") && found.hint.unwrap().contains("maxItems"));
}

#[test]
fn a_rule_costs_once_for_each_value_that_it_runs_on() {
    let inside = |bound: &str| {
        with_spec(&format!(
            "{{type: array, {bound} items: {}}}",
            all_positive(4)
        ))
    };
    assert_eq!(
        costs(&parse(&inside("maxItems: 3,")).unwrap())[0].estimate,
        66
    );
    let hint = lint(&inside("")).remove(0).hint.unwrap();
    assert!(
        hint.contains("has no bound") && hint.contains("at most 454545"),
        "{hint}"
    );
}

#[test]
fn the_bounds_that_a_hint_proposes_fit() {
    let hosts = |list: &str, item: &str| {
        let rules = "x-kubernetes-validations: [{rule: \"self.matches('^[a-z]+$')\"}]";
        with_spec(&format!(
            "{{type: array, {list} items: {{type: string, {item} {rules}}}}}"
        ))
    };
    let hint = lint(&hosts("", "")).remove(0).hint.unwrap();
    assert!(
        hint.contains("no maxLength; a bound of 65536") && hint.ends_with("at most 100"),
        "{hint}"
    );
    expect(&hosts("maxItems: 100,", "maxLength: 65536,"), &[]);
}

#[test]
fn a_schema_has_a_budget() {
    let fields = |count| {
        (0..count)
            .map(|n| format!("a{n}: {}, ", all_positive(1_999_999)))
            .collect::<String>()
    };
    let schema = |count| {
        with_spec(&format!(
            "{{type: object, properties: {{{}}}}}",
            fields(count)
        ))
    };
    expect(&schema(10), &[]);
    let named = "…contributed to";
    expect(
        &schema(11),
        &[
            named,
            named,
            named,
            named,
            "$: …total for entire OpenAPIv3 schema…1.100000x",
        ],
    );
}
