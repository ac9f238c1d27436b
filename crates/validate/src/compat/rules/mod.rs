//! The changes to a node's CEL rules. A new or edited rule is safe if that is proved, breaking if
//! there is a witness, and otherwise needs review.

mod constants;
mod matching;
mod normal;
mod parsed;
mod proof;
mod samples;
mod variants;
mod witness;

use std::borrow::Cow;
use std::collections::HashMap;
use std::ptr;

use kindsmith::diagnostic::Step;
use kindsmith::model::Rule;

use self::matching::Matching;
use self::parsed::ParsedRule;
use self::witness::{Search, as_whole_object};
use super::change::{Witness, affects};
use super::log::{ChangeLog, Check, Effect, review, safe, widened};
use super::pair::NodePair;

/// How much of a rule a message shows. Its signature holds all of it.
const SHOWN: usize = 160;

/// How many old rules one proof builds on.
const MAX_PREMISES: usize = 24;

/// The steps that the proofs of one node share, and the least and most that one proof gets.
const PROOF_STEPS: usize = 4_000_000;
const MIN_PROOF_STEPS: usize = 5000;
const MAX_PROOF_STEPS: usize = 1_000_000;

pub(super) fn compare(log: &mut ChangeLog, pair: NodePair) {
    if pair.old.rules == pair.new.rules {
        return;
    }
    let old: Vec<_> = pair.old.rules.iter().map(ParsedRule::new).collect();
    let new: Vec<_> = pair.new.rules.iter().map(ParsedRule::new).collect();
    let Matching { earlier, removed } = Matching::of(&old, &new);
    let prover = Prover::new(pair, &old, &removed);

    let [old_node, new_node] = [pair.old, pair.new].map(|node| match log.field.as_str() {
        "" => Cow::Owned(as_whole_object(node, log)),
        _ => Cow::Borrowed(node),
    });
    let release = log.kubernetes.newest();
    let mut search = None;

    for (position, (rule, earlier)) in new.iter().zip(earlier).enumerate() {
        let steps = [Step::from("x-kubernetes-validations"), position.into()];
        let log = &mut log.below(steps, "");
        let signature = match earlier {
            Some(earlier) if earlier.rule == rule.rule => continue,
            Some(earlier) if earlier.is_same_check(rule) => {
                let signature = format!("rule reworded: {}", rule.text());
                log.add("rule", signature, reworded(rule));
                continue;
            }
            Some(earlier) => format!("rule: {} -> {}", earlier.text(), rule.text()),
            None => format!("rule added: {}", rule.text()),
        };

        let effect = if prover.proves(rule, earlier) {
            proved(rule, earlier)
        } else {
            let search =
                search.get_or_insert_with(|| Search::new(&old_node, &new_node, &old, release));
            unproved(log, rule, earlier, search.witness(log, rule, earlier))
        };
        log.add("rule", signature, effect);
    }
    for rule in &removed {
        let signature = format!("rule removed: {}", rule.text());
        let effect = widened(format!("the rule `{}` is removed", excerpt(rule, None)));
        log.add("x-kubernetes-validations", signature, effect);
    }
}

/// Whether every value that the old node accepts is proved to pass the CEL `condition`.
pub(super) fn always_held(pair: NodePair, condition: &str) -> bool {
    let old: Vec<_> = pair.old.rules.iter().map(ParsedRule::new).collect();
    let rule = Rule::new(condition);
    let rule = ParsedRule::new(&rule);
    let prover = Prover {
        steps: MIN_PROOF_STEPS,
        ..Prover::new(pair, &old, &[])
    };
    prover.proves(&rule, None)
}

/// Picks the old rules that each proof builds on, so that its time does not grow with their number.
struct Prover<'a> {
    pair: NodePair<'a>,
    old: &'a [ParsedRule<'a>],
    removed: &'a [&'a ParsedRule<'a>],
    by_field: HashMap<&'a str, Vec<&'a ParsedRule<'a>>>,
    steps: usize,
}

