//! `kindsmith import`: the Rust that it writes, and what it does to a workspace.

mod core_types;
mod crates;
mod names;
mod round_trip;

use std::fs;
use std::path::Path;
use std::process::Stdio;

use kindsmith_tests::files_below;

use crate::{Sandbox, crd};

pub(crate) const LIB: &str = "\
//! Our API.

use kindsmith::Registry;

/// Every kind.
pub fn registry() -> Registry {
    Registry::new()
}
";

const PLAIN: &str = "type: object\nproperties:\n  fuel: {type: string, example: coal}";

fn workspace() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("schema/src/lib.rs", LIB);
    sandbox
}

/// Every file of the schema crate, each under its path.
fn sources(root: &Path) -> String {
    let directory = root.join("schema/src");
    let shown = |path: &Path| {
        let name = path
            .strip_prefix(&directory)
            .expect("a file below it")
            .display();
        format!(
            "// ---- {name}\n{}",
            fs::read_to_string(path).expect("text")
        )
    };
    files_below(&directory)
        .iter()
        .map(|path| shown(path))
        .collect()
}

#[test]
fn usual_definitions_become_plain_rust() {
    let sandbox = workspace();
    let run = sandbox
        .file("in.yaml", include_str!("usual.yaml"))
        .run("import in.yaml --deny-warnings");
    assert_eq!(run.status, 0, "{run:?}");
    insta::assert_snapshot!(run.stdout + &sources(sandbox.path()));
}

#[test]
fn an_operators_definition_gets_our_types_and_kubernetes_names() {
    let sandbox = workspace();
    let run = sandbox
        .file("in.yaml", include_str!("operator.yaml"))
        .run("import in.yaml --deny-warnings");
    assert_eq!(run.status, 0, "{run:?}");
    insta::assert_snapshot!(sources(sandbox.path()));
}

#[test]
fn a_legacy_xrd_keeps_its_claim() {
    let sandbox = workspace();
    let run = sandbox
        .file("in.yaml", include_str!("legacy-xrd.yaml"))
        .run("import in.yaml --deny-warnings");
    assert_eq!(run.status, 0, "{run:?}");
    insta::assert_snapshot!(sources(sandbox.path()));
}

#[test]
fn an_example_is_excused_only_where_none_can_be_made_up() {
    for (pattern, is_excused) in [("^[a-z]+$", false), ("^[QZ]{3}#[0-9]{7}$", true)] {
        let rule = format!("[{{rule: \"self.serial.matches('{pattern}')\"}}]");
        let spec = format!(
            "{{type: object, required: [serial], x-kubernetes-validations: {rule},
              properties: {{serial: {{type: string, maxLength: 20, description: Which one.}}}}}}"
        );
        let sandbox = workspace();
        let run = sandbox.file("in.yaml", crd(&spec)).run("import in.yaml");
        assert_eq!(run.status, 0, "{run:?}");

        let sources = sources(sandbox.path());
        let allow = r#"#[resource(allow = ["missing-example"])]"#;
        assert_eq!(sources.contains(allow), is_excused, "{sources}");
        assert!(!sources.contains("missing-docs"), "{sources}");
    }
}

#[test]
fn odd_definitions_are_carried_or_listed() {
    let sandbox = workspace();
    let run = sandbox
        .file("in.yaml", include_str!("odd.yaml"))
        .run("import in.yaml -o github");
    assert_eq!(run.status, 0, "{run:?}");
    insta::assert_snapshot!(run.stdout + &sources(sandbox.path()));
}

#[test]
fn without_rustfmt_the_code_is_laid_out_all_the_same() {
    let [with, without] = [workspace(), workspace()];
    assert_eq!(
        with.file("in.yaml", crd(PLAIN))
            .run("import in.yaml")
            .status,
        0
    );
    let mut command = without
        .file("in.yaml", crd(PLAIN))
        .command("import in.yaml");
    let output = command
        .env("PATH", without.path())
        .output()
        .expect("it runs");
    assert!(String::from_utf8_lossy(&output.stdout).contains("rustfmt did not run"));
    let module = |sandbox: &Sandbox| {
        fs::read_to_string(sandbox.path().join("schema/src/kiln.rs")).expect("a module")
    };
    assert_eq!(module(&with), module(&without));
}

#[test]
fn a_kind_is_imported_once() {
    let sandbox = workspace();
    assert_eq!(
        sandbox
            .file("in.yaml", crd(PLAIN))
            .run("import in.yaml")
            .status,
        0
    );
    let before = sources(sandbox.path());
    let run = sandbox
        .file("other.yaml", include_str!("usual.yaml"))
        .run("import other.yaml in.yaml");
    assert_eq!((run.status, sources(sandbox.path())), (1, before));
    assert!(
        run.stdout
            .contains("Kiln is declared already, in schema/src/kiln.rs"),
        "{run:?}"
    );
    assert!(run.stdout.ends_with("Nothing was imported.\n"));
}

