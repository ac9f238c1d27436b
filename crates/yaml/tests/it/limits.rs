//! Each limit is named when it is passed.

use std::io::{BufReader, repeat};

use kindsmith_yaml::{MAX_DEPTH, MAX_DOCUMENT_BYTES, read, split};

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
