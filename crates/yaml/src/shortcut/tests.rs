use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::compose::{Syntax, compose};

const USUAL: &str = r#"# A comment.
a: 1
"on": no # Another.
list:
- -1
-   b: "two \"\t
      \ lines\\\n"
    c:
-
  - - 'it''s #1
      '
- {}
text: |
  first

    # second

chomped: |-
   é
folded: one
  - two
none:
  empty: []
flow: [1, 'a b', {c: "d", "on": [x y, -1]}, http://e, ] # A comment.
lines:
- {a: no, # Another.
   b:
    [c
    , d]}
"#;

/// As `kubectl get -o kyaml` prints it.
const ALL_FLOW: &str = r#"{
  kind: "Kiln",
  # A comment.
  shelves: [{
    name: "a
b",
    heat: 1.5,
  }],
}
"#;

const FRAGMENTS: [&str; 38] = [
    "", " ", "  ", "\n", "\n\n", "\n  ", "\n    ", "\t", "\r", "-", "- ", ":", ": ", "#", " #",
    "'", "\"", "\\", "|", "|-", ">", "[", "]", "{}", ",", "?", "&", "*", "!", "...", "---", "a",
    "a: b", "\u{85}", "{", "}", "\r\n", "%",
];

fn usual_texts() -> [String; 3] {
    [USUAL.into(), USUAL.replace('\n', "\r\n"), ALL_FLOW.into()]
}

/// Whether the shortcut takes `text`. If so, it must give the parser's value.
fn is_taken(text: &str) -> bool {
    super::value(text).is_some_and(|value| {
        let parsed = compose::<Value>(text, Syntax::Yaml).expect(text);
        assert!(
            parsed.repeats.is_empty() && parsed.dropped.is_none(),
            "{text}"
        );
        assert_eq!(Some(value), parsed.root, "{text}");
        true
    })
}

#[test]
fn takes_the_usual_and_leaves_the_rest() {
    assert!(usual_texts().iter().all(|text| is_taken(text)));
    let deep = format!("a:\n{}b", "- ".repeat(300));
    let deep_flow = format!("a: {}{}", "[".repeat(300), "]".repeat(300));
    for text in [
        "a: 'b\n\n c'",
        "",
        "a: 1\na: 2",
        "a: &x 1",
        "a: [b\n c]",
        "a: [b: c]",
        "a: {b: 1, b: 2}",
        "a: 1\rb: 2",
        "a: b: c",
        " a: 1\nb: 2",
        &deep,
        &deep_flow,
    ] {
        assert!(!is_taken(text), "{text}");
    }
}

#[test]
fn agrees_with_the_parser_after_any_one_slip() {
    for text in usual_texts() {
        let mut taken = 0;
        for (at, lost) in text.char_indices() {
            let (before, after) = text.split_at(at);
            taken += usize::from(is_taken(before));
            for splinter in FRAGMENTS {
                for after in [after, &after[lost.len_utf8()..]] {
                    taken += usize::from(is_taken(&[before, splinter, after].concat()));
                }
            }
        }
        assert!(taken > 1000, "{taken}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn agrees_with_the_parser_on_fragments(
        parts in prop::collection::vec(select(&FRAGMENTS), 0..8)
    ) {
        for start in ["k: ", "k:\n  ", "k:\n- ", "k: |\n a", "k: a\n "] {
            is_taken(&(start.to_owned() + &parts.concat()));
        }
        for (start, end) in [("k: [", "]"), ("k: [a", "]"), ("k:\n- {k: ", "}"), ("{k: a", "}")] {
            is_taken(&[start, &parts.concat(), end].concat());
        }
    }
}
