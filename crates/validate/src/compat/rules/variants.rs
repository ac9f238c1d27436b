//! Makes up values that differ in what some rules look at. The same rules always get the same ones.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;
use std::ptr;
use std::sync::LazyLock;

use indexmap::{IndexMap, IndexSet};
use kindsmith::model::{Node, Type};
use kindsmith_go::regex;
use serde_json::Value;

use super::constants::{constants_in, hints_in, numbers_around};
use super::normal::pattern_test;
use super::parsed::{ParsedRule, parts};
use super::samples::{Keep, Samples};
use crate::sample::{Sampler, number, texts_of, texts_of_length, varied};

/// A larger constant is not tried as the size of a string or list.
const MAX_SIZE: u64 = 1024;

/// Up to this many items of a list are made one by one. The others are like the first.
const DISTINCT_ITEMS: usize = 3;

/// How many of the rules' constants, and of their patterns, lead to values.
const MAX_CONSTANTS: usize = 64;
const MAX_PATTERNS: usize = 4;

/// How many nodes one value may vary, since nested lists multiply.
const MAX_VARIED_NODES: usize = 400;

/// The values to try for a scalar.
#[derive(Clone)]
struct Pool {
    values: Vec<Value>,
    /// How many of the first ones a rule compares this very field with.
    hinted: usize,
}

pub(super) struct Variants<'a> {
    samples: &'a mut Samples,
    fields: BTreeSet<&'a str>,
    constants: Vec<Value>,
    /// The constants next to each field's name.
    hints: HashMap<String, Vec<Value>>,
    patterns: Vec<&'a str>,
    pools: HashMap<*const Node, Pool>,
    /// Bounds the size of all values together.
    sampler: Sampler,
    dice: fastrand::Rng,
    /// How likely a field is to be set in the value that is being made, in percent.
    density: u8,
    nodes_left: usize,
}

