//! The editor's schemas, under an independent validator.

use kindsmith::Registry;
use kindsmith_tests::{JsonSchema, documents, fixtures, generated, yaml, zoo};
use serde_json::{Value, json};

use crate::{file, thing};

fn schema(registry: &Registry, name: &str) -> Value {
    serde_json::from_str(&file(registry, &format!("jsonschema/{name}"))).unwrap()
}

#[test]
fn it_agrees_with_the_server_on_each_derived_shape() {
    let schema = JsonSchema::new(schema(&zoo::registry(), "tests.kindsmith.dev/zoo_v1.json"));
    for zoo::Case {
        fixture: case,
        applies_to_editors,
    } in zoo::cases()
    {
        if !applies_to_editors && !case.expected().is_empty() {
            continue;
        }
        let refusal = schema.refusal(&case.object);
        assert_eq!(
            refusal.is_none(),
            case.expected().is_empty(),
            "{}: {refusal:?}",
            case.name
        );
    }
}

#[test]
fn every_valid_manifest_is_clean() {
    let registry = platform_schema::registry();
    let schema = JsonSchema::new(schema(&registry, "all.json"));
    let examples = generated(&registry, "examples/")
        .into_iter()
        .map(|(_, text)| yaml(&text));
    for object in fixtures("valid")
        .into_iter()
        .chain(fixtures("updates"))
        .map(|it| it.object)
        .chain(examples)
    {
        assert_eq!(schema.refusal(&object), None);
    }
}

#[test]
fn a_rule_about_which_fields_are_set_is_checked_with_its_message() {
    let schema = JsonSchema::new(schema(&platform_schema::registry(), "all.json"));
    let exact = [
        "empty-scaling",
        "fixed-and-autoscaled",
        "min-without-max",
        "git-and-oci",
        "without-project",
        "t-cloud-with-ske",
    ];
    let mut invalid = fixtures("invalid");
    invalid.retain(|fixture| exact.iter().any(|name| fixture.name.contains(name)));
    assert_eq!(invalid.len(), exact.len());
    for fixture in invalid {
        let (_, message) = fixture.expected()[0].split_once(": ").unwrap();
        assert!(
            schema.refusal(&fixture.object).unwrap().contains(message),
            "{}",
            fixture.name
        );
    }
}

#[test]
fn a_file_of_mixed_kinds_is_judged_document_by_document() {
    let schema = JsonSchema::new(schema(&platform_schema::registry(), "all.json"));
    let text = "\
        {apiVersion: examples.kindsmith.dev/v1alpha1, kind: Widget, metadata: {name: a}, spec: {message: hi}}\n---\n\
        {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: b}}\n---\n\
        {apiVersion: kubara.io/v1alpha5, kind: PlatformSetup, metadata: {name: a}, spec: {message: hi}}\n---\n\
        {apiVersion: examples.kindsmith.dev/v1alpha1, kind: Widgit}\n---\n\
        {apiVersion: examples.kindsmith.dev/v1alpha1, kind: Widget, metadata: {name: a, nmespace: b}, spec: {message: hi}}\n---\n\
        {no: identity}\n";
    let clean: Vec<_> = documents(&format!("# YAML\n{text}"))
        .iter()
        .map(|it| schema.refusal(it).is_none())
        .collect();
    assert_eq!(clean, [true, true, false, false, false, true]);
}

#[test]
fn hover_tells_defaults_rules_values_and_deprecations() {
    let registry = thing!(
        #[resource(deprecated = "use v2")]
        struct {
            /// How many.
            #[schema(range = ..=10, default = 1, deprecated = "use size")]
            #[rule("self != 7", message = "seven is unlucky")]
            count: u8,
            power: zoo::Power,
            timeout: kindsmith::Duration,
        }
    );
    let schema = schema(&registry, "example.com/thing_v1.json");
    let spec = &schema["properties"]["spec"];
    let count = &spec["properties"]["count"];
    assert_eq!(
        count["markdownDescription"],
        "How many.\n\n- Default: `1`\n- 0 to 10\n- seven is unlucky"
    );
    assert_eq!(count["deprecationMessage"], "Deprecated: use size");
    assert_eq!(
        spec["properties"]["power"]["enumDescriptions"],
        json!(["Always running.", "Never running.", "Deprecated: use On"])
    );
    assert_eq!(
        spec["properties"]["timeout"].get("format"),
        None,
        "there it would mean ISO 8601"
    );
    assert_eq!(
        spec["defaultSnippets"][0]["bodyText"],
        "power: ${1:\"On\"}\ntimeout: ${2:30s}"
    );
    assert_eq!(
        schema["properties"]["apiVersion"]["deprecationMessage"],
        "use v2"
    );
}

#[test]
fn a_settings_file_may_hold_any_part_of_its_defaults() {
    let schema = JsonSchema::new(schema(&platform_schema::registry(), "platform-config.json"));
    assert_eq!(
        schema.refusal(&yaml("sizes: {small: {cpuRequest: 50m}}")),
        None
    );
    assert!(schema.refusal(&yaml("sizes: {tiny: {}}")).is_some());
}

#[test]
fn a_repeated_struct_stands_once_unless_a_field_changes_it() {
    #[derive(serde::Serialize, serde::Deserialize, kindsmith::Schema)]
    struct Pair<T> {
        /// The first.
        first: T,
    }
    let registry = thing!(struct {
        /// One.
        a: Pair<u8>,
        /// Another.
        b: Vec<Pair<u8>>,
        /// A narrower one.
        #[schema(at("first", range = ..=5))]
        c: Pair<u8>,
        /// The only one of its type.
        d: Pair<bool>,
    });
    let written = schema(&registry, "example.com/thing_v1.json");
    let defined = written["definitions"].as_object().unwrap();
    assert_eq!(Vec::from_iter(defined.keys()), ["Pair_u8_"]);

    let schema = JsonSchema::new(written);
    for (b, c, is_valid) in [(9, 5, true), (9, 6, false), (256, 5, false)] {
        let spec = json!({"a": {"first": 9}, "b": [{"first": b}], "c": {"first": c}, "d": {"first": true}});
        let object = json!({"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "spec": spec});
        assert_eq!(schema.refusal(&object).is_none(), is_valid, "{object}");
    }
}
