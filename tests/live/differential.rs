//! Mutations of the platform's examples get the same answer from the validator and the server.

pub(crate) mod mutation;

use std::collections::BTreeSet;

use kindsmith::diagnostic::Reason;
use kindsmith::model::{Definition, Version};
use kindsmith_tests::{Answer, Cause, documents};
use kindsmith_validate::{Validator, Verdict};
use serde_json::{Value, json};

use self::mutation::Mutator;
use crate::SERVER;

const SEED: u64 = 2;
const MUTATIONS: usize = 2400;

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn mutations_get_the_servers_answer() {
    let kinds = platform_schema::registry().build().kinds;
    let examples = examples(&kinds);
    let mut mutator = Mutator::new(SEED);
    let mut accepted = 0;
    let mut differences = Vec::new();
    for example in &examples {
        let schema = example.version.schema.as_ref().unwrap();
        let stored = SERVER.create(&example.object).accepted();
        for round in 0..MUTATIONS.div_ceil(examples.len()) {
            let mut mutant = mutator.mutated(&example.object, schema);
            let (verb, answer, verdict) = if round % 3 == 0 {
                let old = example.object.clone();
                let verdict = example.installed.update(mutant.clone(), old);
                ("update", SERVER.dry_update(&mutant, &stored), verdict)
            } else {
                mutant["metadata"]["name"] = "mutant".into();
                let verdict = example.installed.create(mutant.clone());
                ("create", SERVER.dry_create(&mutant), verdict)
            };

            if verdict.is_valid() {
                accepted += 1;
            }
            let difference = difference(&answer, &verdict).or_else(|| example.undecodable(&mutant));
            if let Some(difference) = difference {
                differences.push(format!("{verb} {mutant}\n{difference}"));
            }
        }
        SERVER
            .send("DELETE", &SERVER.path(&stored), &json!({}))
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
    /// The kind as the test server has it. Without a webhook, other versions lose fields there.
    installed: Validator,
}

fn examples(kinds: &[Definition]) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    for kind in kinds {
        let mut installed = kind.clone();
        installed.spec.conversion = None;
        for version in &kind.spec.versions {
            let files = version.notes.examples.iter();
            for mut object in files.flat_map(|example| documents(example.text)) {
                object["metadata"] = json!({"name": format!("differential-{}", examples.len())});
                examples.push(Example {
                    object,
                    version,
                    declared: Validator::new(kind.clone()),
                    installed: Validator::new(installed.clone()),
                });
            }
        }
    }
    examples
}

impl Example<'_> {
    /// A complaint if the schema accepts `mutant` but serde does not.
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
            let ours: BTreeSet<_> = verdict.errors().map(Cause::from).collect();
            ours == BTreeSet::from_iter(answer.causes())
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
