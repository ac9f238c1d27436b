//! Finds inputs as they were at a git revision.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use super::{Excludes, Input, Origin, is_manifest, is_stdin};
use crate::Error;

/// What [`find`](crate::find) would have found at `revision`, named `revision:path`.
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
    for path in paths.iter().filter(|path| !excludes.cover(path)) {
        let (directory, name) = nearest_directory(path)?;
        let tree = tree_of(revision, &directory)?;
        let mut files = list(&tree, &directory, &name, excludes)?;
        files.retain(|file| seen.insert(directory.join(file)));
        let contents = contents(&tree, &directory, &files)?;
        inputs.extend(files.iter().zip(contents).filter_map(|(file, content)| {
            let name = format!("{revision}:{}", shown(path, &name, file).display()).into();
            Some(Input {
                name,
                origin: Origin::Memory(content?),
            })
        }));
    }
    Ok(inputs)
}

/// The top of the working tree that holds `path`.
///
/// # Errors
///
/// If git cannot be run, or `path` is in no repository.
pub fn repository_root(path: &Path) -> Result<PathBuf, Error> {
    let (directory, _) = nearest_directory(path)?;
    Ok(line(&git(&directory, &["rev-parse", "--show-toplevel"], "")?).into())
}

/// The nearest directory that exists at or above `path`, and the way from there.
fn nearest_directory(path: &Path) -> Result<(PathBuf, PathBuf), Error> {
    let path = if is_stdin(path) { Path::new(".") } else { path };
    let absolute = path.canonicalize().or_else(|_| std::path::absolute(path));
    let absolute = absolute.map_err(|error| Error::new(format!("{}: {error}", path.display())))?;
    let directory = absolute
        .ancestors()
        .find(|above| above.is_dir())
        .unwrap_or(&absolute);
    let name = absolute.strip_prefix(directory).unwrap_or(&absolute);
    Ok((directory.to_owned(), name.to_owned()))
}

/// `file` as the user would spell it, having written `name` as `path`.
fn shown(path: &Path, name: &Path, file: &str) -> PathBuf {
    let below = Path::new(file)
        .strip_prefix(name)
        .unwrap_or(Path::new(file));
    let start = if is_stdin(path) { Path::new("") } else { path };
    start.components().chain(below.components()).collect()
}

fn tree_of(revision: &str, directory: &Path) -> Result<String, Error> {
    repository_root(directory)?;
    let tree = format!("{revision}^{{tree}}");
    let found = git(
        directory,
        &["rev-parse", "--verify", "--end-of-options", &tree],
        "",
    );
    found.map(|output| line(&output)).map_err(|_| {
        Error::new(format!(
            "git knows no revision `{revision}`; a shallow clone must fetch it first"
        ))
    })
}

/// The files to read at or below `name`, relative to `directory`.
fn list(
    tree: &str,
    directory: &Path,
    name: &Path,
    excludes: &Excludes,
) -> Result<Vec<String>, Error> {
    let pathspec = Path::new(".").join(name);
    let arguments = [
        "ls-tree",
        "-r",
        "-z",
        "--name-only",
        tree,
        "--",
        &pathspec.to_string_lossy(),
    ];
    let listing = git(directory, &arguments, "")?;
    let is_wanted = |file: &Path| {
        let mut steps = file.ancestors().take_while(|&step| step != name);
        file == name
            || is_manifest(file) && !steps.any(|step| excludes.cover(&directory.join(step)))
    };
    let listing = String::from_utf8_lossy(&listing);
    // Names are sent back to git one a line.
    let files = listing
        .split_terminator('\0')
        .filter(|file| !file.contains('\n'));
    Ok(files
        .filter(|file| is_wanted(Path::new(file)))
        .map(str::to_owned)
        .collect())
}

/// The content of each file; none for a link that leads nowhere or out of the repository.
fn contents(tree: &str, directory: &Path, files: &[String]) -> Result<Vec<Option<Vec<u8>>>, Error> {
    let requests: String = files
        .iter()
        .map(|file| format!("{tree}:./{file}\n"))
        .collect();
    let output = git(
        directory,
        &["cat-file", "--batch", "--follow-symlinks"],
        &requests,
    )?;
    let mut rest = output.as_slice();
    Ok(files.iter().map(|_| take_blob(&mut rest)).collect())
}

/// Takes one answer: a header that ends in a size, then that many bytes and a line break.
fn take_blob(rest: &mut &[u8]) -> Option<Vec<u8>> {
    let header = line(rest.split_off(..=rest.iter().position(|&byte| byte == b'\n')?)?);
    let (kind, size) = header.rsplit_once(' ')?;
    let size: usize = size.parse().ok()?;
    let content = rest.split_off(..=size)?;
    kind.ends_with(" blob").then(|| content[..size].to_vec())
}

fn git(directory: &Path, arguments: &[&str], input: &str) -> Result<Vec<u8>, Error> {
    let cannot_run = |error| Error::new(format!("cannot run git: {error}"));
    let mut command = Command::new("git");
    command
        .arg("--literal-pathspecs")
        .args(arguments)
        .current_dir(directory);
    // Hooks set these relative to the top of the tree, which is not where we stand.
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
    match output.map_err(cannot_run)? {
        output if output.status.success() => Ok(output.stdout),
        output => Err(Error::new(format!(
            "git, in {}: {}",
            directory.display(),
            line(&output.stderr)
        ))),
    }
}

fn line(output: &[u8]) -> String {
    String::from_utf8_lossy(output)
        .trim_end_matches(['\n', '\r'])
        .to_owned()
}
