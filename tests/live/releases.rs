//! The validator beside a server of any release. `cargo xtask parity` runs these on each.

use std::thread;

use kindsmith_tests::releases::{Case, Subresource, cases, crd_with};
use kindsmith_tests::{Answer, Cause, Server};
use kindsmith_validate::definition::{self, Cost};
use kindsmith_validate::{Kubernetes, Verdict};
use serde_json::{Value, json};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/// Rules whose estimates go through what differs between releases.
const COSTED_RULES: &[&str] = &[
    "self.words.all(w, w.contains(self.name))",
    "self.words.map(w, w + w).all(w, w.matches('^a+$'))",
    "self.words.filter(w, w != '')[0].contains('a')",
    "self.words.all(w, w != '') == self.numbers.exists(n, n > 0)",
    "self.ports.all(p, p.tags.all(t, t != p.name && self.labels[t].contains(p.name)))",
    "self.ports.exists_one(p, self.ports.all(q, q.name == p.name))",
    "self.labels.all(k, self.labels[k].startsWith(k))",
    "self.labels.all(k, v, v.contains(k))",
    "self.?name.optMap(n, n.contains('abc')).orValue(true)",
    "(self.name == '' ? self.words : ['a', 'b']).size() > 0",
    "dyn(self.name).size() > 0 && type(self.surge) == int",
    "isQuantity(self.name) && quantity(self.name).isInteger()",
    "url(self.name) == url(self.name)",
    "isIP(self.name) && cidr(self.name).containsCIDR(self.name)",
    "matches(self.name, '^[a-z]+$')",
    "self.name.split(',').all(w, w.size() > 0)",
    "self.words.join(',').contains('a') && sets.contains(self.words, ['a'])",
    "self.numbers.sort() == self.numbers",
    "self.words.sort().size() > 0",
    "self.words.distinct().size() == self.words.size()",
    "self.numbers.reverse().all(n, n > 0)",
    "self.numbers.slice(1, 4).all(n, n > 0)",
    "self.numbers.slice(1, self.numbers.size()).size() > 0",
    "self.ports.map(p, p.tags).flatten().size() > 0",
    "self.ports.map(p, p.tags).flatten(2).size() > 0",
    "lists.range(12).all(n, n >= 0)",
    "self.ports.sortBy(p, p.name).size() > 0",
    "self.numbers.sortBy(n, -n).all(n, n > 0)",
];