impl<'a> Variants<'a> {
    pub(super) fn new(rules: &[&'a ParsedRule], samples: &'a mut Samples) -> Self {
        let trees = || rules.iter().filter_map(|rule| rule.tree.as_ref());
        let mut hints = HashMap::<_, Vec<_>>::new();
        for (name, constants) in trees().flat_map(parts).flat_map(hints_in) {
            hints.entry(name).or_default().extend(constants);
        }
        let constants = rules.iter().flat_map(|rule| &rule.tree).map(constants_in);
        let mut constants = rarest_first(constants);
        constants.truncate(MAX_CONSTANTS);
        let patterns = rules.iter().flat_map(|rule| &rule.normal).map(|tree| {
            let tests = parts(tree).into_iter().filter_map(pattern_test);
            tests.map(|(_, pattern)| pattern).collect()
        });
        let mut patterns = rarest_first(patterns);
        patterns.truncate(MAX_PATTERNS);
        let fields = rules.iter().flat_map(|rule| &rule.fields);

        Self {
            samples,
            fields: fields.map(String::as_str).collect(),
            constants,
            hints,
            patterns,
            pools: HashMap::new(),
            sampler: Sampler::default(),
            dice: fastrand::Rng::with_seed(0),
            density: 0,
            nodes_left: 0,
        }
    }

    /// `base` itself, and `base` with one plain change, the likeliest first.
    pub(super) fn simple(&mut self, base: &Value, node: &Node) -> Vec<Value> {
        let mut values = vec![base.clone()];
        if !node.is_struct() || !base.is_object() {
            values.extend(self.plain_values(node, ""));
            return values;
        }
        for (name, field) in self.named_fields(node) {
            for value in self.plain_values(field, name) {
                if !self.sampler.spend_on(base) {
                    return values;
                }
                let mut object = base.clone();
                object[name] = value;
                values.push(object);
            }
        }
        values
    }

    /// `base` with all that the rules look at chosen anew; `None` once the budget is spent.
    pub(super) fn random(&mut self, base: &Value, node: &Node) -> Option<Value> {
        self.density = [50, 80, 95][self.dice.usize(..3)];
        self.changed(base, |variants, value| variants.vary(value, node, ""))
    }

    /// `value` with one change somewhere inside, as an update would make.
    pub(super) fn edited(&mut self, value: &Value, node: &Node) -> Option<Value> {
        self.changed(value, |variants, value| variants.edit(value, node, ""))
    }

    fn changed(&mut self, base: &Value, change: impl Fn(&mut Self, &mut Value)) -> Option<Value> {
        let mut value = base.clone();
        self.nodes_left = MAX_VARIED_NODES;
        change(self, &mut value);
        self.sampler.spend_on(&value).then_some(value)
    }

    fn vary(&mut self, value: &mut Value, node: &Node, name: &str) {
        let Some(nodes_left) = self.nodes_left.checked_sub(1) else {
            return;
        };
        self.nodes_left = nodes_left;
        if let Some(item) = node.item() {
            *value = self.list(node, item, name);
        } else if let Some(values) = node.map_values() {
            *value = self.map(node, values, name);
        } else if node.is_struct() {
            self.vary_fields(value, node);
        } else if let Some(scalar) = self.scalar(node, name) {
            *value = scalar;
        }
    }

    fn vary_fields(&mut self, object: &mut Value, node: &Node) {
        let Some(entries) = object.as_object_mut() else {
            return;
        };
        let mut fields = self.named_fields(node);
        // A rule may compare whole objects, and the other rules may need other fields.
        if self.chance(20) {
            fields.extend(self.any_field(node));
        }
        for (name, field) in fields {
            if node.requires(name) || self.chance(self.density) {
                let value = entries.entry(name);
                let value = value.or_insert_with(|| self.samples.usual(field));
                self.vary(value, field, name);
                self.repair(value, field);
            } else {
                entries.remove(name);
            }
        }
    }

    fn edit(&mut self, value: &mut Value, node: &Node, name: &str) {
        match (value, node.item()) {
            (Value::Object(entries), _) if node.is_struct() => {
                let named = self.named_fields(node);
                let named = self.dice.choice(named).filter(|_| self.chance(80));
                let Some((name, field)) = named.or_else(|| self.any_field(node)) else {
                    return;
                };
                if !entries.contains_key(name) {
                    entries.insert(name.to_owned(), self.fresh(field, name));
                } else if !node.requires(name) && self.chance(25) {
                    entries.remove(name);
                } else if let Some(inner) = entries.get_mut(name) {
                    self.edit(inner, field, name);
                }
            }
            (Value::Array(items), Some(item)) if !items.is_empty() && self.chance(50) => {
                let position = self.dice.usize(..items.len());
                self.edit(&mut items[position], item, name);
            }
            (value, _) => self.vary(value, node, name),
        }
    }

    fn fresh(&mut self, node: &Node, name: &str) -> Value {
        let mut value = self.samples.usual(node);
        self.vary(&mut value, node, name);
        self.repair(&mut value, node);
        value
    }

    /// Makes `value` pass the rules of its own `node`, with little loss of what was varied.
    fn repair(&mut self, value: &mut Value, node: &Node) {
        let keep = if self.dice.bool() {
            Keep::Values(&self.fields)
        } else {
            Keep::Set(&self.fields)
        };
        self.samples.repair(value, node, keep);
    }

    fn list(&mut self, node: &Node, item: &Node, name: &str) -> Value {
        let count = self.size(node.min_items, node.max_items);
        let first = self.fresh(item, name);
        if count > DISTINCT_ITEMS {
            return self.sampler.repeated(node, item, &first, count);
        }
        let mut items = Vec::new();
        for position in 0..count {
            // Rules about pairs need items that are the same, nearly so, and unrelated.
            let mut next = first.clone();
            match self.dice.u8(..3) {
                _ if position == 0 => {}
                0 => {}
                1 => self.edit(&mut next, item, name),
                _ => next = self.fresh(item, name),
            }
            items.push(next);
        }
        items.into()
    }

    fn map(&mut self, node: &Node, values: &Node, name: &str) -> Value {
        let count = self.size(node.min_properties, node.max_properties);
        if count > DISTINCT_ITEMS {
            return self.sampler.map(node, count);
        }
        static ANY_TEXT: LazyLock<Node> = LazyLock::new(|| Node::of(Type::String));
        let mut entries = serde_json::Map::new();
        for _ in 0..count {
            // A rule may select a key as if it were a field.
            let selected = self.dice.choice(&self.fields).map(|&key| key.into());
            let key = selected.filter(|_| self.chance(30));
            if let Some(Value::String(key)) = key.or_else(|| self.scalar(&ANY_TEXT, name)) {
                entries.insert(key, self.fresh(values, name));
            }
        }
        entries.into()
    }

    /// Mostly a small size, and otherwise one at a constant or at the bound.
    fn size(&mut self, min: Option<i64>, max: Option<i64>) -> usize {
        let as_size = |bound: i64| bound.clamp(0, MAX_SIZE as i64) as usize;
        let (min, max) = (min.map_or(0, as_size), max.map(as_size));
        let mut sizes = self.sizes();
        sizes.retain(|&size| size > DISTINCT_ITEMS);
        let size = if !sizes.is_empty() && self.chance(40) {
            sizes.extend(max);
            sizes[self.dice.usize(..sizes.len())]
        } else {
            [0, 1, 1, 1, 2, 2, 2, 3][self.dice.usize(..8)]
        };
        size.max(min).min(max.unwrap_or(usize::MAX))
    }

    fn scalar(&mut self, node: &Node, name: &str) -> Option<Value> {
        let prefers_a_hint = self.chance(70);
        let roll = self.dice.usize(..);
        let Pool { values, hinted } = self.pool(node, name);
        let choices = if prefers_a_hint && *hinted > 0 {
            &values[..*hinted]
        } else {
            values
        };
        choices.get(roll.checked_rem(choices.len())?).cloned()
    }

    fn plain_values(&mut self, node: &Node, name: &str) -> Vec<Value> {
        let sizes = [1, 0, 2].into_iter().chain(self.sizes());
        if node.is(Type::Array) {
            sizes.map(|size| self.sampler.list(node, size)).collect()
        } else if node.map_values().is_some() {
            sizes.map(|size| self.sampler.map(node, size)).collect()
        } else if node.is_struct() {
            vec![self.samples.usual(node)]
        } else {
            self.pool(node, name).values.clone()
        }
    }

    fn pool(&mut self, node: &Node, name: &str) -> &Pool {
        let key = ptr::from_ref(node);
        if !self.pools.contains_key(&key) {
            let pool = self.make_pool(node, name);
            self.pools.insert(key, pool);
        }
        &self.pools[&key]
    }

    fn make_pool(&mut self, node: &Node, name: &str) -> Pool {
        let hints = self.hints.get(name).into_iter().flatten();
        let mut values = distinct(hints.take(MAX_CONSTANTS).flat_map(with_neighbours));
        values.retain(|value| self.samples.fits_keywords(node, value));
        let hinted = values.len();

        let usual = self.samples.usual(node);
        let mut others = vec![usual.clone(), varied(&usual, node, 1)];
        others.extend(self.constants.iter().flat_map(with_neighbours));
        let cuts: Vec<_> = self.constants.iter().filter_map(Value::as_f64).collect();
        others.extend(numbers_around(&cuts).into_iter().map(number));
        if node.allowed.is_empty() && (node.is(Type::String) || node.int_or_string) {
            others.extend(self.telling_texts(node, &usual));
        }
        others.extend(self.sampler.candidates(node).take(MAX_CONSTANTS));
        others.extend([0, -1].map(Value::from));
        others.retain(|value| self.samples.fits_keywords(node, value));

        let values = distinct(values.into_iter().chain(others));
        Pool { values, hinted }
    }

    /// Texts on both sides of each pattern and each length, and near each constant.
    fn telling_texts(&self, node: &Node, usual: &Value) -> Vec<Value> {
        let mut texts = Vec::new();
        let constants = || self.constants.iter().filter_map(Value::as_str);
        // The constants themselves are tried anyway, and patterns are no likely values.
        let named = constants().filter(|text| !self.patterns.contains(text));
        let named = Vec::from_iter(named.map(regex::literal)).join("|");
        let named = format!("^(?:{named})$");
        let choices = || self.patterns.iter().copied().map(Some).chain([None]);
        for (matched, missed) in choices().flat_map(|one| choices().map(move |two| (one, two))) {
            if matched != missed {
                let mut query = texts_of(node);
                query.matching.extend(matched);
                query.not_matching.extend(missed);
                query.not_matching.push(&named);
                texts.extend(self.sampler.search_text(&query));
            }
        }
        for size in self.sizes() {
            texts.extend(texts_of_length(usual.as_str().unwrap_or_default(), size).next());
        }
        let usual = usual.as_str().unwrap_or_default();
        for text in constants().chain(["!", " "]) {
            let around = [
                format!("{usual}{text}"),
                format!("{text}{usual}"),
                format!("a{text}a"),
            ];
            texts.extend(around.map(Value::from));
        }
        texts.extend(["", "a", "A!"].map(Value::from));
        texts
    }

    /// The sizes at and around each constant.
    fn sizes(&self) -> Vec<usize> {
        let numbers = self.constants.iter().flat_map(with_neighbours);
        let sizes = numbers.filter_map(|size| size.as_u64().filter(|&size| size <= MAX_SIZE));
        sizes.map(|size| size as usize).collect()
    }

    /// The fields of `node` whose names the rules use.
    fn named_fields<'n>(&self, node: &'n Node) -> Vec<(&'n str, &'n Node)> {
        let declared = |&name: &&str| node.properties.get_key_value(name);
        let fields = self.fields.iter().filter_map(declared);
        fields.map(|(name, field)| (name.as_str(), field)).collect()
    }

