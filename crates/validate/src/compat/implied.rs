//! Whether a narrower keyword only repeats what the old node demanded in another way, such as by a
//! rule or a pattern.

use kindsmith::model::{Node, Type};
use kindsmith_cel_syntax::{escape, quote};
use kindsmith_go::regex::{self, TextQuery, TextSearch};
use serde_json::Value;

use super::pair::NodePair;
use super::rules::always_held;
use crate::sample::texts_of;

/// Whether every value that the old node accepts is proved to pass the new `keyword`.
pub(super) fn is_implied(pair: NodePair, keyword: &str) -> bool {
    let NodePair { old, new, .. } = pair;
    // No other keyword, and no rule, looks at `null`.
    if keyword == "enum" && old.nullable {
        return false;
    }
    refused_text(pair, keyword) == TextSearch::Impossible
        || has_fitting_field_count(pair, keyword)
        || as_rule(old, new, keyword).is_some_and(|rule| always_held(pair, &rule))
}

/// Whether the old rules already demanded the field `name`.
pub(super) fn was_always_set(pair: NodePair, name: &str) -> bool {
    let field = pair.old.properties.get(name);
    let was_written = field.is_some_and(|field| field.default.is_none());
    let is_demanded = |name| always_held(pair, &format!("has(self.{name})"));
    was_written && !pair.old.rules.is_empty() && escape(name).is_some_and(is_demanded)
}

/// Looks for a text that fits the old pattern and lengths, but not the new `keyword`.
pub(super) fn refused_text(NodePair { old, new, .. }: NodePair, keyword: &str) -> TextSearch {
    let listed = listed_pattern(new).filter(|_| old.is(Type::String));
    let mut query: TextQuery = texts_of(old);
    let (shortest, longest) = query.length.clone().into_inner();
    let size = |limit: Option<i64>| usize::try_from(limit?).ok();
    match (keyword, size(new.min_length), size(new.max_length)) {
        ("pattern", ..) => query.not_matching.extend(new.pattern.as_deref()),
        ("enum", ..) if listed.is_some() => query.not_matching.extend(listed.as_deref()),
        ("minLength", Some(min @ 1..), _) => query.length = shortest..=longest.min(min - 1),
        ("maxLength", _, Some(max)) => query.length = shortest.max(max.saturating_add(1))..=longest,
        _ => return TextSearch::Undecided,
    }
    query.search()
}

/// The pattern of just the texts in the `enum` of `node`, if it has only texts.
fn listed_pattern(node: &Node) -> Option<String> {
    let texts = node
        .allowed
        .iter()
        .map(|it| it.as_str().map(regex::literal));
    let texts = texts.collect::<Option<Vec<_>>>()?;
    (!texts.is_empty()).then(|| format!("^(?:{})$", texts.join("|")))
}

fn has_fitting_field_count(pair @ NodePair { old, new, .. }: NodePair, keyword: &str) -> bool {
    let is_closed =
        old.is_struct() && !old.preserves_unknown_fields() && old.additional_properties.is_none();
    if !is_closed || pair.is_resource || old.embedded_resource {
        return false;
    }
    let required = old.properties.keys().filter(|name| old.requires(name));
    // A new field counts if it has a default.
    let added = new.properties.iter();
    let added =
        added.filter(|(name, it)| it.default.is_some() && !old.properties.contains_key(*name));
    match (keyword, new.min_properties, new.max_properties) {
        ("minProperties", Some(min), _) => required.count() as i64 >= min,
        ("maxProperties", _, Some(max)) => (old.properties.len() + added.count()) as i64 <= max,
        _ => false,
    }
}

/// The rule that demands the same of a value of `old` as the `keyword` of `new`.
fn as_rule(old: &Node, new: &Node, keyword: &str) -> Option<String> {
    // With a format, a rule may see a time or bytes.
    let is_text = old.is(Type::String) && old.format.is_none();
    let is_map = old.map_values().is_some();
    let is_integer = old.is(Type::Integer);
    let whole = |bound: Option<f64>| bound.filter(|it| it.fract() == 0.0 && it.abs() < 1e15);
    let or_equal = |is_exclusive| if is_exclusive { "" } else { "=" };
    Some(match keyword {
        "minLength" if is_text => format!("size(self) >= {}", new.min_length?),
        "maxLength" if is_text => format!("size(self) <= {}", new.max_length?),
        "minItems" => format!("size(self) >= {}", new.min_items?),
        "maxItems" => format!("size(self) <= {}", new.max_items?),
        "minProperties" if is_map => format!("size(self) >= {}", new.min_properties?),
        "maxProperties" if is_map => format!("size(self) <= {}", new.max_properties?),
        "minimum" if is_integer => {
            format!(
                "self >{} {}",
                or_equal(new.exclusive_minimum),
                whole(new.minimum)?
            )
        }
        "maximum" if is_integer => {
            format!(
                "self <{} {}",
                or_equal(new.exclusive_maximum),
                whole(new.maximum)?
            )
        }
        "pattern" if is_text => format!("self.matches({})", quote(new.pattern.as_ref()?)),
        "enum" if is_text || is_integer => {
            let literal = |value: &Value| match value {
                Value::String(text) => Some(quote(text)),
                other => other.as_i64().map(|integer| integer.to_string()),
            };
            let listed: Option<Vec<_>> = new.allowed.iter().map(literal).collect();
            format!("self in [{}]", listed?.join(", "))
        }
        _ => return None,
    })
}
