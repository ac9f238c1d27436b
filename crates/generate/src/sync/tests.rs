use std::fs;
use std::path::Path;

use super::{File, LEDGER, Plan, State};

fn plan(directory: &Path, files: &[(&str, &str)]) -> Plan {
    let files: Vec<_> = files
        .iter()
        .map(|&(path, text)| File::new(path, text))
        .collect();
    Plan::new(directory, &files, Some("MARK")).unwrap()
}

fn states(plan: &Plan) -> Vec<(&str, State)> {
    plan.differences()
        .iter()
        .filter(|it| it.path != LEDGER)
        .map(|it| (it.path.as_str(), it.state))
        .collect()
}

#[test]
fn removes_its_own_leftovers_and_nothing_else() {
    let out = tempfile::tempdir().unwrap();
    plan(
        out.path(),
        &[
            ("a/kept", "1\n"),
            ("a/changed", "1\n"),
            ("b/c/gone", "MARK\n"),
        ],
    )
    .apply()
    .unwrap();
    fs::copy(out.path().join("b/c/gone"), out.path().join("a/copy")).unwrap();
    fs::write(out.path().join("README"), "mine").unwrap();

    let files = [("a/kept", "1\n"), ("a/changed", "2\n"), ("a/new", "3\n")];
    let second = plan(out.path(), &files);
    let expected = [
        ("a/changed", State::Changed),
        ("a/copy", State::Unexpected),
        ("a/new", State::Missing),
        ("b/c/gone", State::Leftover),
    ];
    assert_eq!(states(&second), expected);

    second.apply().unwrap();
    assert_eq!(
        states(&plan(out.path(), &files)),
        [("a/copy", State::Unexpected)]
    );
    assert!(out.path().join("README").exists() && !out.path().join("b").exists());
}

#[test]
fn a_checkout_with_crlf_is_fresh() {
    let (out, files) = (tempfile::tempdir().unwrap(), [("a/b", "1\n2\n")]);
    plan(out.path(), &files).apply().unwrap();
    for path in ["a/b", LEDGER].map(|path| out.path().join(path)) {
        fs::write(
            &path,
            fs::read_to_string(&path).unwrap().replace('\n', "\r\n"),
        )
        .unwrap();
    }
    assert!(plan(out.path(), &files).differences().is_empty());
}

#[test]
fn a_foreign_file_in_the_way_stops_all_writing() {
    let out = tempfile::tempdir().unwrap();
    fs::write(out.path().join("z"), "mine").unwrap();
    let error = plan(out.path(), &[("a", "1"), ("z", "2")])
        .apply()
        .unwrap_err();
    assert!(
        error
            .to_string()
            .ends_with("z was not generated, so it is not overwritten; move it away")
    );
    assert_eq!(fs::read_dir(out.path()).unwrap().count(), 1);

    fs::write(out.path().join("z"), "MARK").unwrap();
    assert_eq!(
        states(&plan(out.path(), &[("z", "2")])),
        [("z", State::Changed)]
    );
}

#[test]
fn a_failed_write_changes_no_file() {
    let out = tempfile::tempdir().unwrap();
    plan(out.path(), &[("a", "1")]).apply().unwrap();
    let second = plan(out.path(), &[("a", "2"), ("b/c", "3")]);
    fs::write(out.path().join("b"), "a file where a folder must go").unwrap();
    assert!(
        second
            .apply()
            .unwrap_err()
            .to_string()
            .starts_with("cannot write")
    );
    assert_eq!(fs::read_to_string(out.path().join("a")).unwrap(), "1");
    assert_eq!(fs::read_dir(out.path()).unwrap().count(), 3);
}

#[test]
fn no_path_leaves_the_directory() {
    let parent = tempfile::tempdir().unwrap();
    let out = parent.path().join("out");
    for path in ["../a", "/a", "", "a//b", "a/./b", LEDGER] {
        assert!(
            Plan::new(&out, &[File::new(path, "")], None).is_err(),
            "{path}"
        );
    }

    fs::create_dir(&out).unwrap();
    fs::write(parent.path().join("outside"), "mine").unwrap();
    fs::write(out.join(LEDGER), "../outside\n").unwrap();
    plan(&out, &[]).apply().unwrap();
    assert!(parent.path().join("outside").exists());

    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(parent.path(), out.join("link")).unwrap();
        assert!(
            Plan::new(&out, &[File::new("link/outside", "")], None)
                .unwrap_err()
                .to_string()
                .contains("is a link")
        );
    }
}

#[test]
fn describes_each_difference_with_its_mend() {
    let out = tempfile::tempdir().unwrap();
    plan(out.path(), &[("a", "1\n")]).apply().unwrap();
    let text = plan(out.path(), &[("a", "2\n")]).describe(Path::new("out"), "make");
    assert_eq!(
        text,
        "changed: out/a\n--- out/a\n+++ out/a (generated)\n@@ -1 +1 @@\n-1\n+2\nhelp: run `make`\n\n"
    );
}
