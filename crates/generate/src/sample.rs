//! Makes up a small value for a schema, to show where its author gave none.

use kindsmith::model::{Node, Type};
use kindsmith_go::formats::Format;
use kindsmith_go::regex::Regex;
use serde_json::{Map, Value};

/// Tried in turn against a string's pattern and format.
const TEXTS: &[&str] = &[
    "example",
    "example.com",
    "https://example.com",
    "name@example.com",
    "/example",
    "EXAMPLE",
    "Example",
    "1",
    "1.0.0",
    "30s",
    "192.0.2.1",
    "192.0.2.0/24",
    "2001:db8::1",
    "2024-05-01",
    "2024-05-01T12:00:00Z",
    "ZXhhbXBsZQ==",
    "123e4567-e89b-42d3-a456-426614174000",
];

/// A value that fits `node`'s keywords where one is easy to find. Rules are not looked at.
pub(crate) fn sample(node: &Node) -> Value {
    if let Some(given) = node
        .example
        .as_ref()
        .or(node.default.as_ref())
        .or(node.allowed.first())
    {
        return given.clone();
    }
    match &node.ty {
        Some(Type::Boolean) => false.into(),
        Some(Type::Integer | Type::Number) => number(node),
        Some(Type::String) => text(node).into(),
        Some(Type::Array) => list(node),
        Some(Type::Object) => object(node).into(),
        _ if node.int_or_string => number(node),
        _ => Map::new().into(),
    }
}

fn number(node: &Node) -> Value {
    let step = node.multiple_of.unwrap_or(1.0);
    let fits = |number: &f64| {
        node.minimum
            .is_none_or(|least| *number > least || !node.exclusive_minimum && *number == least)
            && node
                .maximum
                .is_none_or(|most| *number < most || !node.exclusive_maximum && *number == most)
    };
    let near = |bound: f64| {
        [
            (bound / step).ceil() * step,
            ((bound / step).floor() + 1.0) * step,
            ((bound / step).ceil() - 1.0) * step,
        ]
    };
    let middle = node
        .minimum
        .zip(node.maximum)
        .map(|(least, most)| least.midpoint(most));
    let mut candidates = [step]
        .into_iter()
        .chain(node.minimum.into_iter().chain(node.maximum).flat_map(near))
        .chain(middle);
    let number = candidates.find(fits).unwrap_or(step);
    if number.fract() == 0.0 {
        (number as i64).into()
    } else {
        number.into()
    }
}

fn text(node: &Node) -> String {
    let length = |bound: Option<i64>| bound.and_then(|bound| usize::try_from(bound).ok());
    let (least, most) = (
        length(node.min_length).unwrap_or(0).min(256),
        length(node.max_length).unwrap_or(usize::MAX),
    );
    let sized = |text: &&str| {
        text.chars()
            .cycle()
            .take(text.len().max(least).min(most))
            .collect::<String>()
    };
    let pattern = node
        .pattern
        .as_deref()
        .and_then(|pattern| Regex::new(pattern).ok());
    let format = node.format.as_deref().and_then(Format::named);
    let fits = |text: &String| {
        pattern.as_ref().is_none_or(|it| it.is_match(text))
            && format.is_none_or(|it| it.accepts(text))
    };
    TEXTS
        .iter()
        .map(sized)
        .find(fits)
        .unwrap_or_else(|| sized(&TEXTS[0]))
}

fn list(node: &Node) -> Value {
    let count = node
        .min_items
        .unwrap_or(1)
        .clamp(1, 8)
        .min(node.max_items.unwrap_or(i64::MAX));
    node.item()
        .into_iter()
        .flat_map(|item| (0..count).map(|_| sample(item)))
        .collect()
}

fn object(node: &Node) -> Map<String, Value> {
    if let Some(values) = node.map_values() {
        let key = node.notes.keys.as_deref().map(sample);
        return Map::from_iter([(
            key.as_ref()
                .and_then(Value::as_str)
                .unwrap_or("example")
                .to_owned(),
            sample(values),
        )]);
    }
    let identity = [("apiVersion", "v1"), ("kind", "ConfigMap")]
        .into_iter()
        .filter(|_| node.embedded_resource);
    let identity = identity.map(|(key, any)| {
        (
            key.to_owned(),
            node.properties.get(key).map_or(any.into(), sample),
        )
    });
    let required = node
        .properties
        .iter()
        .filter(|(name, _)| node.requires(name));
    identity
        .chain(required.map(|(name, field)| (name.clone(), sample(field))))
        .collect()
}
