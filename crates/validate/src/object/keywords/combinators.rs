//! `anyOf`, `oneOf`, `allOf` and `not`.

use super::{Checks, walk};
use crate::cause::{self, Printed};
use crate::object::collector::Collector;
use crate::object::visit::Visit;
use crate::schema::{Combinators, Schema};

pub(super) fn check(branches: &Combinators, visit: Visit<'_>, collector: &mut Collector) -> Checks {
    // Ratcheting applies to the value that the branches are on, never to the fields inside it.
    let visit = visit.without_old();
    let checks = any_of(&branches.any_of, visit, collector)
        + one_of(&branches.one_of, visit, collector)
        + all_of(&branches.all_of, visit, collector);
    if let Some(not) = &branches.not
        && Trial::of(not, visit).passed
    {
        refuse("must not validate the schema (not)", visit, collector);
    }
    checks
}

/// How a value did against one branch.
#[derive(Clone, Copy)]
struct Trial<'a> {
    schema: &'a Schema,
    passed: bool,
    checks: Checks,
}

impl<'a> Trial<'a> {
    fn of(schema: &'a Schema, visit: Visit<'_>) -> Self {
        let mut collector = Collector::counting();
        let start = collector.mark();
        let checks = walk(Visit { schema, ..visit }, &mut collector);
        let passed = !collector.failed_since(start);
        Self {
            schema,
            passed,
            checks,
        }
    }

    /// The one that came closer to passing: it ran more checks, or is the earlier on a tie.
    fn closer(earlier: Option<Self>, later: Self) -> Self {
        match earlier {
            Some(earlier) if earlier.checks >= later.checks => earlier,
            _ => later,
        }
    }
}

fn any_of(branches: &[Schema], visit: Visit<'_>, collector: &mut Collector) -> Checks {
    let mut closest = None;
    for trial in branches.iter().map(|branch| Trial::of(branch, visit)) {
        if trial.passed {
            return trial.checks;
        }
        closest = Some(Trial::closer(closest, trial));
    }
    explain(
        closest,
        "must validate at least one schema (anyOf)",
        visit,
        collector,
    )
}

fn one_of(branches: &[Schema], visit: Visit<'_>, collector: &mut Collector) -> Checks {
    const DEMAND: &str = "must validate one and only one schema (oneOf)";
    let mut closest = None;
    let mut passed = 0;
    let mut checks = 0;
    for trial in branches.iter().map(|branch| Trial::of(branch, visit)) {
        if trial.passed {
            passed += 1;
            checks = trial.checks;
        }
        closest = Some(Trial::closer(closest, trial));
    }

    if passed == 1 || branches.is_empty() {
        return checks;
    }
    if passed == 0 {
        let demand = format!("{DEMAND}. Found none valid");
        return explain(closest, &demand, visit, collector);
    }
    let demand = format!("{DEMAND}. Found {passed} valid alternatives");
    refuse(&demand, visit, collector);
    0
}

fn all_of(branches: &[Schema], visit: Visit<'_>, collector: &mut Collector) -> Checks {
    const DEMAND: &str = "must validate all the schemas (allOf)";
    let mut failed = 0;
    let mut checks = 0;
    for schema in branches {
        let start = collector.mark();
        checks += walk(Visit { schema, ..visit }, collector);
        failed += usize::from(collector.failed_since(start));
    }

    if failed == 0 {
        return checks;
    }
    if failed < branches.len() {
        refuse(DEMAND, visit, collector);
    } else {
        refuse(&format!("{DEMAND}. None validated"), visit, collector);
    }
    checks
}

/// Reports that no branch passed, with the faults of the closest one.
fn explain(
    closest: Option<Trial<'_>>,
    demand: &str,
    visit: Visit<'_>,
    collector: &mut Collector,
) -> Checks {
    let Some(Trial { schema, checks, .. }) = closest else {
        return 0;
    };
    refuse(demand, visit, collector);
    if collector.is_recording() {
        walk(Visit { schema, ..visit }, collector);
    }
    checks
}

fn refuse(demand: &str, visit: Visit<'_>, collector: &mut Collector) {
    collector.error(|| {
        let path = visit.trail.path();
        let detail = format!("{} {demand}", path.to_string().printed());
        cause::invalid("", detail).at(path).field("")
    });
}
