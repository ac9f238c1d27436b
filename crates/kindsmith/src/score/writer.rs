//! Builds a Score document, and keeps each function to the targets that it declared.

use std::any::Any;

use serde::Serialize;
use serde_json::{Value, json};

use super::Function;
use super::targets::{API_VERSION, DOCUMENT, Refusal};
use crate::diagnostic::{Diagnostic, Path, Reason, Step};

/// What the function of a `#[score(with = ...)]` writes to.
pub struct Writer<'a> {
    document: Value,
    settings: &'a dyn Any,
    /// The field being written, and where it may go.
    source: Path,
    targets: Vec<&'static str>,
    errors: Vec<Diagnostic>,
}

impl<'a> Writer<'a> {
    /// Writes `value` at `keys`. It is an error if the field did not declare that place, if Score
    /// lacks it or refuses the value, or if something is there already.
    pub fn set(&mut self, keys: &[&str], value: impl Serialize) {
        if let Err(Refusal { message, hint }) = self.try_set(keys, value) {
            self.report(Diagnostic::error(Reason::FieldValueInvalid, message).hint(hint));
        }
    }

    /// Runs `write` for one item of a list, so that its errors point at that item.
    pub fn item(&mut self, index: usize, write: impl FnOnce(&mut Self)) {
        let item = self.source.join(Step::Index(index));
        let list = std::mem::replace(&mut self.source, item);
        write(self);
        self.source = list;
    }

    /// The settings given to [`convert`](super::convert), or their default where those are `()`.
    pub fn settings<T: Any + Clone + Default>(&mut self) -> T {
        let given = self.settings.downcast_ref().cloned();
        if given.is_none() && !self.settings.is::<()>() {
            let message = format!(
                "the Score mapping needs settings of type `{}`",
                std::any::type_name::<T>()
            );
            self.report(Diagnostic::error(Reason::Declaration, message));
        }
        given.unwrap_or_default()
    }

    pub(super) fn new(settings: &'a dyn Any) -> Self {
        let document = json!({ "apiVersion": API_VERSION });
        Self {
            document,
            settings,
            source: Path::default(),
            targets: Vec::new(),
            errors: Vec::new(),
        }
    }

    pub(super) fn copy(&mut self, source: Path, targets: &[&'static str], value: &Value) {
        self.source = source;
        self.targets = targets.to_vec();
        for target in targets {
            let keys: Vec<_> = target.split('.').collect();
            let has_placeholders = matches!(
                keys[..],
                ["containers", _, "variables", ..] | ["resources", _, "params", ..]
            );
            if has_placeholders {
                self.set(&keys, without_placeholders(value));
            } else {
                self.set(&keys, value);
            }
        }
    }

    pub(super) fn call(
        &mut self,
        source: Path,
        targets: &[&'static str],
        function: &Function,
        value: &Value,
    ) {
        self.source = source;
        self.targets = targets.to_vec();
        if let Err(error) = (function.call)(value, self) {
            self.report(Diagnostic::error(
                Reason::FieldValueInvalid,
                format!("`{function}` cannot read this: {error}"),
            ));
        }
    }

    pub(super) fn finish(mut self) -> Result<Value, Vec<Diagnostic>> {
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
        if self.errors.is_empty() {
            Ok(self.document)
        } else {
            Err(self.errors)
        }
    }

    fn try_set(&mut self, keys: &[&str], value: impl Serialize) -> Result<(), Refusal> {
        let refusal = |message, hint: &str| Refusal {
            message,
            hint: Some(hint.to_owned()),
        };
        let target = keys.join(".");
        let covers = |declared: &&str| {
            let mut keys = keys.iter();
            declared
                .split('.')
                .all(|step| keys.next().is_some_and(|&key| step == "*" || step == key))
        };
        if !self.targets.iter().any(covers) {
            return Err(refusal(
                format!("`{target}` is no target of this field"),
                "add it as a `path` of its `#[score]`",
            ));
        }
        let value = serde_json::to_value(value)
            .map_err(|error| refusal(error.to_string(), "write a plain value"))?;
        DOCUMENT.at(keys)?.admits(&value)?;

        let taken = || {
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

/// `text` as Score must hold it where `${...}` would be a placeholder.
pub fn literal(text: &str) -> String {
    text.replace('$', "$$")
}

fn without_placeholders(value: &Value) -> Value {
    match value {
        Value::String(text) => literal(text).into(),
        Value::Array(items) => items.iter().map(without_placeholders).collect(),
        Value::Object(entries) => entries
            .iter()
            .map(|(key, value)| (key, without_placeholders(value)))
            .collect(),
        other => other.clone(),
    }
}
