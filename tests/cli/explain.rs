//! `kindsmith explain`, in a folder that holds only the contract.

use serde_json::{Value, json};

use crate::{Sandbox, crd};

const NONE: [&str; 0] = [];

fn cold_start() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file(
        "contract.json",
        include_str!("../../generated/contract.json"),
    );
    sandbox
}

#[track_caller]
fn answers(question: &str, expected: &[&str]) -> String {
    let run = cold_start().run(&format!("explain {question}"));
    assert!(
        run.status == 0 && expected.iter().all(|part| run.stdout.contains(part)),
        "{question}: {}{}",
        run.stdout,
        run.stderr
    );
    run.stdout
}

fn ask(question: &str) -> Value {
    cold_start()
        .run(&format!("explain -o json {question}"))
        .json()
}

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(|item| item[key].as_str())
        .collect()
}

#[test]
fn which_kinds_exist_and_what_is_each_for() {
    answers(
        "",
        &[
            "cloud.kindsmith.dev:",
            "Bucket         Object storage for files such as uploads and backups.",
        ],
    );
    let mut kinds = ask("")["kinds"].take();
    kinds
        .as_array_mut()
        .expect("a list")
        .retain(|kind| kind["group"] == "cloud.kindsmith.dev");
    assert_eq!(
        each(&kinds, "summary")
            .iter()
            .filter(|summary| summary.len() > 20 && !summary.contains('\n'))
            .count(),
        14
    );
}

#[test]
fn my_worker_reads_the_uploads_bucket() {
    let text = answers(
        "--search My worker reads the uploads bucket",
        &[
            "kind: Identity",
            "kind: BucketGrant",
            "roles/storage.objectViewer",
        ],
    );
    assert!(text.starts_with("use case: Let a worker read a bucket"));
}

#[test]
fn where_is_the_password_of_a_redis() {
    answers(
        "redis",
        &[
            "The keys of the Secret <name>-conn",
            "- password: Its password.",
        ],
    );
    assert!(
        answers("--search Where is the password of Redis cache?", &[])
            .starts_with("Redis output: password")
    );
}

#[test]
fn what_does_a_topic_grant_require() {
    let mut fields = ask("TopicGrant.spec")["fields"].take();
    fields
        .as_array_mut()
        .expect("a list")
        .retain(|it| it["required"] == true && it["type"] != "string");
    assert_eq!(
        each(&fields, "path"),
        ["spec.topicRef", "spec.identityRef", "spec.roles"]
    );
    assert_eq!(
        answers("TopicGrant", &["spec.topicRef <object> -required-"])
            .matches("-required-")
            .count(),
        3
    );
}

#[test]
fn may_i_have_the_admin_role() {
    let offered = [
        "roles/storage.objectViewer",
        "roles/storage.objectCreator",
        "roles/storage.objectUser",
    ];
    assert!(!answers("BucketGrant.roles", &offered).contains("admin"));
    assert_eq!(
        each(&ask("BucketGrant.spec.roles")["field"]["values"], "value"),
        offered
    );
    answers("--search roles/storage.admin", &offered);
}

#[test]
fn what_does_deleting_do() {
    answers(
        "Bucket",
        &[
            "The bucket stays",
            "spec.onDelete chooses; its default is Orphan.",
        ],
    );
    answers(
        "BucketGrant",
        &["The access is revoked", "its default is Delete."],
    );
}

#[test]
fn how_do_i_know_that_a_database_is_usable() {
    answers(
        "PostgreSQL",
        &["ComponentReady is True only with the reason PostgreSQLReady"],
    );
    let reasons = [
        "PostgreSQLReady",
        "PostgreSQLProvisioning",
        "PostgreSQLDegraded",
    ];
    assert_eq!(
        each(&ask("postgresqls")["condition"]["reasons"], "value"),
        reasons
    );
}

#[test]
fn why_is_my_postgres_not_ready() {
    let text = answers("--search why is my postgres not ready", &[]);
    let titles = text
        .lines()
        .filter(|line| line.starts_with(char::is_alphabetic));
    assert_eq!(
        Vec::from_iter(titles.take(3)),
        ["Ready", "Provisioning", "Degraded"].map(|it| format!("PostgreSQL PostgreSQL{it}"))
    );
}

#[test]
fn how_do_i_reach_a_bucket_that_another_team_owns() {
    answers(
        "--search access to a bucket another team owns",
        &[
            "management: ObserveOnly",
            "externalName:",
            "kind: BucketGrant",
        ],
    );
}

