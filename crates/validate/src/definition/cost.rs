//! The budgets for the estimated cost of rules.

use std::cmp::Reverse;

use kindsmith::diagnostic::{Code, CostFix, Diagnostic, Path};
use kindsmith_cel::{Program, Purpose, Shape};

use super::crd_path::CrdPath;
use super::size::MAX_REQUEST;
use crate::cause::forbidden;

/// How many of the costliest expressions are named when a schema is over budget.
const MAX_CONTRIBUTORS: usize = 4;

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
pub(super) struct Cardinality(Option<u64>);

impl Cardinality {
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
pub(super) struct CostedExpression {
    pub(super) cost: Cost,
    field: String,
    program: Program,
    purpose: Purpose,
    cardinality: Cardinality,
    runs: u64,
}

impl CostedExpression {
    pub(super) fn new(
        source: &str,
        program: Program,
        purpose: Purpose,
        cardinality: Cardinality,
        shape: &Shape,
        at: &CrdPath<'_>,
    ) -> Self {
        let runs = match purpose {
            Purpose::Rule => cardinality
                .0
                .unwrap_or(MAX_REQUEST as u64 / (shape.min_size() + 1)),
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
            cardinality,
            runs,
        }
    }

    /// The error, if this expression alone is over budget.
    pub(super) fn fault(&self) -> Option<Diagnostic> {
        let what = match self.purpose {
            Purpose::Rule => "estimated rule cost",
            Purpose::Message => "estimated messageExpression cost",
        };
        let fault = over_budget(what, self.cost.estimate, Cost::EXPRESSION_BUDGET)?
            .with_code(Code::RuleTooCostly);
        Some(self.locate(self.advised(fault, Cost::EXPRESSION_BUDGET)))
    }

    fn locate(&self, fault: Diagnostic) -> Diagnostic {
        fault.at(self.cost.path.clone()).field(&self.field)
    }

    /// Adds to `fault` how to bring the cost down to `budget`: by cheaper runs, or by fewer.
    fn advised(&self, mut fault: Diagnostic, budget: u64) -> Diagnostic {
        let runs = self.runs.max(1);
        let cost_per_run = self.program.cost().max(1);
        let is_bounded = self.cardinality.0.is_some();
        let assumed_runs = if is_bounded {
            runs
        } else {
            runs.min(USUAL_ITEMS)
        };

        let budget_per_run = budget / assumed_runs;
        let cheaper_run = if cost_per_run > budget_per_run {
            self.program.cost_advice(budget_per_run)
        } else {
            None
        };
        let affordable_runs = if cheaper_run.is_some() && !is_bounded {
            assumed_runs
        } else {
            budget / cost_per_run
        };

        let mut lines = Vec::new();
        let mut fix = CostFix::default();
        if runs > 1 && affordable_runs > 0 {
            let fewer_runs = if !is_bounded {
                "a list or map around it has no bound: set `maxItems` or `maxProperties` there"
            } else if cheaper_run.is_some() {
                "or else lower `maxItems` or `maxProperties` around it"
            } else {
                "lower `maxItems` or `maxProperties` around it"
            };
            lines.push(format!(
                "the rule runs on up to {runs} values; {fewer_runs}, \
                 to allow at most {affordable_runs}"
            ));
            // With bounds around it already, cheaper runs are enough by themselves.
            fix.max_runs = (!is_bounded || cheaper_run.is_none()).then_some(affordable_runs);
        }
        if let Some(advice) = cheaper_run {
            lines.insert(0, advice.hint);
            fix.sizes = advice.sizes;
        }

        if !lines.is_empty() {
            fault.hint = Some(lines.join("\n"));
            fault.cost_fix = Some(Box::new(fix));
        }
        fault
    }
}

/// Checks the cost of a whole schema, and names the expressions that contribute most.
pub(super) fn check_total(
    costed: &[CostedExpression],
    at: &CrdPath<'_>,
    out: &mut Vec<Diagnostic>,
) {
    let total = costed
        .iter()
        .map(|expression| expression.cost.estimate)
        .fold(0, u64::saturating_add);
    let what = "x-kubernetes-validations estimated rule cost total for entire OpenAPIv3 schema";
    let Some(fault) = over_budget(what, total, Cost::SCHEMA_BUDGET) else {
        return;
    };

    let notable = Cost::SCHEMA_BUDGET / 100;
    let mut costliest: Vec<_> = costed
        .iter()
        .filter(|expression| expression.cost.estimate >= notable)
        .collect();
    costliest.sort_by_key(|expression| Reverse(expression.cost.estimate));
    for expression in costliest.into_iter().take(MAX_CONTRIBUTORS) {
        let mut fault = forbidden(
            "contributed to estimated rule cost total exceeding \
             cost limit for entire OpenAPIv3 schema",
        )
        .with_code(Code::SchemaTooCostly);
        // One that is over its own budget already has its hint.
        if expression.cost.estimate <= Cost::EXPRESSION_BUDGET {
            let equal_share = Cost::SCHEMA_BUDGET / costed.len() as u64;
            fault = expression.advised(fault, equal_share.min(expression.cost.estimate - 1));
        }
        out.push(expression.locate(fault));
    }

    let hint = "`kindsmith lint --costs` lists what each rule costs".to_owned();
    out.push(at.locate(fault.with_code(Code::SchemaTooCostly).hint(hint)));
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