impl<'a> Prover<'a> {
    fn new(pair: NodePair<'a>, old: &'a [ParsedRule], removed: &'a [&'a ParsedRule]) -> Self {
        let mut by_field = HashMap::<_, Vec<_>>::new();
        for rule in old {
            for field in &rule.fields {
                by_field.entry(field.as_str()).or_default().push(rule);
            }
        }
        let share = PROOF_STEPS / pair.new.rules.len().max(1);
        Self {
            pair,
            old,
            removed,
            by_field,
            steps: share.clamp(MIN_PROOF_STEPS, MAX_PROOF_STEPS),
        }
    }

    fn proves(&self, rule: &ParsedRule, earlier: Option<&'a ParsedRule<'a>>) -> bool {
        let related = rule.fields.iter();
        let related = related.filter_map(|field| self.by_field.get(field.as_str()));
        let candidates = earlier
            .into_iter()
            .chain(self.removed.iter().copied().take(MAX_PREMISES / 2))
            .chain(related.flatten().copied())
            .chain(self.old);

        let mut premises = Vec::<&ParsedRule>::new();
        for candidate in candidates {
            if premises.len() == MAX_PREMISES {
                break;
            }
            if !premises.iter().any(|&known| ptr::eq(known, candidate)) {
                premises.push(candidate);
            }
        }
        proof::follows(self.pair, &premises, rule, self.steps)
    }
}

fn reworded(rule: &ParsedRule) -> Effect {
    safe(format!(
        "the rule `{}` checks the same, but is laid out or reported differently",
        excerpt(rule, None)
    ))
}

fn proved(rule: &ParsedRule, earlier: Option<&ParsedRule>) -> Effect {
    let change = describe(rule, earlier);
    match earlier {
        Some(_) => widened(format!("{change}, and accepts all that it did")),
        None => safe(format!(
            "{change}, but cannot fail on what was valid before"
        )),
    }
}

fn unproved(
    log: &ChangeLog,
    rule: &ParsedRule,
    earlier: Option<&ParsedRule>,
    witness: Option<Witness>,
) -> Effect {
    let change = describe(rule, earlier);
    let skips_creates = rule.is_transition && !rule.runs_on_create_too();
    let affects = if skips_creates {
        affects::STORED
    } else {
        affects::WRITERS
    };
    let without_ratcheting = log.advice_without_ratcheting(Check::Rule);
    let consequence = match (&witness, earlier) {
        (None, _) => "; it is not proved safe, but nothing was found that it now refuses",
        _ if skips_creates => ", and refuses updates that were allowed",
        (_, Some(_)) => ", and is stricter",
        _ if without_ratcheting.is_some() => "",
        _ => "; a stored object that breaks it refuses any edit at or below here",
    };
    review(affects, format!("{change}{consequence}"))
        .shown_by(witness)
        .advising(without_ratcheting.filter(|_| !rule.is_transition))
}

fn describe(rule: &ParsedRule, earlier: Option<&ParsedRule>) -> String {
    match earlier {
        Some(earlier) => format!(
            "the rule `{}` was `{}`",
            excerpt(rule, Some(earlier)),
            excerpt(earlier, Some(rule))
        ),
        None => format!("the rule `{}` is new", excerpt(rule, None)),
    }
}

/// `rule` for a message. If it is long, only from just before the first word that `other` lacks.
fn excerpt(rule: &ParsedRule, other: Option<&ParsedRule>) -> String {
    let text = rule.text();
    let other = other.map(ParsedRule::text).unwrap_or_default();
    let shared_words = text
        .split(' ')
        .zip(other.split(' '))
        .take_while(|(a, b)| a.trim_matches(['(', ')']) == b.trim_matches(['(', ')']))
        .count();
    let skipped_words = if text.len() > SHOWN {
        shared_words.saturating_sub(4)
    } else {
        0
    };

    let rest = text
        .splitn(skipped_words + 1, ' ')
        .last()
        .unwrap_or_default();
    let shown: String = rest.chars().take(SHOWN).collect();
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    format!(
        "{}{shown}{}",
        ellipsis(skipped_words > 0),
        ellipsis(shown.len() < rest.len())
    )
}
