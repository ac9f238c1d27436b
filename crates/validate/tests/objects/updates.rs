//! Transition rules and ratcheting.

use crate::{causes, kind, with_spec};

/// Asserts which fields are blamed when a `spec` goes from each old value to its new one.
#[track_caller]
fn assert_updates(schema: &str, cases: &[(&str, &str, &[&str])]) {
    let validator = kind(schema);
    for (old, new, wanted) in cases {
        let verdict = validator.update(with_spec(new), with_spec(old));
        let blamed: Vec<_> = verdict.errors().map(|error| error.field.as_str()).collect();
        assert_eq!(blamed, *wanted, "{old} to {new}");
    }
}

#[test]
fn a_transition_rule_needs_both_values() {
    let schema = "{type: integer, x-kubernetes-validations: [{rule: self > oldSelf}]}";
    assert_updates(
        schema,
        &[("1", "2", &[]), ("~", "0", &[]), ("1", "1", &["spec"])],
    );
    assert!(kind(schema).create(with_spec("0")).is_valid());
}

#[test]
fn an_optional_old_value_runs_on_create_too() {
    let schema = "{type: integer, x-kubernetes-validations: [{rule: oldSelf.hasValue(), optionalOldSelf: true}]}";
    assert_updates(schema, &[("1", "2", &[])]);
    assert_eq!(causes(&kind(schema).create(with_spec("0"))).len(), 1);
}

#[test]
fn map_lists_pair_by_key() {
    let schema = "
        type: array
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [k]
        items:
          type: object
          properties: {k: {type: string}, v: {type: integer, maximum: 5, x-kubernetes-validations: [{rule: self >= oldSelf}]}}";
    assert_updates(
        schema,
        &[
            ("[{k: a, v: 9}]", "[{k: b, v: 0}, {k: a, v: 9}]", &[]),
            (
                "[{k: a, v: 2}]",
                "[{k: b, v: 0}, {k: a, v: 1}]",
                &["spec[1].v"],
            ),
            ("[{k: a}, {k: a}]", "[{k: b}, {k: b}]", &[]),
        ],
    );
}

#[test]
fn other_lists_are_forgiven_only_whole() {
    assert_updates(
        "{type: array, items: {type: integer, maximum: 5, x-kubernetes-validations: [{rule: self < 5}]}}",
        &[
            ("[9, 1]", "[9, 1]", &[]),
            ("[9, 1]", "[9, 2]", &["spec[0]", "spec[0]"]),
        ],
    );
}

#[test]
fn a_key_without_a_schema_is_never_unchanged() {
    assert_updates(
        "{type: object, required: [a], properties: {b: {type: integer}}, x-kubernetes-preserve-unknown-fields: true}",
        &[
            ("{b: 1}", "{b: 1}", &[]),
            ("{b: 1}", "{b: 2}", &["spec.a"]),
            ("{c: 1}", "{c: 1}", &["spec.a"]),
        ],
    );
}

#[test]
fn what_is_forgiven_is_a_warning() {
    let verdict = kind("{type: integer, maximum: 5}").update(with_spec("9"), with_spec("9"));
    assert!(verdict.is_valid());
    assert!(
        verdict.diagnostics()[0]
            .message
            .ends_with("less than or equal to 5")
    );
}
