//! `platformctl to-score`.

use std::fs;

use insta::assert_snapshot;
use kindsmith_tests::{workspace, yaml};

use crate::{Sandbox, example, stream, workload};

#[test]
fn to_score_writes_what_the_generator_does_and_names_each_loss() {
    let sandbox = Sandbox::new();
    let names = ["orders", "sessions", "storefront"];
    for name in names.iter().chain(&["billing-v1alpha1"]) {
        sandbox.file(&format!("in/{name}.yaml"), example(name));
    }
    let run = sandbox.run("to-score in --out out/score");
    let warnings: Vec<_> = run
        .stderr
        .lines()
        .filter(|line| line.starts_with("warning"))
        .collect();
    assert_snapshot!(warnings.join("\n") + "\n" + &run.output());
    for name in names.map(|name| format!("score/{name}.score.yaml")) {
        let [written, generated] = [sandbox.path().join("out"), workspace().join("generated")]
            .map(|root| yaml(&fs::read_to_string(root.join(&name)).unwrap()));
        assert_eq!(written, generated);
    }
}

#[test]
fn what_score_refuses_writes_no_file() {
    let sandbox = Sandbox::new();
    let mut elsewhere = workload("fine", "");
    elsewhere["metadata"]["namespace"] = "other".into();
    let clash = "route: {host: a.example}, dependencies: [{name: route, type: redis}]";
    let workloads = [
        workload("fine", ""),
        workload("x", ""),
        workload("clash", clash),
        elsewhere,
    ];
    let refusal = sandbox
        .pipe(stream(&workloads), "to-score - --out out")
        .refusal(1);
    for expected in [
        r#"refuses the name "x""#,
        "already taken",
        "Score has no namespaces",
    ] {
        assert!(refusal.contains(expected), "{refusal}");
    }
    assert!(!sandbox.path().join("out").exists());
}

#[test]
fn the_round_trip_returns_what_score_can_hold() {
    let everything = "size: large, route: {host: a.example, path: /a$b},
        container: {command: [sh, -c], args: ['${HOME} $$'], healthPath: /up,
                    liveness: {type: http, path: /alive, headers: [{name: A, value: b}]},
                    env: [{name: Z, value: '${A:-${B}} $$(MAIN_DB_HOST)'},
                          {name: A, value: '${resources.db.host} $(B) $$ $'}, {name: B},
                          {name: DSN, value: '$(MAIN_DB_PASSWORD)@$(MAIN_DB_HOST)'},
                          {name: PEER_URL, value: 'http://peer:81/v1'}]},
        extraServicePort: 81,
        dependencies: [{name: cache, type: redis}, {name: main-db, type: postgres},
                       {name: peer, type: workload}]";
    let examples = ["orders", "sessions", "storefront"].map(|name| yaml(&example(name)));
    for config in [
        "{}",
        "{servicePort: 8000, sizes: {medium: {cpuRequest: 300m}}}",
    ] {
        for original in examples.iter().chain([&workload("everything", everything)]) {
            let sandbox = Sandbox::new();
            sandbox
                .file("in", original.to_string())
                .file("config", config);
            sandbox
                .run("to-score in --out out --platform config")
                .output();
            let back = sandbox.run("from-score out --owner team --platform config");
            assert_eq!(back.stderr, "");

            let mut expected = sandbox.run("convert in --to v1beta1").objects();
            let spec = expected[0]["spec"].as_object_mut().unwrap();
            spec.retain(|field, _| field != "scaling" && field != "overrides");
            spec["owner"] = "team".into();
            assert_eq!(back.objects(), expected);
        }
    }
}
