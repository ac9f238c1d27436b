//! How large a definition may be.

use kindsmith::diagnostic::{Code, Diagnostic, Reason};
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
    let annotations = document["metadata"]["annotations"]
        .as_object()
        .into_iter()
        .flatten();
    let others: usize = annotations
        .map(|(key, value)| key.len() + value.as_str().map_or(0, str::len))
        .sum();
    let message = |limit, whose| {
        format!("the definition takes {size} bytes as JSON, and {whose} at most {limit}")
    };
    let room = MAX_ANNOTATIONS.saturating_sub(LAST_APPLIED.len() + others);
    let found = if size > MAX_REQUEST {
        Diagnostic::error(Reason::TooLarge, message(MAX_REQUEST, "the server reads"))
    } else if size > MAX_STORED {
        Diagnostic::new(
            Code::TooLargeToStore,
            message(MAX_STORED, "etcd by default stores"),
        )
    } else if size > room
        && document["metadata"]["annotations"]
            .get(LAST_APPLIED)
            .is_none()
    {
        Diagnostic::new(
            Code::TooLargeToApply,
            message(room, "client-side apply can record"),
        )
        .hint("use `kubectl apply --server-side`, or trim descriptions".to_owned())
    } else {
        return None;
    };
    let hint = found
        .hint
        .is_none()
        .then(|| "trim descriptions, or drop old versions".to_owned());
    Some(found.hint(hint).at(["metadata", "name"].into()).field(""))
}
