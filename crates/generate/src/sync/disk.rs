//! The file operations of a [`Plan`](super::Plan). None follows a link inside the directory.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Difference;

/// The files directly in `directory`, and all those below its `folders`.
pub(super) fn list(directory: &Path, folders: &BTreeSet<&str>) -> io::Result<Vec<String>> {
    let (mut files, mut pending) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = pending.pop() {
        let place = directory.join(&folder);
        for entry in unless_absent(fs::read_dir(&place))
            .map_err(about("read", &place))?
            .into_iter()
            .flatten()
        {
            let entry = entry.map_err(about("read", &place))?;
            let Ok(name) = entry.file_name().into_string() else {
                continue;
            };
            let file_type = entry.file_type()?;
            if file_type.is_file() {
                files.push(format!("{folder}{name}"));
            } else if file_type.is_dir() && (!folder.is_empty() || folders.contains(name.as_str()))
            {
                pending.push(format!("{folder}{name}/"));
            }
        }
    }
    Ok(files)
}

/// The bytes at `path`, if there is a file.
pub(super) fn read(directory: &Path, path: &str) -> io::Result<Option<Vec<u8>>> {
    let file = directory.join(path);
    if let Some(link) = file
        .ancestors()
        .take(path.split('/').count())
        .find(|place| place.is_symlink())
    {
        return Err(io::Error::other(format!(
            "{} is a link, which could lead out of the output directory",
            link.display()
        )));
    }
    unless_absent(fs::read(&file)).map_err(about("read", &file))
}

/// Removes a file, and the folders that it leaves empty.
pub(super) fn remove(directory: &Path, path: &str) -> io::Result<()> {
    let file = directory.join(path);
    fs::remove_file(&file).map_err(about("remove", &file))?;
    // Fails, as it should, on the first folder that holds something.
    let _ = file
        .ancestors()
        .take(path.split('/').count())
        .skip(1)
        .try_for_each(fs::remove_dir);
    Ok(())
}

/// Whole files beside their places. Dropping it removes them.
pub(super) struct Staged(Vec<PathBuf>);

pub(super) fn stage(directory: &Path, files: &[&Difference]) -> io::Result<Staged> {
    let mut staged = Staged(Vec::new());
    for difference in files {
        let file = directory.join(&difference.path);
        staged.0.push(file.clone());
        let write = || {
            fs::create_dir_all(file.parent().unwrap_or(directory))?;
            unless_absent(fs::remove_file(draft_of(&file)))?;
            let mut draft = create(&draft_of(&file), difference.is_executable)?;
            io::Write::write_all(&mut draft, &difference.wanted)
        };
        write().map_err(about("write", &file))?;
    }
    Ok(staged)
}

#[cfg(unix)]
fn create(file: &Path, is_executable: bool) -> io::Result<fs::File> {
    use std::os::unix::fs::OpenOptionsExt;
    let mode = if is_executable { 0o777 } else { 0o666 };
    fs::File::options()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(file)
}

#[cfg(not(unix))]
fn create(file: &Path, _is_executable: bool) -> io::Result<fs::File> {
    fs::File::create_new(file)
}

#[cfg(unix)]
pub(super) fn is_executable(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(file).is_ok_and(|it| it.permissions().mode() & 0o100 != 0)
}

#[cfg(not(unix))]
pub(super) fn is_executable(_file: &Path) -> bool {
    true
}

impl Staged {
    pub(super) fn commit(self) -> io::Result<()> {
        self.0
            .iter()
            .try_for_each(|file| fs::rename(draft_of(file), file).map_err(about("write", file)))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        for file in &self.0 {
            let _ = fs::remove_file(draft_of(file));
        }
    }
}

/// The name is fixed, so that the next run replaces a draft that an interrupt left behind.
fn draft_of(file: &Path) -> PathBuf {
    file.with_file_name(format!(
        ".{}.kindsmith",
        file.file_name().unwrap_or_default().display()
    ))
}

fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

fn about(verb: &str, path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| {
        io::Error::new(
            error.kind(),
            format!("cannot {verb} {}: {error}", path.display()),
        )
    }
}
