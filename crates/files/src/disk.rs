//! Small steps on the file system, and the wording of their errors.

use std::fs::{self, Permissions};
use std::io;
use std::path::{Component, Path, PathBuf};

/// How the name of the journal, and of each draft and backup, starts.
pub(crate) const TEMPORARY_PREFIX: &str = ".kindsmith-";

/// Turns "not found" into `None`.
pub(crate) fn if_exists<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Words an error as "cannot `verb` `path`: cause".
pub(crate) fn cannot(verb: &str, path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| {
        let message = format!("cannot {verb} {}: {error}", path.display());
        io::Error::new(error.kind(), message)
    }
}

/// Whether joining `path` to a directory names something inside it, links aside.
pub(crate) fn stays_inside(path: &Path) -> bool {
    let is_name = |component| matches!(component, Component::Normal(_));
    path.file_name().is_some() && path.components().all(is_name)
}

/// The folders between a directory and the file at `path` inside it, innermost first.
pub(crate) fn parents(path: &Path) -> impl Iterator<Item = &Path> {
    let above = path.ancestors().skip(1);
    above.filter(|folder| !folder.as_os_str().is_empty())
}

/// A symbolic link on the way from `directory` to `path` inside it, or at `path` itself.
pub(crate) fn link_on_the_way(directory: &Path, path: &Path) -> Option<PathBuf> {
    let steps = [path].into_iter().chain(parents(path));
    steps
        .map(|step| directory.join(step))
        .find(|step| step.is_symlink())
}

/// Creates an empty file with `permissions`, or else the usual ones. It never follows a link.
pub(crate) fn create(path: &Path, permissions: Option<Permissions>) -> io::Result<fs::File> {
    if_exists(fs::remove_file(path))?;
    let mut options = fs::File::options();
    options.write(true).create_new(true);
    // A private file must not be open to others even for a moment.
    #[cfg(unix)]
    if let Some(permissions) = &permissions {
        use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
        options.mode(permissions.mode());
    }
    let file = options.open(path)?;

    // The umask may have taken some away.
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    Ok(file)
}

/// Lets whoever may read `file` run it.
#[cfg(unix)]
pub(crate) fn make_executable(file: &fs::File) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mode = file.metadata()?.permissions().mode();
    let execute_bits = (mode & 0o444) >> 2;
    file.set_permissions(Permissions::from_mode(mode | execute_bits))
}

#[cfg(not(unix))]
pub(crate) fn make_executable(_file: &fs::File) -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
pub(crate) fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;

    fs::metadata(path).is_ok_and(|metadata| metadata.permissions().mode() & 0o100 != 0)
}

#[cfg(not(unix))]
pub(crate) fn is_executable(_path: &Path) -> bool {
    true
}
