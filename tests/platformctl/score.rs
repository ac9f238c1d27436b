//! `platformctl to-score` and `from-score`.

use std::fs;

use insta::assert_snapshot;
use kindsmith_tests::{files_below, reference, workspace, yaml};
use serde_json::json;

use crate::sandbox::Run;
use crate::{Sandbox, example, stream, workload};

/// Runs `from-score` on a file whose container has the lines of `container`, followed by `rest`.
fn import(container: &[&str], rest: &str) -> Run {
    let container: String = container
        .iter()
        .map(|line| format!("    {line}\n"))
        .collect();
    let score = format!(
        "apiVersion: score.dev/v1b1\nmetadata:\n  name: shop\n\
         service:\n  ports:\n    web: {{port: 80, targetPort: 3000}}\n\
         containers:\n  app:\n    image: shop:1\n    \
         readinessProbe: {{httpGet: {{path: /up, port: 3000}}}}\n{container}{rest}"
    );
    Sandbox::new()
        .file("score.yaml", score)
        .run("from-score score.yaml --owner web")
}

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
                    env: [{name: A, value: '${resources.db.host} $(B) $$ $'}, {name: B}]},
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

#[test]
fn placeholders_are_resolved() {
    let container = [
        "resources: {requests: {cpu: '0.2'}}",
        "variables:",
        "  HOST: ${resources.db.host}",
        "  DB_PASSWORD: ${resources.db.password}",
        "  DSN: host=${resources.db.host}:${resources.db.port} user=${resources.db.username}",
        "  CACHE_URL: redis://${resources.cache.host}:${resources.cache.port}",
        "  API: http://${resources.backend.hostname}:${resources.backend.port}/${metadata.name}",
        "  PRICE: $$5 or $6",
    ];
    let resources = "resources:\n  db: {type: postgres}\n  \
        cache: {type: redis, class: default}\n  \
        backend: {type: service-port, params: {workload: orders, port: web}}\n  \
        public: {type: route, \
        params: {host: '${metadata.name}.example.com', path: /, port: web}}\n";
    let run = import(&container, resources);
    assert_snapshot!(run.stderr.clone() + &run.output());
}

#[test]
fn a_placeholder_that_cannot_be_resolved_is_an_error_at_its_place() {
    let container = [
        "args: ['--db=${resources.db.host}']",
        "variables:",
        "  DSN: postgres://me:${resources.db.password}@db",
        "  HOST: ${resources.absent.host}",
        "  OPEN: a ${metadata.name",
        "  SHELL: ${HOME}",
    ];
    assert_snapshot!(import(&container, "resources:\n  db: {type: postgres}\n").refusal(1));
}

#[test]
fn what_the_platform_does_not_allow_is_named_with_its_place() {
    let container = [
        "livenessProbe: {httpGet: {path: /live, port: 3001, scheme: HTTPS}}",
        "resources: {requests: {memory: 8Gi}, limits: {cpu: '1'}}",
        "files: {/etc/motd: {content: hello}}",
        "variables: {1ST: a, COUNT: 3}",
    ];
    let rest = "  sidecar: {image: 'proxy:1'}\n\
        resources:\n  queue: {type: amqp}\n  db: {type: postgres, id: shared}\n";
    assert_snapshot!(import(&container, rest).refusal(1));
}

#[test]
fn the_translator_judges_the_result_too() {
    let refusal = import(
        &["variables: {DB_HOST: elsewhere}"],
        "resources: {db: {type: postgres}}",
    )
    .refusal(1);
    assert!(
        refusal.contains("containers.app.variables.DB_HOST: DB_HOST is set by dependency db"),
        "{refusal}"
    );
}

#[test]
fn a_part_of_any_other_shape_is_never_a_crash_or_an_invalid_workload() {
    let score =
        yaml(&fs::read_to_string(workspace().join("generated/score/orders.score.yaml")).unwrap());
    let mut pointers = vec![String::new()];
    while let Some(pointer) = pointers.pop() {
        let keys = score
            .pointer(&pointer)
            .unwrap()
            .as_object()
            .into_iter()
            .flatten();
        pointers.extend(keys.map(|(key, _)| format!("{pointer}/{key}")));
        for other in [
            json!(null),
            json!(-1.5),
            json!("${"),
            json!([[]]),
            json!({ "": { "": 1 } }),
        ] {
            let mut mutated = score.clone();
            *mutated.pointer_mut(&pointer).unwrap() = other;
            let imported = platform::workload::score::import(&mutated, None, &Default::default());
            match imported.workload {
                Some(workload) => {
                    let verdict = platform::workload::admit(json!(workload));
                    assert!(verdict.is_valid(), "{mutated}");
                }
                None => assert!(
                    imported.findings.iter().any(|finding| finding.is_error()),
                    "{mutated}"
                ),
            }
        }
    }
}

#[test]
#[ignore = "needs the reference data: cargo xtask e2e"]
fn reference_samples_are_refused_with_positions() {
    for sample in files_below(&reference("formats/score/samples")) {
        let refusal = Sandbox::new()
            .pipe(fs::read(sample).unwrap(), "from-score -")
            .refusal(1);
        assert!(
            refusal.contains(".files: the platform does not allow this"),
            "{refusal}"
        );
        let findings = refusal
            .lines()
            .filter(|line| line.starts_with("error") || line.starts_with("warning"));
        assert_eq!(findings.count(), refusal.matches("--> -:").count());
    }
}

#[test]
fn placeholders_cannot_multiply_a_file() {
    let variables: serde_json::Value = (0..100)
        .map(|index| (format!("V{index}"), "${metadata.big}"))
        .collect();
    let score = json!({
        "apiVersion": "score.dev/v1b1",
        "metadata": { "name": "big", "big": "x".repeat(1 << 20) },
        "containers": { "main": { "image": "a:1", "variables": variables }, "n".repeat(300): {} },
    });
    let refusal = Sandbox::new()
        .pipe(score.to_string(), "from-score -")
        .refusal(1);
    assert!(refusal.contains("too much text") && refusal.contains("this name is too long"));
    assert!(refusal.len() < 100_000, "{} bytes", refusal.len());
}
