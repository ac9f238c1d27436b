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
        let variables = self
            .resources
            .values()
            .flat_map(|provided| &provided.variables);
        variables.map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// `value` with its placeholders resolved, or `None` after an error. Only strings change.
    pub(super) fn resolve(
        &self,
        draft: &mut Draft<'_>,
        value: &Value,
        path: &Path,
    ) -> Option<Value> {
        let Some(text) = value.as_str() else {
            return Some(value.clone());
        };
        match self.expand(text) {
            Ok(resolved) => Some(Value::String(resolved)),
            Err(error) => {
                draft.findings.push(error.at(path.clone()));
                None
            }
        }
    }

    fn expand(&self, text: &str) -> Result<String, Box<Diagnostic>> {
        let mut resolved = String::new();
        let mut rest = text;
        while let Some(dollar) = rest.find('$') {
            resolved.push_str(&rest[..dollar]);
            rest = &rest[dollar..];

            if !rest.starts_with("${") {
                // Both `$$` and a lone `$` stand for `$`.
                resolved.push('$');
                rest = rest.strip_prefix("$$").unwrap_or(&rest[1..]);
                continue;
            }

            let length = rest.find('}').map_or(rest.len(), |brace| brace + 1);
            match self.value_of(&rest[..length]) {
                Ok(value) => resolved.push_str(&value),
                Err(hint) => {
                    let start = text.len() - rest.len();
                    let message = "the platform cannot resolve this placeholder";
                    let error = Diagnostic::error(Reason::FieldValueInvalid, message)
                        .focus(Focus::Text(start..start + length))
                        .hint(hint);
                    return Err(Box::new(error));
                }
            }
            rest = &rest[length..];
        }
        Ok(resolved + rest)
    }

    /// The value of `placeholder`, which starts with `${`. The error is a hint for the user.
    fn value_of(&self, placeholder: &str) -> Result<String, String> {
        if self.resolved_bytes.get() > MAX_RESOLVED_BYTES {
            return Err("together they stand for too much text".to_owned());
        }
        let Some(reference) = placeholder["${".len()..].strip_suffix('}') else {
            return Err("close it with `}`, or write `$$` for a literal `$`".to_owned());
        };

        let value = match reference.split('.').collect::<Vec<_>>()[..] {
            ["metadata", ref keys @ ..] => self.metadata(keys)?,
            ["resources", name, output] => self.output(name, output)?,
            _ => {
                let hint =
                    "write ${metadata.KEY} or ${resources.NAME.OUTPUT}, or `$$` for a literal `$`";
                return Err(hint.to_owned());
            }
        };
        self.resolved_bytes.update(|bytes| bytes + value.len());
        Ok(value)
    }

    fn metadata(&self, keys: &[&str]) -> Result<String, String> {
        let mut value = &self.score["metadata"];
        for &key in keys {
            value = &value[key];
        }
        match value {
            Value::String(text) => Ok(text.clone()),
            Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
            _ => Err("metadata has no such value".to_owned()),
        }
    }

    fn output(&self, resource: &str, output: &str) -> Result<String, String> {
        let Some(provided) = self.resources.get(resource) else {
            let hint = "it names no resource that becomes a dependency; write the value itself";
            return Err(hint.to_owned());
        };
        if let Some((_, value)) = provided.outputs.iter().find(|(key, _)| *key == output) {
            return Ok(value.clone());
        }

        let known: Vec<_> = provided.outputs.iter().map(|&(key, _)| key).collect();
        Err(format!(
            "the outputs that a Workload can hold are {}; \
             for the rest, read what the platform sets: {}",
            known.join(", "),
            provided.names.join(", ")
        ))
    }
}

/// Refuses Score's placeholders in a field where Score expands none. Others, such as `${HOME}`, are
/// left for the shell.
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
