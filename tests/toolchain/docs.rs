//! The Markdown reference.

use kindsmith_tests::zoo::Power;

use crate::{file, thing};

#[test]
fn a_bar_or_a_tag_stays_text_in_its_cell() {
    let registry = thing!(struct {
        /// Such as <name> or `<a|b>`.
        ///
        /// More.
        #[schema(length = ..=9, pattern = "^(a|b|`)$", example = "a")]
        #[rule("self == 'a' || self == 'b'", message = "a | b")]
        letter: String,
    });
    let page = file(&registry, "docs/example.com_things.md");
    let row = r"| `spec.letter` | string | yes | at most 9 characters<br>matches `` ^(a\|b\|`)$ `` | Such as \<name> or `<a\|b>`.<br>More.<br>Example: `a` |";
    assert!(page.contains(row), "{page}");
    assert!(
        page.contains(r"| `spec.letter` | a \| b | `self == 'a' \|\| self == 'b'` |"),
        "{page}"
    );
}

#[test]
fn each_field_of_an_enum_shows_its_values_and_their_meaning() {
    let page = file(
        &thing!(struct { day: Power, nights: Vec<Power> }),
        "docs/example.com_things.md",
    );
    assert_eq!(
        page.matches(
            "`\"On\"`: Always running.<br>`\"Off\"`: Never running.<br>`Auto`: Deprecated: use On"
        )
        .count(),
        2
    );
}
