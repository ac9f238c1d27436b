//! Reads YAML and JSON as kubectl does, and writes YAML that every reader agrees on.
//!
//! [`split`] cuts a stream into [`Chunk`]s without parsing it, so that they can be parsed on any
//! thread. A [`Document`] keeps no positions: it finds them again when a diagnostic needs one.
//!
//! ```
//! use kindsmith_diagnostic::{Focus, Path};
//!
//! let document = kindsmith_yaml::read("a.yaml", "spec:\n  country: no\n").remove(0)?;
//! assert_eq!(document.value["spec"]["country"], false);
//!
//! let path = Path::from(["spec", "country"]);
//! assert_eq!(document.plain_text(&path), Some("no"));
//! assert_eq!(document.location(&path, &Focus::Value).to_string(), "a.yaml:2:12");
//! # Ok::<(), kindsmith_yaml::Malformed>(())
//! ```

mod compose;
mod dialect;
mod document;
mod encoding;
mod event;
mod explain;
mod json;
mod limits;
mod outline;
mod quoting;
mod scalar;
mod shortcut;
mod source;
mod split;
mod write;
mod yaml;

pub use document::{Document, Malformed};
#[doc(hidden)]
pub use limits::{MAX_DEPTH, MAX_DOCUMENT_BYTES};
pub use source::{Excerpt, Source};
pub use split::{Chunk, Chunks, split};
pub use write::to_string;

/// Every document of `content`, in order. Empty documents are left out and lists are unwrapped.
///
/// `file` is the name that locations carry.
pub fn read(file: &str, content: impl AsRef<[u8]>) -> Vec<Result<Document, Malformed>> {
    // Reading from memory cannot fail.
    let chunks = split(file, content.as_ref()).map_while(Result::ok);
    chunks.flat_map(Chunk::parse).collect()
}
