//! The server speaks of a CRD's keywords. Whoever wrote the Rust needs to hear of its attributes.

use kindsmith::diagnostic::{Diagnostic, Reason, Step};

const OVER_BUDGET: &str = "exceeds budget";
const TOTAL: &str = "for entire OpenAPIv3 schema";

/// A rule that is over its own budget takes the total over too, which then adds nothing.
pub(super) fn drop_consequences(faults: &mut Vec<Diagnostic>) {
    if faults
        .iter()
        .any(|fault| fault.message.contains(OVER_BUDGET) && !fault.message.contains(TOTAL))
    {
        faults.retain(|fault| !fault.message.contains(TOTAL));
    }
}

/// `text` is the string that the fault is about, if it is about one.
pub(super) fn for_rust(mut fault: Diagnostic, text: Option<&str>) -> Diagnostic {
    let is_about = |keyword: &str| {
        fault
            .path
            .steps()
            .windows(2)
            .any(|pair| pair[1] == keyword.into() && pair[0] != Step::from("properties"))
    };
    let (in_rule, in_default) = (is_about("x-kubernetes-validations"), is_about("default"));
    if let Some((message, _)) = fault.message.split_once(" (try simplifying") {
        fault.message = message.to_owned();
    }
    let is_optional_key = fault
        .message
        .contains("x-kubernetes-list-map-keys, so it must");
    let mend = if fault.reason == Reason::TooLarge {
        Some(
            "annotations hold 262144 bytes: add `#[schema(trim_descriptions)]` to the largest fields, or apply server-side",
        )
    } else if in_rule {
        fault.message = rule_fault(&fault.message, text);
        None
    } else if is_optional_key {
        Some(
            "a key of a list is always set: remove the `Option`, or add `#[schema(default = ...)]`",
        )
    } else if in_default && fault.reason != Reason::Declaration {
        fault.message = format!(
            "the default is refused: {}",
            fault.message.replace(":  in body", "")
        );
        fault
            .hint
            .is_none()
            .then_some("change the default, or what it breaks")
    } else {
        fault
            .message
            .contains(TOTAL)
            .then_some("bound the strings, lists and maps that the dearest rules read")
    };
    let hint = mend
        .map(str::to_owned)
        .or_else(|| fault.hint.as_deref().map(with_attributes));
    fault.hint(hint)
}

/// Without the server's account of where the fault is, which the excerpt shows.
fn rule_fault(message: &str, source: Option<&str>) -> String {
    if message.contains("Syntax error")
        && let Some(Err(error)) = source.map(kindsmith_cel_syntax::parse)
    {
        return format!("CEL syntax error: {error}");
    }
    let first = message
        .split_once("ERROR: <input>:")
        .and_then(|(_, rest)| rest.lines().next()?.split_once(": "));
    let message = first.map_or(message, |(_, fault)| {
        fault.trim_end_matches(" (in container '')")
    });
    message
        .split(" within spec.")
        .next()
        .unwrap_or(message)
        .to_owned()
}

fn with_attributes(hint: &str) -> String {
    let hint = hint.replace(
        "give the list map keys",
        "give the list `#[schema(list_map_keys = [...])]`",
    );
    let lacks_bound = ["maxLength", "maxItems", "maxProperties"]
        .iter()
        .any(|keyword| hint.contains(keyword));
    if lacks_bound {
        hint + "\nset a bound with `#[schema(length = ..=N)]`, on a newtype for the items of a list"
    } else {
        hint
    }
}
