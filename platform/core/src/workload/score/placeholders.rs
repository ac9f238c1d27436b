//! Score's `${...}` placeholders. Each is resolved or is an error, and none is copied as text.

use std::cell::Cell;
use std::collections::BTreeMap;

use kindsmith::diagnostic::{Diagnostic, Focus, Path, Reason};
use serde_json::Value;

use super::draft::Draft;

/// How much all placeholders may stand for together, which is more than a Workload holds.
const MAX_RESOLVED_BYTES: usize = 2 << 20;

/// What a dependency gives its Workload.
pub(super) struct Provided {
    /// The outputs of its resource that are known before it runs.
    pub(super) outputs: Vec<(&'static str, String)>,
    /// The names of the variables that it sets.
    pub(super) names: Vec<String>,
    /// Those variables in each spelling: resolved, and as the mapping writes them.
    pub(super) variables: Vec<(String, String)>,
}

/// What placeholders can refer to.
pub(super) struct Scope<'a> {
    score: &'a Value,
    resources: BTreeMap<String, Provided>,
    resolved_bytes: Cell<usize>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(score: &'a Value, resources: BTreeMap<String, Provided>) -> Self {
        Self {
            score,
            resources,
            resolved_bytes: Cell::new(0),
        }
    }

    pub(super) fn provided_variables(&self) -> impl Iterator<Item = (&str, &str)> {
        let variables = self.resources.values().flat_map(|it| &it.variables);
        variables.map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// `value` without placeholders, or nothing after an error. What is no text is left to the schema.
    pub(super) fn resolve(
        &self,
        draft: &mut Draft<'_>,
        value: &Value,
        path: &Path,
    ) -> Option<Value> {
        let Some(text) = value.as_str() else {
            return Some(value.clone());
        };
        let resolved = self
            .expand(text)
            .map_err(|error| draft.findings.push(error.at(path.clone())));
        resolved.ok().map(Value::String)
    }

    fn expand(&self, text: &str) -> Result<String, Box<Diagnostic>> {
        let (mut resolved, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            resolved.push_str(before);
            let Some(opened) = after.strip_prefix('{') else {
                resolved.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
                continue;
            };
            let start = text.len() - after.len() - 1;
            let (reference, after) = opened.split_once('}').unwrap_or((opened, ""));
            let value = match opened.len() > reference.len() {
                _ if self.resolved_bytes.get() > MAX_RESOLVED_BYTES => {
                    Err("together they stand for too much text".to_owned())
                }
                true => self
                    .look_up(reference)
                    .inspect(|it| self.resolved_bytes.update(|bytes| bytes + it.len())),
                false => Err("close it with `}`, or write `$$` for a literal `$`".to_owned()),
            };
            resolved += &value.map_err(|hint| {
                Diagnostic::error(
                    Reason::FieldValueInvalid,
                    "the platform cannot resolve this placeholder",
                )
                .focus(Focus::Text(start..text.len() - after.len()))
                .hint(hint)
            })?;
            rest = after;
        }
        Ok(resolved + rest)
    }

    /// The value of `reference`, or advice.
    fn look_up(&self, reference: &str) -> Result<String, String> {
        match reference.split('.').collect::<Vec<_>>()[..] {
            ["metadata", ref keys @ ..] => {
                match keys
                    .iter()
                    .fold(&self.score["metadata"], |it, &key| &it[key])
                {
                    Value::String(text) => Ok(text.clone()),
                    scalar @ (Value::Number(_) | Value::Bool(_)) => Ok(scalar.to_string()),
                    _ => Err("metadata has no such value".to_owned()),
                }
            }
            ["resources", name, output] => {
                let provided = self.resources.get(name);
                let provided = provided.ok_or(
                    "it names no resource that becomes a dependency; write the value itself",
                )?;
                let found = provided.outputs.iter().find(|(key, _)| *key == output);
                found.map(|(_, value)| value.clone()).ok_or_else(|| {
                    let known: Vec<_> = provided.outputs.iter().map(|&(key, _)| key).collect();
                    format!(
                        "the outputs that a Workload can hold are {}; for the rest, read what the platform sets: {}",
                        known.join(", "),
                        provided.names.join(", ")
                    )
                })
            }
            _ => Err(
                "write ${metadata.KEY} or ${resources.NAME.OUTPUT}, or `$$` for a literal `$`"
                    .to_owned(),
            ),
        }
    }
}

/// Refuses what is meant as a placeholder in a field where Score expands none. `${HOME}` is the shell's.
pub(super) fn refuse_in(draft: &mut Draft<'_>, value: &Value, path: &Path) {
    match value {
        Value::String(text) if text.contains("${resources.") || text.contains("${metadata.") => {
            draft.refuse(
                path,
                "Score expands no placeholder here; put it in a variable",
            );
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                refuse_in(draft, item, &path.join(index));
            }
        }
        _ => {}
    }
}
