//! Tells a manifest, even one with a mistake, from other YAML and JSON by what it holds.

use kindsmith_validate::definition;
use serde_json::Value;

use super::Cause;

/// Why `document` is no whole manifest, if it is none.
pub(super) fn cause(document: &Value) -> Option<Cause> {
    if is_json_patch(document) {
        Some(Cause::KustomizePatch)
    } else if is_for_kustomize(document) {
        Some(Cause::KustomizeFile)
    } else if !is_meant_as_manifest(document) {
        Some(Cause::OtherData)
    } else if has_patch_directive(document) {
        Some(Cause::KustomizePatch)
    } else if is_named_by_template(document) {
        Some(Cause::OtherTemplate)
    } else {
        None
    }
}

/// A manifest has four usual keys, and one that lacks any two of them can still be recognised.
fn is_meant_as_manifest(document: &Value) -> bool {
    let has_body = document["metadata"].is_object() || document["spec"].is_object();
    match (&document["apiVersion"], &document["kind"]) {
        (Value::Null, Value::Null) => {
            document["metadata"]["name"].is_string() && document["spec"].is_object()
        }
        (Value::Null, kind) => has_body && kind.as_str().is_none_or(starts_with_capital),
        (version, Value::Null) => has_body && version.as_str().is_some_and(is_api_version),
        // A JSON Schema or a mapping may name the kind that it is about.
        _ => {
            has_body
                || ["$schema", "$comment"]
                    .iter()
                    .all(|key| document[key].is_null())
        }
    }
}

fn starts_with_capital(kind: &str) -> bool {
    kind.starts_with(|c: char| c.is_ascii_uppercase())
}

/// Whether it ends as Kubernetes' versions do. Score's `v1b1` and Grafana's `1` do not.
fn is_api_version(text: &str) -> bool {
    let version = text.rsplit_once('/').map_or(text, |(_, version)| version);
    let Some(numbers) = version.strip_prefix('v') else {
        return false;
    };
    matches!(
        numbers.trim_matches(|c: char| c.is_ascii_digit()),
        "" | "alpha" | "beta"
    )
}

/// Whether it is read by kustomize, and never sent to a server.
pub(super) fn is_for_kustomize(document: &Value) -> bool {
    let version = document["apiVersion"].as_str().unwrap_or_default();
    let local = &document["metadata"]["annotations"]["config.kubernetes.io/local-config"];
    version == "builtin"
        || version.starts_with("kustomize.config.k8s.io/")
        || (!local.is_null() && local != "false")
}

fn is_json_patch(document: &Value) -> bool {
    document[0]["op"].is_string() && document[0]["path"].is_string()
}

/// Whether `$patch` stands where only a strategic merge patch has it. Deeper down, a custom
/// resource may hold a patch as its data.
fn has_patch_directive(document: &Value) -> bool {
    !document["$patch"].is_null() || !document["spec"]["$patch"].is_null()
}

fn is_named_by_template(document: &Value) -> bool {
    let metadata = &document["metadata"];
    let names = [&document["kind"], &metadata["name"], &metadata["namespace"]];
    names
        .iter()
        .any(|name| name.as_str().is_some_and(|name| name.contains("{{")))
}

/// Whether `document` is a definition that does not say what it defines, and has no stray key that
/// would hint at a slip of indentation.
pub(super) fn is_part_of_definition(document: &Value) -> bool {
    let is_usual = |key: &String| matches!(&**key, "apiVersion" | "kind" | "metadata" | "spec");
    definition::is_definition(document)
        && document
            .as_object()
            .is_some_and(|keys| keys.keys().all(is_usual))
        && document["metadata"]["spec"].is_null()
        && document["spec"]["group"].is_null()
        && document["spec"]["names"].is_null()
}

/// Why a `text` that cannot be parsed is no manifest, if it is none.
pub(super) fn cause_of_malformed(text: &str) -> Option<Cause> {
    if is_template(text) {
        return Some(Cause::OtherTemplate);
    }
    let usual_keys = ["apiVersion", "kind", "metadata", "spec"];
    let at_top = usual_keys.iter().filter(|key| has_top_key(text, key));
    let mentions = |key| text.contains(&format!("{key}:")) || text.contains(&format!("\"{key}\""));
    let is_manifest = at_top.count() >= 2 || (mentions("apiVersion") && mentions("kind"));
    (!is_manifest).then_some(Cause::OtherData)
}

/// Whether a YAML stream has a manifest, so that kubectl would be given all of its documents.
pub(super) fn has_manifest(stream: &str) -> bool {
    has_top_key(stream, "apiVersion") && has_top_key(stream, "kind")
}

fn has_top_key(text: &str, key: &str) -> bool {
    let mut values = text.lines().filter_map(|line| line.strip_prefix(key));
    values.any(|rest| rest.starts_with(':'))
}

/// Whether an action of a Go or Jinja template stands in place of a key or a value.
fn is_template(text: &str) -> bool {
    // Without a declaration, `{{ $labels.job }}` is an alert's text that has lost its quotes.
    let may_use_variables = text.contains(":=");
    let mut block_indent = None;
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let content = line.trim_start_matches([' ', '-']);
        let indent = line.len() - content.len();
        if block_indent.is_some_and(|outer| indent > outer) || content.starts_with('#') {
            continue;
        }

        let value = match content.split_once(": ") {
            Some((_, value)) if !content.starts_with(['{', '"', '\'']) => value.trim_start(),
            _ => content,
        };
        if let Some(action) = value.strip_prefix("{{").or(value.strip_prefix("{%")) {
            let action = action.trim_start_matches([' ', '-']);
            if may_use_variables || !action.starts_with('$') || action.starts_with("$.") {
                return true;
            }
        }
        // A block scalar that is an item belongs to its dash, and any other to its key.
        let owner = if value == content {
            line.len() - line.trim_start().len()
        } else {
            indent
        };
        block_indent = value.starts_with(['|', '>']).then_some(owner);
    }
    false
}
