//! All or nothing.

use std::fs;
use std::path::Path;

use kindsmith_files::{File, Transaction};

fn names(directory: &Path) -> Vec<String> {
    let entries = fs::read_dir(directory).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_change_that_fails_takes_back_the_earlier_ones() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    fs::write(directory.join("old"), "1").unwrap();

    let mut transaction = Transaction::begin(directory).unwrap();
    transaction.write(File::new("old", "2"));
    transaction.create(File::new("a/b", "3"));
    // This is found only when its draft is moved onto the folder.
    transaction.create(File::new("a", "4"));
    let error = transaction.commit().unwrap_err().to_string();

    assert!(error.ends_with("; nothing was changed"), "{error}");
    assert_eq!(fs::read_to_string(directory.join("old")).unwrap(), "1");
    assert_eq!(names(directory), ["old"]);
}

#[test]
fn a_file_that_is_not_as_expected_is_left_alone() {
    let directory = tempfile::tempdir().unwrap();
    let directory = directory.path();
    fs::write(directory.join("mine"), "edited").unwrap();
    let refusal = |change: fn(&mut Transaction)| {
        let mut transaction = Transaction::begin(directory).unwrap();
        transaction.create(File::new("new", ""));
        change(&mut transaction);
        transaction.commit().unwrap_err().to_string()
    };

    assert!(refusal(|t| t.create(File::new("mine", ""))).contains("exists already"));
    assert!(refusal(|t| t.edit("mine", b"as read", b"")).contains("just been edited"));
    assert!(refusal(|t| t.write(File::new("new", ""))).contains("two files"));
    assert!(refusal(|t| t.write(File::new("../out", ""))).contains("leaves the directory"));
    assert_eq!(names(directory), ["mine"]);
}

#[test]
fn without_a_commit_no_trace_stays() {
    let parent = tempfile::tempdir().unwrap();
    let mut transaction = Transaction::begin(&parent.path().join("a/b")).unwrap();
    transaction.create(File::new("c", ""));
    drop(transaction);
    assert!(names(parent.path()).is_empty());
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_mode_and_a_link_stays_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let directory = tempfile::tempdir().unwrap();
    let path = |name| directory.path().join(name);
    for name in ["secret", "script"] {
        fs::write(path(name), "1").unwrap();
        fs::set_permissions(path(name), fs::Permissions::from_mode(0o640)).unwrap();
    }
    symlink("secret", path("link")).unwrap();

    let mut transaction = Transaction::begin(directory.path()).unwrap();
    transaction.copy("secret", "copy").unwrap();
    transaction.edit("link", b"1", b"2");
    transaction.write(File::new("script", "2").executable(true));
    transaction.commit().unwrap();

    let mode = |name| path(name).metadata().unwrap().permissions().mode() & 0o777;
    let text = |name| fs::read_to_string(path(name)).unwrap();
    assert_eq!(
        ["secret", "copy", "script"].map(mode),
        [0o640, 0o640, 0o750]
    );
    assert_eq!(["secret", "copy"].map(text), ["2", "1"]);
    assert!(path("link").is_symlink());
}
