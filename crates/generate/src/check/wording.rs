//! The server speaks of a CRD's keywords. Whoever wrote the Rust needs to hear of its attributes.

use kindsmith::diagnostic::{Code, Diagnostic, Group, Path, Step};

const TRIM_DESCRIPTIONS: &str =
    "`#[schema(trim_descriptions)]` on a field leaves the descriptions inside it out of the CRD";
const SET_LIST_KEY: &str =
    "a key of a list is always set: remove the `Option`, or add `#[schema(default = ...)]`";
const ADD_LIST_KEYS: &str = "old items are found by key: \
    give the list `#[schema(list_map_keys = [...])]`, or put the rule on the list itself";
const BOUND_RULE_INPUTS: &str = "bound the strings, lists and maps that the costliest rules read";

/// A rule that is over its own budget takes the total over too, which then adds nothing.
pub(super) fn drop_consequences(faults: &mut Vec<Diagnostic>) {
    if faults.iter().any(|fault| fault.code == Code::RuleTooCostly) {
        faults.retain(|fault| fault.code != Code::SchemaTooCostly);
    }
}

/// `fault` in terms of Rust. `text` is the string that it is about, if it is about one.
pub(super) fn for_rust(fault: Diagnostic, text: Option<&str>) -> Diagnostic {
    let message = message_for_rust(&fault, text);
    let hint = hint_for_rust(&fault);
    match message {
        Some(message) => fault.with_message(message).hint(hint),
        None => fault.hint(hint),
    }
}

fn message_for_rust(fault: &Diagnostic, text: Option<&str>) -> Option<String> {
    if is_refused_default(fault) {
        let cause = match &fault.keyword_failure {
            Some(failure) if failure.subject.is_empty() => {
                format!("{} {}", failure.head, failure.demand)
            }
            _ => fault.message.clone(),
        };
        return Some(format!("the default is refused: {cause}"));
    }
    if fault.code == Code::InvalidRule
        && let Some(Err(error)) = text.map(kindsmith_cel_syntax::parse)
    {
        return Some(format!("CEL syntax error: {error}"));
    }
    match fault.code {
        // The server's message quotes the rule or its place in the CRD, and the excerpt shows both.
        Code::InvalidRule
        | Code::RuleTooCostly
        | Code::SchemaTooCostly
        | Code::UncorrelatableOldSelf => fault.summary.clone(),
        _ => None,
    }
}

fn hint_for_rust(fault: &Diagnostic) -> Option<String> {
    let is_in_rule = is_under_keyword(&fault.path, "x-kubernetes-validations");
    let hint = match fault.code {
        Code::TooLarge | Code::TooLargeToStore | Code::TooLargeToApply => {
            return Some(format!("{}\n{TRIM_DESCRIPTIONS}", fault.hint.as_ref()?));
        }
        Code::OptionalListKey => SET_LIST_KEY,
        Code::UncorrelatableOldSelf => ADD_LIST_KEYS,
        Code::SchemaTooCostly if !is_in_rule => BOUND_RULE_INPUTS,
        code if code.group() == Group::Conventions => {
            let attribute = super::conventions::in_rust(code)?;
            return Some(format!("{}\nin Rust: {attribute}", fault.hint.as_ref()?));
        }
        _ => {
            let needs_hint = fault.hint.is_none() && is_refused_default(fault);
            return needs_hint.then(|| "change the default, or what it breaks".to_owned());
        }
    };
    Some(hint.to_owned())
}

fn is_refused_default(fault: &Diagnostic) -> bool {
    // An optional list key is reported at the default that it lacks.
    fault.code.group() == Group::Server
        && fault.code != Code::OptionalListKey
        && is_under_keyword(&fault.path, "default")
}

/// Whether `path` goes through `keyword`, and not just through a field of that name.
fn is_under_keyword(path: &Path, keyword: &str) -> bool {
    let keyword = Step::from(keyword);
    let properties = Step::from("properties");
    path.steps()
        .windows(2)
        .any(|pair| pair[1] == keyword && pair[0] != properties)
}
