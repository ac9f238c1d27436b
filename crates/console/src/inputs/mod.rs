//! Finds the files that a command was given, and reads their documents.

mod excludes;
mod git;
#[cfg(feature = "inputs")]
mod pipeline;
#[cfg(feature = "inputs")]
mod preview;
#[cfg(feature = "inputs")]
mod sift;
#[cfg(feature = "files")]
mod walk;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_yaml::{Chunk, Document, MAX_DOCUMENT_BYTES};

pub use excludes::Excludes;
pub use git::{find_at, repository_root};
#[cfg(feature = "inputs")]
pub use sift::mentioning;
#[cfg(feature = "files")]
pub use walk::find;

use crate::Outcome;

/// A stream of documents that has not been opened yet.
#[derive(Debug)]
pub struct Input {
    name: Arc<str>,
    origin: Origin,
    is_from_walk: bool,
}

#[derive(Debug)]
#[cfg_attr(
    not(feature = "files"),
    expect(dead_code, reason = "only a walk finds a path unreadable")
)]
enum Origin {
    Stdin,
    File(PathBuf),
    Memory(Vec<u8>),
    /// A copy of a stream that has been read once.
    #[cfg(feature = "inputs")]
    Spooled(tempfile::SpooledTempFile),
    Unreadable(io::Error),
}

/// The documents of `inputs`, in order. What cannot be read or parsed gives its outcome instead.
pub fn documents(inputs: Vec<Input>) -> impl Iterator<Item = Result<Document, Box<Outcome>>> {
    inputs.into_iter().flat_map(Input::chunks).flat_map(parse)
}

fn parse(chunk: Result<Chunk, Box<Outcome>>) -> Vec<Result<Document, Box<Outcome>>> {
    let documents = match chunk {
        Ok(chunk) => chunk.parse().into_iter(),
        Err(unreadable) => return vec![Err(unreadable)],
    };
    documents
        .map(|document| document.map_err(|malformed| Box::new(malformed.into())))
        .collect()
}

impl Input {
    /// The name that reports give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The path of a file that was found in a directory. `None` for one that was named.
    #[doc(hidden)]
    pub fn found_path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) if self.is_from_walk => Some(path),
            _ => None,
        }
    }

    /// Its path, if it is a file.
    #[doc(hidden)]
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::File(path) => Some(path),
            _ => None,
        }
    }

    /// All of its bytes, for a file that is no larger than one document may be.
    #[doc(hidden)]
    pub fn read_whole(self) -> Result<Vec<u8>, Box<Outcome>> {
        let Self { name, origin, .. } = self;
        let read = || {
            let mut bytes = Vec::new();
            let mut reader = origin.open()?.take(MAX_DOCUMENT_BYTES as u64 + 1);
            if reader.read_to_end(&mut bytes)? > MAX_DOCUMENT_BYTES {
                let limit = MAX_DOCUMENT_BYTES >> 20;
                return Err(io::Error::other(format!("it is larger than {limit} MiB")));
            }
            Ok(bytes)
        };
        read().map_err(|error| unreadable(&name, &error))
    }

    /// The file at `path`, or standard input for `-`, for a program that builds no walker.
    #[doc(hidden)]
    pub fn named(path: &Path) -> Self {
        let origin = if is_stdin(path) {
            Origin::Stdin
        } else {
            Origin::File(path.to_owned())
        };
        Self {
            name: path.to_string_lossy().into(),
            origin,
            is_from_walk: false,
        }
    }

    /// An input that holds `content`.
    #[doc(hidden)]
    pub fn in_memory(name: impl Into<Arc<str>>, content: Vec<u8>) -> Self {
        Self {
            name: name.into(),
            origin: Origin::Memory(content),
            is_from_walk: false,
        }
    }

    /// Opens the input and cuts it into unparsed documents. A failure to read is the last item.
    fn chunks(self) -> impl Iterator<Item = Result<Chunk, Box<Outcome>>> {
        let Self { name, origin, .. } = self;
        let chunks: Box<dyn Iterator<Item = io::Result<Chunk>> + Send> = match origin.open() {
            Ok(reader) => Box::new(kindsmith_yaml::split(name.clone(), reader)),
            Err(error) => Box::new(iter::once(Err(error))),
        };
        chunks.map(move |chunk| chunk.map_err(|error| unreadable(&name, &error)))
    }
}

fn unreadable(name: &Arc<str>, error: &io::Error) -> Box<Outcome> {
    let error = Diagnostic::error(Reason::Unreadable, format!("cannot read {name}: {error}"));
    Box::new(Outcome::new(name.clone(), vec![error]))
}

impl Origin {
    fn open(self) -> io::Result<Box<dyn BufRead + Send>> {
        Ok(match self {
            Self::Stdin => Box::new(BufReader::new(io::stdin())),
            Self::File(path) => Box::new(BufReader::new(File::open(path)?)),
            Self::Memory(bytes) => Box::new(Cursor::new(bytes)),
            #[cfg(feature = "inputs")]
            Self::Spooled(copy) => Box::new(BufReader::new(copy)),
            Self::Unreadable(error) => return Err(error),
        })
    }
}

/// Whether a file that is found in a directory is read. One that is named always is.
fn is_manifest(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether `path` is `-`, which stands for standard input.
pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}
