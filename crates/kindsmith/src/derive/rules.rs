//! CEL rules: those that authors write, and those that attributes and enums are lowered to.

use kindsmith_cel_syntax::escape;

use super::claim::Claim;
use super::{Site, listed};
use crate::Context;
use crate::diagnostic::Location;
use crate::model::{Node, Origins, Rule};

/// The options of `rule(...)`.
pub struct RuleOptions(pub(super) Rule);

impl RuleOptions {
    pub(super) fn new(site: Site, rule: String) -> Self {
        let mut rule = Rule::new(rule);
        rule.notes.origins = Origins::at(site);
        Self(rule)
    }

    pub fn message(self, site: Site, message: impl Into<String>) -> Self {
        Self(Rule {
            message: Some(message.into()),
            ..self.written("message", site)
        })
    }

    pub fn message_expression(self, site: Site, expression: impl Into<String>) -> Self {
        Self(Rule {
            message_expression: Some(expression.into()),
            ..self.written("messageExpression", site)
        })
    }

    pub fn reason(self, site: Site, reason: &str) -> Self {
        Self(Rule {
            reason: Some(format!("FieldValue{reason}").into()),
            ..self.written("reason", site)
        })
    }

    pub fn field_path(self, site: Site, path: impl Into<String>) -> Self {
        Self(Rule {
            field_path: Some(path.into()),
            ..self.written("fieldPath", site)
        })
    }

    pub fn optional_old_self(self, site: Site, is_optional: bool) -> Self {
        Self(Rule {
            optional_old_self: Some(is_optional),
            ..self.written("optionalOldSelf", site)
        })
    }

    pub fn verbatim(mut self, _: Site) -> Self {
        self.0.notes.verbatim = true;
        self
    }

    pub fn gate(mut self, _: Site, gate: impl Into<String>) -> Self {
        self.0.notes.gate = Some(gate.into());
        self
    }

    /// The rule, unless its gate is closed.
    pub(super) fn if_open(self, cx: &Context) -> Option<Rule> {
        let notes = &self.0.notes;
        let is_open = cx.gates.admit(notes.gate.as_deref(), notes.origins.site());
        is_open.then_some(self.0)
    }

    fn written(mut self, keyword: &'static str, site: Site) -> Rule {
        self.0.notes.origins.record(keyword, site);
        self.0
    }
}

/// A rule that the derive writes on behalf of what is at `site`.
pub(super) fn lowered(rule: String, message: String, site: Option<Location>) -> Rule {
    let mut rule = Rule {
        message: Some(message),
        ..Rule::new(rule)
    };
    rule.notes.origins = site.map(Origins::at).unwrap_or_default();
    rule
}

pub(super) fn claimed(claim: Claim, message: String, site: Option<Location>) -> Rule {
    let mut rule = lowered(claim.to_cel("self"), message, site);
    rule.notes.chooses_fields = true;
    rule
}

#[derive(Clone, Copy)]
pub(super) enum OneOf {
    Exactly,
    AtMost,
    AtLeast,
}

pub(super) fn one_of(how_many: OneOf, names: &[String], site: Option<Location>) -> Rule {
    let present = names.iter().map(|name| Claim::has(name)).collect();
    let (claim, amount, verb) = match how_many {
        OneOf::Exactly => (Claim::ExactlyOne(present), "exactly", "must"),
        OneOf::AtMost => (Claim::AtMostOne(present), "at most", "may"),
        OneOf::AtLeast => (Claim::Any(present), "at least", "must"),
    };
    claimed(
        claim,
        format!("{amount} one of {} {verb} be set", listed(names, "or")),
        site,
    )
}

/// `rule`, but only where `condition` holds: for a transition rule, both before and after.
pub(super) fn guarded(mut rule: Rule, condition: &Claim) -> Rule {
    let otherwise = condition.clone().negated();
    let mut excuses = vec![otherwise.to_operand("self")];
    if rule.optional_old_self == Some(true) {
        excuses.push(format!(
            "(oldSelf.hasValue() && {})",
            otherwise.to_operand("oldSelf.value()")
        ));
    } else if super::reserved::mentions_old_self(&rule.rule) {
        excuses.push(otherwise.to_operand("oldSelf"));
    }
    rule.message.get_or_insert_with(|| failed(&rule.rule));
    rule.rule = format!("{} || {}", excuses.join(" || "), parenthesized(&rule.rule));
    rule
}

/// The server's own message for `rule`, to keep when the rule is wrapped in another.
pub(super) fn failed(rule: &str) -> String {
    format!(
        "failed rule: {}",
        rule.split_whitespace().collect::<Vec<_>>().join(" ")
    )
}

pub(super) fn parenthesized(rule: &str) -> String {
    let may_end_in_comment = rule.lines().last().is_some_and(|line| line.contains("//"));
    format!("({rule}{})", if may_end_in_comment { "\n" } else { "" })
}

/// Whether a rule can ask about the field `name`. Reports it otherwise.
pub(super) fn check_visible(cx: &Context, name: &str, field: &Node) -> bool {
    let is_spellable = escape(name).is_some();
    if !is_spellable {
        let hint = "rename it: use letters, digits and `_`, and start with a letter";
        cx.error_at(
            field.notes.origins.site(),
            format!("a rule must look at `{name}`, but CEL cannot spell its name"),
            hint,
        );
    }
    is_spellable && check_typed(cx, name, field)
}

/// Whether CEL can see the value called `name`. Reports it otherwise.
pub(super) fn check_typed(cx: &Context, name: &str, node: &Node) -> bool {
    let innermost = node.innermost();
    if innermost.is_anything() && !innermost.notes.rust.broken {
        let message =
            format!("a rule must look at `{name}`, but CEL cannot see a value without a type");
        cx.error_at(
            node.notes.origins.site(),
            message,
            "give it a type; `serde_json::Map` holds any object",
        );
    }
    !innermost.is_anything()
}
