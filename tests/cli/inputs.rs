//! Which files are read, in which order, and what happens when one cannot be.

use std::process::Command;

use kindsmith_console::{Excludes, documents, find_at};

use crate::{Run, Sandbox, crd};

fn files(run: &Run) -> Vec<String> {
    let results = run.json()["results"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    results
        .iter()
        .filter_map(|result| Some(result["file"].as_str()?.replace('\\', "/")))
        .collect()
}

fn tree() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in [
        "d/b.yml",
        "d/a/z.YAML",
        "d/a/old/y.json",
        "d/notes.txt",
        "d/.git/x.yaml",
    ] {
        sandbox.file(name, crd("type: string"));
    }
    sandbox
}

#[test]
fn a_directory_yields_its_manifests_in_order_and_a_named_file_is_always_read() {
    let run = tree().run("lint -o json d/notes.txt d d/b.yml");
    assert_eq!(
        files(&run),
        ["d/notes.txt", "d/a/old/y.json", "d/a/z.YAML", "d/b.yml"]
    );
}

#[test]
fn excludes_match_the_end_of_a_path() {
    let sandbox = tree();
    assert_eq!(
        files(&sandbox.run("lint -o json --exclude old/ --exclude *.yml d")),
        ["d/a/z.YAML"]
    );
    assert_eq!(
        files(&sandbox.run("lint -o json --exclude ./d/a/** d")),
        ["d/b.yml"]
    );
    assert_eq!(sandbox.run("lint --exclude [ d").status, 2);
}

#[test]
fn a_missing_file_is_named_and_the_rest_is_checked() {
    let run = tree().run("lint gone.yaml d/b.yml");
    assert_eq!(run.status, 2);
    assert!(
        run.stdout
            .starts_with("error[unreadable]: cannot read gone.yaml: "),
        "{run:?}"
    );
    assert!(
        run.stdout
            .ends_with("1 valid, 0 invalid, 0 skipped; 1 unreadable path\n")
    );
}

#[test]
fn malformed_input_is_a_finding_and_no_input_is_a_failure() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("lint .").status, 2);
    let run = sandbox.pipe("a: [", "lint -o json -");
    assert_eq!(run.status, 1);
    assert_eq!(run.json()["results"][0]["errors"][0]["reason"], "Syntax");
}

#[cfg(unix)]
#[test]
fn symbolic_links_are_followed_but_not_in_circles() {
    let sandbox = tree();
    for (target, link) in [("..", "d/a/up"), ("self.yaml", "d/self.yaml")] {
        std::os::unix::fs::symlink(target, sandbox.path().join(link)).unwrap();
    }
    let run = sandbox.run("lint -o json d");
    assert_eq!(
        files(&run),
        ["d/a/old/y.json", "d/a/z.YAML", "d/b.yml", "d/self.yaml"]
    );
    assert_eq!(
        run.json()["results"][3]["errors"][0]["reason"],
        "Unreadable"
    );
}

#[test]
fn many_documents_keep_their_order() {
    let stream: String = (0..5000)
        .map(|n| format!("kind: A\nmetadata: {{name: n{n}}}\n---\n"))
        .collect();
    let report = Sandbox::new()
        .file("many.yaml", stream)
        .run("lint -o json many.yaml")
        .json();
    let names = report["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["name"].clone());
    assert!(names.eq((0..5000).map(|n| format!("n{n}"))));
}

#[test]
fn a_revision_has_the_files_of_its_time() {
    let sandbox = Sandbox::new();
    sandbox
        .file("d/a.yaml", "kind: Old")
        .file("d/gone/b.yaml", "kind: Gone")
        .file("d/c.txt", "kind: Text");
    for arguments in [
        "init",
        "add .",
        "-c user.name=a -c user.email=a@example.com commit -m old",
    ] {
        let mut git = Command::new("git");
        git.args(arguments.split(' ')).current_dir(sandbox.path());
        assert!(
            git.env_clear()
                .env("PATH", env!("PATH"))
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    sandbox
        .file("d/a.yaml", "kind: New")
        .file("d/new.yaml", "kind: New");
    std::fs::remove_dir_all(sandbox.path().join("d/gone")).unwrap();

    let kinds = |path: &str, excluded: &[String]| -> Vec<_> {
        let inputs = find_at(
            "HEAD",
            &[sandbox.path().join(path)],
            &Excludes::new(excluded).unwrap(),
        );
        documents(inputs.unwrap())
            .map(|document| document.unwrap().value["kind"].take())
            .collect()
    };
    assert_eq!(kinds("d", &[]), ["Old", "Gone"]);
    assert_eq!(kinds("d", &["gone".into()]), ["Old"]);
    assert_eq!(kinds("d/gone", &[]), ["Gone"]);
    assert_eq!(kinds("d/c.txt", &[]), ["Text"]);
    assert!(kinds("d/new.yaml", &[]).is_empty());
    let unknown = find_at("--nope", &[sandbox.path().into()], &Excludes::default());
    assert!(
        unknown
            .unwrap_err()
            .to_string()
            .contains("no revision `--nope`")
    );
}
