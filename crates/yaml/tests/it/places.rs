//! Paths lead back to the text.

use kindsmith_diagnostic::{Focus, Location, Path};
use kindsmith_yaml::{Document, Source};

use crate::document;

/// The line of the place, and the text that it covers.
fn covered(document: &Document, path: &Path, focus: &Focus) -> String {
    let location = document.location(path, focus);
    let excerpt = document.source().excerpt(&location, 100);
    let text = excerpt.map_or("", |excerpt| &excerpt.text[excerpt.focus]);
    format!("{}:{text}", location.line)
}

#[test]
fn values_keys_and_missing_fields() {
    let document =
        document("# é\n---\nspec:\n  é: 1.30\n  none:\n  env:\n  - name: 'a'\n  on: x\n");
    let spec = Path::from(["spec"]);
    let item = spec.join("env").join(0);
    for (path, focus, expected) in [
        (spec.join("é"), Focus::Value, "4:1.30"),
        (spec.join("é"), Focus::Key, "4:é"),
        (spec.join("none"), Focus::Value, "5:none"),
        (spec.join("env"), Focus::Value, "6:env"),
        (spec.join("absent"), Focus::Value, "3:spec"),
        (item.join("name"), Focus::Value, "7:'a'"),
        (item.join("absent"), Focus::Value, "7:name"),
    ] {
        assert_eq!(covered(&document, &path, &focus), expected, "{path}");
    }
    assert_eq!(document.plain_text(&spec.join("é")), Some("1.30"));
    assert_eq!(document.plain_text(&item.join("name")), None);
    assert_eq!(document.key_text(&spec.join("true")), Some("on"));
}

#[test]
fn text_is_found_in_every_style_of_scalar() {
    for (text, line) in [
        ("a: x < self.typo + 1", 1),
        ("a: 'x == ''é'' &&\n  self.typo'", 2),
        ("a: \"x\\n\\u00e9 \\\"\\\n  self.typo\"", 2),
        ("a: >- # note\n  x &&\n\n  self.typo\n", 4),
        ("a: |\r\n  x &&\r\n    self.typo\r\n", 3),
        (r#"{"a": "\ud83d\ude00 \u003c self.typo"}"#, 1),
        ("b: &b self.typo\na: *b", 1),
    ] {
        let document = document(text);
        let start = document.value["a"].as_str().unwrap().find("typo").unwrap();
        let found = covered(&document, &["a"].into(), &Focus::Text(start..start + 4));
        assert_eq!(found, format!("{line}:typo"), "{text:?}");
    }
}

#[test]
fn list_items_are_located_within_the_list() {
    let document = document("kind: List\nitems:\n- kind: A\n  size: 3\n");
    assert_eq!(covered(&document, &["size"].into(), &Focus::Value), "4:3");
}

#[test]
fn an_excerpt_of_a_long_line_is_clipped() {
    let source = Source::new("a", format!("x\n{0}here{0}", "é".repeat(5000)));
    let excerpt = source
        .excerpt(&Location::new("a", 2, 5001).spanning(4), 40)
        .unwrap();
    assert_eq!(&excerpt.text[excerpt.focus], "here");
    assert_eq!(excerpt.text.chars().count(), 40);
    assert!(excerpt.clipped_start && excerpt.clipped_end);
    assert_eq!(source.excerpt(&Location::new("a", 3, 1), 40), None);
}
