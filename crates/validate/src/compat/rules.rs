//! The changes to a node's CEL rules, which are compared as syntax trees.

use kindsmith::diagnostic::Step;

use super::change::affects;
use super::constants::boundary_values;
use super::log::{ChangeLog, Effect, breaking, review, safe, widened};
use super::pair::NodePair;
use super::parsed_rule::ParsedRule;
use super::proof::follows;

/// How much of a rule a message shows. Its signature holds all of it.
const SHOWN: usize = 160;

/// `rule` for a message. If it is long, only from just before the first word that `other` lacks.
fn excerpt(rule: &ParsedRule, other: Option<&ParsedRule>) -> String {
    let text = rule.text();
    let other = other.map(ParsedRule::text).unwrap_or_default();
    let shared_words = text
        .split(' ')
        .zip(other.split(' '))
        .take_while(|(a, b)| a == b)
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

pub(super) fn compare(log: &mut ChangeLog, pair: NodePair) {
    if pair.old.rules == pair.new.rules {
        return;
    }
    let old: Vec<_> = pair.old.rules.iter().map(ParsedRule::new).collect();
    let new: Vec<_> = pair.new.rules.iter().map(ParsedRule::new).collect();
    let Matching { earlier, removed } = match_rules(&old, &new);

    for (position, (rule, earlier)) in new.iter().zip(earlier).enumerate() {
        let log = &mut log.below(
            [Step::from("x-kubernetes-validations"), position.into()],
            "",
        );
        let (signature, effect) = match earlier {
            Some(earlier) if earlier.rule == rule.rule => continue,
            Some(earlier) if earlier.is_same_check(rule) => {
                let message = format!(
                    "the rule `{}` checks the same, but is laid out or reported differently",
                    excerpt(rule, None)
                );
                (format!("rule reworded: {}", rule.text()), safe(message))
            }
            Some(earlier) => (
                format!("rule: {} -> {}", earlier.text(), rule.text()),
                edited(log, pair, &old, earlier, rule),
            ),
            None => (
                format!("rule added: {}", rule.text()),
                added(log, pair, &old, rule),
            ),
        };
        log.add("rule", signature, effect);
    }
    for rule in removed {
        let effect = widened(format!("the rule `{}` is removed", excerpt(rule, None)));
        log.add(
            "x-kubernetes-validations",
            format!("rule removed: {}", rule.text()),
            effect,
        );
    }
}

/// Which old rule each new rule continues.
struct Matching<'a> {
    /// For each new rule, the old rule that it is or was edited from.
    earlier: Vec<Option<&'a ParsedRule<'a>>>,
    removed: Vec<&'a ParsedRule<'a>>,
}

fn match_rules<'a>(old: &'a [ParsedRule<'a>], new: &[ParsedRule]) -> Matching<'a> {
    let mut remaining: Vec<_> = old.iter().collect();
    let mut earlier = Vec::new();
    for rule in new {
        let position = remaining.iter().position(|old| old.is_same_check(rule));
        earlier.push(position.map(|position| remaining.remove(position)));
    }

    // A rule that was edited is known by its message, or by being the only one that differs.
    let is_only_edit = old.len() == new.len() && remaining.len() == 1;
    for (slot, new) in earlier.iter_mut().zip(new) {
        let message = &new.rule.message;
        let is_match =
            |old: &&ParsedRule| is_only_edit || (message.is_some() && old.rule.message == *message);
        if slot.is_none()
            && let Some(position) = remaining.iter().position(is_match)
        {
            *slot = Some(remaining.remove(position));
        }
    }
    Matching {
        earlier,
        removed: remaining,
    }
}

fn added(log: &ChangeLog, pair: NodePair, old: &[ParsedRule], rule: &ParsedRule) -> Effect {
    let message = format!("the rule `{}` is new", excerpt(rule, None));
    if follows(pair, old, rule) {
        safe(format!(
            "{message}, but cannot fail on what was valid before"
        ))
    } else if rule.is_transition() && !rule.runs_on_create_too() {
        breaking(
            affects::STORED,
            format!("{message}, and refuses updates that were allowed"),
        )
    } else {
        let message =
            format!("{message}; a stored object that breaks it refuses any edit at or below here");
        let witness = pair.witness_of_rule(log, rule.rule, boundary_values(pair.old, rule));
        breaking(affects::WRITERS, message).shown_by(witness)
    }
}

fn edited(
    log: &ChangeLog,
    pair: NodePair,
    old: &[ParsedRule],
    earlier: &ParsedRule,
    rule: &ParsedRule,
) -> Effect {
    let message = format!(
        "the rule `{}` was `{}`",
        excerpt(rule, Some(earlier)),
        excerpt(earlier, Some(rule))
    );
    if follows(pair, old, rule) {
        return widened(format!("{message}, and accepts all that it did"));
    }
    let is_stricter = follows(pair, std::slice::from_ref(rule), earlier);
    let effect = if is_stricter {
        breaking(affects::WRITERS, format!("{message}, and is stricter"))
    } else {
        review(affects::WRITERS, message)
    };
    effect.shown_by(pair.witness_of_rule(log, rule.rule, boundary_values(pair.old, rule)))
}