    fn any_field<'n>(&mut self, node: &'n Node) -> Option<(&'n str, &'n Node)> {
        let position = self.dice.choice(0..node.properties.len())?;
        let (name, field) = node.properties.get_index(position)?;
        Some((name, field))
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.dice.u8(..100) < percent
    }
}

/// Each item of the `lists` once. Those that the fewest lists have come first, as they are the edit.
fn rarest_first<T: Eq + Hash>(lists: impl Iterator<Item = Vec<T>>) -> Vec<T> {
    let mut counts = IndexMap::<T, usize>::new();
    for item in lists.flat_map(IndexSet::<T>::from_iter) {
        *counts.entry(item).or_default() += 1;
    }
    counts.sort_by(|_, one, _, other| one.cmp(other));
    counts.into_keys().collect()
}

/// `constant`, and for a number or an amount such as `5m` the next one on either side.
fn with_neighbours(constant: &Value) -> Vec<Value> {
    if let Some(middle) = constant.as_f64() {
        return [middle, middle + 1.0, middle - 1.0].map(number).into();
    }
    let text = constant.as_str().unwrap_or_default();
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let count = text[..text.len() - unit.len()]
        .parse::<u32>()
        .map(i64::from);
    let counts = count.into_iter().flat_map(|count| [count + 1, count - 1]);
    let amounts = counts.map(|count| format!("{count}{unit}").into());
    [constant.clone()].into_iter().chain(amounts).collect()
}

fn distinct(values: impl Iterator<Item = Value>) -> Vec<Value> {
    let mut seen = HashSet::new();
    values.filter(|value| seen.insert(value.clone())).collect()
}
