//! Runs CEL rules: a node's own, then those inside it, until the budget is spent.

use std::cell::LazyCell;
use std::ops::ControlFlow::{self, Break, Continue};

use kindsmith::diagnostic::{Code, Diagnostic, RuleRun};
use kindsmith::model::{Rule, RuleReason, Type};
use kindsmith_cel::{Budget, EvalError, Outcome, Program};
use kindsmith_core_schemas::{Feature, Release};
use kindsmith_go::fmt::quote;
use serde_json::Value;

use super::collector::Collector;
use super::visit::Visit;
use crate::cause::{self, Printed};
use crate::field_path;
use crate::schema::{CompiledRule, Rules, Schema};

/// A longer result of a `messageExpression` is not used.
const MAX_MESSAGE_BYTES: usize = 5120;
const NO_FURTHER_RULES: &str = "no further validation rules will be run";

/// Whether a fault in a value which an update left unchanged is only a warning.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ratcheting {
    On,
    Off,
}

impl Ratcheting {
    /// On in the releases that have `feature`.
    pub(crate) fn with(feature: Feature, release: Release) -> Self {
        if release.has(feature) {
            Self::On
        } else {
            Self::Off
        }
    }

    /// `visit` as the keywords see it: they need the old value only to ratchet.
    pub(super) fn for_keywords(self, visit: Visit<'_>) -> Visit<'_> {
        match self {
            Self::On => visit,
            Self::Off => visit.without_old(),
        }
    }
}

pub(super) fn check(
    visit: Visit<'_>,
    ratcheting: Ratcheting,
    budget: &mut Budget,
    collector: &mut Collector,
) {
    let mut run = Run {
        budget,
        collector,
        ratcheting,
    };
    // A run that stops early has reported why.
    let _ = run.walk(visit, &|| false);
}

/// Its methods break when a cost limit ends the whole run.
struct Run<'a> {
    budget: &'a mut Budget,
    collector: &'a mut Collector,
    ratcheting: Ratcheting,
}

/// Tells whether the nearest value that has an old counterpart equals it.
type IsUnchanged<'a> = &'a dyn Fn() -> bool;

impl Run<'_> {
    fn walk(&mut self, visit: Visit<'_>, outer: IsUnchanged<'_>) -> ControlFlow<()> {
        if !visit.schema.contains.rules || visit.value.is_null() {
            return Continue(());
        }

        // Comparing with the old value is slow, so it waits until a rule fails.
        let unchanged = LazyCell::new(|| visit.is_unchanged());
        let own = || *unchanged;
        let is_unchanged: IsUnchanged<'_> = if visit.old.is_some() { &own } else { outer };
        if let Some(rules) = &visit.schema.rules {
            self.run_all(rules, visit, is_unchanged)?;
        }
        let mut flow = Continue(());
        visit.children(|child| {
            if flow.is_continue() {
                flow = self.walk(child, is_unchanged);
            }
        });
        flow
    }

    fn run_all(
        &mut self,
        rules: &Rules,
        visit: Visit<'_>,
        is_unchanged: IsUnchanged<'_>,
    ) -> ControlFlow<()> {
        let old = visit.old.filter(|old| !old.is_null());
        for (rule, CompiledRule { check, message }) in rules.iter() {
            let check = match check {
                Ok(check) => check,
                Err(error) => {
                    let hint = "the definition is at fault: run `kindsmith lint` on it".to_owned();
                    self.collector.error(|| {
                        invalid(visit, &format!("rule compile error: {error}"))
                            .with_code(Code::InvalidRule)
                            .hint(hint)
                    });
                    continue;
                }
            };
            if check.uses_old_self() && old.is_none() && rule.optional_old_self != Some(true) {
                continue;
            }
            match check.eval(visit.value, old, self.budget) {
                Ok(Outcome::Holds) => {}
                Ok(_) => {
                    let start = self.collector.mark();
                    // A message sees `oldSelf` only if some rule on its node does.
                    let old = if uses_old_self(rules) { old } else { None };
                    let flow = self.report_failure(rule, message.as_ref(), Visit { old, ..visit });
                    if self.ratcheting == Ratcheting::On && !check.uses_old_self() && is_unchanged()
                    {
                        self.collector.ratchet_since(start);
                    }
                    flow?;
                }
                Err(error) => self.report_error(rule, &error, visit)?,
            }
        }
        Continue(())
    }

    /// Reports a rule that is false.
    fn report_failure(
        &mut self,
        rule: &Rule,
        message: Option<&Program>,
        visit: Visit<'_>,
    ) -> ControlFlow<()> {
        let result = message.map(|message| message.eval(visit.value, visit.old, self.budget));
        if let Some(Err(error)) = &result
            && let Some(detail) = message_cost_error(rule, error)
        {
            let error = || cause::invalid(type_name(visit.schema), detail);
            self.collector.error(|| locate(error(), rule, visit));
            return Break(());
        }

        let computed = match &result {
            Some(Ok(Outcome::Message(text))) => text.trim(),
            _ => "",
        };
        self.collector
            .error(|| failure(rule, failure_text(rule, computed), visit));
        Continue(())
    }

    /// Reports a rule that gave no answer.
    fn report_error(
        &mut self,
        rule: &Rule,
        error: &EvalError,
        visit: Visit<'_>,
    ) -> ControlFlow<()> {
        self.collector
            .error(|| from_rule(invalid(visit, &evaluation_error(rule, error)), rule, visit));
        match error {
            EvalError::OutOfBudget | EvalError::CostLimit => Break(()),
            _ => Continue(()),
        }
    }
}

