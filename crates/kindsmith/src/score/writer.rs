//! Builds a Score document, and keeps each function to the targets that it declared.

use std::any::Any;
use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::placeholders::{each_text, is_substituted, literal};
use super::targets::{API_VERSION, DOCUMENT, Refusal, check_declared, is_list_for_map};
use super::{Converted, Document, Function, variables};
use crate::diagnostic::{Code, Diagnostic, Path, Reason, Step};
use crate::model::Node;

/// What the function of a `#[score(with = ...)]` writes to.
pub struct Writer<'a> {
    object: &'a Value,
    document: Value,
    settings: &'a dyn Any,
    /// The field being written, and where it may go.
    source: Path,
    targets: Vec<&'static str>,
    /// The places that hold a field's own text, which is escaped at the end.
    copied: Vec<Path>,
    variables: Vec<Variable>,
    errors: Vec<Diagnostic>,
    lost: Vec<Diagnostic>,
}

/// A variable that has been written.
struct Variable {
    container: String,
    name: String,
    source: Path,
}

impl<'a> Writer<'a> {
    /// Writes `value` at `keys`. It is an error if the field did not declare that place, if Score
    /// lacks it or refuses the value, or if something is there already.
    pub fn set(&mut self, keys: &[&str], value: impl Serialize) {
        if let Err(Refusal { message, hint }) = self.try_set(keys, value) {
            self.report(Diagnostic::error(Reason::FieldValueInvalid, message).hint(hint));
        } else if let ["containers", container, "variables", name] = *keys {
            self.variables.push(Variable {
                container: container.to_owned(),
                name: name.to_owned(),
                source: self.source.clone(),
            });
        }
    }

    /// Runs `write` for one item of a list, so that its errors point at that item.
    pub fn item(&mut self, index: usize, write: impl FnOnce(&mut Self)) {
        let item = self.source.join(Step::Index(index));
        let list = std::mem::replace(&mut self.source, item);
        write(self);
        self.source = list;
    }

    /// Warns that Score cannot hold this value of the field, for this `reason`.
    pub fn lose(&mut self, reason: &str) {
        self.lose_at(self.source.clone(), reason);
    }

    /// The settings given to [`convert`](super::convert), or their default where those are `()`.
    pub fn settings<T: Any + Clone + Default>(&mut self) -> T {
        super::settings(self.settings).unwrap_or_else(|error| {
            self.report(*error);
            T::default()
        })
    }

    /// The whole `spec`, for a field whose place depends on another. `None` after an error.
    pub fn spec<S: DeserializeOwned>(&mut self) -> Option<S> {
        let spec = S::deserialize(&self.object["spec"]);
        if let Err(error) = &spec {
            let message = format!("the Score mapping cannot read the spec: {error}");
            self.report(Diagnostic::error(Reason::Declaration, message));
        }
        spec.ok()
    }

    pub(super) fn new(object: &'a Value, settings: &'a dyn Any) -> Self {
        Self {
            object,
            document: json!({ "apiVersion": API_VERSION }),
            settings,
            source: Path::default(),
            targets: Vec::new(),
            copied: Vec::new(),
            variables: Vec::new(),
            errors: Vec::new(),
            lost: Vec::new(),
        }
    }

