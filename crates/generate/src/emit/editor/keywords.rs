//! A JSON Schema under construction.

use serde_json::{Map, Value};

#[derive(Clone, Default)]
pub(super) struct Keywords(Map<String, Value>);

impl Keywords {
    pub(super) fn equals(&self, schema: &Value) -> bool {
        schema.as_object() == Some(&self.0)
    }

    /// Sets `keyword`, if there is a value.
    pub(super) fn set(&mut self, keyword: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.0.insert(keyword.to_owned(), value.into());
        }
    }

    /// Sets `keyword` to a list, unless that is empty.
    pub(super) fn list(
        &mut self,
        keyword: &str,
        items: impl IntoIterator<Item = impl Into<Value>>,
    ) {
        let items: Vec<_> = items.into_iter().map(Into::into).collect();
        self.set(keyword, (!items.is_empty()).then_some(items));
    }

    /// Sets `keyword` to an object, unless that is empty.
    pub(super) fn map(&mut self, keyword: &str, entries: Map<String, Value>) {
        self.set(keyword, (!entries.is_empty()).then_some(entries));
    }
}

impl From<Keywords> for Value {
    fn from(keywords: Keywords) -> Self {
        keywords.0.into()
    }
}
