//! Which old definition `compat` compares each new one with.

use std::fs;
use std::process::Command;

use crate::{Run, Sandbox, crd};

fn kiln(maximum: u32) -> String {
    crd(&format!("{{type: integer, maximum: {maximum}}}"))
}

fn oven() -> String {
    kiln(9).replace("Kiln", "Oven").replace("kilns", "ovens")
}

fn git(sandbox: &Sandbox, arguments: &str) {
    let status = Command::new("git")
        .args(arguments.split(' '))
        .current_dir(sandbox.path())
        .status();
    assert!(status.expect("git runs").success());
}

/// A repository whose one commit has `files`.
fn committed(files: &[(&str, String)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, content) in files {
        sandbox.file(name, content);
    }
    git(&sandbox, "init -q");
    git(&sandbox, "add .");
    let identity = "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false";
    git(&sandbox, &format!("{identity} commit -qm first"));
    sandbox
}

#[track_caller]
fn expect(run: &Run, status: i32, text: &str) {
    let has_text = run.stdout.contains(text) || run.stderr.contains(text);
    assert!(run.status == status && has_text, "{run:?}");
}

const LOWERED: &str = "`maximum` is now 5, and was 9";

#[test]
fn a_stale_copy_does_not_hide_a_change() {
    for ignored in ["zz\n", ""] {
        let sandbox = committed(&[("crds/kiln.yaml", kiln(9)), (".gitignore", ignored.into())]);
        sandbox
            .file("crds/kiln.yaml", kiln(5))
            .file("zz/kiln.yaml", kiln(9));
        expect(&sandbox.run("compat --against HEAD ."), 1, LOWERED);
    }
}

#[test]
fn a_moved_definition_is_found_by_its_kind() {
    let sandbox = committed(&[("crds/kiln.yaml", kiln(9)), ("crds/oven.yaml", oven())]);
    git(&sandbox, "mv crds config");
    assert_eq!(
        sandbox.run("compat --against HEAD config").stdout,
        "no changes\n"
    );
    assert_eq!(sandbox.run("compat --against nowhere config").status, 2);

    sandbox.file("config/kiln.yaml", kiln(5));
    for paths in ["config", "config/kiln.yaml", "."] {
        let run = sandbox.run(&format!("compat --against HEAD {paths}"));
        expect(&run, 1, "\n1 breaking, 0 to review, 0 safe\n");
    }
    let mut below = sandbox.command("compat --against HEAD .");
    let below = below.current_dir(sandbox.path().join("config")).output();
    expect(&Run::of(below.unwrap()), 1, LOWERED);
}

#[test]
fn a_kind_that_is_lost_in_a_move_is_removed() {
    let sandbox = committed(&[("crds/kiln.yaml", kiln(9)), ("crds/oven.yaml", oven())]);
    git(&sandbox, "mv crds config");
    fs::remove_file(sandbox.path().join("config/oven.yaml")).unwrap();
    let run = sandbox.run("compat --against HEAD config");
    expect(&run, 1, "Oven: the kind is removed");
}

#[test]
fn each_of_several_candidates_is_compared() {
    let sandbox = committed(&[("a/one.yaml", kiln(9)), ("a/two.yaml", kiln(5))]);
    git(&sandbox, "rm -qr a");
    let run = sandbox
        .file("b/kiln.yaml", kiln(5))
        .run("compat --against HEAD b");
    expect(&run, 1, LOWERED);
    expect(
        &run,
        1,
        "in HEAD:./a/one.yaml, HEAD:./a/two.yaml; it is compared with each",
    );
}

#[test]
fn copies_are_paired_by_their_paths() {
    let sandbox = Sandbox::new();
    for side in ["old", "new"] {
        sandbox.file(&format!("{side}/stable/kiln.yaml"), kiln(9));
        sandbox.file(&format!("{side}/trial/kiln.yaml"), kiln(20));
    }
    assert_eq!(sandbox.run("compat old new").stdout, "no changes\n");
    expect(
        &sandbox
            .file("new/stable/kiln.yaml", kiln(5))
            .run("compat old new"),
        1,
        LOWERED,
    );

    let run = sandbox.run("compat old new --exclude new/stable");
    expect(&run, 0, "warning[ambiguous-old-definition]");
}

#[test]
fn an_old_side_that_is_not_found_is_never_silent() {
    let sandbox = committed(&[("notes/a.yaml", "a: b".into())]);
    sandbox.file("crds/kiln.yaml", kiln(5));
    let run = sandbox.run("compat --against HEAD crds");
    expect(&run, 0, "warning[no-old-definition]: nothing was compared");
    expect(&run, 0, "Kiln: the kind is new");
    expect(
        &sandbox.run("compat notes crds"),
        2,
        "found no definition in notes",
    );
}

#[test]
fn patches_and_templates_are_no_definitions() {
    let patch = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
                 metadata: {name: kilns.example.com}\nspec: {conversion: {strategy: Webhook}}";
    let template =
        |name| format!("{{{{- if .a }}}}\nmetadata:\n  name: {name}\nopenAPIV3Schema: {{}}\n");
    let sandbox = committed(&[
        ("crds/kiln.yaml", kiln(9)),
        ("patches/webhook.yaml", patch.into()),
        ("chart/templates/kiln.yaml", template("kilns.example.com")),
        ("testdata/broken.yaml", "a: [".into()),
    ]);
    assert_eq!(
        sandbox.run("compat --against HEAD .").stdout,
        "no changes\n"
    );

    sandbox.file("chart/templates/oven.yaml", template("ovens.example.com"));
    let run = sandbox.run("compat --against HEAD .");
    expect(
        &run,
        0,
        "templates are not compared: chart/templates/oven.yaml\n",
    );
}
