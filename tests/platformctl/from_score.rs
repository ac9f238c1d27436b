//! `platformctl from-score`.

use std::fs;

use insta::assert_snapshot;
use kindsmith_tests::{files_below, reference, workspace, yaml};
use serde_json::{Value, json};

use crate::sandbox::Run;
use crate::{Sandbox, pick, workload};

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

/// A Score file whose one container has the YAML fields in `container`, and which has one port.
fn file(container: &str, resources: &str) -> String {
    format!(
        "apiVersion: score.dev/v1b1\nmetadata: {{name: app}}\n\
         containers: {{app: {{{container}}}}}\n\
         service: {{ports: {{grpc: {{port: 9555}}}}}}\nresources: {{{resources}}}\n"
    )
}

fn from_score(score: &str, flags: &str) -> Run {
    Sandbox::new().pipe(
        score,
        format!("from-score - --owner web {flags}").trim_end(),
    )
}

/// The objects of the Workload that `run` printed.
fn rendered(run: Run) -> Vec<Value> {
    Sandbox::new().pipe(run.output(), "render -").objects()
}

fn container_of(run: Run) -> Value {
    pick(&rendered(run), "Deployment/app")["spec"]["template"]["spec"]["containers"][0].clone()
}

fn variable_names(container: &Value) -> Vec<&str> {
    let env = container["env"].as_array().unwrap().iter();
    env.map(|it| it["name"].as_str().unwrap()).collect()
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
        "  DSN: postgres://me:${resources.db.secret}@db",
        "  HOST: ${resources.absent.host}",
        "  TEAM: a ${metadata.team}",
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
        resources:\n  queue: {type: amqp}\n  db: {type: postgres, id: shared, clas: big}\n";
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
        "containers": { "main": { "image": "a:1", "variables": variables }, "n".repeat(5000): {} },
    });
    let refusal = Sandbox::new()
        .pipe(score.to_string(), "from-score -")
        .refusal(1);
    assert!(refusal.contains("too much text") && refusal.contains("this name is too long"));
    assert!(refusal.len() < 100_000, "{} bytes", refusal.len());
}

#[test]
fn a_password_comes_from_its_secret() {
    let container = "image: 'a:1', variables: {
        PGPASSWORD: '${resources.db.password}', DSN: 'me:${resources.db.password}@db'}";
    let score = file(&container.replace('\n', ""), "db: {type: postgres}");
    let env = &container_of(from_score(&score, ""))["env"];
    let secret = json!({ "secretKeyRef": { "name": "app-db", "key": "password" } });
    assert_eq!(
        env[0],
        json!({ "name": "DB_PASSWORD", "valueFrom": secret })
    );
    assert_eq!(
        env[1],
        json!({ "name": "PGPASSWORD", "value": "$(DB_PASSWORD)" })
    );
    assert_eq!(
        env[2],
        json!({ "name": "DSN", "value": "me:$(DB_PASSWORD)@db" })
    );

    let route = "db: {type: postgres}, \
        out: {type: route, params: {host: a, path: '/${resources.db.password}'}}";
    let refusal = from_score(&file("image: 'a:1'", route), "").refusal(1);
    assert!(
        refusal.contains("resources.out.params.path: the platform cannot"),
        "{refusal}"
    );
}

#[test]
fn the_password_that_redis_lacks_is_empty_with_a_warning() {
    let container =
        "image: 'a:1', variables: {AUTH: '${resources.kv.username}:${resources.kv.password}'}";
    let run = from_score(&file(container, "kv: {type: redis}"), "");
    assert!(
        run.stderr.contains("Redis has no password"),
        "{}",
        run.stderr
    );
    assert_eq!(container_of(run)["env"][0]["value"], "default:");
}

#[test]
fn a_cpu_limit_is_left_out_with_a_warning() {
    let run = from_score(
        &file("image: 'a:1', resources: {limits: {cpu: 200m}}", ""),
        "",
    );
    let warning = "warning[lost-from-score]: containers.app.resources.limits.cpu: left out";
    assert!(run.stderr.starts_with(warning), "{}", run.stderr);
    assert_eq!(
        container_of(run)["resources"]["limits"],
        json!({ "memory": "256Mi" })
    );
}

