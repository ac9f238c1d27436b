//! What a rule is estimated to cost, what a run is charged, and how to fit the budget.

use kindsmith_cel::{Budget, EvalError, Options, Outcome, compile};
use serde_json::json;

use crate::{document, rule, shape_of, table};

const LIMIT: u64 = 10_000_000;

fn estimate(source: &str) -> String {
    rule(source).unwrap().cost().to_string()
}

#[test]
fn estimates() {
    table(
        "has(self.name) => 1
        self.minReplicas == 1 => 2
        self.name == self.name => 20
        self.name.contains('a') => 18
        self.name.matches('^[a-z]+$') => 36
        self.name in ['a', 'b'] => 14
        self.numbers.all(n, n > 0) => 38
        self.numbers.exists(n, n > 0) => 45
        self.numbers.exists_one(n, n > 0) => 32
        self.numbers.map(n, n).size() > 0 => 106
        self.labels.all(k, k.contains('a')) => 23
        self.labels.all(k, v, v.contains('a')) => 68
        self.name.replace('a', 'bb').contains('a') => 66
        self.name.replace('a'.replace('b', 'cc'), 'd').contains('a') => 51
        self.ports[0].tags.join(',').contains('a') => 80
        sets.equivalent(self.numbers, self.numbers) => 103
        self.?name.optMap(n, true).hasValue() => 18
        self.free.contains('a') => 314575
        ('a' + string(self.minReplicas)) != '' => 1844674407370955267",
        estimate,
    );
}

#[test]
fn a_variable_over_a_computed_list_has_the_size_of_self() {
    table("['a'].all(x, x.contains('a')) => 15", estimate);
}

#[test]
fn a_selection_in_a_body_overwrites_the_path_of_its_range() {
    table(
        "self.ports.all(p, p.tags.all(t, t != '')) => 111
        self.ports.all(p, p.tags.all(t, t != p.name)) => 5343",
        estimate,
    );
}

#[test]
fn charges() {
    table(
        "has(self.name) => 1
        self.minReplicas == 3 => 3
        self.name == self.name => 6
        self.minReplicas in [1, 2] => 2
        self.minReplicas in self.numbers => 7
        (true ? self.minReplicas : 0) > 0 => 2
        self.numbers.all(n, n > 0) => 18
        self.numbers.all(n, n < 0) => 10
        self.numbers.exists(n, n == 2) => 21
        self.numbers.exists_one(n, n == 2) => 12
        self.numbers.filter(n, n > 1) == [] => 35
        self.name.matches('^[a-z]+$') => 6
        self.?absent.hasValue() => 2",
        |source| {
            let mut budget = Budget::new(100);
            rule(source)
                .unwrap()
                .eval(&document(), None, &mut budget)
                .unwrap();
            (100 - budget.remaining()).to_string()
        },
    );
}

#[test]
fn a_run_stops_at_its_own_limit_or_at_the_budget() {
    let list = shape_of(json!({"type": "array", "items": {"type": "integer"}}));
    let program = compile(
        "self.all(x, sets.contains(self, self)) || true",
        &list,
        Options::default(),
    )
    .unwrap();
    let run =
        |items: usize, budget| program.eval(&json!(vec![1; items]), None, &mut Budget::new(budget));
    assert_eq!(run(99, LIMIT), Ok(Outcome::Holds));
    assert_eq!(run(100, LIMIT), Err(EvalError::CostLimit));
    assert_eq!(run(99, 1000), Err(EvalError::OutOfBudget));
}

#[test]
fn names_what_lacks_a_bound_and_one_that_fits() {
    let program = rule("self.free != 'short' && self.words.all(w, w.matches('^[a-z]+$'))").unwrap();
    assert_eq!(
        program
            .cost_advice(LIMIT)
            .map(|advice| advice.hint)
            .unwrap(),
        "`self.words` has no maxItems, `self.words[*]` has no maxLength; a bound of 2048 on each would fit"
    );
}

#[test]
fn advises_when_bounds_are_too_loose_or_cannot_help() {
    let hint = |source, limit| {
        rule(source)
            .unwrap()
            .cost_advice(limit)
            .map(|advice| advice.hint)
            .unwrap()
    };
    assert_eq!(
        hint("self.numbers.all(n, n > 0)", 30),
        "`self.numbers` has maxItems 7; a bound of at most 4 would fit"
    );
    assert!(
        hint("'a' + string(self.ratio) != ''", LIMIT).contains("no size for `string(self.ratio)`")
    );
}