fn release_of(server: &Server) -> Kubernetes {
    let version = server.get("/version").accepted();
    version["gitVersion"].as_str().unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn the_server_judges_each_case_as_we_do() {
    let server = Server::connect();
    let release = release_of(&server);
    let cases = cases();
    let differences: Vec<_> = thread::scope(|scope| {
        let server = &server;
        let ask = |case| scope.spawn(move || difference(case, server, release));
        let threads: Vec<_> = cases.iter().map(ask).collect();
        let results = threads.into_iter().map(|thread| thread.join().unwrap());
        results.flatten().collect()
    });
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}

/// How the server's answers to `case` differ from ours.
fn difference(case: &Case, server: &Server, release: Kubernetes) -> Option<String> {
    // The words for a rule that does not compile hold a dump of Go's.
    let fields = |causes: Vec<Cause>| Vec::from_iter(sorted(causes).into_iter().map(|it| it.field));
    let ours = Vec::from_iter(case.definition_errors(release).iter().map(Cause::from));
    let theirs = dry_install(server, &case.crd()).causes();
    if fields(ours.clone()) != fields(theirs.clone()) {
        return Some(format!("{case:?}\nours: {ours:?}\ntheirs: {theirs:?}"));
    }
    let verdict = case.verdict(release).filter(|_| ours.is_empty())?;

    let answer = write(case, server);
    (!agree(case, &verdict, &answer))
        .then(|| format!("{case:?}\nours: {verdict:?}\ntheirs: {answer:?}"))
}

fn agree(case: &Case, verdict: &Verdict, answer: &Answer) -> bool {
    match (verdict.object(), answer.status) {
        // The answer to a write to the scale is a `Scale`, which leaves out a count of 0.
        (Some(ours), 200) if case.to == Some(Subresource::Scale) => {
            ours["spec"]["replicas"] == answer.body["spec"]["replicas"].as_i64().unwrap_or(0)
        }
        (Some(ours), 200 | 201) => ["spec", "status"]
            .iter()
            .all(|key| ours[key] == answer.body[key]),
        // A request that cannot be decoded has no causes.
        (None, 400) => true,
        (None, 422) => {
            sorted(verdict.errors().map(Cause::from).collect()) == sorted(answer.causes())
        }
        _ => false,
    }
}

fn sorted(mut causes: Vec<Cause>) -> Vec<Cause> {
    causes.sort();
    causes.dedup();
    causes
}

fn dry_install(server: &Server, crd: &Value) -> Answer {
    server.send("POST", &format!("{CRDS}?dryRun=All"), crd)
}

/// Installs the kind of `case`, and makes its write as a dry run.
fn write(case: &Case, server: &Server) -> Answer {
    let mut new = case.new_object().unwrap();
    let Some(old) = case.old_object() else {
        server.install(&case.crd());
        return server.dry_create(&new);
    };

    let stored = store_unchecked(old, case, server);
    new["metadata"]["resourceVersion"] = stored["metadata"]["resourceVersion"].clone();
    let subresource = match case.to {
        Some(Subresource::Status) => "/status",
        Some(Subresource::Scale) => "/scale",
        None => "",
    };
    let path = format!("{}{subresource}", server.path(&stored));
    server.send(
        "PUT",
        &format!("{path}?dryRun=All&fieldValidation=Strict"),
        &new,
    )
}

/// Stores `old` under a schema that takes anything, and then installs that of `case`.
fn store_unchecked(mut old: Value, case: &Case, server: &Server) -> Value {
    let anything = json!({"x-kubernetes-preserve-unknown-fields": true});
    server.install(&crd_with(
        case.index,
        json!({"spec": anything, "status": anything}),
    ));
    old["metadata"] = json!({"name": old["metadata"]["name"]});
    let stored = server.create(&old).accepted();

    let crd = case.crd();
    let path = format!("{CRDS}/{}", crd["metadata"]["name"].as_str().unwrap());
    let patch =
        json!([{"op": "replace", "path": "/spec/versions", "value": crd["spec"]["versions"]}]);
    server
        .request(
            "PATCH",
            &path,
            "application/json-patch+json",
            patch.to_string(),
        )
        .accepted();
    let path = server.path(&stored);
    Server::wait_until("the schema is in force", || {
        server.get(&path).body["current"] == true
    });
    stored
}

/// Each rule is repeated until it is just over budget, where the server's error gives its cost away.
#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn the_server_estimates_each_rule_as_we_do() {
    let server = Server::connect();
    let release = release_of(&server);
    let mut differences = Vec::new();
    for rule in COSTED_RULES {
        let once = definition::parse(&crd_running(rule, 1)).unwrap();
        let cost = definition::costs_on(&once, release).pop();
        let runs = cost.map_or(1, |cost| Cost::EXPRESSION_BUDGET / cost.estimate + 1);

        let crd = crd_running(rule, runs);
        let ours = definition::lint_on(&crd, release);
        let ours = sorted(ours.iter().map(Cause::from).collect());
        let theirs = sorted(dry_install(&server, &crd).causes());
        let are_alike = |(ours, theirs): (&Cause, &Cause)| {
            ours == theirs || ours.reason == "FieldValueInvalid" && ours.reason == theirs.reason
        };
        if ours.len() != theirs.len() || !ours.iter().zip(&theirs).all(are_alike) {
            differences.push(format!("{rule}\nours: {ours:?}\ntheirs: {theirs:?}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
}

/// A definition in which `rule` can run so many times.
fn crd_running(rule: &str, runs: u64) -> Value {
    let text = |length: u32| json!({"type": "string", "maxLength": length});
    let list = |item: Value, count: u64| json!({"type": "array", "items": item, "maxItems": count});
    let port =
        json!({"type": "object", "properties": {"name": text(17), "tags": list(text(31), 3)}});
    let item = json!({
        "type": "object",
        "x-kubernetes-validations": [{"rule": rule}],
        "properties": {
            "name": text(40),
            "surge": {"x-kubernetes-int-or-string": true, "maxLength": 9},
            "words": list(text(23), 5),
            "numbers": list(json!({"type": "integer"}), 7),
            "ports": list(port, 6),
            "labels": {"type": "object", "additionalProperties": text(22), "maxProperties": 4},
        },
    });
    crd_with(usize::MAX, json!({"spec": list(item, runs)}))
}
