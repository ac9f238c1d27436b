//! Values that pass the rules of their own nodes. A witness of one rule must pass all the others.

use std::collections::{BTreeSet, HashMap};
use std::ptr;
use std::rc::Rc;

use indexmap::IndexSet;
use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::Node;
use serde_json::Value;

use super::constants::{constants_in, hints_in};
use super::parsed::{ParsedRule, parts};
use crate::sample::sample;
use crate::{ValueValidator, Verdict};

/// How many fixes one value gets, and among how many each is chosen.
pub(super) const MAX_FIXES: usize = 4;
const MAX_CHOICES: usize = 64;

/// How many rules may be run to repair the values below one node.
const MAX_RULE_RUNS: usize = 300_000;

/// Sets one field of an object, or unsets it.
pub(super) struct Fix {
    name: String,
    value: Option<Value>,
}

impl Fix {
    /// Whether it changed `object`.
    pub(super) fn apply(&self, object: &mut Value) -> bool {
        let Some(entries) = object.as_object_mut() else {
            return false;
        };
        let before = match &self.value {
            Some(value) => entries.insert(self.name.clone(), value.clone()),
            None => entries.remove(&self.name),
        };
        before != self.value
    }
}

/// What a repair leaves alone of the fields with these names.
#[derive(Clone, Copy)]
pub(super) enum Keep<'a> {
    Values(&'a BTreeSet<&'a str>),
    Set(&'a BTreeSet<&'a str>),
}

impl Keep<'_> {
    fn allows(self, fix: &Fix) -> bool {
        match self {
            Self::Values(names) => !names.contains(&*fix.name),
            Self::Set(names) => fix.value.is_some() || !names.contains(&*fix.name),
        }
    }
}

/// What is known of the nodes below one node, by their addresses.
#[derive(Default)]
pub(super) struct Samples {
    usual: HashMap<*const Node, Value>,
    fixes: HashMap<*const Node, Rc<[Fix]>>,
    whole: HashMap<*const Node, ValueValidator>,
    keywords: HashMap<*const Node, ValueValidator>,
    rule_runs: usize,
}

impl Samples {
    /// A small value of `node`, which is valid if a short search finds one.
    pub(super) fn usual(&mut self, node: &Node) -> Value {
        if let Some(known) = self.usual.get(&ptr::from_ref(node)) {
            return known.clone();
        }
        let mut value = sample(node);
        if self
            .count_errors(node, &value)
            .is_some_and(|errors| errors > 0)
        {
            self.make_valid(&mut value, node);
        }
        self.usual.insert(ptr::from_ref(node), value.clone());
        value
    }

    fn make_valid(&mut self, value: &mut Value, node: &Node) {
        match (&mut *value, node.item()) {
            (Value::Array(items), Some(item)) if items.len() == 1 => items[0] = self.usual(item),
            (Value::Object(entries), _) => {
                for (name, inner) in entries {
                    if let Some(field) = node.entry(name) {
                        *inner = self.usual(field);
                    }
                }
                self.repair(value, node, Keep::Set(&BTreeSet::new()));
            }
            _ => {
                let trees = node.rules.iter().filter_map(|it| ParsedRule::new(it).tree);
                let mut constants = trees.flat_map(|tree| constants_in(&tree)).take(MAX_CHOICES);
                if let Some(valid) = constants.find(|it| self.count_errors(node, it) == Some(0)) {
                    *value = valid;
                }
            }
        }
    }

    /// Applies the fixes that rid the object `value` of the most errors.
    pub(super) fn repair(&mut self, value: &mut Value, node: &Node, keep: Keep) {
        if node.rules.is_empty() || !node.is_struct() {
            return;
        }
        for _ in 0..MAX_FIXES {
            let Some(errors @ 1..) = self.count_errors(node, value) else {
                return;
            };
            let fixes = self.fixes(node);
            let fixed = fixes
                .iter()
                .filter(|fix| keep.allows(fix))
                .filter_map(|fix| {
                    let mut fixed = value.clone();
                    let left = fix
                        .apply(&mut fixed)
                        .then(|| self.count_errors(node, &fixed))??;
                    (left < errors).then_some((left, fixed))
                });
            match fixed.min_by_key(|(left, _)| *left) {
                Some((_, better)) => *value = better,
                None => return,
            }
        }
    }

    /// The changes to an object that may make it pass the rules of its `node`.
    pub(super) fn fixes(&mut self, node: &Node) -> Rc<[Fix]> {
        if let Some(known) = self.fixes.get(&ptr::from_ref(node)) {
            return known.clone();
        }
        let rules: Vec<_> = node.rules.iter().map(ParsedRule::new).collect();
        let names: BTreeSet<_> = rules.iter().flat_map(|rule| &rule.fields).collect();
        let fields = names
            .into_iter()
            .filter_map(|name| node.properties.get_key_value(name));

        let mut choices = IndexSet::new();
        for (name, field) in fields.take(MAX_CHOICES / 3) {
            choices.insert((name.clone(), None));
            choices.insert((name.clone(), Some(self.usual(field))));
        }
        let trees = rules.iter().flat_map(|rule| &rule.tree);
        for (name, constants) in trees.flat_map(parts).flat_map(hints_in) {
            if node.properties.contains_key(&name) {
                choices.extend(constants.into_iter().map(|it| (name.clone(), Some(it))));
            }
        }

        let choices = choices.into_iter().take(MAX_CHOICES);
        let fixes: Rc<[_]> = choices.map(|(name, value)| Fix { name, value }).collect();
        self.fixes.insert(ptr::from_ref(node), fixes.clone());
        fixes
    }

    pub(super) fn fits_keywords(&mut self, node: &Node, value: &Value) -> bool {
        let validator = self.keywords.entry(ptr::from_ref(node)).or_insert_with(|| {
            let mut without_rules = node.clone();
            without_rules.rules.clear();
            ValueValidator::new(&without_rules)
        });
        validator.validate(value.clone()).is_valid()
    }

    /// `None` once the budget is spent.
    fn count_errors(&mut self, node: &Node, value: &Value) -> Option<usize> {
        self.rule_runs += node.rules.len() + 1;
        if self.rule_runs > MAX_RULE_RUNS {
            return None;
        }
        let validator = self.whole.entry(ptr::from_ref(node));
        let validator = validator.or_insert_with(|| ValueValidator::new(node));
        Some(error_count(&validator.validate(value.clone())))
    }
}

/// An error that keeps the rules from running hides any number of others.
pub(super) fn error_count(verdict: &Verdict) -> usize {
    const HIDDEN: usize = 100;
    let weight = |error: &Diagnostic| match error.code {
        Code::RulesNotChecked => HIDDEN,
        _ => 1,
    };
    verdict.errors().map(weight).sum()
}