#[test]
fn the_image_flag_replaces_only_an_image_that_cannot_be_used() {
    for image in [".", "app:latest", "app"] {
        let score = file(&format!("image: '{image}'"), "");
        let refusal = from_score(&score, "").refusal(1);
        assert_eq!(refusal.matches("error[").count(), 1, "{refusal}");
        assert!(refusal.contains("give the image with --image"), "{refusal}");
        assert_eq!(
            container_of(from_score(&score, "--image b:2"))["image"],
            "b:2"
        );
        let refusal = from_score(&score, "--image b:latest").refusal(1);
        assert!(
            refusal.contains("this is about --image b:latest"),
            "{refusal}"
        );
    }

    let pinned = file("image: 'a:1'", "");
    let run = from_score(&pinned, "--image b:2");
    assert!(
        run.stderr.contains("--image b:2 is not used"),
        "{}",
        run.stderr
    );
    assert_eq!(container_of(run)["image"], "a:1");
    let refusal = from_score(&format!("{pinned}---\n{pinned}"), "--image b:2").refusal(2);
    assert!(refusal.contains("one Score document"), "{refusal}");
}

#[test]
fn probes_are_those_of_the_file() {
    let probes = |written: &str| {
        let container = container_of(from_score(
            &file(&format!("image: 'a:1', {written}"), ""),
            "",
        ));
        ["livenessProbe", "readinessProbe"].map(|name| {
            let mut probe = container[name].as_object().cloned().unwrap_or_default();
            probe.retain(|key, _| key != "periodSeconds" && key != "failureThreshold");
            Value::from(probe)
        })
    };
    let get = |path| json!({ "httpGet": { "path": path, "port": "http" } });
    let tcp = json!({ "tcpSocket": { "port": "http" } });
    let live = "livenessProbe: {httpGet: {path: /live, port: 9555}}";
    let ready = "readinessProbe: {httpGet: {path: /ready, port: 9555}}";

    assert_eq!(probes(""), [json!({}), tcp.clone()]);
    assert_eq!(probes(live), [get("/live"), tcp.clone()]);
    assert_eq!(probes(ready), [json!({}), get("/ready")]);
    assert_eq!(
        probes(&format!("{live}, {ready}")),
        [get("/live"), get("/ready")]
    );
    assert_eq!(
        probes("livenessProbe: {exec: {command: [ping]}}"),
        [json!({ "exec": { "command": ["ping"] } }), tcp]
    );
    let cookie =
        "readinessProbe: {httpGet: {path: /, port: 9555, httpHeaders: [{name: A, value: b}]}}";
    assert_eq!(
        probes(cookie)[1]["httpGet"]["httpHeaders"],
        json!([{ "name": "A", "value": "b" }])
    );
}

#[test]
fn a_grpc_probe_is_rendered_and_is_lost_in_score() {
    let original = workload("app", "container: {liveness: {type: grpc}}").to_string();
    let container = container_of(Sandbox::new().pipe(&original, "convert - --to v1beta1"));
    assert_eq!(container["livenessProbe"]["grpc"], json!({ "port": 8080 }));
    let warnings = Sandbox::new()
        .pipe(&original, "to-score - --out out")
        .stderr;
    assert!(
        warnings.contains("spec.container.liveness: lost in Score"),
        "{warnings}"
    );
}

#[test]
fn a_file_without_a_service_gets_only_that_cause() {
    let score = "apiVersion: score.dev/v1b1\nmetadata: {name: hello}\n\
                 containers: {hello: {image: 'busybox:1.36'}}\n";
    let refusal = Sandbox::new().pipe(score, "from-score -").refusal(1);
    let findings: Vec<_> = refusal
        .lines()
        .filter(|line| line.contains("]: "))
        .collect();
    assert_eq!(findings.len(), 1, "{refusal}");
    assert!(
        findings[0].ends_with("it needs a port in service.ports"),
        "{refusal}"
    );
}

