//! Makes up small values for a schema, as examples and as witnesses of breaking changes.

use std::cell::Cell;
use std::collections::HashSet;

use kindsmith::model::{Definition, Node, Type, Version};
use kindsmith_go::regex::TextQuery;
use serde_json::{Map, Value, json};

use crate::ValueValidator;

/// Between them, these fit most patterns and every common format.
const TEXTS: &[&str] = &[
    "example",
    "example.com",
    "https://example.com",
    "name@example.com",
    "/example",
    "example:1.0",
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

/// Plausible amounts of memory or storage, and of CPU.
const BYTES: &str = "1Gi";
const CPU: &str = "500m";

/// No made-up string, list or map is longer.
pub(crate) const MAX_SAMPLE_SIZE: usize = 70_000;

/// The bytes of all values that one search may make or try.
const BUDGET: usize = 16 << 20;

/// What each node of the schema takes from that budget, however small its value.
const COST_PER_NODE: usize = 4 << 10;

/// What a search on automata takes from it.
const COST_PER_TEXT_SEARCH: usize = 128 << 10;

/// How many fields are added, one at a time, to satisfy the rules of a struct.
const MAX_ADDED_FIELDS: usize = 4;

/// How many of a struct's unset fields are tried. Each try takes a copy of it.
const MAX_TRIED_FIELDS: usize = 256;

/// No field is added to a value with this many errors.
const TOO_MANY_ERRORS: usize = 64;

/// A small value for `node`: its example, its default, or else one made up. That one is valid where
/// a short search finds any.
pub fn sample(node: &Node) -> Value {
    Sampler::default().sample(node)
}

/// A small manifest of `version` of `definition`, with a `spec` and the required fields.
pub fn sample_manifest(definition: &Definition, version: &Version) -> Value {
    let mut manifest = json!({
        "apiVersion": format!("{}/{}", definition.spec.group, version.name),
        "kind": definition.spec.names.kind,
        "metadata": {"name": "example"},
    });
    let Some(root) = &version.schema else {
        return manifest;
    };

    let metadata = root.properties.get("metadata");
    if let Some(name) = metadata.and_then(|metadata| metadata.properties.get("name")) {
        manifest["metadata"]["name"] = sample(name);
    }
    for (name, field) in &root.properties {
        if (name == "spec" || root.requires(name)) && manifest.get(name).is_none() {
            manifest[name] = sample(field);
        }
    }
    manifest
}

/// Like [`sample`], for the field `name`, so that an amount of CPU gets no unit of memory.
pub fn sample_field(name: &str, node: &Node) -> Value {
    Sampler::default().sample_field(name, node)
}

/// One search. Nested bounds multiply sizes, and nested failures multiply tries, so it has a
/// budget. Past that its values are cut short, and then fit nothing.
#[derive(Default)]
pub(crate) struct Sampler {
    spent: Cell<usize>,
}

impl Sampler {
    fn sample(&self, node: &Node) -> Value {
        match node.example.as_ref().or(node.default.as_ref()) {
            Some(given) if self.spend_on(given) => given.clone(),
            None if self.spend(COST_PER_NODE) => self.search(node),
            _ => Value::Null,
        }
    }

    fn sample_field(&self, name: &str, node: &Node) -> Value {
        let is_made_up = node.example.is_none() && node.default.is_none();
        if is_made_up
            && node.is_quantity()
            && name.to_lowercase().contains("cpu")
            && ValueValidator::new(node).validate(CPU.into()).is_valid()
        {
            return CPU.into();
        }
        self.sample(node)
    }

    /// The first valid candidate, or else the first candidate with fields added that its rules
    /// need.
    fn search(&self, node: &Node) -> Value {
        let validator = ValueValidator::new(node);
        let count_errors = |value: &Value| {
            if !self.spend_on(value) {
                return TOO_MANY_ERRORS;
            }
            validator.validate(value.clone()).errors().count()
        };

        let mut candidates = self.candidates(node);
        let mut best = candidates.next().unwrap_or_default();
        if count_errors(&best) > 0
            && let Some(valid) = candidates.find(|value| count_errors(value) == 0)
        {
            best = valid;
        }

        for _ in 0..MAX_ADDED_FIELDS {
            let errors = count_errors(&best);
            if errors == 0 || errors >= TOO_MANY_ERRORS {
                break;
            }
            let better = self
                .with_one_more_field(&best, node)
                .find(|value| count_errors(value) < errors);
            let Some(better) = better else { break };
            best = better;
        }
        best
    }

    /// Values of `node`'s type that may fit its keywords, the likeliest first.
    pub(crate) fn candidates<'a>(&'a self, node: &'a Node) -> Box<dyn Iterator<Item = Value> + 'a> {
        if !node.allowed.is_empty() {
            return Box::new(node.allowed.iter().cloned());
        }
        if node.is_quantity() {
            return Box::new(quantities(node).chain(numbers(node)));
        }
        if node.int_or_string {
            return Box::new(numbers(node).chain(texts(node)));
        }

        let small_size = |minimum: Option<i64>| minimum.unwrap_or(0).clamp(1, 64) as usize;
        match &node.ty {
            Some(Type::Boolean) => Box::new([false, true].into_iter().map(Value::from)),
            Some(Type::Integer | Type::Number) => Box::new(numbers(node)),
            Some(Type::String) => {
                let fitting = node.pattern.iter();
                let fitting = fitting.filter_map(|_| self.search_text(&texts_of(node)));
                Box::new(texts(node).chain(fitting))
            }
            Some(Type::Array) => {
                let sizes = [small_size(node.min_items), 0, 2];
                Box::new(sizes.into_iter().map(|size| self.list(node, size)))
            }
            Some(Type::Object) if node.map_values().is_some() => {
                let sizes = [small_size(node.min_properties), 0];
                Box::new(sizes.into_iter().map(|size| self.map(node, size)))
            }
            _ => Box::new([self.required_fields(node)].into_iter()),
        }
    }

    /// `object` with each field that it lacks, in turn.
    pub(crate) fn with_one_more_field<'a>(
        &'a self,
        object: &'a Value,
        node: &'a Node,
    ) -> impl Iterator<Item = Value> + 'a {
        let unset = node
            .properties
            .iter()
            .filter(|(name, _)| object.is_object() && object.get(name).is_none());
        unset
            .take(MAX_TRIED_FIELDS)
            .map_while(move |(name, field)| {
                let mut more = self.spend_on(object).then(|| object.clone())?;
                more[name] = self.sample_field(name, field);
                Some(more)
            })
    }

    /// A list of `count` items, which differ where the list demands that.
    pub(crate) fn list(&self, node: &Node, count: usize) -> Value {
        let Some(item) = node.item().filter(|_| count > 0) else {
            return Value::Array(Vec::new());
        };
        self.repeated(node, item, &self.sample(item), count)
    }

    /// A list of `count` items like `first`, which differ where the list demands that.
    pub(crate) fn repeated(&self, node: &Node, item: &Node, first: &Value, count: usize) -> Value {
        let mut items = Vec::new();
        for position in 0..count {
            let next = nth_item(node, item, first, position);
            if !self.spend_on(&next) {
                break;
            }
            items.push(next);
        }
        items.into()
    }

    /// A map of `count` entries.
    pub(crate) fn map(&self, node: &Node, count: usize) -> Value {
        let any_text = Node::of(Type::String);
        let key_schema = node.notes.keys.as_deref().unwrap_or(&any_text);
        let holds_quantities = node.map_values().is_some_and(Node::is_quantity);
        let first_key = if holds_quantities && node.notes.keys.is_none() {
            "memory".into()
        } else {
            self.sample(key_schema)
        };
        let value = node
            .map_values()
            .map(|values| self.sample(values))
            .unwrap_or_default();

        let mut entries = Map::new();
        for position in 0..count {
            if !self.spend_on(&first_key) || !self.spend_on(&value) {
                break;
            }
            let key = varied(&first_key, key_schema, position);
            entries.insert(key.as_str().unwrap_or_default().to_owned(), value.clone());
        }
        entries.into()
    }

    /// An object with only the fields that it must have.
    fn required_fields(&self, node: &Node) -> Value {
        let required: HashSet<_> = node.required.iter().collect();
        let mut object = Map::new();
        for (name, field) in &node.properties {
            if required.contains(name) {
                object.insert(name.clone(), self.sample_field(name, field));
            }
        }

        if node.embedded_resource {
            for (name, any) in [("apiVersion", "v1"), ("kind", "ConfigMap")] {
                let listed = node
                    .properties
                    .get(name)
                    .and_then(|field| field.allowed.first());
                object.insert(name.to_owned(), listed.cloned().unwrap_or(any.into()));
            }
        }
        object.into()
    }

    /// The text that answers `query`, if one is found within the budget.
    pub(crate) fn search_text(&self, query: &TextQuery) -> Option<Value> {
        let text = self.spend(COST_PER_TEXT_SEARCH).then(|| query.search())?;
        text.found().map(Value::from)
    }

    /// Takes the size of `value` from the budget. Returns whether there was enough.
    pub(crate) fn spend_on(&self, value: &Value) -> bool {
        self.spent.get() <= BUDGET && self.spend(footprint(value))
    }

    /// Takes `bytes` from the budget. Returns whether there was enough.
    fn spend(&self, bytes: usize) -> bool {
        self.spent.set(self.spent.get().saturating_add(bytes));
        self.spent.get() <= BUDGET
    }
}

