//! Text in, values and places out.

mod limits;
mod places;
mod streams;
mod values;
mod writing;

use kindsmith_diagnostic::Diagnostic;
use kindsmith_yaml::{Document, read};
use serde_json::Value;

#[track_caller]
fn document(text: &str) -> Document {
    let mut documents = read("a.yaml", text);
    assert_eq!(documents.len(), 1, "{text:?}");
    documents
        .remove(0)
        .unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[track_caller]
fn value(text: &str) -> Value {
    let document = document(text);
    assert_eq!(document.diagnostics, [], "{text:?}");
    document.value
}

#[track_caller]
fn refusal(text: impl AsRef<[u8]>) -> Diagnostic {
    let mut documents = read("a.yaml", &text);
    assert_eq!(documents.len(), 1);
    match documents.remove(0) {
        Ok(_) => panic!("read {:?}", String::from_utf8_lossy(text.as_ref())),
        Err(malformed) => *malformed.diagnostic,
    }
}
