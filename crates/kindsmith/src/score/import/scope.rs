//! What the placeholders of a file stand for. Each is resolved or is an error.

use std::collections::BTreeMap;

use serde_json::Value;

use super::file;
use crate::diagnostic::{Code, Diagnostic, Focus, Path, Reason};
use crate::score::placeholders::{self, Piece};

/// How much all placeholders may stand for together, which is more than an object holds.
const MAX_RESOLVED_BYTES: usize = 2 << 20;

/// What a `${resources.NAME.OUTPUT}` stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// This text.
    Text(String),
    /// The container's variable of this name, such as one that comes from a Secret. It becomes
    /// `$(NAME)`, and so serves only in another variable.
    Variable(String),
    /// Nothing, for this reason, which each use gets as a warning.
    Empty(String),
}

#[derive(Default)]
pub(super) struct Scope {
    /// By the name of the resource, and then of the output.
    pub(super) outputs: BTreeMap<String, BTreeMap<String, Output>>,
    resolved_bytes: usize,
}

/// A text without its placeholders.
#[derive(Default)]
pub(super) struct Resolved {
    pub(super) text: String,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Scope {
    /// Resolves `text`, which is at `path` of the file with this `metadata`.
    pub(super) fn resolve(
        &mut self,
        text: &str,
        path: &Path,
        metadata: &Value,
    ) -> Result<Resolved, Box<Diagnostic>> {
        let is_variable = matches!(
            file::keys(path).as_deref(),
            Some(["containers", _, "variables", _])
        );
        let mut resolved = Resolved::default();
        for piece in placeholders::pieces(text) {
            let (reference, span) = match piece {
                Piece::Text(text) => {
                    resolved.text.push_str(text);
                    continue;
                }
                Piece::Placeholder { reference, span } => (reference, span),
            };
            let here = |found: Diagnostic| found.at(path.clone()).focus(Focus::Text(span.clone()));
            let refusal = |hint: String| {
                let message = "the platform cannot resolve this placeholder";
                Box::new(here(Diagnostic::error(Reason::FieldValueInvalid, message)).hint(hint))
            };

            match self.look_up(reference, metadata).map_err(refusal)? {
                Output::Text(value) => {
                    self.resolved_bytes += value.len();
                    resolved.text.push_str(&value);
                }
                Output::Variable(name) if is_variable => resolved.text.extend(["$(", &name, ")"]),
                Output::Variable(_) => {
                    let hint = "only the running container knows it; put it in a variable";
                    return Err(refusal(hint.to_owned()));
                }
                Output::Empty(reason) => {
                    let warning = Diagnostic::new(Code::LostFromScore, format!("empty: {reason}"));
                    resolved.warnings.push(here(warning));
                }
            }
        }
        Ok(resolved)
    }

    /// The error is a hint for the user.
    fn look_up(&self, reference: &str, metadata: &Value) -> Result<Output, String> {
        if self.resolved_bytes > MAX_RESOLVED_BYTES {
            return Err("together they stand for too much text".to_owned());
        }
        let keys = placeholders::keys(reference);
        let keys: Vec<_> = keys.iter().map(String::as_str).collect();
        match keys[..] {
            ["metadata", ref keys @ ..] if !keys.is_empty() => {
                let value = keys.iter().try_fold(metadata, |value, key| value.get(key));
                let hint = r"metadata has no such value; a dot inside a key is written `\.`";
                Ok(Output::Text(as_text(value.ok_or(hint)?)))
            }
            ["resources", resource, output] => self.output(resource, output),
            _ => {
                let hint =
                    "write ${metadata.KEY} or ${resources.NAME.OUTPUT}, or `$$` for a literal `$`";
                Err(hint.to_owned())
            }
        }
    }

    fn output(&self, resource: &str, output: &str) -> Result<Output, String> {
        let Some(outputs) = self.outputs.get(resource) else {
            let hint = "it names no resource that the platform provides; write the value itself";
            return Err(hint.to_owned());
        };
        outputs.get(output).cloned().ok_or_else(|| {
            let known: Vec<_> = outputs.keys().map(String::as_str).collect();
            format!("the outputs of {resource} are {}", known.join(", "))
        })
    }
}

/// A string as it is, and anything else as Go writes it in JSON.
fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => kindsmith_go::fmt::json(other),
    }
}
