//! How large a definition may be.

use kindsmith::diagnostic::{Code, Diagnostic};
use serde_json::Value;

/// The server reads no larger request.
const MAX_REQUEST: usize = 3 << 20;

/// etcd stores no larger value, unless it is told to.
const MAX_STORED: usize = 3 << 19;

/// Client-side apply copies the document into an annotation, and this is all that those may hold.
const MAX_ANNOTATIONS: usize = 256 << 10;
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub(super) fn check(document: &Value) -> Option<Diagnostic> {
    let size = kindsmith_go::fmt::json(document).len();
    let too_large = |code, limit: usize, limiter: &str, hint: &str| {
        let message =
            format!("the definition takes {size} bytes as JSON, and {limiter} at most {limit}");
        let found = Diagnostic::new(code, message).hint(hint.to_owned());
        found.at(["metadata", "name"].into()).field("")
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
    let entries = annotations.as_object().into_iter().flatten();
    let used: usize = entries
        .map(|(key, value)| key.len() + value.as_str().map_or(0, str::len))
        .sum();
    Some(MAX_ANNOTATIONS.saturating_sub(LAST_APPLIED.len() + used))
}