fn failure(rule: &Rule, text: String, visit: Visit<'_>) -> Diagnostic {
    let error = match (&rule.reason, shown_value(visit)) {
        (Some(RuleReason::Forbidden), _) => cause::forbidden(&text),
        (Some(RuleReason::Required), _) => cause::required(&text),
        (Some(RuleReason::Duplicate), Some(value)) => cause::duplicate(value).hint(text.clone()),
        (Some(RuleReason::Duplicate), None) => cause::duplicate_unshown().hint(text.clone()),
        (_, Some(value)) => cause::invalid(value, &text),
        (_, None) => cause::invalid_unshown(&text),
    };
    let mut error = locate(error, rule, visit).hint(former_value(visit));
    if let Some(run) = &mut error.rule {
        run.says = Some(text);
    }
    error
}

/// What the error of a failed rule shows as the value. Older servers show its type.
fn shown_value(visit: Visit<'_>) -> Option<Value> {
    if !visit.schema.release.has(Feature::RuleValues) {
        return Some(type_name(visit.schema).into());
    }
    let is_collection = matches!(visit.schema.ty, Some(Type::Object | Type::Array));
    (!is_collection).then(|| visit.value.clone())
}

/// What `messageExpression` has `computed` if that is usable, or else `message`, or else the rule.
fn failure_text(rule: &Rule, computed: &str) -> String {
    if (1..=MAX_MESSAGE_BYTES).contains(&computed.len()) && !computed.contains('\n') {
        return computed.to_owned();
    }
    match static_message(rule) {
        Some(message) => message.to_owned(),
        None => format!("failed rule: {}", rule.rule.trim()),
    }
}

/// The server's words for a `messageExpression` that cost too much. It ignores other errors.
fn message_cost_error(rule: &Rule, error: &EvalError) -> Option<String> {
    match error {
        EvalError::OutOfBudget => Some(format!(
            "messageExpression evaluation failed due to running out of cost budget, \
             {NO_FURTHER_RULES}"
        )),
        EvalError::CostLimit => {
            let source = quote(rule.message_expression.as_deref().unwrap_or_default());
            Some(format!(
                "{NO_FURTHER_RULES} due to call cost exceeds limit for messageExpression: {source}"
            ))
        }
        _ => None,
    }
}

/// The server's words for a rule that gave no answer.
fn evaluation_error(rule: &Rule, error: &EvalError) -> String {
    let name = static_message(rule).unwrap_or(rule.rule.trim());
    let text = error.to_string();
    let text = cause::abridged(&text);
    match error {
        EvalError::OutOfBudget => {
            format!("validation failed due to running out of cost budget, {NO_FURTHER_RULES}")
        }
        EvalError::CostLimit => {
            format!("'{text}': {NO_FURTHER_RULES} due to call cost exceeds limit for rule: {name}")
        }
        EvalError::NoSuchOverload(_) => format!(
            "'{text}': call arguments did not match a supported operator, function or macro \
             signature for rule: {name}"
        ),
        EvalError::Failed(_) => format!("{text} evaluating rule: {name}"),
    }
}

fn uses_old_self(rules: &Rules) -> bool {
    rules
        .iter()
        .any(|(_, rule)| rule.check.as_ref().is_ok_and(Program::uses_old_self))
}

fn static_message(rule: &Rule) -> Option<&str> {
    rule.message
        .as_deref()
        .filter(|text| !text.is_empty())
        .map(str::trim)
}

/// A hint that shows the old value, if it is a scalar.
fn former_value(visit: Visit<'_>) -> Option<String> {
    let is_scalar = |old: &&Value| !old.is_object() && !old.is_array();
    visit
        .old
        .filter(is_scalar)
        .map(|old| format!("the old value is {}", old.printed()))
}

fn type_name(schema: &Schema) -> &str {
    schema.ty.as_ref().map_or("", Type::as_str)
}

fn invalid(visit: Visit<'_>, detail: &str) -> Diagnostic {
    visit
        .trail
        .locate(cause::invalid(type_name(visit.schema), detail))
}

/// Points at the rule's `fieldPath`, which the server appends as if it were one name.
fn locate(found: Diagnostic, rule: &Rule, visit: Visit<'_>) -> Diagnostic {
    let keys = rule
        .field_path
        .as_deref()
        .and_then(field_path::keys)
        .unwrap_or_default();

    let mut schema = Some(visit.schema);
    let mut path = visit.trail.path();
    let mut tail = String::new();
    for key in &keys {
        tail += &match schema.and_then(|schema| schema.property(key)) {
            Some(_) if tail.is_empty() => key.clone(),
            Some(_) => format!(".{key}"),
            None => format!("[{key}]"),
        };
        schema = schema.and_then(|schema| schema.entry(key));
        path = path.join(key.as_str());
    }
    let trail = if tail.is_empty() {
        *visit.trail
    } else {
        visit.trail.field(&tail)
    };
    from_rule(found, rule, visit)
        .with_code(Code::RuleFailed)
        .at(path)
        .field(trail.to_string())
}

fn from_rule(mut found: Diagnostic, rule: &Rule, visit: Visit<'_>) -> Diagnostic {
    found.rule = Some(Box::new(RuleRun {
        expression: rule.rule.clone(),
        subject: visit.trail.path(),
        says: None,
    }));
    found
}
