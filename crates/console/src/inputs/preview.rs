//! A first look at an input that is still to be checked.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::mem;

use kindsmith_yaml::{Chunk, Document};
use tempfile::SpooledTempFile;

use super::{Input, Origin};

/// A longer stream is kept in a temporary file.
const SPOOLED_IN_MEMORY: usize = 16 << 20;

impl Input {
    /// Calls `visit` with the well-formed documents of each chunk whose text `is_wanted`.
    ///
    /// The input can still be read afterwards, even a pipe. Errors are reported only then.
    #[doc(hidden)]
    pub fn preview(&mut self, is_wanted: impl Fn(&str) -> bool, visit: impl FnMut(Document)) {
        let name = self.name.clone();
        let scan = |reader: &mut dyn BufRead| {
            let chunks = kindsmith_yaml::split(name, reader).map_while(Result::ok);
            let wanted = chunks.filter(|chunk| chunk.text().is_some_and(&is_wanted));
            wanted.flat_map(Chunk::parse).flatten().for_each(visit);
        };
        match &self.origin {
            Origin::Memory(bytes) => scan(&mut bytes.as_slice()),
            Origin::File(path) if path.is_file() => {
                if let Ok(mut reader) = Origin::File(path.clone()).open() {
                    scan(&mut reader);
                }
            }
            _ => {
                let stream = mem::replace(&mut self.origin, Origin::Memory(Vec::new()));
                self.origin = match spool(stream, scan) {
                    Ok(copy) => Origin::Spooled(copy),
                    Err(error) => Origin::Unreadable(error),
                };
            }
        }
    }
}

/// Lets `scan` read what can be read only once, and returns a copy of it.
fn spool(stream: Origin, scan: impl FnOnce(&mut dyn BufRead)) -> io::Result<SpooledTempFile> {
    let mut tee = Tee {
        source: stream.open()?,
        copy: SpooledTempFile::new(SPOOLED_IN_MEMORY),
        failure: None,
    };
    scan(&mut BufReader::with_capacity(64 << 10, &mut tee));
    if let Some(error) = tee.failure {
        return Err(error);
    }
    tee.copy.rewind()?;
    Ok(tee.copy)
}

/// A reader that keeps a copy of what it reads, and its failure.
struct Tee {
    source: Box<dyn BufRead + Send>,
    copy: SpooledTempFile,
    failure: Option<io::Error>,
}

impl Tee {
    fn read_and_copy(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.copy.write_all(&buffer[..count])?;
        Ok(count)
    }
}

impl Read for Tee {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.read_and_copy(buffer) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                let kind = error.kind();
                self.failure = Some(error);
                Err(kind.into())
            }
            result => result,
        }
    }
}
