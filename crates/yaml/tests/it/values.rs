//! Scalars, keys and anchors get the values that kubectl gives them.

use kindsmith_diagnostic::Reason;
use serde_json::json;

use crate::{document, refusal, value};

#[test]
fn scalars_follow_yaml_1_1() {
    for (text, expected) in [
        (
            "[yes, No, ON, off, y, N, yEs, 'no']",
            json!([true, false, true, false, true, false, "yEs", "no"]),
        ),
        ("[~, null, NULL, nULL]", json!([null, null, null, "nULL"])),
        (
            "[0644, 0o17, -0x10, 0B11, 08, 0o8, 0x+1]",
            json!([420, 15, -16, 3, 8, "0o8", "0x+1"]),
        ),
        (
            "[1_000, 1_, _1, .5_0, ._5]",
            json!([1000, 1, "_1", 0.5, "._5"]),
        ),
        (
            "[1e3, 1.0, -0.0, 1.10, 1e400, +inf, 1.2.3]",
            json!([1000, 1, 0, 1.1, "1e400", "+inf", "1.2.3"]),
        ),
        ("[12:30, 2024-03-01]", json!(["12:30", "2024-03-01"])),
        (
            "[9223372036854775807, 9223372036854775808]",
            json!([i64::MAX, 9.223372036854776e18]),
        ),
        (
            "[!!str 1, !!int '7', !!float 1, !own 2, ! 3, !!binary aGk=]",
            json!(["1", 7, 1, "2", "3", "hi"]),
        ),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn keys_are_resolved_and_printed() {
    assert_eq!(
        value("{on: a, n: b, 010: c, 0.1234567891: d, 1e7: e, .inf: f, 'y': g}"),
        json!({
            "true": "a", "false": "b", "8": "c", "0.12345679": "d",
            "1e+07": "e", ".inf": "f", "y": "g",
        })
    );
}

#[test]
fn reads_what_only_kubectls_dialect_allows() {
    for (text, expected) in [
        ("a: [-f, -, -]", json!(["-f", "-", "-"])),
        ("a: \"b\"#note", json!("b")),
        (r#"a: "it\'s \\'\t""#, json!("it's \\'\t")),
        ("a: {b:, c: [d:]}", json!({"b:": null, "c": ["d:"]})),
        ("a: [1,\n2]", json!([1, 2])),
        ("a: 'b\nc'", json!("b c")),
        ("a: b\u{2028}  c", json!("b\u{2028}c")),
        ("a:\tb\n  \t\n", json!("b")),
        ("a: |2\n  \tb", json!("\tb\n")),
    ] {
        assert_eq!(value(text)["a"], expected, "{text:?}");
    }
}

#[test]
fn refuses_what_kubectl_refuses() {
    for (text, expected) in [
        ("a: .inf", "1:4: JSON has no infinity"),
        ("~: a", "1:1: a key cannot be null"),
        ("a: {{ .Values.a }}", "render the template"),
        ("a: !!int seven", "cannot decode this as a !!int"),
        ("a: !!binary '%'", "invalid base64"),
        (r#"a: "b\/""#, "1:6: found unknown escape"),
        (r#"a: "b\d""#, "double the backslash"),
        (r#"a: "\ud83d\ude00""#, "invalid Unicode character escape"),
        ("a: [b?c]", "put the value in quotes"),
        ("a: &b.c 1", "anchor's name"),
        ("a:\u{a0}b\nc: d", "no-break space"),
        ("```yaml\na: 1\n```", "Markdown fence"),
        ("// note\n{\n\"a\": \"b\",\n\"c\": 1}", "no comments"),
        ("a: *b", "define the anchor"),
        ("a: &b [*b]", "contains itself"),
        ("<<: 5", "map merge requires"),
        ("a:\n\tb: 1", "indent with spaces"),
        ("a: 1\n\t# note\nb: 2", "2:1: found a tab"),
        ("a: |\n  \tb", "found a tab"),
        ("a: b\u{1}", "1:5: control characters"),
        ("%YAML 1.2\n---\na: 1", "no directives"),
        ("--- {a: 1}", "invalid YAML document separator"),
        (r#"{"a": 1e400}"#, "out of range"),
    ] {
        let found = refusal(text);
        assert_eq!(found.reason, Reason::Syntax);
        assert!(found.to_string().contains(expected), "{text:?}: {found}");
    }
}

#[test]
fn json_keeps_its_own_escapes() {
    let text = r#"{"a": "\/\ud83d\ude00\"", "b": [1.0, -2e-1, true, null], "on": {}}"#;
    assert_eq!(
        value(text),
        json!({"a": "/😀\"", "b": [1, -0.2, true, null], "on": {}})
    );
}

#[test]
fn aliases_and_merges_expand() {
    let bases = "p: &p {a: 1, b: 1}\nq: &q {b: 2, c: 2}\nk: &k key\n";
    for (text, expected) in [
        ("{<<: [*p, *q]}", json!({"a": 1, "b": 1, "c": 2})),
        ("{<<: *p, a: 3}", json!({"a": 3, "b": 1})),
        ("{a: 3, <<: *p}", json!({"a": 1, "b": 1})),
        ("{'<<': *k, *k : 1}", json!({"<<": "key", "key": 1})),
    ] {
        assert_eq!(value(&format!("{bases}v: {text}"))["v"], expected, "{text}");
    }
}

#[test]
fn a_repeated_key_is_an_error_and_the_last_wins() {
    for (text, place) in [
        ("rows:\n- a: 1\n  'a': 2\n", "a.yaml:3:3"),
        (r#"{"rows": [{"a": 1, "a": 2}]}"#, "a.yaml:1:20"),
    ] {
        let document = document(text);
        assert_eq!(document.value, json!({"rows": [{"a": 2}]}));
        let [found] = &document.diagnostics[..] else {
            panic!("{text}")
        };
        assert_eq!(found.reason, Reason::DuplicateField);
        assert!(
            found
                .to_string()
                .starts_with(&format!("{place}: rows[0].a: ")),
            "{found}"
        );
    }
}
