//! Reads a stream, locates its values, and checks that what we write reads back the same
//! and that the shortcut agrees with the parser.
#![no_main]

use kindsmith::diagnostic::{Focus, Path};
use kindsmith_yaml::{Document, read, to_string};
use libfuzzer_sys::fuzz_target;
use serde_json::{Value, json};

fuzz_target!(|data: &[u8]| {
    for document in read("fuzz.yaml", data).iter().flatten() {
        locate(document, &document.value, &Path::default());
        round_trip(&document.value);
    }
    if let Ok(text) = str::from_utf8(data) {
        round_trip(&json!({ text: text }));
        shortcut_agrees(text);
    }
});

/// A tab anywhere, even in a comment, leaves a document to the parser.
fn shortcut_agrees(text: &str) {
    let first = |text: &str| {
        read("fuzz.yaml", text)
            .into_iter()
            .next()?
            .ok()
            .map(|document| document.value)
    };
    assert_eq!(
        first(&format!("#  \n{text}")),
        first(&format!("# \t\n{text}"))
    );
}

fn locate(document: &Document, value: &Value, path: &Path) {
    for focus in [Focus::Key, Focus::Value] {
        document.location(path, &focus);
    }
    for (key, child) in value.as_object().into_iter().flatten().take(3) {
        locate(document, child, &path.join(key.as_str()));
    }
    for (index, item) in value.as_array().into_iter().flatten().take(3).enumerate() {
        locate(document, item, &path.join(index));
    }
}

fn round_trip(value: &Value) {
    // Alone, a `kind: List` would be unwrapped.
    let wrapped = json!([value]);
    let text = to_string(&wrapped).expect("any value can be written");
    match read("written.yaml", &text).remove(0) {
        Ok(document) => assert_eq!(document.value, wrapped, "{text}"),
        Err(error) => assert!(
            error.to_string().contains("the limit of"),
            "{error}\n{text}"
        ),
    }
}
