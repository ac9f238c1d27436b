//! `kindsmith init`. The tutorial's test builds what it makes.

use std::fs;

use kindsmith_tests::workspace;

use crate::Sandbox;

fn manifest(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.path().join("api/Cargo.toml")).expect("a manifest")
}

#[test]
fn it_depends_on_the_source_that_is_given_or_else_on_its_own() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .run("init api --git https://git.example.com/k.git")
            .status,
        0
    );
    assert!(
        manifest(&sandbox)
            .contains("kindsmith-generate = { git = \"https://git.example.com/k.git\" }")
    );

    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("init api").status, 0);
    let checkout = workspace().canonicalize().expect("the workspace");
    assert!(manifest(&sandbox).contains(&format!(
        "kindsmith = {{ path = {:?} }}",
        checkout.join("crates/kindsmith")
    )));
}

#[test]
fn only_an_operator_has_a_controller_and_depends_on_kube() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("init api").status, 0);
    assert!(!manifest(&sandbox).contains("kindsmith-kube"));
    assert!(!sandbox.path().join("api/controller").exists());

    let sandbox = Sandbox::new();
    let run = sandbox.run("init api --operator --git https://git.example.com/k.git");
    assert_eq!(run.status, 0);
    let dependency = "kindsmith-kube = { git = \"https://git.example.com/k.git\" }";
    assert!(manifest(&sandbox).contains(dependency));
    assert!(sandbox.path().join("api/controller/src/main.rs").is_file());
}

#[test]
fn it_overwrites_nothing() {
    let sandbox = Sandbox::new();
    let run = sandbox.file("api/README.md", "mine").run("init api");
    assert_eq!(
        (run.status, run.stderr.as_str()),
        (
            2,
            "error: nothing was written, since api already has README.md\n"
        )
    );
    assert_eq!(
        fs::read_dir(sandbox.path().join("api"))
            .expect("the directory")
            .count(),
        1
    );
}

#[test]
fn a_failure_leaves_no_file() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .file("api/xtask", "a file where a folder must go")
            .run("init api")
            .status,
        2
    );
    assert_eq!(kindsmith_tests::files_below(sandbox.path()).len(), 1);
}

#[test]
fn a_source_that_is_none_is_refused() {
    for (arguments, cause) in [
        ("--path .", "not a checkout of kindsmith"),
        ("--git git@example.com:k.git", "this is not a URL"),
    ] {
        let run = Sandbox::new().run(&format!("init api {arguments}"));
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_finds_no_place_takes_back_the_others() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("nowhere", sandbox.path().join("xtask")).expect("a link");
    let run = sandbox.run("init .");
    assert!(
        run.status == 2 && run.stderr.contains("cannot write ./xtask"),
        "{run:?}"
    );
    assert_eq!(sandbox.path().read_dir().expect("a directory").count(), 1);
}

#[test]
fn the_directory_may_have_the_longest_name() {
    assert_eq!(
        Sandbox::new()
            .run(&format!("init {}", "a".repeat(255)))
            .status,
        0
    );
}
