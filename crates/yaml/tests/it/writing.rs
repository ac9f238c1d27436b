//! What is written reads back the same, by us and by an independent reader.

use kindsmith_yaml::{read, to_string};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::value;

#[test]
fn the_layout_is_kubectls() {
    #[derive(serde::Serialize)]
    struct Example {
        zone: &'static str,
        items: Value,
    }
    let items = json!([{"a": [], "b": {"c": "one\n\ntwo"}}, [1, 1e21], {}, "a: b", "500m"]);
    let expected = "\
zone: \"no\"
items:
- a: []
  b:
    c: |-
      one

      two
- - 1
  - 1.0e+21
- {}
- 'a: b'
- 500m
";
    assert_eq!(to_string(&Example { zone: "no", items }).unwrap(), expected);
}

#[test]
fn what_any_reader_takes_for_another_type_is_quoted() {
    for text in [
        "On",
        "y",
        "~",
        "",
        "0644",
        "1_000",
        "1e3",
        "1e400",
        "12:30",
        "2024-03-01",
        "=",
        "<<",
        "2001-12-14 21:59:43.10 -5",
        "0x10000000000000000",
        ".inf",
    ] {
        assert_eq!(
            to_string(&json!({text: text})).unwrap(),
            format!("\"{text}\": \"{text}\"\n")
        );
    }
}

#[test]
fn long_text_is_not_folded() {
    let long = "word ".repeat(400) + "end";
    assert_eq!(to_string(&json!([long])).unwrap(), format!("- {long}\n"));
    let keyed = json!([{&long: {"a": 1}, "z": 1}]);
    assert_eq!(value(&to_string(&keyed).unwrap()), keyed);
}

fn text() -> impl Strategy<Value = String> {
    prop_oneof![
        "[-?:,\\[\\]{}#&*!|>'\"%@` \t\n\n\n.a~=<\\\\]{0,6}",
        "[-+0-9_.:exob]{0,5}",
        "[a \n]{0,8}",
        "[a \n\r\u{0}\u{7f}\u{85}\u{a0}\u{2028}\u{feff}\u{ffff}😀]{0,4}",
    ]
}

fn tree() -> impl Strategy<Value = Value> {
    let fraction = any::<f64>().prop_filter("whole", |number| number.fract() != 0.0);
    let leaf = prop_oneof![
        1 => any::<Option<bool>>().prop_map(Value::from),
        1 => any::<i64>().prop_map(Value::from),
        1 => fraction.prop_map(Value::from),
        6 => text().prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn reads_back(tree in tree()) {
        prop_assume!(!tree.is_null());
        let written = to_string(&tree).unwrap();
        prop_assert_eq!(&value(&written), &tree, "{}", written);
        prop_assert_eq!(&serde_yaml::from_str::<Value>(&written).unwrap(), &tree, "{}", written);
    }

    #[test]
    fn any_text_is_read_or_refused_with_a_place(
        text in "([-?:,\\[\\]{}#&*!|>'\"% \t\n\ré\\\\a]|: |- |---|<<|\\\\'){0,12}"
    ) {
        for malformed in read("a.yaml", text).into_iter().filter_map(Result::err) {
            prop_assert!(malformed.diagnostic.location.is_some());
        }
    }
}
