//! The changes to a node's CEL rules, which are compared as syntax trees.

use kindsmith::diagnostic::Step;
use kindsmith::model::Rule;
use kindsmith_cel_syntax::{Expr, parse};

use super::change::hits;
use super::log::{Finding, Log, breaking, review, safe, widened};
use super::proof::{follows, is_transition, telling_values};
use super::schema::Pair;

/// A rule with its tree. One that does not parse is compared as text, and proves nothing.
pub(super) struct Parsed<'a> {
    pub(super) rule: &'a Rule,
    pub(super) tree: Option<Expr>,
}

impl Parsed<'_> {
    pub(super) fn runs_on_create_too(&self) -> bool {
        self.rule.optional_old_self == Some(true)
    }

    fn is_same_check(&self, other: &Self) -> bool {
        let is_same_text = self.rule.rule == other.rule.rule;
        (is_same_text || self.tree.is_some() && self.tree == other.tree)
            && self.runs_on_create_too() == other.runs_on_create_too()
    }

    fn text(&self) -> String {
        self.rule
            .rule
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// How much of a rule a message shows. Its signature holds all of it.
const SHOWN: usize = 160;

/// `rule` for a message. If it is long, only from just before the first word that `other` lacks.
fn excerpt(rule: &Parsed, other: Option<&Parsed>) -> String {
    let (text, other) = (rule.text(), other.map(Parsed::text).unwrap_or_default());
    let shared = text
        .split(' ')
        .zip(other.split(' '))
        .take_while(|(a, b)| a == b)
        .count();
    let skipped = if text.len() > SHOWN {
        shared.saturating_sub(4)
    } else {
        0
    };
    let rest = text.splitn(skipped + 1, ' ').last().unwrap_or_default();
    let shown: String = rest.chars().take(SHOWN).collect();
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    format!(
        "{}{shown}{}",
        ellipsis(skipped > 0),
        ellipsis(shown.len() < rest.len())
    )
}

pub(super) fn compare(log: &mut Log, pair: Pair) {
    if pair.old.rules == pair.new.rules {
        return;
    }
    let [old, new] = [pair.old, pair.new].map(|node| {
        node.rules
            .iter()
            .map(|rule| Parsed {
                rule,
                tree: parse(&rule.rule).ok(),
            })
            .collect::<Vec<_>>()
    });
    let mut gone: Vec<_> = old.iter().collect();
    let mut take = |is_match: &dyn Fn(&Parsed) -> bool| {
        gone.iter()
            .position(|it| is_match(it))
            .map(|position| gone.remove(position))
    };
    let mut earlier: Vec<_> = new
        .iter()
        .map(|rule| take(&|it| it.is_same_check(rule)))
        .collect();
    // A rule that was edited is known by its message, or by being the only one that differs.
    let is_only_edit =
        old.len() == new.len() && earlier.iter().filter(|it| it.is_none()).count() == 1;
    for (slot, rule) in earlier
        .iter_mut()
        .zip(&new)
        .filter(|(slot, _)| slot.is_none())
    {
        *slot = take(&|it| {
            is_only_edit || it.rule.message.is_some() && it.rule.message == rule.rule.message
        });
    }

    for (position, (rule, earlier)) in new.iter().zip(earlier).enumerate() {
        let log = &mut log.below(
            [Step::from("x-kubernetes-validations"), position.into()],
            "",
        );
        let (signature, finding) = match earlier {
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
        log.add("rule", signature, finding);
    }
    for rule in gone {
        let finding = widened(format!("the rule `{}` is removed", excerpt(rule, None)));
        log.add(
            "x-kubernetes-validations",
            format!("rule removed: {}", rule.text()),
            finding,
        );
    }
}

fn added(log: &Log, pair: Pair, old: &[Parsed], rule: &Parsed) -> Finding {
    let message = format!("the rule `{}` is new", excerpt(rule, None));
    if follows(pair, old, rule) {
        safe(format!(
            "{message}, but cannot fail on what was valid before"
        ))
    } else if is_transition(rule) && !rule.runs_on_create_too() {
        breaking(
            hits::STORED,
            format!("{message}, and refuses updates that were allowed"),
        )
    } else {
        let message =
            format!("{message}; a stored object that breaks it refuses any edit at or below here");
        breaking(hits::WRITERS, message).shown_by(pair.witness_of_rule(
            log,
            rule.rule,
            telling_values(pair.old, rule),
        ))
    }
}

fn edited(log: &Log, pair: Pair, old: &[Parsed], earlier: &Parsed, rule: &Parsed) -> Finding {
    let message = format!(
        "the rule `{}` was `{}`",
        excerpt(rule, Some(earlier)),
        excerpt(earlier, Some(rule))
    );
    if follows(pair, old, rule) {
        return widened(format!("{message}, and accepts all that it did"));
    }
    let finding = match follows(pair, std::slice::from_ref(rule), earlier) {
        true => breaking(hits::WRITERS, format!("{message}, and is stricter")),
        false => review(hits::WRITERS, message),
    };
    finding.shown_by(pair.witness_of_rule(log, rule.rule, telling_values(pair.old, rule)))
}
