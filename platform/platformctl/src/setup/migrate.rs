//! `platformctl setup migrate`: a legacy config file as a PlatformSetup.

use std::io;
use std::path::{Path, PathBuf};

use kindsmith_console::{Error, Exit};
use kindsmith_files::Transaction;
use platform::setup::PlatformSetup;

use super::{input, print_bytes};
use crate::output::log;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The config file, or `-` for standard input
    file: PathBuf,
    /// Replace the file, and keep the original beside it as FILE.bak
    #[arg(long)]
    write: bool,
}

pub(super) fn run(args: &Args) -> Result<Exit, Error> {
    if args.write {
        migrate_in_place(&args.file)
    } else {
        print_migrated(&args.file)
    }
}

fn print_migrated(file: &Path) -> Result<Exit, Error> {
    let original = input::read(file)?;
    let Some((config, setup)) = input::load(file, &original)? else {
        return Ok(Exit::Findings);
    };
    if config.is_legacy() {
        print_bytes(to_yaml(setup)?.as_bytes())
    } else {
        print_bytes(&original)
    }
}

fn migrate_in_place(file: &Path) -> Result<Exit, Error> {
    if kindsmith_console::is_stdin(file) || (file.exists() && !file.is_file()) {
        return Err(Error::new("--write needs a regular file to replace"));
    }
    // A link stays a link, and the backup goes beside the file that it leads to.
    let target = resolve_link(file).map_err(input::cannot("read", file))?;
    let directory = match target.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    };
    // This comes before reading, but a read-only folder is an error only if there is work to do.
    let transaction = Transaction::begin(directory);

    let original = input::read(file)?;
    let Some((config, setup)) = input::load(file, &original)? else {
        return Ok(Exit::Findings);
    };
    if !config.is_legacy() {
        log(format_args!(
            "{} is a PlatformSetup already",
            file.display()
        ));
        return Ok(Exit::Fine);
    }

    let name = Path::new(target.file_name().unwrap_or_default());
    let backup = free_backup_name(directory, name);
    let mut transaction = transaction.map_err(Error::new)?;
    transaction.copy(name, &backup).map_err(Error::new)?;
    transaction.edit(name, &original, to_yaml(setup)?.as_bytes());
    transaction.commit().map_err(Error::new)?;
    log(format_args!(
        "migrated {}; the original, with any comments, is {}",
        file.display(),
        target.with_file_name(backup).display()
    ));
    Ok(Exit::Fine)
}

/// The setup without the metadata that a server adds.
fn to_yaml(setup: PlatformSetup) -> Result<String, Error> {
    let setup = PlatformSetup::new(setup.name().to_owned(), setup.spec);
    kindsmith_yaml::to_string(&setup).map_err(Error::new)
}

fn resolve_link(file: &Path) -> io::Result<PathBuf> {
    if file.is_symlink() {
        file.canonicalize()
    } else {
        Ok(file.to_owned())
    }
}

/// The first of `name.bak`, `name.bak2` and so on that does not exist in `directory`.
fn free_backup_name(directory: &Path, name: &Path) -> PathBuf {
    let mut backup = name.with_added_extension("bak");
    let mut number = 1;
    while directory.join(&backup).symlink_metadata().is_ok() {
        number += 1;
        backup = name.with_added_extension(format!("bak{number}"));
    }
    backup
}
