//! The keywords that types become, where a verdict alone would not show a mistake.

use std::collections::{BTreeMap, HashSet};

use kindsmith::{Schema, schema_of};
use kindsmith_tests::zoo::{Client, Open, Power, Reference, Strict, Zoo};
use serde::Serialize;
use serde_json::{Value, json};

fn keywords<T: Schema>() -> Value {
    serde_json::to_value(schema_of::<T>().unwrap()).unwrap()
}

#[test]
fn a_unit_enum_is_one_string_and_keeps_its_doc_comments() {
    let description =
        "- `On`: Always running.\n- `Off`: Never running.\n- `Auto`: (deprecated: use On)";
    assert_eq!(
        keywords::<Option<Power>>(),
        json!({ "type": "string", "enum": ["On", "Off", "Auto"], "description": description })
    );
}

#[test]
fn integers_have_their_limits_up_to_32_bits() {
    assert_eq!(
        keywords::<u8>(),
        json!({ "type": "integer", "format": "int32", "minimum": 0, "maximum": 255 })
    );
    assert_eq!(
        keywords::<u32>(),
        json!({ "type": "integer", "format": "int64", "minimum": 0, "maximum": u32::MAX })
    );
    assert_eq!(
        keywords::<i64>(),
        json!({ "type": "integer", "format": "int64" })
    );
    assert_eq!(
        keywords::<u64>(),
        json!({ "type": "integer", "format": "int64", "minimum": 0 })
    );
}

#[test]
fn named_fields_never_have_additional_properties() {
    let plain =
        json!({ "type": "object", "required": ["x"], "properties": { "x": { "type": "string" } } });
    assert_eq!(keywords::<Strict>(), plain);
    let mut open = plain;
    open["x-kubernetes-preserve-unknown-fields"] = true.into();
    assert_eq!(keywords::<Open>(), open);
}

#[test]
fn a_set_is_a_list_type_and_an_option_is_not_nullable() {
    let fields = &keywords::<Zoo>()["properties"];
    assert_eq!(
        fields["zones"],
        json!({ "type": "array", "items": { "type": "string" }, "x-kubernetes-list-type": "set" })
    );
    assert_eq!(
        (
            &fields["cpu"]["x-kubernetes-int-or-string"],
            &fields["cpu"]["nullable"]
        ),
        (&json!(true), &Value::Null)
    );
}

#[test]
fn a_reserved_word_is_escaped_as_a_field_but_not_as_a_map_key() {
    let rules = schema_of::<Reference>().unwrap().rules;
    assert_eq!(
        rules[0].rule,
        "!has(self.__namespace__) || self.__namespace__ != 'kube-system'"
    );
    assert_eq!(
        rules[1].rule,
        "!has(self.labels) || !has(self.labels.namespace)"
    );

    #[derive(Schema)]
    #[rule("self.all(r, r.?namespace.orValue('') != 'namespace')")]
    struct References(#[expect(dead_code)] Vec<Reference>);
    let rule = schema_of::<References>().unwrap().rules.remove(0);
    assert_eq!(
        rule.rule,
        "self.all(r, r.?__namespace__.orValue('') != 'namespace')"
    );
    assert_eq!(
        rule.message.unwrap(),
        "failed rule: self.all(r, r.?namespace.orValue('') != 'namespace')"
    );
}

#[test]
fn defaults_are_written_as_the_server_holds_them() {
    assert_eq!(
        keywords::<Client>()["properties"]["retry"]["default"],
        json!({ "max": 3 })
    );

    #[derive(Serialize, Schema)]
    #[serde(default)]
    struct Settings<T> {
        ratio: f32,
        tags: HashSet<u8>,
        inner: Inner,
        absent: Option<u8>,
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        skipped: BTreeMap<String, T>,
    }
    #[derive(Serialize, Schema)]
    struct Inner {
        #[schema(default = 3)]
        chosen: u8,
        none: Option<u8>,
    }
    impl<T> Default for Settings<T> {
        fn default() -> Self {
            let inner = Inner {
                chosen: 5,
                none: None,
            };
            Self {
                ratio: 0.1,
                tags: (1..=5).collect(),
                inner,
                absent: None,
                skipped: BTreeMap::new(),
            }
        }
    }
    let settings = schema_of::<Settings<u8>>().unwrap();
    let defaults: Value = settings
        .properties
        .iter()
        .filter_map(|(name, it)| Some((name, it.default.clone()?)))
        .collect();
    assert_eq!(
        defaults,
        json!({ "ratio": 0.1, "tags": [1, 2, 3, 4, 5], "inner": { "chosen": 5 } })
    );
    assert!(settings.required.is_empty());
}

#[test]
fn serde_names_the_fields() {
    #[derive(Serialize, Schema)]
    #[serde(tag = "kind", rename = "Card", rename_all = "kebab-case")]
    #[schema(at_most_one_of = [first_name, "nick"])]
    struct Person {
        first_name: Option<String>,
        #[serde(rename = "nick")]
        alias: Option<Wrapper>,
        #[serde(skip)]
        _cache: std::cell::Cell<()>,
    }
    #[derive(Serialize, Schema)]
    #[serde(transparent)]
    struct Wrapper {
        text: String,
    }
    let person = schema_of::<Person>().unwrap();
    assert_eq!(
        person.properties.keys().collect::<Vec<_>>(),
        ["kind", "first-name", "nick"]
    );
    assert_eq!(person.properties["kind"].allowed, ["Card"]);
    assert_eq!(
        person.rules[0].rule,
        "!(has(self.first__dash__name) && has(self.nick))"
    );
}

#[test]
#[expect(dead_code)]
fn rusts_own_deprecation_and_block_comments_are_read() {
    #[derive(Schema)]
    struct Old {
        /** First.

        Second. */
        #[deprecated(since = "1.0.0", note = "use b")]
        a: u8,
    }
    let description = schema_of::<Old>().unwrap().properties["a"]
        .description
        .clone();
    assert_eq!(
        description.unwrap(),
        "First.\n\nSecond.\n\nDeprecated: use b"
    );
}
