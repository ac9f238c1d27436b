//! Finds inputs as they were at a git revision.

use std::collections::HashSet;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use super::{Excludes, Input, is_manifest, is_stdin};
use crate::Error;

/// What `find` would have found at `revision`, named `revision:path`.
///
/// A path that did not exist then yields nothing, and `-` stands for the current directory.
///
/// # Errors
///
/// If git cannot be run, a path is in no repository, or the revision is unknown.
pub fn find_at(
    revision: &str,
    paths: &[PathBuf],
    excludes: &Excludes,
) -> Result<Vec<Input>, Error> {
    let mut seen = HashSet::new();
    let mut inputs = Vec::new();
    for path in paths.iter().filter(|path| !excludes.matches(path)) {
        let start = Start::of(path)?;
        let tree = tree_of(revision, &start.directory)?;
        let mut files = Vec::new();
        for file in list(&tree, &start, excludes)? {
            if seen.insert(start.directory.join(&file)) {
                files.push(file);
            }
        }

        let contents = contents(&tree, &start.directory, &files)?;
        for (file, content) in files.iter().zip(contents) {
            if let Some(content) = content {
                let shown = as_user_wrote(path, &start, file);
                let name = format!("{revision}:{}", shown.display());
                inputs.push(Input::in_memory(name, content));
            }
        }
    }
    Ok(inputs)
}

/// The top of the working tree that holds `path`.
///
/// # Errors
///
/// If git cannot be run, or `path` is in no repository.
pub fn repository_root(path: &Path) -> Result<PathBuf, Error> {
    let start = Start::of(path)?;
    let output = git(&start.directory, &["rev-parse", "--show-toplevel"], "")?;
    Ok(line(&output).into())
}

/// A path that may not exist today, split so that git can be run near it.
struct Start {
    /// The nearest directory that exists at or above the path.
    directory: PathBuf,
    /// The rest of the path, from there.
    rest: PathBuf,
}

impl Start {
    fn of(path: &Path) -> Result<Self, Error> {
        let path = if is_stdin(path) { Path::new(".") } else { path };
        let absolute = path
            .canonicalize()
            .or_else(|_| std::path::absolute(path))
            .map_err(|error| Error::new(format!("{}: {error}", path.display())))?;
        let directory = absolute.ancestors().find(|above| above.is_dir());
        let directory = directory.unwrap_or(&absolute);
        Ok(Self {
            directory: directory.to_owned(),
            rest: absolute.strip_prefix(directory).unwrap_or(&absolute).into(),
        })
    }
}

/// A `file` that git listed below `start`, spelt from the `path` that the user gave.
fn as_user_wrote(path: &Path, start: &Start, file: &str) -> PathBuf {
    let file = Path::new(file);
    let below = file.strip_prefix(&start.rest).unwrap_or(file);
    let path = if is_stdin(path) { Path::new("") } else { path };
    path.components().chain(below.components()).collect()
}

/// The id of the tree that `revision` names.
fn tree_of(revision: &str, directory: &Path) -> Result<String, Error> {
    // Outside a repository, that is the error to report.
    repository_root(directory)?;
    let tree = format!("{revision}^{{tree}}");
    let arguments = ["rev-parse", "--verify", "--end-of-options", &tree];
    match git(directory, &arguments, "") {
        Ok(output) => Ok(line(&output)),
        Err(_) => Err(Error::new(format!(
            "git knows no revision `{revision}`; a shallow clone must fetch it first"
        ))),
    }
}

/// The files of `tree` to read at or below `start`, relative to its directory.
fn list(tree: &str, start: &Start, excludes: &Excludes) -> Result<Vec<String>, Error> {
    let pathspec = Path::new(".").join(&start.rest);
    let pathspec = pathspec.to_string_lossy();
    let arguments = ["ls-tree", "-r", "-z", "--name-only", tree, "--", &pathspec];
    let listing = git(&start.directory, &arguments, "")?;

    let is_excluded = |file: &Path| {
        file.ancestors()
            .take_while(|&step| step != start.rest)
            .any(|step| excludes.matches(&start.directory.join(step)))
    };
    let mut files = Vec::new();
    for name in String::from_utf8_lossy(&listing).split_terminator('\0') {
        let file = Path::new(name);
        let is_wanted = file == start.rest || (is_manifest(file) && !is_excluded(file));
        // Names are sent back to git one a line.
        if is_wanted && !name.contains('\n') {
            files.push(name.to_owned());
        }
    }
    Ok(files)
}

/// The content of each file; none for a link that leads nowhere or out of the repository.
fn contents(tree: &str, directory: &Path, files: &[String]) -> Result<Vec<Option<Vec<u8>>>, Error> {
    let requests: String = files
        .iter()
        .map(|file| format!("{tree}:./{file}\n"))
        .collect();
    let arguments = ["cat-file", "--batch", "--follow-symlinks"];
    let mut output = git(directory, &arguments, &requests)?;
    let mut position = 0;
    let blobs: Vec<_> = files
        .iter()
        .map(|_| next_blob(&output, &mut position))
        .collect();

    // From the end, so that the output shrinks as the copies are made.
    let take = |blob: Option<Range<usize>>| {
        let blob = blob?;
        output.truncate(blob.end);
        let content = output.split_off(blob.start);
        output.shrink_to_fit();
        Some(content)
    };
    let mut contents: Vec<_> = blobs.into_iter().rev().map(take).collect();
    contents.reverse();
    Ok(contents)
}

/// Passes one answer of `cat-file`: a header that ends in a size, that many bytes, and a line break.
fn next_blob(output: &[u8], position: &mut usize) -> Option<Range<usize>> {
    let rest = output.get(*position..)?;
    let header = &rest[..=rest.iter().position(|&byte| byte == b'\n')?];
    *position += header.len();
    let header = line(header);
    let (kind, size) = header.rsplit_once(' ')?;
    let content = *position..position.checked_add(size.parse().ok()?)?;
    *position = content.end + 1;
    (kind.ends_with(" blob") && content.end < output.len()).then_some(content)
}

/// Runs git with `input` on its standard input, and returns its output.
fn git(directory: &Path, arguments: &[&str], input: &str) -> Result<Vec<u8>, Error> {
    let cannot_run = |error| Error::new(format!("cannot run git: {error}"));
    let mut command = Command::new("git");
    command
        .arg("--literal-pathspecs")
        .args(arguments)
        .current_dir(directory);
    // Hooks set these relative to the top of the tree, but git runs in `directory`.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());

    let mut child = command.spawn().map_err(cannot_run)?;
    let stdin = child.stdin.take();
    let output = thread::scope(|scope| {
        // If git stops reading, its status says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    });
    let output = output.map_err(cannot_run)?;
    if !output.status.success() {
        let cause = line(&output.stderr);
        return Err(Error::new(format!(
            "git, in {}: {cause}",
            directory.display()
        )));
    }
    Ok(output.stdout)
}

/// One line of git's output, without its line break.
fn line(output: &[u8]) -> String {
    String::from_utf8_lossy(output)
        .trim_end_matches(['\n', '\r'])
        .to_owned()
}
