//! Reads the config file, and other files, whole.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_console::{Error, Outcome, is_stdin};
use platform::setup::{Config, PlatformSetup};

use crate::output;

/// Far above any config file or chart, and a stop for an endless stream.
const MAX_FILE: u64 = 256 << 20;

/// The bytes of a file, or of standard input for `-`.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    read_limited(path).map_err(cannot("read", path))
}

fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let reader: Box<dyn Read> = if is_stdin(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path)?)
    };
    let mut bytes = Vec::new();
    reader.take(MAX_FILE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE {
        let message = format!("it is larger than {} MiB", MAX_FILE >> 20);
        return Err(io::Error::other(message));
    }
    Ok(bytes)
}

/// Makes an I/O error into "cannot `verb` `path`: …".
pub(super) fn cannot(verb: &str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::new(format_args!("cannot {verb} {}: {error}", path.display()))
}

/// The one document in `bytes`, or the outcome that says what is there instead.
pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<Result<Config, Outcome>, Error> {
    let mut documents = kindsmith_yaml::read(&path.to_string_lossy(), bytes).into_iter();
    Ok(match (documents.next(), documents.next()) {
        (None, _) => {
            return Err(Error::new(format_args!(
                "{} holds no document",
                path.display()
            )));
        }
        (Some(Err(malformed)), _) | (_, Some(Err(malformed))) => Err(malformed.into()),
        (Some(Ok(document)), None) => Ok(Config::new(document)),
        (_, Some(Ok(second))) => {
            let error = Diagnostic::error(Reason::Syntax, "a config file is one document");
            Err(Outcome::of(&second, [error]))
        }
    })
}

/// The config in `bytes` and its setup, if it is valid. Its findings go to standard error.
pub(super) fn load(path: &Path, bytes: &[u8]) -> Result<Option<(Config, PlatformSetup)>, Error> {
    let config = match parse(path, bytes)? {
        Ok(config) => config,
        Err(outcome) => {
            output::findings([outcome])?;
            return Ok(None);
        }
    };
    let (setup, found) = config.load(None);
    output::findings([Outcome::of(config.document(), found)])?;
    Ok(setup.map(|setup| (config, setup)))
}
