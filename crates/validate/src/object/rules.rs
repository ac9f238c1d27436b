//! Runs CEL rules: a node's own, then those inside it, until the budget is spent.

use std::cell::LazyCell;
use std::ops::ControlFlow::{self, Break, Continue};

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{Rule, RuleReason, Type};
use kindsmith_cel::{Budget, EvalError, Outcome, Program};
use kindsmith_go::fmt::quote;
use serde_json::Value;

use super::findings::Findings;
use super::visit::Visit;
use crate::cause::{self, Printed};
use crate::field_path;
use crate::schema::{CompiledRule, Rules, Schema};

/// A longer result of a `messageExpression` is not used.
const LONGEST_MESSAGE: usize = 5120;
const NO_FURTHER_RULES: &str = "no further validation rules will be run";

pub(super) fn check(visit: Visit<'_>, budget: &mut Budget, findings: &mut Findings) {
    _ = Run {
        budget,
        findings,
        ratchets: true,
    }
    .walk(visit, &|| false);
}

pub(super) fn check_without_ratcheting(
    visit: Visit<'_>,
    budget: &mut Budget,
    findings: &mut Findings,
) {
    _ = Run {
        budget,
        findings,
        ratchets: false,
    }
    .walk(visit, &|| false);
}

struct Run<'a> {
    budget: &'a mut Budget,
    findings: &'a mut Findings,
    ratchets: bool,
}

/// Tells whether the nearest value that has an old counterpart equals it.
type IsUnchanged<'a> = &'a dyn Fn() -> bool;

impl Run<'_> {
    fn walk(&mut self, visit: Visit<'_>, outer: IsUnchanged<'_>) -> ControlFlow<()> {
        if !visit.schema.holds.rules || visit.value.is_null() {
            return Continue(());
        }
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
                    self.findings.error(|| {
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
                    let start = self.findings.mark();
                    // A message sees `oldSelf` only if some rule on its node does.
                    let old = old.filter(|_| uses_old_self(rules));
                    let flow = self.refuse(rule, message.as_ref(), Visit { old, ..visit });
                    if self.ratchets && !check.uses_old_self() && is_unchanged() {
                        self.findings.forgive_since(start);
                    }
                    flow?;
                }
                Err(error) => self.abort(rule, &error, visit)?,
            }
        }
        Continue(())
    }

    /// Reports a rule that is false.
    fn refuse(
        &mut self,
        rule: &Rule,
        message: Option<&Program>,
        visit: Visit<'_>,
    ) -> ControlFlow<()> {
        let ty = type_name(visit.schema);
        let built = message.map(|message| message.eval(visit.value, visit.old, self.budget));
        let mut stop = |detail: String| {
            self.findings
                .error(|| blame(cause::invalid(ty, detail), rule, visit));
            Break(())
        };
        let built = match &built {
            Some(Ok(Outcome::Message(text))) => text.trim(),
            Some(Err(EvalError::OutOfBudget)) => {
                return stop(format!(
                    "messageExpression evaluation failed due to running out of cost budget, {NO_FURTHER_RULES}"
                ));
            }
            Some(Err(EvalError::CostLimit)) => {
                let source = quote(rule.message_expression.as_deref().unwrap_or_default());
                return stop(format!(
                    "{NO_FURTHER_RULES} due to call cost exceeds limit for messageExpression: {source}"
                ));
            }
            _ => "",
        };
        self.findings.error(|| {
            let is_usable = (1..=LONGEST_MESSAGE).contains(&built.len()) && !built.contains('\n');
            let text = is_usable.then_some(built).or(static_message(rule));
            let text = text.map_or_else(
                || format!("failed rule: {}", rule.rule.trim()),
                str::to_owned,
            );
            let found = match rule.reason {
                Some(RuleReason::Forbidden) => cause::forbidden(text),
                Some(RuleReason::Required) => cause::required(text),
                Some(RuleReason::Duplicate) => cause::duplicate(ty).hint(text),
                _ => cause::invalid(ty, text),
            };
            blame(found, rule, visit).hint(former_value(visit))
        });
        Continue(())
    }

    /// Reports a rule that gave no answer.
    fn abort(&mut self, rule: &Rule, error: &EvalError, visit: Visit<'_>) -> ControlFlow<()> {
        let name = static_message(rule).unwrap_or(rule.rule.trim());
        self.findings.error(|| {
            let said = error.to_string();
            let said = cause::abridged(&said);
            let detail = match error {
                EvalError::OutOfBudget => format!("validation failed due to running out of cost budget, {NO_FURTHER_RULES}"),
                EvalError::CostLimit => format!("'{said}': {NO_FURTHER_RULES} due to call cost exceeds limit for rule: {name}"),
                EvalError::NoSuchOverload(_) => format!(
                    "'{said}': call arguments did not match a supported operator, function or macro signature for rule: {name}"
                ),
                _ => format!("{said} evaluating rule: {name}"),
            };
            invalid(visit, &detail)
        });
        match error {
            EvalError::OutOfBudget | EvalError::CostLimit => Break(()),
            _ => Continue(()),
        }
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
        .place
        .blame(cause::invalid(type_name(visit.schema), detail))
}

/// Points at the rule's `fieldPath`, which the server appends as if it were one name.
fn blame(found: Diagnostic, rule: &Rule, visit: Visit<'_>) -> Diagnostic {
    let keys = rule
        .field_path
        .as_deref()
        .and_then(field_path::keys)
        .unwrap_or_default();
    let (mut schema, mut path, mut tail) = (Some(visit.schema), visit.place.path(), String::new());
    for key in &keys {
        tail += &match schema.and_then(|schema| schema.property(key)) {
            Some(_) if tail.is_empty() => key.clone(),
            Some(_) => format!(".{key}"),
            None => format!("[{key}]"),
        };
        schema = schema.and_then(|schema| schema.entry(key));
        path = path.join(key.as_str());
    }
    let place = if tail.is_empty() {
        *visit.place
    } else {
        visit.place.field(&tail)
    };
    found
        .with_code(Code::RuleFailed)
        .at(path)
        .field(place.to_string())
}
