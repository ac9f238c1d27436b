//! Mutations of the platform's examples get the same answer from the validator and from the server.

mod mutation;

use std::collections::BTreeSet;

use kindsmith::diagnostic::Reason;
use kindsmith::model::{Definition, Version};
use kindsmith_tests::{Answer, documents};
use kindsmith_validate::{Validator, Verdict};
use serde_json::{Value, json};

use self::mutation::Mutator;
use crate::SERVER;

const SEED: u64 = 2;
const MUTATIONS: usize = 2400;

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn mutations_get_the_servers_answer() {
    let server = &*SERVER;
    let kinds = platform_schema::registry().build().kinds;
    let examples = examples(&kinds);
    let mut mutator = Mutator::new(SEED);
    let (mut accepted, mut differences) = (0, Vec::new());
    for example in &examples {
        let stored = server.create(&example.object).accepted();
        for round in 0..MUTATIONS.div_ceil(examples.len()) {
            let mut mutant =
                mutator.mutated(&example.object, example.version.schema.as_ref().unwrap());
            let (verb, answer, verdict) = if round % 3 == 0 {
                (
                    "update",
                    server.dry_update(&mutant, &stored),
                    example
                        .installed
                        .update(mutant.clone(), example.object.clone()),
                )
            } else {
                mutant["metadata"]["name"] = "mutant".into();
                (
                    "create",
                    server.dry_create(&mutant),
                    example.installed.create(mutant.clone()),
                )
            };
            accepted += usize::from(verdict.is_valid());
            let difference = difference(&answer, &verdict).or_else(|| example.undecodable(&mutant));
            differences
                .extend(difference.map(|difference| format!("{verb} {mutant}\n{difference}")));
        }
        server
            .send("DELETE", &server.path(&stored), &json!({}))
            .accepted();
    }
    let shown = &differences[..differences.len().min(5)];
    assert!(
        shown.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        shown.join("\n\n")
    );
    assert!(
        (MUTATIONS / 10..MUTATIONS * 9 / 10).contains(&accepted),
        "{accepted} accepted is too one-sided"
    );
}

struct Example<'a> {
    object: Value,
    version: &'a Version,
    declared: Validator,
    /// The kind as the test server has it: without its webhook, so other versions lose fields in storage.
    installed: Validator,
}

fn examples(kinds: &[Definition]) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    for kind in kinds {
        let mut installed = kind.clone();
        installed.spec.conversion = None;
        for version in &kind.spec.versions {
            for mut object in version
                .notes
                .examples
                .iter()
                .flat_map(|example| documents(example.text))
            {
                object["metadata"] = json!({"name": format!("differential-{}", examples.len())});
                let [declared, installed] = [kind.clone(), installed.clone()].map(Validator::new);
                examples.push(Example {
                    object,
                    version,
                    declared,
                    installed,
                });
            }
        }
    }
    examples
}

impl Example<'_> {
    fn undecodable(&self, mutant: &Value) -> Option<String> {
        let (answer, _) = self.declared.create(mutant.clone()).into_parts();
        let error = self.version.notes.round_trip(answer?).unwrap().err()?;
        Some(format!(
            "accepted, but the Rust type cannot read it: {error}"
        ))
    }
}

fn difference(answer: &Answer, verdict: &Verdict) -> Option<String> {
    let agrees = match (answer.status, verdict.object()) {
        (..300, Some(object)) => without_metadata(object) == without_metadata(&answer.body),
        (400, None) => same_unknown_fields(answer, verdict),
        (422, None) => {
            let ours = verdict.errors().map(|error| {
                (
                    error.field.clone(),
                    error.reason.to_string(),
                    error.message.clone(),
                )
            });
            let theirs = answer
                .causes()
                .into_iter()
                .map(|cause| (cause.field, cause.reason, cause.message));
            BTreeSet::from_iter(ours) == BTreeSet::from_iter(theirs)
        }
        _ => false,
    };
    (!agrees).then(|| format!("server: {}\nours: {verdict:?}", answer.body))
}

/// The server stops at what it cannot decode, and we go on.
fn same_unknown_fields(answer: &Answer, verdict: &Verdict) -> bool {
    let said = answer.body["message"].as_str().unwrap();
    let Some((_, listed)) = said.split_once("strict decoding error: ") else {
        return verdict.errors().any(|error| said.ends_with(&error.message));
    };
    let ours = verdict
        .errors()
        .filter(|error| error.reason == Reason::UnknownField);
    ours.map(|error| &*error.message).collect::<BTreeSet<_>>() == listed.split(", ").collect()
}

fn without_metadata(object: &Value) -> Value {
    let mut object = object.clone();
    object["metadata"].take();
    object
}
