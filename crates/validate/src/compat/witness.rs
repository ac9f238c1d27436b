//! Looks for a value that a change turns from accepted to refused.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::Node;
use serde_json::Value;

use super::change::Witness;
use super::implied::is_implied;
use super::log::{ChangeLog, Effect};
use super::pair::NodePair;
use crate::ValueValidator;
use crate::sample::{Sampler, sample};

/// Enough for a thousand changes to a struct of a hundred fields.
const SEARCH_BUDGET: usize = 10_000_000;

impl NodePair<'_> {
    /// The `effect` of a narrower `keyword`, with a witness if one is found among `likely` values.
    ///
    /// The change is safe if the rest of the old schema already demanded as much.
    pub(super) fn narrowed(
        self,
        log: &ChangeLog,
        keyword: &str,
        effect: Effect,
        likely: impl IntoIterator<Item = Value>,
    ) -> Effect {
        match self.witness(log, keyword, likely) {
            None if self.every_allowed_value_passes(log, keyword) => {
                effect.harmless("every allowed value still passes")
            }
            None if is_implied(self, keyword) => {
                effect.harmless("every value that was valid still passes")
            }
            witness => effect.shown_by(witness),
        }
    }

    /// Whether the old `enum` lists every value, and the new `keyword` refuses none of them.
    fn every_allowed_value_passes(self, log: &ChangeLog, keyword: &str) -> bool {
        let allowed = &self.old.allowed;
        let is_scalar = |value: &Value| !value.is_object() && !value.is_array();
        if allowed.is_empty() || !allowed.iter().all(is_scalar) {
            return false;
        }
        let Some(changed) = with_keyword(self.old, self.new, keyword) else {
            return false;
        };
        log.kubernetes.releases().all(|release| {
            let [old, changed] = [self.old, &changed].map(|node| ValueValidator::on(node, release));
            let passes = |by: &ValueValidator, value: &Value| by.validate(value.clone()).is_valid();
            allowed
                .iter()
                .all(|value| passes(&changed, value) || !passes(&old, value))
        })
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
        // What releases check only grows, so a witness shows on the first or on the last.
        let mut releases = vec![log.kubernetes.newest(), log.kubernetes.oldest()];
        releases.dedup();
        let validators =
            |release| [self.old, changed, self.new].map(|it| ValueValidator::on(it, release));
        let validators: Vec<_> = releases.into_iter().map(validators).collect();

        let usual = sample(self.old);
        // Each has a budget of its own.
        let value_sampler = Sampler::default();
        let field_sampler = Sampler::default();
        let others = [usual.clone()]
            .into_iter()
            .chain(value_sampler.candidates(self.old))
            .chain(field_sampler.with_one_more_field(&usual, self.old));
        likely.chain(others).find_map(|value| {
            let refusal = validators.iter().find_map(|it| new_refusal(it, &value))?;
            Some(Witness {
                field: log.field.clone(),
                value,
                old_value: None,
                refusal,
            })
        })
    }
}

/// What `changed` says of `value`, if only the `old` node accepts it.
fn new_refusal([old, changed, new]: &[ValueValidator; 3], value: &Value) -> Option<String> {
    let verdict = changed.validate(value.clone());
    let error = verdict.errors().next()?;
    // A rule that does not compile refuses every value, which proves nothing.
    let is_confirmed = error.code != Code::InvalidRule
        && old.validate(value.clone()).is_valid()
        && !new.validate(value.clone()).is_valid();
    is_confirmed.then(|| refusal(error))
}

/// The start of the server's answer to a witness.
pub(super) fn refusal(error: &Diagnostic) -> String {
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
