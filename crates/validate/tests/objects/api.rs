//! What a program that embeds the validator relies on: lookups, hints, warnings and decoding.

use kindsmith_validate::{Catalog, Lookup, Validator, ValueValidator};
use serde_json::json;

use crate::{kind, kind_with, thing, version, with_spec, yaml};

const HEAD: &str = "apiVersion: a.example/v1\nkind: Thing\nmetadata: {name: a}\n";

#[test]
fn hints_say_how_to_mend() {
    let validator = kind("
        type: object
        properties: {country: {type: string}, size: {type: integer}, tier: {type: string, enum: [free, paid]}}");
    for (body, place, hint) in [
        (
            "spec: {country: no}",
            "4:17",
            "quote it: YAML reads `no` as false",
        ),
        (
            "spec: {country: 1.10}",
            "4:17",
            "quote it: YAML reads `1.10` as 1.1",
        ),
        (
            "spec: {n: 1}",
            "4:8",
            "quote the key: YAML reads `n` as false",
        ),
        ("spec: {size: '3'}", "4:14", "remove the quotes"),
        ("spec: {tier: Paid}", "4:14", "did you mean `paid`?"),
        ("spec: {sise: 1}", "4:8", "did you mean `size`?"),
        ("size: 1", "4:1", "`size` belongs under `spec`"),
    ] {
        let verdict = validator.read("a.yaml", format!("{HEAD}{body}"));
        let error = verdict.errors().next().unwrap();
        assert_eq!(
            error.location.as_ref().unwrap().to_string(),
            format!("a.yaml:{place}")
        );
        assert_eq!(error.hint.as_deref(), Some(hint));
    }
}

#[test]
fn deprecation_is_a_warning() {
    let field = json!({"type": "integer", "description": "A size.\n\nDeprecated: use\n`large`."});
    let mut old = version("v1beta1", json!({"size": field}));
    old["deprecated"] = true.into();
    let validator = kind_with(json!([old, version("v1", json!({}))]));
    let verdict = validator.create(thing("{apiVersion: a.example/v1beta1, size: 1}"));
    assert!(verdict.is_valid());
    let warnings: Vec<_> = verdict
        .diagnostics()
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(
        warnings,
        [
            "size: the field is deprecated (use `large`.)",
            "apiVersion: a.example/v1beta1 Thing is deprecated; use a.example/v1 Thing",
        ]
    );
}

#[test]
fn a_catalog_picks_by_group_and_kind() {
    let catalog = Catalog::from_iter([kind("type: object").definition().clone()]);
    let outcome = |fields| match catalog.find(&thing(fields)) {
        Lookup::Found(validator) => validator.create(thing(fields)).errors().next().cloned(),
        Lookup::Foreign(warning) => warning,
        Lookup::Refused(error) => Some(error),
    };
    assert_eq!(outcome("{}"), None);
    assert_eq!(outcome("apiVersion: v1"), None);
    for (fields, is_error, hint) in [
        ("kind: Thng", true, "did you mean `Thing`?"),
        ("apiVersion: a.example/v2", true, "use `a.example/v1`"),
        (
            "apiVersion: a.exampel/v1",
            false,
            "the document is skipped; did you mean the group `a.example`?",
        ),
    ] {
        let found = outcome(fields).unwrap();
        assert_eq!(
            (found.is_error(), found.hint.as_deref()),
            (is_error, Some(hint))
        );
    }
}

#[test]
fn crd_text_is_judged_before_it_is_used() {
    let crd = |spec| {
        let mut crd = serde_json::to_value(kind(spec).definition()).unwrap();
        crd["apiVersion"] = "apiextensions.k8s.io/v1".into();
        crd["kind"] = "CustomResourceDefinition".into();
        crd["metadata"]["name"] = "things.a.example".into();
        Validator::from_crd("crd.json", crd.to_string())
    };
    assert!(
        !crd("type: integer")
            .unwrap()
            .create(with_spec("a"))
            .is_valid()
    );
    assert!(
        crd("type: array")
            .unwrap_err()
            .to_string()
            .starts_with("crd.json:1:")
    );
}

#[test]
fn a_text_must_hold_one_well_formed_object() {
    let validator = kind("type: object");
    for text in [
        "",
        "[",
        "- a",
        "kind: Thing",
        &format!("{HEAD}---\n{HEAD}"),
        &format!("{HEAD}kind: Thing"),
    ] {
        assert!(!validator.read("a.yaml", text).is_valid(), "{text}");
    }
}

#[test]
fn decoding_names_what_the_type_cannot_hold() {
    #[derive(Debug, serde::Deserialize)]
    struct Thing {
        spec: u8,
    }
    let validator = kind("{type: integer, default: 3}");
    assert_eq!(
        validator
            .create(thing("{}"))
            .decode::<Thing>()
            .unwrap()
            .spec,
        3
    );
    let refusal = validator
        .create(with_spec("300"))
        .decode::<Thing>()
        .unwrap_err();
    assert!(
        refusal
            .to_string()
            .starts_with("spec: the schema allows this, but"),
        "{refusal}"
    );
}

#[test]
fn a_bare_value_is_defaulted_and_judged_from_any_thread() {
    let schema =
        yaml("{type: object, properties: {kind: {type: integer, default: 1, maximum: 2}}}");
    let validator = ValueValidator::new(&serde_json::from_value(schema).unwrap());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            assert_eq!(
                validator.validate(json!({})).object(),
                Some(&json!({"kind": 1}))
            )
        });
        scope.spawn(|| assert!(!validator.read("a.yaml", "kind: 3").is_valid()));
    });
}