    /// Turns to the field at `source`.
    pub(super) fn begin(&mut self, source: Path, targets: &[&'static str]) {
        self.source = source;
        self.targets = targets.to_vec();
    }

    pub(super) fn copy(&mut self, node: &Node, value: &Value) {
        for target in self.targets.clone() {
            let keys: Vec<_> = target.split('.').collect();
            match value {
                Value::Array(items) if is_list_for_map(node, &keys) => {
                    for (index, item) in items.iter().enumerate() {
                        self.item(index, |writer| writer.copy_entry(&keys, item));
                    }
                }
                _ => self.copy_to(&keys, value),
            }
        }
    }

    pub(super) fn call(&mut self, function: &Function, value: &Value) {
        if let Err(error) = (function.call)(value, self) {
            self.report(Diagnostic::error(
                Reason::FieldValueInvalid,
                format!("`{function}` cannot read this: {error}"),
            ));
        }
    }

    pub(super) fn lose_at(&mut self, path: Path, reason: &str) {
        let warning = Diagnostic::new(Code::LostInScore, format!("lost in Score: {reason}"));
        self.lost.push(warning.at(path));
    }

    pub(super) fn finish(mut self) -> Result<Converted, Vec<Diagnostic>> {
        let containers = self.document["containers"].as_object();
        let has_image = |container: &Value| !container["image"].is_null();
        let is_complete = containers.is_some_and(|containers| containers.values().all(has_image));
        if self.errors.is_empty() && !is_complete {
            self.source = ["spec"].into();
            self.report(Diagnostic::error(
                Reason::FieldValueRequired,
                "Score needs a container, and an image in each",
            ));
        }
        if !self.errors.is_empty() {
            return Err(self.errors);
        }

        self.escape_copies();
        self.keep_references_working();
        let mut document = Document::from(self.document);
        for (position, variable) in (0..).zip(&self.variables) {
            let path = [
                "containers",
                &variable.container,
                "variables",
                &variable.name,
            ];
            document.positions.insert(path.into(), (position, 0));
        }
        Ok(Converted {
            document,
            lost: self.lost,
        })
    }

    fn copy_to(&mut self, keys: &[&str], value: &Value) {
        self.set(keys, value);
        self.copied.push(keys.iter().copied().collect());
    }

    /// Copies an `item` with a name and a value into the map at `keys`.
    fn copy_entry(&mut self, keys: &[&str], item: &Value) {
        let is_other = |(key, value): &(&String, &Value)| {
            !matches!(key.as_str(), "name" | "value") && !value.is_null()
        };
        if let Some((other, _)) = item.as_object().into_iter().flatten().find(is_other) {
            self.lose(&format!("an entry there is plain text, without `{other}`"));
            return;
        }
        let name = item["name"].as_str().unwrap_or_default();
        let value = item["value"].as_str().unwrap_or_default();
        self.copy_to(&[keys, &[name]].concat(), &value.into());
    }

    /// This waits for the whole document, since `noExpand` may come from a later field.
    fn escape_copies(&mut self) {
        let plain = self.document.clone();
        each_text(&mut self.document, &Path::default(), &mut |path, text| {
            let is_inside = |place: &Path| path.steps().starts_with(place.steps());
            if is_substituted(&plain, path) && self.copied.iter().any(is_inside) {
                *text = literal(text);
            }
        });
    }

    /// Turns each `$(NAME)` into a placeholder where it can, and warns of those that sorting breaks.
    fn keep_references_working(&mut self) {
        let written = self.document["containers"].clone();
        let mut earlier = BTreeSet::new();
        let mut broken = Vec::new();
        for Variable {
            container,
            name,
            source,
        } in &self.variables
        {
            let value = &mut self.document["containers"][container]["variables"][name];
            if let Some((text, all)) = value
                .as_str()
                .zip(written[container]["variables"].as_object())
                && let Some(rewritten) = variables::with_placeholders(text, all)
            {
                *value = rewritten.into();
            }
            for other in variables::references(value) {
                if other > *name && earlier.contains(&(container, other.clone())) {
                    broken.push((source.clone(), other));
                }
            }
            earlier.insert((container, name.clone()));
        }

        for (source, other) in broken {
            let reason = format!(
                "score-k8s sorts variables by name, and so would not expand $({other}) here"
            );
            self.lose_at(source, &reason);
        }
    }

    fn try_set(&mut self, keys: &[&str], value: impl Serialize) -> Result<(), Refusal> {
        let refusal = |message, hint: &str| Refusal {
            message,
            hint: Some(hint.to_owned()),
        };
        check_declared(&self.targets, keys)?;
        let value = serde_json::to_value(value)
            .map_err(|error| refusal(error.to_string(), "write a plain value"))?;
        DOCUMENT.at(keys)?.admits(&value)?;

        let taken = || {
            let target = keys.join(".");
            let message = format!("Score's `{target}` is already taken by another field");
            refusal(message, "rename one")
        };
        let mut slot = &mut self.document;
        for &key in keys {
            if !slot.is_null() && !slot.is_object() {
                return Err(taken());
            }
            slot = &mut slot[key];
        }
        if !slot.is_null() {
            return Err(taken());
        }
        *slot = value;
        Ok(())
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        let diagnostic = diagnostic.at(self.source.clone());
        if !self.errors.contains(&diagnostic) {
            self.errors.push(diagnostic);
        }
    }
}