/// The item at `position` of `list`: `first`, changed where the list's items must be unique.
fn nth_item(list: &Node, item: &Node, first: &Value, position: usize) -> Value {
    if first.is_object()
        && let Some(key) = list.list_map_keys.first()
        && let Some(key_schema) = item.properties.get(key)
    {
        let first_key = first.get(key).or(key_schema.default.as_ref());
        let mut keyed = first.clone();
        keyed[key] = varied(first_key.unwrap_or(&Value::Null), key_schema, position);
        return keyed;
    }
    if list.list_type.is_some() {
        varied(first, item, position)
    } else {
        first.clone()
    }
}

/// Roughly the bytes of memory that `value` takes.
fn footprint(value: &Value) -> usize {
    const EMPTY_MAP: usize = 640;
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(footprint).sum(),
        Value::Object(entries) => {
            let sizes = entries
                .iter()
                .map(|(key, value)| key.len() + footprint(value));
            EMPTY_MAP + sizes.sum::<usize>()
        }
        _ => 0,
    };
    size_of::<Value>() + inside
}

/// Quantities that may fit `node`: a usual one, and the bounds that its rules quote.
fn quantities(node: &Node) -> impl Iterator<Item = Value> + '_ {
    let rules = node.rules.iter();
    let quoted = rules.flat_map(|rule| rule.rule.split(['\'', '"']).skip(1).step_by(2));
    [BYTES]
        .into_iter()
        .chain(quoted)
        .chain([CPU])
        .map(Value::from)
}

