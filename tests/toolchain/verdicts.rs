//! The fixtures and the zoo, offline. Whatever is accepted, its Rust type reads and writes back.

use kindsmith::Registry;
use kindsmith::diagnostic::{Code, Path, Step};
use kindsmith::model::Definition;
use kindsmith_test::Cases;
use kindsmith_tests::{Cause, Fixture, fixtures, zoo};
use kindsmith_validate::coverage::{Demand, checks};
use kindsmith_validate::{Validator, Verdict};

const FOLDERS: [&str; 4] = ["valid", "invalid", "updates", "rules"];

#[test]
fn each_fixture_gets_its_result_and_each_rule_is_tested() {
    let registry = platform_schema::registry();
    let mut cases = Cases::new(&registry)
        .min_coverage(100.0)
        .allow(Code::UntestedBound);
    for folder in FOLDERS {
        cases = cases.path(format!("fixtures/{folder}"));
    }
    cases.assert();
}

#[test]
fn removing_or_negating_any_rule_makes_a_case_fail() {
    let fixtures: Vec<_> = FOLDERS.into_iter().flat_map(fixtures).collect();
    let mut mutants = 0;
    for kind in platform_schema::registry().build().kinds {
        let of_kind = |it: &&Fixture| it.object["kind"] == kind.spec.names.kind;
        let own: Vec<_> = fixtures.iter().filter(of_kind).collect();
        for (check, node) in checks(&kind) {
            let Demand::Rule(index) = check.demand else {
                continue;
            };
            let rule = &node.rules[index].rule;
            let negated = format!("!({rule})");
            let removed = format!("true || ({rule})");
            for mutant in [negated, removed] {
                let validator = Validator::new(with_text_at(&kind, &check.path(), &mutant));
                let fails = |fixture: &&Fixture| !passes(&validator, fixture);
                assert!(own.iter().any(fails), "{}: {mutant}", kind.spec.names.kind);
                mutants += 1;
            }
        }
    }
    assert!(mutants > 100, "{mutants}");
}

fn with_text_at(kind: &Definition, path: &Path, text: &str) -> Definition {
    let mut crd = serde_json::to_value(kind).unwrap();
    let slot = path
        .steps()
        .iter()
        .fold(&mut crd, |value, step| match step {
            Step::Key(key) => &mut value[key],
            Step::Index(index) => &mut value[index],
        });
    *slot = text.into();
    let mut changed: Definition = serde_json::from_value(crd).unwrap();
    changed.notes = kind.notes.clone();
    changed
}

fn verdict(validator: &Validator, fixture: &Fixture) -> Verdict {
    let object = fixture.object.clone();
    match (fixture.old.clone(), fixture.case.writes_status()) {
        (None, false) => validator.create(object),
        (Some(old), false) => validator.update(object, old),
        (Some(old), true) => validator.update_status(object, old),
        (None, true) => {
            let created = validator.create(object.clone());
            match created.object() {
                Some(old) => validator.update_status(object, old.clone()),
                None => created,
            }
        }
    }
}

fn passes(validator: &Validator, fixture: &Fixture) -> bool {
    let verdict = verdict(validator, fixture);
    let causes: Vec<_> = verdict.errors().map(Into::into).collect();
    fixture.case.check(&causes, verdict.object()).is_ok()
}

#[test]
fn rust_reads_each_accepted_fixture() {
    let fixtures = ["valid", "updates"].into_iter().flat_map(fixtures);
    judge(&platform_schema::registry(), fixtures);
}

#[test]
fn each_derived_shape_means_what_it_should() {
    judge(
        &zoo::registry(),
        zoo::cases().into_iter().map(|case| case.fixture),
    );
}

fn judge(registry: &Registry, fixtures: impl Iterator<Item = Fixture>) {
    let validators: Vec<_> = registry
        .build()
        .kinds
        .into_iter()
        .map(Validator::new)
        .collect();
    for fixture in fixtures {
        let Fixture { name, object, .. } = &fixture;
        let validator = validators
            .iter()
            .find(|it| object["kind"] == it.definition().spec.names.kind)
            .unwrap();
        let verdict = verdict(validator, &fixture);
        fixture.assert_judged(&verdict.errors().map(Cause::from).collect::<Vec<_>>());

        let Some(stored) = verdict.object() else {
            continue;
        };
        let (_, version) = object["apiVersion"]
            .as_str()
            .unwrap()
            .split_once('/')
            .unwrap();
        let version = validator.definition().version(version).unwrap();
        let round_trip = |object| {
            crate::round_trip(version, object).unwrap_or_else(|error| panic!("{name}: {error}"))
        };
        let written = round_trip(stored.clone());
        assert_eq!(
            written["spec"],
            round_trip(object.clone())["spec"],
            "{name}: reading applies the server's defaults"
        );
        assert_eq!(validator.create(written).errors().next(), None, "{name}");
    }
}
