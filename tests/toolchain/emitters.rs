//! A project's own emitters, and leaving a built-in one out.

#[path = "../../crates/generate/examples/typescript.rs"]
#[expect(dead_code, reason = "its `main` is not run here")]
mod typescript;

use kindsmith_generate::{Builtin, CheckedApi, EmitError, Emitter, File, Generator, Output};

use self::typescript::TypeScript;
use crate::thing;

/// Emits an empty file at each path, or fails if there is none.
struct Paths(&'static [&'static str]);

impl Emitter for Paths {
    fn name(&self) -> &str {
        "paths"
    }

    fn emit(&self, _: &CheckedApi<'_>, output: &mut Output) -> Result<(), EmitError> {
        if self.0.is_empty() {
            return Err("there is no path".into());
        }
        for &path in self.0 {
            output.add(File::new(path, ""));
        }
        Ok(())
    }
}

#[test]
fn the_example_emits_typescript_and_warns_at_a_line_of_rust() {
    let registry = thing!(struct {
        /// Matches `*/`.
        names: Vec<String>,
        sizes: Option<std::collections::BTreeMap<String, u8>>,
        extra: Option<serde_json::Value>,
    });
    let generated = Generator::new(registry).emitter(TypeScript).generate();
    let file = generated.file("typescript/example.com_thing_v1.ts");
    insta::assert_snapshot!(str::from_utf8(&file.unwrap().contents).unwrap());

    let report = generated.report();
    assert!(report.contains("`unknown` in TypeScript"), "{report}");
    assert!(report.contains("extra: Option<"), "{report}");
}

#[test]
fn a_built_in_emitter_can_be_left_out() {
    let mut generator = Generator::new(thing!(struct { size: u8 }));
    for &builtin in Builtin::ALL {
        if builtin != Builtin::Definitions {
            generator = generator.without(builtin);
        }
    }
    let generated = generator.generate();
    let files = generated.files().unwrap().iter();
    let paths: Vec<_> = files.map(|file| file.path.as_str()).collect();
    assert_eq!(paths, ["crds/example.com_things.yaml"]);
}

#[test]
fn a_failure_or_a_bad_path_names_the_emitter_and_gives_no_files() {
    let cases: [(&[&str], &str); 8] = [
        (&[], "there is no path"),
        (&["../up"], "not a valid path"),
        (&["/etc/a"], "not a valid path"),
        (&[".generated-files"], "reserved"),
        (&["llms.txt"], "llms.txt of the emitter `contract`"),
        (&["docs"], "of the emitter `docs`"),
        (&["a", "a/b"], "a/b clashes with a of"),
        (&["a", "A"], "A clashes with a of"),
    ];
    for (paths, cause) in cases {
        let generator = Generator::new(thing!(struct { size: u8 })).emitter(Paths(paths));
        let generated = generator.generate();
        let message = &generated.diagnostics().next().unwrap().message;
        assert!(message.starts_with("the emitter `paths` failed: "));
        assert!(message.contains(cause), "{message}");
        assert!(generated.files().is_none());
    }
}