#[test]
fn metadata_is_substituted_as_score_go_does() {
    let container = r"image: 'a:1', variables: {A: '${metadata.annotations.example\.com/team}', B: '$${A:-${B}} ${open', C: '${metadata.extra}'}";
    let metadata = "{name: app, annotations: {example.com/team: web}, extra: {b: [1], a: <}}";
    let score = file(container, "").replace("{name: app}", metadata);
    let env = &container_of(from_score(&score, ""))["env"];
    assert_eq!(env[0]["value"], "web");
    assert_eq!(env[1]["value"], "${A:-${B}} ${open");
    assert_eq!(env[2]["value"], r#"{"a":"\u003c","b":[1]}"#);
}

#[test]
fn a_float_in_metadata_is_spelt_as_in_go() {
    let container = "image: 'a:1', variables: {A: '${metadata.extra}'}";
    let metadata = "{name: app, extra: [0.000001, 2.5e+19]}";
    let score = file(container, "").replace("{name: app}", metadata);
    let env = &container_of(from_score(&score, ""))["env"];
    assert_eq!(env[0]["value"], "[0.000001,25000000000000000000]");
}

#[test]
fn variables_keep_their_order_through_score() {
    let env =
        "container: {env: [{name: HOST, value: h}, {name: BASE_URL, value: 'http://$(HOST)/'}]}";
    let sandbox = Sandbox::new();
    let run = sandbox.pipe(workload("app", env).to_string(), "to-score - --out out");
    let warning = "spec.container.env[1]: lost in Score: score-k8s sorts variables by name";
    assert!(run.stderr.contains(warning), "{}", run.stderr);
    let container = container_of(sandbox.run("from-score out"));
    assert_eq!(variable_names(&container), ["HOST", "BASE_URL"]);
    assert_eq!(container["env"][1]["value"], "http://$(HOST)/");

    // score-k8s would expand this one, though the file has it first.
    let score = file("image: 'a:1', variables: {Z: z, URL: $(HOST), HOST: h}", "");
    assert_eq!(
        variable_names(&container_of(from_score(&score, ""))),
        ["Z", "HOST", "URL"]
    );
}

#[test]
fn a_service_is_reached_on_the_port_that_the_files_say() {
    let container = "image: 'a:1', variables: \
        {CART_ADDR: '${resources.cart.name}:7070', CART_URL: 'http://${resources.cart.name}:7070/v1'}";
    let score = file(container, "cart: {type: service}");
    let expected = json!([
        { "name": "CART_ADDR", "value": "cart:7070" },
        { "name": "CART_URL", "value": "http://cart:7070/v1" },
    ]);
    assert_eq!(container_of(from_score(&score, ""))["env"], expected);

    let objects = rendered(from_score(&score, ""));
    let ports = pick(&objects, "Service/app")["spec"]["ports"]
        .as_array()
        .unwrap();
    let numbers: Vec<_> = ports
        .iter()
        .map(|it| [&it["port"], &it["targetPort"]])
        .collect();
    assert_eq!(json!(numbers), json!([[80, 9555], [9555, 9555]]));
}

#[test]
fn a_dns_resource_is_a_name_below_the_domain() {
    let resources = "dns: {type: dns}, \
        route: {type: route, params: {host: '${resources.dns.host}', path: /, port: 9555}}";
    let score = file("image: 'a:1'", resources);
    let run = from_score(&score, "");
    assert!(run.stderr.contains("has no `domain`"), "{}", run.stderr);
    assert_eq!(run.objects()[0]["spec"]["route"]["host"], "app.localhost");

    let sandbox = Sandbox::new();
    sandbox.file("config", "domain: apps.example.com");
    let run = sandbox.pipe(&score, "from-score - --owner web --platform config");
    assert_eq!(run.stderr, "");
    assert_eq!(
        run.objects()[0]["spec"]["route"]["host"],
        "app.apps.example.com"
    );
}

#[test]
#[ignore = "needs the reference data: cargo xtask e2e"]
fn reference_examples_convert_and_render_or_say_why_not() {
    let provided = ["postgres", "redis", "service", "dns", "route"];
    let mut converted = 0;
    for example in files_below(&reference("formats/score/examples")) {
        let text = fs::read_to_string(&example).unwrap();
        let score = yaml(&text);
        let count = |map: &Value| map.as_object().map_or(0, |map| map.len());
        let mut resources = score["resources"].as_object().into_iter().flatten();
        let fits = count(&score["containers"]) == 1
            && count(&score["service"]["ports"]) == 1
            && resources.all(|(_, it)| provided.iter().any(|known| it["type"] == *known));

        let run = from_score(&text, "--image pinned:1");
        // One more has no service, but its probes tell the port.
        if fits || example.ends_with("probes/score.yaml") {
            Sandbox::new()
                .pipe(run.output(), "validate - --kubernetes 1.34")
                .output();
            converted += 1;
        } else {
            let refusal = run.refusal(1);
            let causes = ["needs a port", "only one port", "provides only the types"];
            assert!(
                causes.iter().any(|cause| refusal.contains(cause)),
                "{refusal}"
            );
            assert!(!refusal.contains("not checked"), "{refusal}");
        }
    }
    assert_eq!(converted, 24);
}