#[test]
fn a_file_of_the_same_name_is_left_alone() {
    let sandbox = workspace();
    sandbox
        .file("schema/src/kiln.rs", "// Mine.\n")
        .file("schema/in.yaml", crd(PLAIN));
    let output = sandbox
        .command("import in.yaml")
        .current_dir(sandbox.path().join("schema"))
        .output();
    assert!(output.expect("it runs").status.success());
    let after = sources(sandbox.path());
    assert!(
        after.contains("kiln.rs\n// Mine.\n") && after.contains("<example_kiln::KilnSpec>"),
        "{after}"
    );
}

#[test]
fn any_fault_leaves_the_workspace_as_it_was() {
    let twice = [crd(PLAIN), crd(PLAIN)].join("---\n");
    let cases = [
        (crd("type: list"), "", 1, "Unsupported value: \"list\""),
        (twice, "", 1, "`Kiln` already names Kiln in example.com"),
        (crd(PLAIN), "missing.yaml", 2, "missing.yaml"),
        (
            crd("{type: string, example: 1}"),
            "--deny-warnings",
            1,
            "not carried",
        ),
        (
            "kind: Pod\napiVersion: v1\n".to_owned(),
            "",
            2,
            "every document was skipped",
        ),
    ];
    for (input, more, status, message) in cases {
        let sandbox = workspace();
        let before = sources(sandbox.path());
        let run = sandbox
            .file("in.yaml", input)
            .run(&format!("import in.yaml {more}"));
        assert_eq!(
            (run.status, sources(sandbox.path())),
            (status, before),
            "{run:?}"
        );
        assert!(
            format!("{}{}", run.stdout, run.stderr).contains(message),
            "{run:?}"
        );
    }
}

#[test]
fn two_imports_at_once_both_count() {
    let sandbox = workspace();
    sandbox
        .file("a.yaml", crd(PLAIN))
        .file("b.yaml", include_str!("usual.yaml"));
    std::thread::scope(|scope| {
        for command in ["import a.yaml", "import b.yaml"] {
            scope.spawn(|| assert_eq!(sandbox.run(command).status, 0));
        }
    });
    let sources = sources(sandbox.path());
    assert!(
        sources.contains("pub mod kiln;") && sources.contains("pub mod oven;"),
        "{sources}"
    );
}

/// Kills an import as soon as its first module is in place, as Ctrl-C would.
#[test]
fn a_rerun_finishes_an_interrupted_import() {
    let kind = |number| {
        crd(PLAIN)
            .replace("Kiln", &format!("Kiln{number}"))
            .replace("kilns", &format!("kilns{number}"))
    };
    let kinds: Vec<_> = (0..300).map(kind).collect();
    let prepared = || {
        let sandbox = workspace();
        sandbox.file("in.yaml", kinds.join("---\n"));
        sandbox
    };
    // Without rustfmt, which would be most of the time.
    let import = |sandbox: &Sandbox| {
        let mut command = sandbox.command("import in.yaml");
        command.env("PATH", sandbox.path()).stdout(Stdio::null());
        command.spawn().expect("it starts")
    };
    let uninterrupted = prepared();
    assert!(import(&uninterrupted).wait().expect("it ends").success());

    // The kill can come too late.
    for _attempt in 0..50 {
        let sandbox = prepared();
        let src = sandbox.path().join("schema/src");
        let mut child = import(&sandbox);
        while !src.join("kiln0.rs").exists() && child.try_wait().expect("a status").is_none() {}
        child.kill().expect("it is killed");
        child.wait().expect("it ends");
        if fs::read_to_string(src.join("lib.rs")).expect("lib.rs") == LIB {
            assert!(src.join("kiln0.rs").exists());
            assert!(import(&sandbox).wait().expect("it ends").success());
            assert_eq!(sources(sandbox.path()), sources(uninterrupted.path()));
            return;
        }
    }
    panic!("no import was interrupted");
}

#[test]
fn it_needs_a_workspace_with_a_registry() {
    let sandbox = Sandbox::new();
    let run = sandbox.file("in.yaml", crd(PLAIN)).run("import in.yaml");
    assert!(
        run.status == 2 && run.stderr.contains("kindsmith init"),
        "{run:?}"
    );
    let run = sandbox.file("schema/src/lib.rs", "").run("import in.yaml");
    assert!(
        run.status == 2 && run.stderr.contains("Registry::new()"),
        "{run:?}"
    );
    assert_eq!(sources(sandbox.path()), "// ---- lib.rs\n");
}
