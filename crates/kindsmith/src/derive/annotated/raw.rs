//! `raw`: keywords in a CRD's own words, for what no other key can say.

use std::mem::take;

use serde_json::{Map, Value};

use super::Annotated;
use crate::Context;
use crate::derive::Site;
use crate::model::Node;

const HINT: &str = r##"write a JSON object of schema keywords, such as `r#"{"nullable": true}"#`"##;

impl Annotated<'_> {
    pub fn raw(mut self, site: Site, json: &str) -> Self {
        match serde_json::from_str::<Map<String, Value>>(json) {
            Ok(keywords) => {
                let rust = &mut self.node.notes.rust;
                rust.has_fallback |= keywords
                    .get("default")
                    .is_some_and(|value| !value.is_null());
                rust.raw.extend(keywords);
                self.written("raw", site)
            }
            Err(error) => self.refuse(site, format!("`raw` is no JSON object: {error}"), HINT),
        }
    }
}

/// Replaces the keywords of `node` that `raw` names, and removes those that it sets to `null`.
pub(crate) fn apply_raw(cx: &Context, node: &mut Node) {
    let raw = take(&mut node.notes.rust.raw);
    if raw.is_empty() {
        return;
    }
    let mut new = match patched(node, &raw) {
        Ok(new) => new,
        Err(error) => {
            let message = format!("`raw` is no schema: {error}");
            return cx.error_at(node.notes.origins.of("raw"), message, HINT);
        }
    };

    // The wire form has no notes, so the parts that have some are moved over.
    let old = take(node);
    new.notes = old.notes;
    if !raw.contains_key("properties") {
        new.properties = old.properties;
    }
    if !raw.contains_key("items") {
        new.items = old.items;
    }
    if !raw.contains_key("additionalProperties") {
        new.additional_properties = old.additional_properties;
    }
    if !raw.contains_key("x-kubernetes-validations") {
        new.rules = old.rules;
    }
    *node = new;
}

fn patched(node: &Node, raw: &Map<String, Value>) -> serde_json::Result<Node> {
    let mut keywords: Map<_, _> = serde_json::from_value(serde_json::to_value(node)?)?;
    for (keyword, value) in raw {
        match value {
            Value::Null => keywords.remove(keyword),
            _ => keywords.insert(keyword.clone(), value.clone()),
        };
    }
    let new: Node = serde_json::from_value(keywords.into())?;

    let kept = serde_json::to_value(&new)?;
    for (keyword, value) in raw {
        if !value.is_null() && kept.get(keyword).is_none() {
            let message = format!("`{keyword}` is unknown, or has no effect");
            return Err(serde::de::Error::custom(message));
        }
    }
    Ok(new)
}
