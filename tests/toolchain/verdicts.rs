//! The fixtures and the zoo, offline. Whatever is accepted, its Rust type reads and writes back.

use kindsmith::Registry;
use kindsmith_tests::{Cause, Fixture, fixtures, zoo};
use kindsmith_validate::Validator;

#[test]
fn each_fixture_gets_its_expected_verdict() {
    judge(
        &platform_schema::registry(),
        ["valid", "invalid", "updates"]
            .into_iter()
            .flat_map(fixtures),
    );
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
        let Fixture {
            name, old, object, ..
        } = &fixture;
        let validator = validators
            .iter()
            .find(|it| object["kind"] == it.definition().spec.names.kind)
            .unwrap();
        let verdict = old.as_ref().map_or_else(
            || validator.create(object.clone()),
            |old| validator.update(object.clone(), old.clone()),
        );
        fixture.assert_judged(&verdict.errors().map(Cause::from).collect::<Vec<_>>());

        let Some(stored) = verdict.object() else {
            continue;
        };
        let version = object["apiVersion"]
            .as_str()
            .unwrap()
            .rsplit('/')
            .next()
            .unwrap();
        let notes = &validator.definition().version(version).unwrap().notes;
        let round_trip = |object| {
            notes
                .round_trip(object)
                .unwrap()
                .unwrap_or_else(|error| panic!("{name}: {error}"))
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
