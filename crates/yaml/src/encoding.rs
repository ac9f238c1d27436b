//! Turns a stream in any encoding that kubectl reads into UTF-8.

use std::io::{self, BufRead, Cursor, Read};

/// No UTF-8 holds this byte, so broken UTF-16 is reported where broken UTF-8 is.
const INVALID: u8 = 0xFF;

/// `content` as the reader sees it: UTF-16 is decoded, and all else is as it was.
pub fn to_utf8(content: &[u8]) -> Vec<u8> {
    let mut decoded = Vec::new();
    // Reading from memory cannot fail.
    let _ = Utf8Reader::new(content).read_to_end(&mut decoded);
    decoded
}

/// Passes UTF-8 through, and decodes UTF-16 that starts with a byte order mark.
pub(crate) struct Utf8Reader<R> {
    inner: R,
    encoding: Option<Encoding>,
    /// Handed out before `inner` is read again.
    ready: Cursor<Vec<u8>>,
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

impl<R: BufRead> Utf8Reader<R> {
    pub(crate) fn new(inner: R) -> Self {
        Self {
            inner,
            encoding: None,
            ready: Cursor::default(),
        }
    }

    fn detect(&mut self) -> io::Result<Encoding> {
        let start = self.take_bytes(2)?;
        Ok(match start[..] {
            [0xFF, 0xFE] => Encoding::Utf16(u16::from_le_bytes),
            [0xFE, 0xFF] => Encoding::Utf16(u16::from_be_bytes),
            _ => {
                self.ready = Cursor::new(start);
                Encoding::Utf8
            }
        })
    }

    fn take_bytes(&mut self, count: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.inner.by_ref().take(count).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Reads some UTF-16 and returns it as UTF-8. `unit` joins two bytes in the right order.
    fn decode_block(&mut self, unit: fn([u8; 2]) -> u16) -> io::Result<Vec<u8>> {
        let mut bytes = self.take_bytes(8192)?;
        let last_unit = bytes.last_chunk().map(|&last| unit(last));
        let ends_in_half_a_pair = matches!(last_unit, Some(0xD800..0xDC00));
        if ends_in_half_a_pair {
            bytes.extend(self.take_bytes(2)?);
        }

        let (pairs, odd) = bytes.as_chunks();
        let mut decoded = Vec::new();
        for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
            match character {
                Ok(character) => decoded.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                Err(_) => decoded.push(INVALID),
            }
        }
        if !odd.is_empty() {
            decoded.push(INVALID);
        }
        Ok(decoded)
    }

    fn has_ready(&self) -> bool {
        self.ready.position() < self.ready.get_ref().len() as u64
    }
}

impl<R: BufRead> BufRead for Utf8Reader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.encoding.is_none() {
            self.encoding = Some(self.detect()?);
        }
        if !self.has_ready() {
            let Some(Encoding::Utf16(unit)) = self.encoding else {
                return self.inner.fill_buf();
            };
            self.ready = Cursor::new(self.decode_block(unit)?);
        }
        self.ready.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        if self.has_ready() {
            self.ready.consume(count);
        } else {
            self.inner.consume(count);
        }
    }
}

impl<R: BufRead> Read for Utf8Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
