//! Each limit is named when it is passed.

use std::io::{BufReader, repeat};

use kindsmith_diagnostic::Focus;
use kindsmith_yaml::{Chunk, Document, MAX_DEPTH, MAX_DOCUMENT_BYTES, Malformed, read, split};

use crate::{refusal, value};

#[test]
fn nesting() {
    let shapes: [fn(usize) -> String; 3] = [
        |depth| "[".repeat(depth) + &"]".repeat(depth),
        |depth| "- ".repeat(depth) + "a",
        |depth| r#"{"a":"#.repeat(depth) + "1" + &"}".repeat(depth),
    ];
    for nested in shapes {
        assert!(!value(&nested(MAX_DEPTH)).is_null());
        for depth in [MAX_DEPTH + 1, 100_000] {
            assert!(refusal(nested(depth)).message.contains("256 levels"));
        }
    }
}

#[test]
fn nesting_through_aliases() {
    let (open, close) = ("[".repeat(200), "]".repeat(200));
    let text = format!("a: &a {open}{close}\nb: {open}*a{close}");
    assert!(refusal(text).message.contains("256 levels"));
}

fn laughs(levels: usize) -> String {
    let level = |n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    "a0: &a0 lol\n".to_owned() + &(1..=levels).map(level).collect::<String>()
}

#[test]
fn aliases() {
    assert!(
        refusal(laughs(30))
            .message
            .contains("16 MiB once its aliases are expanded")
    );
    assert!(refusal(laughs(5)).message.contains("excessive aliasing"));
    assert_eq!(value(&laughs(3))["a3"][8][8][8], "lol");
}

#[test]
fn a_large_document_is_skipped_and_the_next_is_read() {
    let text = format!("a: {}\n---\nb: c: d", "x".repeat(MAX_DOCUMENT_BYTES + 9));
    let found: Vec<_> = read("a.yaml", text)
        .into_iter()
        .map(|read| read.unwrap_err().to_string())
        .collect();
    assert_eq!(
        found[0],
        "a.yaml:1:1: the document is larger than the limit of 16 MiB"
    );
    assert!(found[1].starts_with("a.yaml:3:"));
}

#[test]
fn an_endless_stream_is_given_up() {
    assert_eq!(split("a.yaml", BufReader::new(repeat(b'a'))).count(), 1);
}

/// The short chunks of a list past the limit. Each `item` has its index for `N`, and the first two
/// have padding for `P`.
fn long_list(
    head: &str,
    item: &str,
    separator: &str,
    tail: &str,
) -> Vec<Result<Document, Malformed>> {
    let pad = |index| "x".repeat(if index < 2 { MAX_DOCUMENT_BYTES / 2 } else { 1 });
    let items = (0..4).map(|index| {
        item.replace('N', &index.to_string())
            .replace('P', &pad(index))
    });
    let text = format!("{head}{}{tail}", Vec::from_iter(items).join(separator));
    let chunks = split("a", text.as_bytes()).map(Result::unwrap);
    chunks
        .filter(|chunk| chunk.size() < 100)
        .flat_map(Chunk::parse)
        .collect()
}

#[test]
fn each_item_of_a_long_list_is_under_the_limit_by_itself() {
    let yaml = long_list(
        "apiVersion: v1\nitems:\n",
        "- i: N\n  pad: P\n",
        "",
        "kind: List\n---\ni: 4",
    );
    let json = long_list(
        "{\n  \"items\": [\n",
        "    {\"i\": N,\n\"pad\": \"}\\\"P\"}",
        ",\n",
        "\n  ],\n  \"kind\": \"List\"\n}\n{\"i\": 4}",
    );
    for (read, column) in [(yaml, 6), (json, 11)] {
        let documents: Vec<_> = read.into_iter().map(Result::unwrap).collect();
        let indexes: Vec<_> = documents
            .iter()
            .map(|item| item.value["i"].clone())
            .collect();
        assert_eq!(indexes, [2, 3, 4]);
        let place = documents[1].location(&["i"].into(), &Focus::Value);
        assert_eq!((place.line, place.column), (9, column));
    }

    let head = r#"{"apiVersion":"a/v1","kind":"KilnList","items":["#;
    let items = long_list(head, r#"{"i":N,"pad":"P"}"#, ",", "]}");
    let kinds: Vec<_> = items
        .iter()
        .map(|item| item.as_ref().unwrap().kind())
        .collect();
    assert_eq!(kinds, [Some("Kiln"); 2]);
}

#[test]
fn a_long_document_that_is_no_list_is_refused() {
    for (head, tail) in [
        ("items:\n", "kind: Kiln\n"),
        ("kind: Kiln\nitems:\n", ""),
        ("items:\n", ""),
        ("items:\n", "kind: KilnList\n"),
        ("kind: List\nitems:\n", "kind: List\n"),
    ] {
        let last = long_list(head, "- pad: P\n", "", tail).pop().unwrap();
        assert!(
            last.unwrap_err()
                .to_string()
                .contains("larger than the limit"),
            "{head}"
        );
    }
}

#[test]
fn a_long_json_list_has_only_objects_commas_and_white_space_in_it() {
    let is_read = |separator: &str, tail| {
        let items = long_list(
            r#"{"kind":"List","items":["#,
            r#"{"a":"P"}"#,
            separator,
            tail,
        );
        items.iter().all(Result::is_ok)
    };
    assert!(is_read(&format!(",{}", "\t".repeat(70_000)), "]}"));
    for tail in [",1]}", "{}]}", ",,{}]}"] {
        assert!(!is_read(",", tail), "{tail}");
    }
}
