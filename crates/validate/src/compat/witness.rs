//! Looks for a value that a change turns from accepted to refused.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{Node, Rule};
use serde_json::Value;

use super::change::Witness;
use super::log::Log;
use super::schema::Pair;
use crate::ValueValidator;
use crate::sample::{Sampler, sample};

/// Enough for a thousand changes to a struct of a hundred fields.
const EFFORT: usize = 10_000_000;

impl Pair<'_> {
    /// The first of `likely`, or else of the old node's usual samples, that the new node refuses for
    /// the sake of `keyword`, rather than of some other change.
    pub(super) fn witness(
        self,
        log: &Log,
        keyword: &str,
        likely: impl IntoIterator<Item = Value>,
    ) -> Option<Witness> {
        self.afford_search(log)?;
        let changed = with_keyword(self.old, self.new, keyword)?;
        self.search(log, &changed, likely.into_iter())
    }

    /// Like [`Self::witness`], for one new rule.
    pub(super) fn witness_of_rule(
        self,
        log: &Log,
        rule: &Rule,
        likely: Vec<Value>,
    ) -> Option<Witness> {
        self.afford_search(log)?;
        let mut changed = self.old.clone();
        changed.rules = vec![rule.clone()];
        // The rule may name new fields, without which it would not compile.
        let new_fields = self
            .new
            .properties
            .iter()
            .filter(|(name, _)| !self.old.properties.contains_key(*name));
        changed
            .properties
            .extend(new_fields.map(|(name, field)| (name.clone(), field.clone())));
        self.search(log, &changed, likely.into_iter())
    }

    /// A struct with its field `name` set to `value`, or unset, that the new node refuses for that.
    pub(super) fn witness_about(
        self,
        log: &Log,
        name: &str,
        value: Option<Value>,
    ) -> Option<Witness> {
        self.afford_search(log)?;
        let mut changed = self.old.clone();
        changed.properties.shift_remove(name);
        changed.properties.extend(
            self.new
                .properties
                .get(name)
                .map(|field| (name.to_owned(), field.clone())),
        );
        changed.required.retain(|required| required != name);
        changed
            .required
            .extend(self.new.requires(name).then(|| name.to_owned()));
        changed.rules.clear();

        let mut object = sample(self.old);
        let fields = object.as_object_mut()?;
        fields.remove(name);
        fields.extend(value.map(|value| (name.to_owned(), value)));
        let others: Vec<_> = Sampler::default()
            .with_one_more_field(&object, self.old)
            .collect();
        self.search(log, &changed, [object].into_iter().chain(others))
    }

    /// A search takes time in the square of a node's width, so a wide node's later changes get none.
    fn afford_search(self, log: &Log) -> Option<()> {
        let width = |node: &Node| node.properties.len() + node.required.len() + node.rules.len();
        let cost = width(self.old).max(width(self.new)).saturating_pow(2);
        (cost.saturating_mul(log.changes.len() + 1) <= EFFORT).then_some(())
    }

    /// `changed` is the old node with only the one change.
    fn search(
        self,
        log: &Log,
        changed: &Node,
        likely: impl Iterator<Item = Value>,
    ) -> Option<Witness> {
        let [old, changed, new] = [self.old, changed, self.new].map(ValueValidator::new);
        let usual = sample(self.old);
        let (of_values, of_fields) = (Sampler::default(), Sampler::default());
        let others = [usual.clone()]
            .into_iter()
            .chain(of_values.candidates(self.old))
            .chain(of_fields.with_one_more_field(&usual, self.old));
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
    let (mut changed, new) = (
        serde_json::to_value(old).ok()?,
        serde_json::to_value(new).ok()?,
    );
    let keywords = changed.as_object_mut()?;
    for &keyword in companions.iter().chain([&keyword]) {
        keywords.remove(keyword);
        keywords.extend(
            new.get(keyword)
                .map(|value| (keyword.to_owned(), value.clone())),
        );
    }
    serde_json::from_value(changed).ok()
}
