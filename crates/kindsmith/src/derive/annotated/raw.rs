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
                rust.has_fallback |= keywords.get("default").is_some_and(|it| !it.is_null());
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
    match patched(node, &raw) {
        Ok(mut new) => {
            // The wire form has no notes, so the parts that bear some are moved over.
            macro_rules! keep {
                ($($field:ident: $keyword:literal),*) => {$(
                    if !raw.contains_key($keyword) {
                        new.$field = take(&mut node.$field);
                    }
                )*};
            }
            keep!(properties: "properties", items: "items", additional_properties: "additionalProperties");
            keep!(rules: "x-kubernetes-validations");
            new.notes = take(&mut node.notes);
            *node = new;
        }
        Err(error) => cx.error_at(
            node.notes.origins.of("raw"),
            format!("`raw` is no schema: {error}"),
            HINT,
        ),
    }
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
    let taken = serde_json::to_value(&new)?;
    match raw
        .iter()
        .find(|(keyword, value)| !value.is_null() && taken.get(keyword).is_none())
    {
        Some((keyword, _)) => Err(serde::de::Error::custom(format_args!(
            "`{keyword}` is unknown, or has no effect"
        ))),
        None => Ok(new),
    }
}
