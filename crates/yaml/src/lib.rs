//! Reads YAML and JSON as kubectl does, and writes YAML that every reader agrees on.
//!
//! [`split()`] cuts a stream into [`Chunk`]s without parsing it, so that they can be parsed on any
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
mod json;
mod limits;
mod lists;
mod long_list;
mod outline;
mod parser_error;
mod quoting;
mod scalar;
mod shortcut;
mod source;
mod split;
mod write;
mod yaml;

pub use document::{Document, Malformed};
#[doc(hidden)]
pub use encoding::to_utf8;
pub use limits::{MAX_DEPTH, MAX_DOCUMENT_BYTES};
pub use lists::Lists;
pub use source::{Excerpt, Source};
pub use split::{Chunk, Chunks, split};
pub use write::to_string;

/// Every document of `content`, in order. Empty documents are left out and lists are unwrapped.
///
/// `file` is the name that locations carry.
pub fn read(file: &str, content: impl AsRef<[u8]>) -> Vec<Result<Document, Malformed>> {
    read_with(file, content, Lists::Unwrap)
}

/// As [`read`], but the caller chooses whether lists are unwrapped.
///
/// ```
/// use kindsmith_yaml::{Lists, read_with};
///
/// let text = "kind: List\nitems: [{a: 1}, {a: 2}]";
/// assert_eq!(read_with("a.yaml", text, Lists::Unwrap).len(), 2);
/// assert_eq!(read_with("a.yaml", text, Lists::Keep).len(), 1);
/// ```
pub fn read_with(
    file: &str,
    content: impl AsRef<[u8]>,
    lists: Lists,
) -> Vec<Result<Document, Malformed>> {
    // Reading from memory cannot fail.
    let chunks = split(file, content.as_ref()).map_while(Result::ok);
    chunks.flat_map(|chunk| chunk.parse_with(lists)).collect()
}
