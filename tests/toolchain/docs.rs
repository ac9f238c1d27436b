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
    let bounds = "at most 9 characters<br/>matches <code>^(a&#124;b&#124;&#96;)&#36;</code>";
    let about = "Such as &lt;name> or <code>&lt;a&#124;b></code>.<br/>More.<br/>Example: `a`";
    let field = format!("| `spec.letter` | string | yes | {bounds} | {about} |");
    let rule = r"| `spec.letter` | a \| b | <code>self == 'a' &#124;&#124; self == 'b'</code> |";
    assert!(page.contains(&field) && page.contains(rule), "{page}");
}

#[test]
fn rustdoc_links_reach_neither_the_crd_nor_the_reference() {
    let registry = thing!(struct {
        /// The [`Power`] that [the policy](crate::Policy) asks of {host}.
        power: String,
    });
    let description = "The `Power` that the policy asks of";
    assert!(file(&registry, "crds/").contains(&format!("{description} {{host}}.")));
    let page = file(&registry, "docs/example.com_things.md");
    assert!(
        page.contains(&format!(r"{description} \{{host\}}.")),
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
            "`\"On\"`: Always running.<br/>`\"Off\"`: Never running.<br/>`Auto`: Deprecated: use On"
        )
        .count(),
        2
    );
}
