//! Looks for a value that a change turns from accepted to refused.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{Node, Rule};
use serde_json::Value;

use super::change::Witness;
use super::log::{ChangeLog, Effect};
use super::pair::NodePair;
use crate::ValueValidator;
use crate::sample::{Sampler, sample};

/// Enough for a thousand changes to a struct of a hundred fields.
const SEARCH_BUDGET: usize = 10_000_000;

impl NodePair<'_> {
    /// The `effect` of a narrower `keyword`, with a witness if one is found among `likely` values.
    ///
    /// The change is safe if the old `enum` lists every value, and none of them is a witness.
    pub(super) fn narrowed(
        self,
        log: &ChangeLog,
        keyword: &str,
        effect: Effect,
        likely: impl IntoIterator<Item = Value>,
    ) -> Effect {
        let allowed = &self.old.allowed;
        let is_scalar = |value: &Value| !value.is_object() && !value.is_array();
        let is_scalar_enum = !allowed.is_empty() && allowed.iter().all(is_scalar);
        match self.witness(log, keyword, likely) {
            None if is_scalar_enum => effect.harmless("every allowed value still passes"),
            witness => effect.shown_by(witness),
        }
    }

    /// The first of `likely`, or else of the old node's usual samples, that the new node refuses
    /// because of `keyword`, and not because of some other change.
    pub(super) fn witness(
        self,
        log: &ChangeLog,
        keyword: &str,
        likely: impl IntoIterator<Item = Value>,
    ) -> Option<Witness> {
        if !self.is_search_affordable(log) {
            return None;
        }
        let changed = with_keyword(self.old, self.new, keyword)?;
        self.search(log, &changed, likely.into_iter())
    }

    /// Like [`Self::witness`], for one new rule.
    pub(super) fn witness_of_rule(
        self,
        log: &ChangeLog,
        rule: &Rule,
        likely: Vec<Value>,
    ) -> Option<Witness> {
        if !self.is_search_affordable(log) {
            return None;
        }
        let mut changed = self.old.clone();
        changed.rules = vec![rule.clone()];
        // The rule may name new fields, without which it would not compile.
        for (name, field) in &self.new.properties {
            if !changed.properties.contains_key(name) {
                changed.properties.insert(name.clone(), field.clone());
            }
        }
        self.search(log, &changed, likely.into_iter())
    }

    /// A struct with its field `name` set to `value`, or unset, that the new node refuses for that.
    pub(super) fn witness_about(
        self,
        log: &ChangeLog,
        name: &str,
        value: Option<Value>,
    ) -> Option<Witness> {
        if !self.is_search_affordable(log) {
            return None;
        }
        let mut changed = self.old.clone();
        changed.properties.shift_remove(name);
        if let Some(field) = self.new.properties.get(name) {
            changed.properties.insert(name.to_owned(), field.clone());
        }
        changed.required.retain(|required| required != name);
        if self.new.requires(name) {
            changed.required.push(name.to_owned());
        }
        changed.rules.clear();

        let mut object = sample(self.old);
        let fields = object.as_object_mut()?;
        fields.remove(name);
        if let Some(value) = value {
            fields.insert(name.to_owned(), value);
        }
        let others: Vec<_> = Sampler::default()
            .with_one_more_field(&object, self.old)
            .collect();
        self.search(log, &changed, [object].into_iter().chain(others))
    }

    /// A search takes time in the square of a node's width, so a wide node's later changes get
    /// none.
    fn is_search_affordable(self, log: &ChangeLog) -> bool {
        let width = |node: &Node| node.properties.len() + node.required.len() + node.rules.len();
        let cost = width(self.old).max(width(self.new)).saturating_pow(2);
        cost.saturating_mul(log.changes.len() + 1) <= SEARCH_BUDGET
    }

    /// The first value that the old node accepts, and that both the new node and `changed` refuse.
    /// `changed` is the old node with only the one change.
    fn search(
        self,
        log: &ChangeLog,
        changed: &Node,
        likely: impl Iterator<Item = Value>,
    ) -> Option<Witness> {
        let [old, changed, new] = [self.old, changed, self.new].map(ValueValidator::new);
        let usual = sample(self.old);
        // Each has a budget of its own.
        let value_sampler = Sampler::default();
        let field_sampler = Sampler::default();
        let others = [usual.clone()]
            .into_iter()
            .chain(value_sampler.candidates(self.old))
            .chain(field_sampler.with_one_more_field(&usual, self.old));
        likely.chain(others).find_map(|value| {
            let verdict = changed.validate(value.clone());
            let error = verdict.errors().next()?;
            // A rule that does not compile refuses every value, which proves nothing.
            if error.code == Code::InvalidRule {
                return None;
            }
            let is_confirmed =
                old.validate(value.clone()).is_valid() && !new.validate(value.clone()).is_valid();
            is_confirmed.then(|| Witness {
                field: log.field.clone(),
                value,
                refusal: refusal(error),
            })
        })
    }
}

/// The start of the server's answer to a witness.
fn refusal(error: &Diagnostic) -> String {
    let message = match &error.keyword_failure {
        Some(failure) if failure.subject.is_empty() => {
            format!("{}: {}", failure.head, failure.demand)
        }
        _ => error.message.clone(),
    };
    let separator = if error.field.is_empty() { "" } else { ": " };
    let whole = format!("{}{separator}{message}", error.field);
    whole.chars().take(200).collect()
}

/// `old` with `keyword` as `new` has it. With another type, nothing else can be kept.
fn with_keyword(old: &Node, new: &Node, keyword: &str) -> Option<Node> {
    let companions: &[&str] = match keyword {
        "type" => return Some(new.clone()),
        "minimum" => &["exclusiveMinimum"],
        "maximum" => &["exclusiveMaximum"],
        "x-kubernetes-list-type" => &["x-kubernetes-list-map-keys"],
        _ => &[],
    };

    let mut changed = serde_json::to_value(old).ok()?;
    let new = serde_json::to_value(new).ok()?;
    let keywords = changed.as_object_mut()?;
    for &keyword in companions.iter().chain([&keyword]) {
        keywords.remove(keyword);
        if let Some(value) = new.get(keyword) {
            keywords.insert(keyword.to_owned(), value.clone());
        }
    }
    serde_json::from_value(changed).ok()
}
