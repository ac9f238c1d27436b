//! The budgets for the estimated cost of rules.

use std::cmp::Reverse;

use kindsmith::diagnostic::{Code, Diagnostic, Path};
use kindsmith_cel::{Program, Purpose, Shape};

use super::place::Place;
use crate::cause::forbidden;

const MAX_REQUEST_BYTES: u64 = 3 << 20;

/// How many of the dearest expressions are named when a schema is over budget.
const NAMED: usize = 4;

/// The bound that a hint proposes for a list that has none.
const USUAL_ITEMS: u64 = 100;

/// The server's estimate for one rule or `messageExpression`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The version whose schema holds it.
    pub version: String,
    /// The way to it in the CRD document.
    pub path: Path,
    /// Its text.
    pub expression: String,
    /// The cost of all its runs on one object, at worst.
    pub estimate: u64,
}

impl Cost {
    /// The most that one expression may cost.
    pub const EXPRESSION_BUDGET: u64 = 10_000_000;

    /// The most that all expressions in one version's schema may cost.
    pub const SCHEMA_BUDGET: u64 = 100_000_000;

    pub(super) fn in_version(self, version: &str) -> Self {
        Self {
            version: version.to_owned(),
            ..self
        }
    }
}

/// How many values one object can hold for a node; unknown below a list or map without a bound.
#[derive(Clone, Copy)]
pub(super) struct Repeats(Option<u64>);

impl Repeats {
    pub(super) const ONCE: Self = Self(Some(1));

    pub(super) fn times(self, bound: Option<i64>) -> Self {
        Self(
            self.0
                .zip(bound)
                .map(|(count, bound)| count.saturating_mul(bound.max(0).unsigned_abs())),
        )
    }
}

/// A [`Cost`], with what it takes to explain it.
pub(super) struct Expense {
    pub(super) cost: Cost,
    field: String,
    program: Program,
    purpose: Purpose,
    repeats: Repeats,
    runs: u64,
}

impl Expense {
    pub(super) fn new(
        source: &str,
        program: Program,
        purpose: Purpose,
        repeats: Repeats,
        shape: &Shape,
        at: &Place<'_>,
    ) -> Self {
        let runs = match purpose {
            Purpose::Rule => repeats
                .0
                .unwrap_or(MAX_REQUEST_BYTES / (shape.min_size() + 1)),
            Purpose::Message => 1,
        };
        let cost = Cost {
            version: String::new(),
            path: at.path(),
            expression: source.to_owned(),
            estimate: program.cost().saturating_mul(runs),
        };
        Self {
            cost,
            field: at.field(),
            program,
            purpose,
            repeats,
            runs,
        }
    }

    pub(super) fn fault(&self) -> Option<Diagnostic> {
        let what = match self.purpose {
            Purpose::Rule => "estimated rule cost",
            Purpose::Message => "estimated messageExpression cost",
        };
        let fault = over_budget(what, self.cost.estimate, Cost::EXPRESSION_BUDGET)?
            .with_code(Code::RuleTooCostly);
        Some(self.blame(fault.hint(self.hint(Cost::EXPRESSION_BUDGET))))
    }

    fn blame(&self, fault: Diagnostic) -> Diagnostic {
        fault.at(self.cost.path.clone()).field(&self.field)
    }

    /// How to bring the cost down to `budget`: by making one run cheaper, or by having fewer.
    fn hint(&self, budget: u64) -> Option<String> {
        let (runs, once) = (self.runs.max(1), self.program.cost().max(1));
        let is_bounded = self.repeats.0.is_some();
        let assumed_runs = if is_bounded {
            runs
        } else {
            runs.min(USUAL_ITEMS)
        };
        let share = budget / assumed_runs;
        let cheaper_run = (once > share)
            .then(|| self.program.cost_hint(share))
            .flatten();
        let values = match cheaper_run {
            Some(_) if !is_bounded => assumed_runs,
            _ => budget / once,
        };
        let fewer_runs = match (is_bounded, &cheaper_run) {
            _ if runs == 1 || values == 0 => return cheaper_run,
            (false, _) => {
                "a list or map around it has no bound: set `maxItems` or `maxProperties` there"
            }
            (true, Some(_)) => "or else lower `maxItems` or `maxProperties` around it",
            (true, None) => "lower `maxItems` or `maxProperties` around it",
        };
        let first = cheaper_run.map(|hint| hint + "\n").unwrap_or_default();
        Some(format!(
            "{first}the rule runs on up to {runs} values; {fewer_runs}, to allow at most {values}"
        ))
    }
}

pub(super) fn check_total(expenses: &[Expense], at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    let total = expenses
        .iter()
        .map(|expense| expense.cost.estimate)
        .fold(0, u64::saturating_add);
    let what = "x-kubernetes-validations estimated rule cost total for entire OpenAPIv3 schema";
    let Some(fault) = over_budget(what, total, Cost::SCHEMA_BUDGET) else {
        return;
    };
    let notable = Cost::SCHEMA_BUDGET / 100;
    let mut dearest: Vec<_> = expenses
        .iter()
        .filter(|expense| expense.cost.estimate >= notable)
        .collect();
    dearest.sort_by_key(|expense| Reverse(expense.cost.estimate));
    for expense in dearest.into_iter().take(NAMED) {
        let fault = forbidden(
            "contributed to estimated rule cost total exceeding cost limit for entire OpenAPIv3 schema").with_code(Code::SchemaTooCostly);
        // One that is over its own budget already has its hint.
        let has_hint = expense.cost.estimate > Cost::EXPRESSION_BUDGET;
        let fair_share =
            (Cost::SCHEMA_BUDGET / expenses.len() as u64).min(expense.cost.estimate - 1);
        out.push(
            expense.blame(fault.hint((!has_hint).then(|| expense.hint(fair_share)).flatten())),
        );
    }
    out.push(
        at.blame(
            fault
                .with_code(Code::SchemaTooCostly)
                .hint("`kindsmith lint --costs` lists what each rule costs".to_owned()),
        ),
    );
}

fn over_budget(what: &str, cost: u64, budget: u64) -> Option<Diagnostic> {
    const ADVICE: &str = "try simplifying the rule, or adding maxItems, maxProperties, and \
        maxLength where arrays, maps, and strings are declared";
    if cost <= budget {
        return None;
    }

    let factor = cost as f64 / budget as f64;
    let factor = if factor > 100.0 {
        "more than 100x".to_owned()
    } else if factor < 1.5 {
        format!("{factor:.6}x")
    } else {
        format!("{factor:.1}x")
    };
    let problem = format!("{what} exceeds budget by factor of {factor}");
    let summary = forbidden(&problem).message;
    Some(forbidden(format!("{problem} ({ADVICE})")).with_summary(summary))
}
