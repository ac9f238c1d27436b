//! A directory of generated files.

use std::path::Path;
use std::{fs, io, thread};

use kindsmith_files::{Difference, FILE_LIST, File, OutputDir, State};

fn files(texts: &[(&str, &str)]) -> Vec<File> {
    let files = texts.iter().map(|&(path, text)| File::new(path, text));
    files.collect()
}

fn compare(directory: &Path, texts: &[(&str, &str)]) -> Vec<Difference> {
    let files = files(texts);
    let output = OutputDir::new(directory, &files).overwrite_marked("MARK");
    output.compare().unwrap()
}

fn write(directory: &Path, texts: &[(&str, &str)]) -> io::Result<Vec<Difference>> {
    OutputDir::new(directory, &files(texts)).write()
}

fn states(differences: &[Difference]) -> Vec<(&str, State)> {
    differences
        .iter()
        .filter(|difference| difference.path != FILE_LIST)
        .map(|difference| (difference.path.as_str(), difference.state))
        .collect()
}

#[test]
fn removes_its_own_leftovers_and_nothing_else() {
    let out = tempfile::tempdir().unwrap();
    let out = out.path();
    let first = [("a/kept", "1"), ("a/changed", "1"), ("b/c/gone", "MARK")];
    write(out, &first).unwrap();
    fs::copy(out.join("b/c/gone"), out.join("a/copy")).unwrap();
    fs::write(out.join("README"), "mine").unwrap();

    let second = [("a/kept", "1"), ("a/changed", "2"), ("a/new", "3")];
    let expected = [
        ("a/changed", State::Changed),
        ("a/copy", State::Unexpected),
        ("a/new", State::Missing),
        ("b/c/gone", State::Leftover),
    ];
    assert_eq!(states(&compare(out, &second)), expected);
    assert_eq!(states(&write(out, &second).unwrap()), expected);
    assert_eq!(
        states(&compare(out, &second)),
        [("a/copy", State::Unexpected)]
    );
    assert!(out.join("README").exists() && !out.join("b").exists());
}

#[test]
fn a_kept_file_stays_on_the_list() {
    let out = tempfile::tempdir().unwrap();
    write(out.path(), &[("a/1", ""), ("b/1", "")]).unwrap();
    let only_b = OutputDir::new(out.path(), &[]).keep(|path| path.starts_with("a/"));
    assert_eq!(states(&only_b.write().unwrap()), [("b/1", State::Leftover)]);
    assert!(compare(out.path(), &[("a/1", "")]).is_empty());
}

#[test]
fn a_checkout_with_crlf_is_fresh() {
    let out = tempfile::tempdir().unwrap();
    let texts = [("a/b", "1\n2\n")];
    write(out.path(), &texts).unwrap();
    for path in ["a/b", FILE_LIST].map(|path| out.path().join(path)) {
        let text = fs::read_to_string(&path).unwrap();
        fs::write(&path, text.replace('\n', "\r\n")).unwrap();
    }
    assert!(compare(out.path(), &texts).is_empty());
}

#[test]
fn a_foreign_file_in_the_way_stops_all_writing() {
    let out = tempfile::tempdir().unwrap();
    fs::write(out.path().join("z"), "mine").unwrap();
    let error = write(out.path(), &[("a", "1"), ("z", "2")]).unwrap_err();
    let expected = "z was not generated, so it is not overwritten; move it away";
    assert!(error.to_string().ends_with(expected));
    assert_eq!(fs::read_dir(out.path()).unwrap().count(), 1);

    fs::write(out.path().join("z"), "MARK").unwrap();
    assert_eq!(
        states(&compare(out.path(), &[("z", "2")])),
        [("z", State::Changed)]
    );
}

#[test]
fn no_path_leaves_the_directory() {
    let parent = tempfile::tempdir().unwrap();
    let out = parent.path().join("out");
    for path in ["../a", "/a", "", "a//b", "a/./b", "a\nb", FILE_LIST] {
        assert!(write(&out, &[(path, "")]).is_err(), "{path}");
    }

    fs::create_dir(&out).unwrap();
    fs::write(parent.path().join("outside"), "mine").unwrap();
    fs::write(out.join(FILE_LIST), "../outside\n").unwrap();
    write(&out, &[]).unwrap();
    assert!(parent.path().join("outside").exists());

    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(parent.path(), out.join("link")).unwrap();
        let error = write(&out, &[("link/outside", "")]).unwrap_err();
        assert!(error.to_string().contains("is a link"));
    }
}

#[test]
fn a_difference_is_described_with_its_fix() {
    let out = tempfile::tempdir().unwrap();
    write(out.path(), &[("a", "1\n")]).unwrap();
    assert_eq!(
        compare(out.path(), &[("a", "2\n")])[0].describe(Path::new("out"), "make"),
        "changed: out/a\n--- out/a\n+++ out/a (generated)\n@@ -1 +1 @@\n-1\n+2\n\
         help: run `make`\n\n"
    );
}

#[test]
fn of_several_runs_at_once_one_has_the_last_word() {
    let parent = tempfile::tempdir().unwrap();
    let out = &parent.path().join("new/out");
    let run = |run: usize| -> Vec<File> {
        let numbers = run..run + 20;
        let files = numbers.map(|number| File::new(format!("a/{number}"), run.to_string()));
        files.collect()
    };
    let runs: Vec<_> = (0..8).map(run).collect();
    thread::scope(|scope| {
        for files in &runs {
            scope.spawn(move || OutputDir::new(out, files).write().unwrap());
        }
    });
    let is_fresh = |files: &&Vec<File>| OutputDir::new(out, files).compare().unwrap().is_empty();
    assert_eq!(runs.iter().filter(is_fresh).count(), 1);
}
