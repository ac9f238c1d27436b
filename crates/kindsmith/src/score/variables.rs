//! Kubernetes' `$(NAME)`, which expands only if `NAME` comes earlier, while score-k8s sorts the
//! variables by name.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::placeholders::{Piece, literal, pieces};

/// A part of the value of a container's variable.
enum Part<'a> {
    Text(&'a str),
    /// `$(NAME)`.
    Reference(&'a str),
}

fn parts(mut value: &str) -> Vec<Part<'_>> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let mut parts = Vec::new();
    while let Some(dollar) = value.find('$') {
        let after = &value[dollar + 1..];
        let name_and_rest = after.strip_prefix('(').and_then(|inside| {
            let (name, rest) = inside.split_at(inside.find(|c| !is_in_name(c))?);
            Some((name, rest.strip_prefix(')')?))
        });
        if let Some((name, rest)) = name_and_rest {
            parts.extend([Part::Text(&value[..dollar]), Part::Reference(name)]);
            value = rest;
        } else {
            // `$$` is Kubernetes' escape too.
            let rest = after.strip_prefix('$').unwrap_or(after);
            parts.push(Part::Text(&value[..value.len() - rest.len()]));
            value = rest;
        }
    }
    parts.push(Part::Text(value));
    parts
}

/// The names in each `$(NAME)` of a variable, whose `value` is as Score holds it.
pub(super) fn references(value: &Value) -> Vec<String> {
    let mut text = String::new();
    for piece in pieces(value.as_str().unwrap_or_default()) {
        text.push_str(match piece {
            Piece::Text(text) => text,
            Piece::Placeholder { .. } => " ",
        });
    }
    let name = |part| match part {
        Part::Reference(name) => Some(String::from(name)),
        Part::Text(_) => None,
    };
    parts(&text).into_iter().filter_map(name).collect()
}

/// `value` with a placeholder for each `$(NAME)` whose variable is just that placeholder, since a
/// placeholder works in any order. `None` if `value` has some already, or cannot hold them.
pub(super) fn with_placeholders(value: &str, variables: &Map<String, Value>) -> Option<String> {
    let text_of = |piece| match piece {
        Piece::Text(text) => Some(text),
        Piece::Placeholder { .. } => None,
    };
    let text: String = pieces(value)
        .into_iter()
        .map(text_of)
        .collect::<Option<_>>()?;
    let placeholder_of = |name: &str| {
        let value = variables.get(name)?.as_str()?;
        matches!(pieces(value)[..], [Piece::Placeholder { .. }]).then_some(value)
    };

    let mut rewritten = String::new();
    let mut pending = String::new();
    let mut count = 0;
    for part in parts(&text) {
        match part {
            Part::Text(text) => pending.push_str(text),
            Part::Reference(name) => match placeholder_of(name) {
                Some(placeholder) => {
                    rewritten.extend([literal(&pending).as_str(), placeholder]);
                    pending.clear();
                    count += 1;
                }
                None => pending.extend(["$(", name, ")"]),
            },
        }
    }
    rewritten.push_str(&literal(&pending));

    // Inside an escaped `${...}`, such as a shell's, a placeholder would be text.
    let is_placeholder = |piece: &Piece<'_>| matches!(piece, Piece::Placeholder { .. });
    let found = pieces(&rewritten)
        .into_iter()
        .filter(is_placeholder)
        .count();
    (found == count).then_some(rewritten)
}

/// The `names` of `variables` in their order, but each after those that score-k8s expands in it.
pub(super) fn in_working_order(names: Vec<String>, variables: &Value) -> Vec<String> {
    let mut waiting: BTreeSet<_> = names.iter().cloned().collect();
    let mut ordered = Vec::new();
    // Each name comes off twice: first to put what it needs on top of it, and then to be placed.
    let mut stack: Vec<_> = names.into_iter().rev().map(|name| (name, false)).collect();
    while let Some((name, is_ready)) = stack.pop() {
        if is_ready {
            ordered.push(name);
        } else if waiting.remove(&name) {
            let mut needed = references(&variables[&name]);
            needed.retain(|other| *other < name);
            stack.push((name, true));
            stack.extend(needed.into_iter().rev().map(|other| (other, false)));
        }
    }
    ordered
}
