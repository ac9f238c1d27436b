//! `platformctl setup migrate`: a legacy config file as a PlatformSetup.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kindsmith_console::{Error, Exit};
use platform::setup::PlatformSetup;
use tempfile::NamedTempFile;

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

pub(super) fn run(Args { file, write }: &Args) -> Result<Exit, Error> {
    if *write && (kindsmith_console::is_stdin(file) || file.exists() && !file.is_file()) {
        return Err(Error::new("--write needs a regular file to replace"));
    }
    let original = input::read(file)?;
    let Some((config, setup)) = input::load(file, &original)? else {
        return Ok(Exit::Findings);
    };
    if !config.is_legacy() && !write {
        return print_bytes(&original);
    }
    if !config.is_legacy() {
        log(format_args!(
            "{} is a PlatformSetup already",
            file.display()
        ));
        return Ok(Exit::Fine);
    }
    // Without the metadata that a server adds.
    let setup = PlatformSetup::new(setup.name().to_owned(), setup.spec);
    let migrated = kindsmith_yaml::to_string(&setup).map_err(Error::new)?;
    if !write {
        return print_bytes(migrated.as_bytes());
    }
    let backup = replace(file, &original, &migrated).map_err(input::cannot("replace", file))?;
    let (file, backup) = (file.display(), backup.display());
    log(format_args!(
        "migrated {file}; the original, with any comments, is {backup}"
    ));
    Ok(Exit::Fine)
}

/// Returns the path of the backup, which never replaces an earlier one. A link stays a link.
fn replace(file: &Path, original: &[u8], migrated: &str) -> io::Result<PathBuf> {
    let file = if file.is_symlink() {
        file.canonicalize()?
    } else {
        file.to_owned()
    };
    let (copy, replacement) = (draft(&file, original)?, draft(&file, migrated.as_bytes())?);
    let mut backup = file.with_added_extension("bak");
    for number in 2.. {
        if backup.symlink_metadata().is_err() {
            break;
        }
        backup = file.with_added_extension(format!("bak{number}"));
    }
    copy.persist_noclobber(&backup)?;
    replacement.persist(&file)?;
    Ok(backup)
}

/// A whole file beside `file`, with its permissions.
fn draft(file: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    let mut draft = NamedTempFile::new_in(file.with_file_name("."))?;
    draft.write_all(contents)?;
    draft
        .as_file()
        .set_permissions(fs::metadata(file)?.permissions())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
