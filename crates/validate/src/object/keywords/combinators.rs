//! `anyOf`, `oneOf`, `allOf` and `not`.

use super::{Checks, walk};
use crate::cause::{self, Printed};
use crate::object::findings::Findings;
use crate::object::visit::Visit;
use crate::schema::{Combinators, Schema};

pub(super) fn check(branches: &Combinators, visit: Visit<'_>, findings: &mut Findings) -> Checks {
    // A branch is forgiven only with the value that it is on, never field by field.
    let visit = Visit { old: None, ..visit };
    let checks = any_of(&branches.any_of, visit, findings)
        + one_of(&branches.one_of, visit, findings)
        + all_of(&branches.all_of, visit, findings);
    if branches
        .not
        .as_ref()
        .is_some_and(|not| Trial::of(not, visit).passed)
    {
        refuse("must not validate the schema (not)", visit, findings);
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
        let mut findings = Findings::counting();
        let start = findings.mark();
        let checks = walk(Visit { schema, ..visit }, &mut findings);
        let passed = !findings.failed_since(start);
        Self {
            schema,
            passed,
            checks,
        }
    }

    /// The one that ran more checks, or the earlier on a tie.
    fn further(earlier: Option<Self>, later: Self) -> Option<Self> {
        earlier
            .filter(|earlier| earlier.checks >= later.checks)
            .or(Some(later))
    }
}

fn any_of(branches: &[Schema], visit: Visit<'_>, findings: &mut Findings) -> Checks {
    let mut closest = None;
    for trial in branches.iter().map(|branch| Trial::of(branch, visit)) {
        if trial.passed {
            return trial.checks;
        }
        closest = Trial::further(closest, trial);
    }
    explain(
        closest,
        "must validate at least one schema (anyOf)",
        visit,
        findings,
    )
}

fn one_of(branches: &[Schema], visit: Visit<'_>, findings: &mut Findings) -> Checks {
    const DEMAND: &str = "must validate one and only one schema (oneOf)";
    let (mut closest, mut passed, mut checks) = (None, 0, 0);
    for trial in branches.iter().map(|branch| Trial::of(branch, visit)) {
        if trial.passed {
            (passed, checks) = (passed + 1, trial.checks);
        }
        closest = Trial::further(closest, trial);
    }
    match passed {
        0 if closest.is_some() => explain(
            closest,
            &format!("{DEMAND}. Found none valid"),
            visit,
            findings,
        ),
        0 | 1 => checks,
        _ => {
            refuse(
                &format!("{DEMAND}. Found {passed} valid alternatives"),
                visit,
                findings,
            );
            0
        }
    }
}

fn all_of(branches: &[Schema], visit: Visit<'_>, findings: &mut Findings) -> Checks {
    const DEMAND: &str = "must validate all the schemas (allOf)";
    let (mut failed, mut checks) = (0, 0);
    for schema in branches {
        let start = findings.mark();
        checks += walk(Visit { schema, ..visit }, findings);
        failed += usize::from(findings.failed_since(start));
    }
    match failed {
        0 => {}
        _ if failed < branches.len() => refuse(DEMAND, visit, findings),
        _ => refuse(&format!("{DEMAND}. None validated"), visit, findings),
    }
    checks
}

/// Reports that no branch passed, with the faults of the closest one.
fn explain(
    closest: Option<Trial<'_>>,
    demand: &str,
    visit: Visit<'_>,
    findings: &mut Findings,
) -> Checks {
    let Some(Trial { schema, checks, .. }) = closest else {
        return 0;
    };
    refuse(demand, visit, findings);
    if findings.is_recording() {
        walk(Visit { schema, ..visit }, findings);
    }
    checks
}

fn refuse(demand: &str, visit: Visit<'_>, findings: &mut Findings) {
    findings.error(|| {
        let path = visit.place.path();
        let detail = format!("{} {demand}", path.to_string().printed());
        cause::invalid("", detail).at(path).field("")
    });
}
