//! Whether a `pattern` is a regular expression of Go.

use kindsmith::diagnostic::{Diagnostic, Focus};
use kindsmith::model::Node;
use kindsmith_cel::Dialect;
use kindsmith_go::regex;

use super::crd_path::CrdPath;
use crate::Release;
use crate::cause::invalid;

const LOOK_AROUND: [&str; 4] = ["(?=", "(?!", "(?<=", "(?<!"];

pub(super) fn pattern_fault(node: &Node, at: &CrdPath<'_>, release: Release) -> Option<Diagnostic> {
    let pattern = node.pattern.as_ref()?;
    let group_names = Dialect::for_new_rules(release).group_names();
    let error = regex::check_with(pattern, group_names).err()?.to_string();

    // Go's message ends with the offending part, in backticks.
    let part = error
        .split_once(": `")
        .and_then(|(_, part)| part.strip_suffix('`'))
        .unwrap_or_default();
    let focus = match pattern.find(part) {
        Some(start) if !part.is_empty() => Focus::Text(start..start + part.len()),
        _ => Focus::Value,
    };
    let hint = if regex::check(pattern).is_ok() {
        "this release names a group only as `(?P<name>…)`"
    } else if LOOK_AROUND.iter().any(|opener| part.starts_with(opener)) {
        "Go has no look-ahead or look-behind: use a rule, such as `!self.matches('…')`"
    } else {
        "patterns are in Go's RE2 syntax"
    };

    let detail = format!("must be a valid regular expression, but isn't: {error}");
    let fault = invalid(pattern, detail).focus(focus).hint(hint.to_owned());
    Some(at.key("pattern").locate(fault))
}
