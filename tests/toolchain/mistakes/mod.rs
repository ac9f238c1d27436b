//! Each authoring mistake that stops the generator, with a snapshot of its message.
//! Those that stop the build are in `tests/ui`.

mod composites;
mod constraints;
mod kinds;
mod rules;
mod shapes;

use kindsmith::{Registry, Resource, Schema};
use serde::{Deserialize, Serialize};

/// A test that `$registry` generates nothing, and what is said about it.
macro_rules! mistakes {
    ($($name:ident => $registry:expr;)*) => {$(
        #[test]
        fn $name() {
            let report = super::refusal(&$registry);
            insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
                insta::assert_snapshot!(stringify!($name), report);
            });
        }
    )*};
}

use mistakes;

/// The report without line numbers, and without the doc comments that these small types lack.
fn refusal(registry: &Registry) -> String {
    let generated = kindsmith_generate::generate(registry);
    assert_eq!(generated.files(), None);
    assert!(
        generated
            .diagnostics()
            .all(|diagnostic| diagnostic.location.is_some())
    );
    let report = generated.report();
    let errors = report
        .split_inclusive("\n\n")
        .filter(|block| !block.contains("has no doc comment"));
    errors
        .flat_map(str::lines)
        .map(|line| without_line_number(line) + "\n")
        .collect()
}

fn without_line_number(line: &str) -> String {
    let after_gutter = line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
    match after_gutter.chars().next() {
        Some('|' | '=') => format!("   {after_gutter}"),
        _ if after_gutter.starts_with("--> ") => {
            format!("  {}", after_gutter.split(':').next().unwrap())
        }
        _ => line.to_owned(),
    }
}

#[test]
fn a_field_without_a_doc_comment_is_a_warning_at_its_line() {
    let line = line!() + 1;
    let generated = kindsmith_generate::generate(&crate::thing!(struct { size: u8 }));
    let [warning] = generated.diagnostics().collect::<Vec<_>>()[..] else {
        panic!("{}", generated.report())
    };
    let location = warning.location.as_ref().unwrap();
    assert_eq!(
        (&*location.file, location.line, warning.field.as_str()),
        (file!(), line, "Thing.size")
    );
    assert!(generated.files().is_some());
}

#[test]
fn a_lenient_kind_does_not_hide_the_mistake_of_a_type_that_another_shares() {
    #[derive(Serialize, Deserialize, Schema)]
    struct Size(#[schema(range = 10..=1)] u8);

    #[derive(Serialize, Deserialize, Schema, Resource)]
    #[resource(
        group = "example.com",
        version = "v1",
        kind = "Old",
        plural = "olds",
        lenient
    )]
    struct Old {
        size: Option<Size>,
    }

    assert!(
        kindsmith_generate::generate(&Registry::new().resource::<Old>())
            .files()
            .is_some()
    );
    refusal(&crate::thing!(struct { size: Option<Size> }).resource::<Old>());
}