#[test]
fn which_provider_configs_does_staging_accept() {
    let values = |environment| {
        ask(&format!(
            "Bucket.spec.providerConfig --environment {environment}"
        ))["field"]["values"]
            .take()
    };
    assert_eq!(each(&values("staging"), "value"), ["default", "shared"]);
    assert_eq!(
        each(&values("prod"), "value"),
        ["default", "shared", "prod"]
    );
}

#[test]
fn which_fields_of_a_dataset_never_change() {
    answers(
        "Dataset",
        &["IMMUTABLE:\n  spec.location\n  spec.providerConfig\n  spec.externalName\n\n"],
    );
}

#[test]
fn a_field_shows_its_bounds_fields_and_rules() {
    let expected = [
        "FIELD:    spec.scaling <object>",
        "min <integer>",
        "1 to 50",
        "spec.scaling: min and max go together",
    ];
    answers("wl.spec.scaling", &expected);
    answers(
        "workloads.platform.kindsmith.dev.spec.container.env.name",
        &["-required-", "at most 128 characters"],
    );
    answers(
        "Workload --api-version v1alpha1",
        &["spec.team <string> -required-"],
    );
    answers(
        "Workload --recursive",
        &["spec.container.env.value <string> (default: \"\")"],
    );
    assert_eq!(ask("Redis --example")["spec"], json!({ "size": "small" }));
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    for (question, help) in [
        ("Buckit", "did you mean `Bucket`?"),
        ("Bucket.spec.locaton", "did you mean `location`?"),
        ("Bucket.spce.location", "did you mean `spec.location`?"),
        ("Redis.spec.flavour", "there are: size, persistence"),
        ("Bucket --environment stagin", "did you mean `staging`?"),
        (
            "Bucket --api-version v9",
            "there are: cloud.kindsmith.dev/v1alpha1",
        ),
        ("--search xylophone", "lists the kinds"),
    ] {
        let run = cold_start().run(&format!("explain {question}"));
        assert!(
            run.status == 2 && run.stderr.contains(help),
            "{question}: {run:?}"
        );
    }
}

#[test]
fn a_plain_crd_is_explained_too() {
    let heat = "{type: integer, maximum: 1300, description: In degrees., x-kubernetes-validations: [{rule: self == oldSelf}]}";
    let sandbox = Sandbox::new();
    let run = sandbox
        .file(
            "kiln.yaml",
            crd(&format!("type: object\nproperties:\n  heat: {heat}")),
        )
        .run("explain --crd kiln.yaml kiln");
    assert!(
        run.stdout
            .contains("spec.heat <integer> -immutable-\n    In degrees.\n    at most 1300\n"),
        "{run:?}"
    );
}

#[test]
fn a_contract_that_cannot_be_used_says_why() {
    let sandbox = Sandbox::new();
    for (content, cause) in [
        ("{\"format\": 2}", "needs a newer kindsmith"),
        ("{}", "it is not a contract"),
        ("{", "contract.json:1"),
    ] {
        let run = sandbox.file("contract.json", content).run("explain");
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_field_under_a_list_at_the_root_has_its_whole_path() {
    let mut definition = kindsmith_tests::yaml(&crd("type: string"));
    let item = json!({"type": "object", "properties": {"a": {"type": "string"}}});
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"] =
        json!({"type": "array", "items": item});
    let run = Sandbox::new()
        .file("x", definition.to_string())
        .run("explain --crd x Kiln --recursive -o json");
    assert!(run.stdout.contains(r#""[].a""#), "{run:?}");
}

#[test]
fn a_made_up_example_is_valid_or_says_what_to_fill_in() {
    let example = |definition: String| {
        let sandbox = Sandbox::new();
        let text = sandbox
            .file("crd.yaml", definition)
            .run("explain --crd crd.yaml Kiln --example")
            .stdout;
        let findings = sandbox
            .pipe(&text, "validate --crd crd.yaml -o json -")
            .findings();
        (text, findings)
    };
    let without_spec = crd("type: string")
        .replace("          spec:\n", "          value:\n")
        .replace(
            "type: object\n",
            "type: object\n        required: [value]\n",
        );
    let (text, findings) = example(without_spec);
    assert!(!text.contains("spec") && !text.contains('#'), "{text}");
    assert_eq!(findings, NONE);

    let (text, findings) = example(crd("{type: string, pattern: '^zq[0-9]{7}$'}"));
    assert!(text.contains("spec: zq"), "{text}");
    assert_eq!(findings, NONE);

    let rule = "x-kubernetes-validations: [{rule: self * self == 15129}]";
    let (text, findings) = example(crd(&format!("{{type: integer, {rule}}}")));
    assert!(text.starts_with("# To fill in: spec: "), "{text}");
    assert_eq!(findings, ["- rule-failed spec"]);
}