/// Numbers that may fit `node`: one step, those near its bounds, their middle, and zero.
fn numbers(node: &Node) -> impl Iterator<Item = Value> + '_ {
    let step = node.multiple_of.filter(|&step| step > 0.0).unwrap_or(1.0);
    let mut numbers = vec![step];
    for bound in [node.minimum, node.maximum].into_iter().flatten() {
        numbers.extend(multiples_near(bound, step));
    }
    if let (Some(min), Some(max)) = (node.minimum, node.maximum) {
        numbers.push(min.midpoint(max));
    }
    numbers.push(0.0);
    numbers.into_iter().map(number)
}

/// The multiples of `step` at, above and below `bound`.
pub(crate) fn multiples_near(bound: f64, step: f64) -> [f64; 3] {
    let steps = bound / step;
    [
        steps.ceil() * step,
        (steps.floor() + 1.0) * step,
        (steps.ceil() - 1.0) * step,
    ]
}

/// `number` as JSON, which is an integer if it is whole.
pub(crate) fn number(number: f64) -> Value {
    if number.fract() == 0.0 {
        (number as i64).into()
    } else {
        number.into()
    }
}

/// The query for a text that fits the pattern and lengths of `node`.
pub(crate) fn texts_of(node: &Node) -> TextQuery<'_> {
    let length = |bound: Option<i64>| usize::try_from(bound?).ok();
    TextQuery {
        matching: node.pattern.as_deref().into_iter().collect(),
        not_matching: Vec::new(),
        length: length(node.min_length).unwrap_or(0)
            ..=length(node.max_length).unwrap_or(usize::MAX),
    }
}

/// Each of [`TEXTS`], repeated or cut to fit the lengths of `node`.
fn texts(node: &Node) -> impl Iterator<Item = Value> + '_ {
    let length = |bound: Option<i64>| usize::try_from(bound?).ok();
    let min = length(node.min_length).unwrap_or(0).min(MAX_SAMPLE_SIZE);
    let max = length(node.max_length).unwrap_or(usize::MAX);
    TEXTS.iter().map(move |text| {
        let length = text.len().max(min).min(max);
        String::from_iter(text.chars().cycle().take(length)).into()
    })
}

/// Strings of `length` characters, made from `like` and then from each of [`TEXTS`].
pub(crate) fn texts_of_length(like: &str, length: usize) -> impl Iterator<Item = Value> + '_ {
    let models = [like].into_iter().chain(TEXTS.iter().copied());
    models.flat_map(move |text| {
        let letters: Vec<_> = text.chars().take(length).collect();
        let last = letters.len().saturating_sub(1);
        [0, 1, last].map(|position| stretched(&letters, position, length).into())
    })
}

/// `letters`, with the one at `position` repeated until there are `length`.
fn stretched(letters: &[char], position: usize, length: usize) -> String {
    let (head, tail) = letters.split_at(position.min(letters.len()));
    let repeated = tail.first().unwrap_or(&'a');
    let padding = std::iter::repeat_n(repeated, length - letters.len());
    head.iter().chain(padding).chain(tail).collect()
}

/// Another value like `first` for each `position` after 0.
pub(crate) fn varied(first: &Value, node: &Node, position: usize) -> Value {
    if position == 0 {
        return first.clone();
    }
    if !node.allowed.is_empty() {
        let mut others = node.allowed.iter().filter(|&value| value != first);
        return others.nth(position - 1).unwrap_or(first).clone();
    }
    match first {
        Value::String(text) => {
            format!("{}{position}", text.chars().take(3).collect::<String>()).into()
        }
        Value::Number(start) => number(start.as_f64().unwrap_or(0.0) + position as f64),
        Value::Bool(flag) => (!flag).into(),
        other => other.clone(),
    }
}
