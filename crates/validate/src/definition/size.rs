//! How large a definition may be.

use std::cmp::Reverse;

use kindsmith::diagnostic::{Code, Diagnostic, Focus, Path};
use serde_json::Value;

use crate::internal::{MAX_ANNOTATION_BYTES, annotation_bytes};

/// The server reads no larger request.
pub(super) const MAX_REQUEST: usize = 3 << 20;

/// etcd stores no larger value, unless it is told to.
const MAX_STORED: usize = 3 << 19;

/// Client-side apply copies the document into this annotation.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// How many fields a finding names.
const NAMED_FIELDS: usize = 3;

pub(super) fn check(document: &Value) -> Option<Diagnostic> {
    let size = json_size(document);
    let too_large = |code, limit: usize, limiter: &str, hint: &str| {
        let message =
            format!("the definition takes {size} bytes as JSON, and {limiter} at most {limit}");
        let found = Diagnostic::new(code, message).hint(hint.to_owned());
        blame_largest_fields(found, document).field("")
    };

    let trim = "trim descriptions, or drop old versions";
    if size > MAX_REQUEST {
        return Some(too_large(
            Code::TooLarge,
            MAX_REQUEST,
            "the server reads",
            trim,
        ));
    }
    if size > MAX_STORED {
        let limiter = "etcd by default stores";
        return Some(too_large(Code::TooLargeToStore, MAX_STORED, limiter, trim));
    }

    let room = room_to_record(&document["metadata"]["annotations"])?;
    let hint = "use `kubectl apply --server-side`, or trim descriptions";
    let limiter = "client-side apply can record";
    (size > room).then(|| too_large(Code::TooLargeToApply, room, limiter, hint))
}

/// The bytes that `annotations` leave for client-side apply; `None` if it has been used already.
fn room_to_record(annotations: &Value) -> Option<usize> {
    if annotations.get(LAST_APPLIED).is_some() {
        return None;
    }
    let used = LAST_APPLIED.len() + annotation_bytes(annotations);
    Some(MAX_ANNOTATION_BYTES.saturating_sub(used))
}

/// A field of a version's `spec` or `status`.
struct SizedField {
    label: String,
    path: Path,
    kibibytes: usize,
}

/// Points `found` at the largest field, and names the largest few in its hint.
fn blame_largest_fields(found: Diagnostic, document: &Value) -> Diagnostic {
    let mut fields = sized_fields(document);
    fields.retain(|field| field.kibibytes > 0);
    fields.sort_by_key(|field| Reverse(field.kibibytes));
    fields.truncate(NAMED_FIELDS);
    let Some(largest) = fields.first() else {
        return found.at(["metadata", "name"].into());
    };

    let names: Vec<_> = (fields.iter())
        .map(|field| format!("{} ({} KiB)", field.label, field.kibibytes))
        .collect();
    let advice = found.hint.clone().unwrap_or_default();
    let hint = format!("{advice}; the largest fields are {}", names.join(", "));
    found.at(largest.path.clone()).focus(Focus::Key).hint(hint)
}

fn sized_fields(document: &Value) -> Vec<SizedField> {
    let versions = document["spec"]["versions"].as_array();
    let mut fields = Vec::new();
    for (index, version) in versions.into_iter().flatten().enumerate() {
        let version_name = version["name"].as_str().unwrap_or_default();
        let root = Path::from(["spec", "versions"]).join(index);
        let root = root.join("schema").join("openAPIV3Schema");
        for (part_name, part) in properties(&version["schema"]["openAPIV3Schema"]) {
            let part_path = root.join("properties").join(part_name);
            for (name, field) in properties(part) {
                fields.push(SizedField {
                    label: format!("`{part_name}.{name}` of {version_name}"),
                    path: part_path.join("properties").join(name),
                    kibibytes: json_size(field) >> 10,
                });
            }
        }
    }
    fields
}

fn properties(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let properties = schema["properties"].as_object().into_iter().flatten();
    properties.map(|(name, field)| (name.as_str(), field))
}

/// The length of Go's JSON for `value`, which is counted in much less time than it is written.
fn json_size(value: &Value) -> usize {
    // Each member has a comma or the closing bracket after it.
    let brackets = |members: usize| 1 + members.max(1);
    match value {
        Value::String(text) => string_size(text),
        Value::Array(items) => brackets(items.len()) + items.iter().map(json_size).sum::<usize>(),
        Value::Object(entries) => {
            let sizes = entries
                .iter()
                .map(|(key, value)| string_size(key) + 1 + json_size(value));
            brackets(entries.len()) + sizes.sum::<usize>()
        }
        scalar => kindsmith_go::fmt::json(scalar).len(),
    }
}

fn string_size(text: &str) -> usize {
    let mut size = "\"\"".len();
    for &byte in text.as_bytes() {
        size += WRITTEN_SIZE[usize::from(byte)];
    }
    if !text.is_ascii() {
        let separators = text.matches(['\u{2028}', '\u{2029}']).count();
        size += separators * (r"\u2028".len() - '\u{2028}'.len_utf8());
    }
    size
}

/// What Go writes for each byte. A table, since a large definition is megabytes of descriptions.
static WRITTEN_SIZE: [usize; 256] = {
    let mut sizes = [1; 256];
    let mut byte = 0;
    while byte < 128 {
        sizes[byte as usize] = match byte {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' | b'\x08' | b'\x0c' => r"\n".len(),
            ..b' ' | b'<' | b'>' | b'&' => r"\u0000".len(),
            _ => 1,
        };
        byte += 1;
    }
    sizes
};

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn the_counted_size_is_that_of_the_written_text() {
        let text: String = ('\0'..='\u{2030}').chain(['🦀']).collect();
        let value = json!({ &text: [&text, [], {}, [1, 1e21, null]], "b": { "c": true } });
        assert_eq!(
            super::json_size(&value),
            kindsmith_go::fmt::json(&value).len()
        );
    }
}
