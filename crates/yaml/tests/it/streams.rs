//! Streams are cut and decoded as kubectl cuts and decodes them.

use std::io::BufReader;

use kindsmith_yaml::{Chunk, read, split};
use serde_json::{Value, json};

use crate::{document, refusal};

/// Reads three bytes at a time, so that every character straddles a buffer's end somewhere.
fn values(bytes: impl AsRef<[u8]>) -> Value {
    let chunks = split("a.yaml", BufReader::with_capacity(3, bytes.as_ref()));
    let documents = chunks.flatten().flat_map(Chunk::parse);
    documents
        .map(|read| read.map_or_else(|error| error.to_string().into(), |read| read.value))
        .collect()
}

#[test]
fn empty_documents_are_left_out() {
    assert_eq!(
        values("# note\n---\n--- # note\na: 1\n---\nnull\n---\n"),
        json!([{"a": 1}])
    );
    assert_eq!(values(""), json!([]));
}

#[test]
fn the_size_of_the_buffer_changes_neither_documents_nor_lines() {
    let text = "a: 1\nb: '--'\n--c: 2\n---\nd: 1\n\ne: [\n--- # next\nf: 1\ng: 2\n--- x\nh: 1";
    let read_with = |capacity| -> Vec<String> {
        let chunks = split(
            "a.yaml",
            BufReader::with_capacity(capacity, text.as_bytes()),
        );
        let documents = chunks.flatten().flat_map(Chunk::parse);
        documents
            .map(|read| read.map_or_else(|error| error.to_string(), |read| read.value.to_string()))
            .collect()
    };
    let expected = read_with(1);
    assert_eq!(expected.len(), 4);
    assert!(expected[3].starts_with("a.yaml:11:"), "{expected:?}");
    for capacity in 2..=text.len() {
        assert_eq!(read_with(capacity), expected, "{capacity}");
    }
}

#[test]
fn every_way_to_save_a_file_reads_alike() {
    let long = "é😀".repeat(3000);
    let text = format!("---\na: |\n  {long}\n---\nb: 2");
    let expected = json!([{"a": format!("{long}\n")}, {"b": 2}]);
    let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{FEFF}{text}")
            .encode_utf16()
            .flat_map(order)
            .collect()
    };
    assert_eq!(values(format!("\u{FEFF}{text}")), expected);
    assert_eq!(values(text.replace("b:", "\u{FEFF}b:")), expected);
    assert_eq!(values(text.replace('\n', "\r\n")), expected);
    assert_eq!(values(utf16(u16::to_le_bytes)), expected);
    assert_eq!(values(utf16(u16::to_be_bytes)), expected);
    assert_eq!(values("a: 1\rb: 2\r"), json!([{"a": 1, "b": 2}]));
}

#[test]
fn other_encodings_are_named() {
    assert_eq!(
        refusal(b"a: 1\nb: caf\xE9").to_string(),
        "a.yaml:2:7: the text is not valid UTF-8 (save the file as UTF-8)"
    );
    assert!(
        refusal(b"a\0:\0 \x001\0")
            .to_string()
            .contains("save it as UTF-8")
    );
}

#[test]
fn json_objects_follow_one_another() {
    let expected = json!([{"a": 1}, {"b": 2}, {"c": 3}]);
    assert_eq!(values("{\"a\": 1}\n{\n\"b\": 2\n}{\"c\": 3}"), expected);
}

#[test]
fn a_malformed_document_spares_the_others() {
    let documents = read("a.yaml", "a: 1\n---\nb: c: d\n---\ne: 1\n");
    assert_eq!(
        documents.iter().map(Result::is_ok).collect::<Vec<_>>(),
        [true, false, true]
    );
    assert!(
        documents[1]
            .as_ref()
            .unwrap_err()
            .to_string()
            .starts_with("a.yaml:3:")
    );
}

#[test]
fn text_after_an_end_marker_earns_a_warning() {
    let document = document("a: 1\n...\nb: 2\n");
    assert_eq!(document.value, json!({"a": 1}));
    assert!(
        document.diagnostics[0]
            .to_string()
            .starts_with("a.yaml:3:1: kubectl drops")
    );
}

#[test]
fn so_does_text_after_a_list_or_an_empty_document() {
    let item = document("{kind: List, items: [{a: 1}]}\n...\nb: 2\n");
    assert!(item.diagnostics[0].to_string().contains("kubectl drops"));
    for first in ["{kind: List, items: []}", "null"] {
        let read = kindsmith_yaml::read("a.yaml", format!("{first}\n...\nb: 2\n").as_bytes());
        let fault = read[0].as_ref().unwrap_err();
        assert!(fault.to_string().contains("kubectl drops"), "{first}");
    }
}

#[test]
fn lists_are_unwrapped() {
    let text =
        "kind: List\nitems:\n- kind: A\n- {apiVersion: v1, kind: BList, items: [{b: 1, b: 2}]}";
    assert_eq!(
        values(text),
        json!([{"kind": "A"}, {"apiVersion": "v1", "kind": "B", "b": 2}])
    );
    assert_eq!(
        read("a.yaml", text).remove(1).unwrap().diagnostics[0].field,
        "b"
    );
    assert_eq!(values("kind: List\nitems: []"), json!([]));
    assert_eq!(values("kind: AllowList"), json!([{"kind": "AllowList"}]));
}

#[test]
fn lists_can_be_kept() {
    let text = "kind: List\nitems: [{a: 1}]\n---\n# Empty.\n";
    let documents = kindsmith_yaml::read_with("a.yaml", text, kindsmith_yaml::Lists::Keep);
    let values: Vec<_> = documents
        .into_iter()
        .map(|document| document.unwrap().value)
        .collect();
    assert_eq!(values, [json!({"kind": "List", "items": [{"a": 1}]})]);
}

/// kubectl finds a separator only after a line feed, and reads one document between two of them.
#[test]
fn documents_after_a_bare_cr_are_dropped_with_a_warning() {
    let mut documents = kindsmith_yaml::read("a.yaml", "a: 1\r---\rb: 2\r");
    let first = documents.remove(0).unwrap();
    assert_eq!((first.value, documents.len()), (json!({"a": 1}), 0));
    assert!(
        first.diagnostics[0]
            .hint
            .as_ref()
            .unwrap()
            .contains("bare CR")
    );
}
