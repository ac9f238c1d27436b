//! Built-in kinds: the validator refuses nothing that the server takes, and most of the rest.

mod mutation;

use kindsmith_builtin::BuiltinValidator;
use kindsmith_tests::{Answer, Cause, Server, builtin, documents};
use kindsmith_validate::{Release, Verdict};
use serde_json::{Value, json};

use self::mutation::Mutator;

const SEED: u64 = 17;
const MUTATIONS: usize = 2400;
const NAMESPACE: &str = "builtin";

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn mutations_get_no_false_refusal_and_few_are_missed() {
    let server = Server::connect();
    let release = release_of(&server);
    let validator = BuiltinValidator::new(release.into());
    let namespace =
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}});
    server.create(&namespace).accepted();

    let manifests = builtin::manifests();
    let size = |manifest: &Value| manifest.to_string().len();
    let total_size: usize = manifests.iter().map(size).sum();
    let mut mutator = Mutator::new(SEED, release);
    let mut tally = Tally::default();
    for mut manifest in manifests {
        let rounds = MUTATIONS * size(&manifest) / total_size;
        manifest["metadata"]["namespace"] = NAMESPACE.into();
        let stored = server.create(&manifest).accepted();
        let path = server.path(&stored);
        let (collection, _) = path.rsplit_once('/').unwrap();
        // The server adds to a Job what its manifest lacks, and wants it back in an update.
        let is_replaceable = server.dry_update(&manifest, &stored).status < 300;
        let old = if is_replaceable { &manifest } else { &stored };

        let mut new = manifest.clone();
        new["metadata"]["name"] = "mutant".into();
        for round in 0..rounds {
            if round % 4 == 0 {
                let mut mutant = mutator.mutated(old);
                mutant["metadata"] = old["metadata"].clone();
                let answer = server.dry_update(&mutant, &stored);
                tally.add(&mutant, &answer, &validator.update(&mutant, old));
            } else {
                let mutant = mutator.mutated(&new);
                let url = format!("{collection}?fieldValidation=Strict&dryRun=All");
                let answer = server.send("POST", &url, &mutant);
                tally.add(&mutant, &answer, &validator.create(&mutant));
            }
        }
        server.send("DELETE", &path, &json!({})).accepted();
    }

    let Tally {
        accepted,
        caught,
        in_its_words,
        ..
    } = tally;
    let refused = caught + tally.missed.len();
    println!(
        "{release}: {accepted} accepted, {refused} refused, {caught} caught, {in_its_words} in its words"
    );
    assert!(
        tally.false_refusals.is_empty(),
        "{:#?}",
        tally.false_refusals
    );
    assert!(caught * 10 >= refused * 9, "missed: {:#?}", tally.missed);
    assert!(in_its_words * 10 >= caught * 8);
    assert!(accepted > MUTATIONS / 10 && refused > MUTATIONS / 10);
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn the_server_gives_each_case_its_verdict() {
    let server = Server::connect();
    let release = release_of(&server);
    let cases = builtin::cases().into_iter();
    for case in cases.filter(|case| case.kubernetes.releases().any(|it| it == release)) {
        let fixture = case.fixture;
        fixture.assert_among(&server.judge(&fixture).causes());
    }
    for mut example in documents(kindsmith_builtin::EXAMPLES) {
        example["metadata"]["name"] = "example".into();
        server.dry_create(&example).accepted();
    }
}

fn release_of(server: &Server) -> Release {
    let version = server.get("/version").accepted();
    Release::new(version["minor"].as_str().unwrap().parse().unwrap())
}

#[derive(Default)]
struct Tally {
    accepted: usize,
    caught: usize,
    /// How many of the caught have only errors that the server has too.
    in_its_words: usize,
    missed: Vec<String>,
    false_refusals: Vec<String>,
}

impl Tally {
    fn add(&mut self, mutant: &Value, answer: &Answer, verdict: &Verdict) {
        let ours: Vec<_> = verdict.errors().map(Cause::from).collect();
        let theirs = answer.causes();
        match (&theirs[..], &ours[..]) {
            ([], []) => self.accepted += 1,
            ([], _) => self.false_refusals.push(format!("{ours:?} in {mutant}")),
            ([first, ..], []) => self.missed.push(format!("{first:?}")),
            ([first, ..], _) => {
                self.caught += 1;
                // The server stops at what it cannot decode, and we go on.
                let agrees = match answer.status {
                    400 => ours.iter().any(|it| first.message.contains(&it.message)),
                    _ => ours.iter().all(|it| theirs.contains(it)),
                };
                self.in_its_words += usize::from(agrees);
            }
        }
    }
}
