//! Definitions are imported, compiled and generated again, and must then mean what they meant.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use kindsmith_import::{CoreTypes, Options};
use kindsmith_tests::{Cause, Scratch, Server, documents, files_below, reference, workspace, yaml};
use kindsmith_validate::{compat, definition};
use serde_json::{Value, json};

#[test]
#[ignore = "builds a workspace: cargo xtask e2e"]
fn an_operators_definition_comes_back_exactly_and_without_warnings() {
    let inputs = [workspace().join("tests/cli/import/operator.yaml")];
    let generated = imported(&inputs, &[]);
    assert_eq!(differences(&definitions(&inputs), &generated.crds), [""; 0]);
    assert!(
        !generated.printed.contains("warning"),
        "{}",
        generated.printed
    );
}

#[test]
#[ignore = "builds a workspace: cargo xtask e2e"]
fn core_types_change_only_what_is_listed() {
    let inputs = [workspace().join("tests/cli/import/operator.yaml")];
    let generated = imported(&inputs, &["--core-types"]);
    let mut differences = differences(&definitions(&inputs), &generated.crds);
    differences.retain(|difference| !difference.contains("description"));
    insta::assert_snapshot!(differences.join("\n"));
    assert!(
        !generated.printed.contains("warning"),
        "{}",
        generated.printed
    );
}

#[test]
#[ignore = "builds a workspace: cargo xtask e2e"]
fn crates_generate_what_modules_do() {
    let inputs = ["operator.yaml", "usual.yaml"];
    let inputs = inputs.map(|name| workspace().join("tests/cli/import").join(name));
    let [modules, crates] = ["modules", "crates"]
        .map(|layout| imported(&inputs, &["--core-types", "--layout", layout]));
    assert_eq!(modules.crds, crates.crds);
}

#[test]
#[ignore = "builds a workspace: cargo xtask e2e"]
fn our_definitions_and_a_legacy_xrd_survive() {
    let inputs = [
        "generated/crds",
        "generated/xrds",
        "tests/cli/import/legacy-xrd.yaml",
    ];
    let inputs = inputs.map(|path| workspace().join(path));
    let generated = imported(&inputs, &[]).crds;
    assert_eq!(differences(&definitions(&inputs), &generated), [""; 0]);
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn usual_and_odd_definitions_survive() {
    let inputs = ["usual.yaml", "odd.yaml"];
    let inputs = inputs.map(|name| workspace().join("tests/cli/import").join(name));
    let generated = imported(&inputs, &[]).crds;
    assert_eq!(
        differences(&definitions(&inputs), &generated),
        ["Relic.odd.example.com v1 spec.badExample: example changed"]
    );
    let server = Server::connect();
    for crd in generated
        .iter()
        .filter(|it| it["kind"] == "CustomResourceDefinition")
    {
        let path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions\
                    ?dryRun=All&fieldValidation=Strict";
        let answer = server.send("POST", path, crd);
        assert!(
            answer.status == 201 || answer.body["reason"] == "AlreadyExists",
            "{answer:?}"
        );
    }
}

#[test]
#[ignore = "needs an API server: cargo xtask e2e"]
fn reference_gateway_api_survives() {
    let inputs = [reference("parity/crds/gateway-api")];
    let generated = imported(&inputs, &[]).crds;
    assert_eq!(generated.len(), 10);
    assert_eq!(differences(&definitions(&inputs), &generated), [""; 0]);

    let server = Server::connect();
    generated.iter().for_each(|crd| server.install(crd));
    let recorded = fs::read_to_string(reference("parity/objects/gateway-api.jsonl"))
        .expect("the recorded verdicts");
    assert!(recorded.lines().count() > 100);
    for case in recorded
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).expect("JSON"))
    {
        let object = yaml(case["yaml"].as_str().expect("a manifest"));
        if let Some(name) = object["metadata"]["namespace"].as_str() {
            let metadata = json!({"name": name});
            server.create(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}));
        }
        let answer = server.dry_create(&object);
        let expected = kindsmith_tests::Answer {
            status: answer.status,
            body: json!({"details": {"causes": case["causes"]}}),
        };
        assert_eq!(case["status"], answer.status, "{}: {answer:?}", case["id"]);
        assert_eq!(
            sorted(answer.causes()),
            sorted(expected.causes()),
            "{}",
            case["id"]
        );
        if case["accepted"] == true {
            assert_eq!(
                answer.body["spec"], case["stored"]["spec"],
                "{}",
                case["id"]
            );
        }
    }
}

#[test]
#[ignore = "needs the reference data: cargo xtask e2e"]
fn reference_definitions_never_panic() {
    let mut imported = 0;
    for file in files_below(&reference("parity/definitions")) {
        for line in fs::read_to_string(file).expect("text").lines() {
            let case: Value = serde_json::from_str(line).expect("JSON");
            let Ok(definition) = definition::parse(&case["definition"]) else {
                continue;
            };
            let options = Options {
                core_types: CoreTypes::OfClosestRelease,
                ..Options::default()
            };
            let is_imported = kindsmith_import::import(&[definition], &options).is_ok();
            assert!(is_imported || case["accepted"] == false, "{}", case["id"]);
            imported += usize::from(is_imported);
        }
    }
    assert!(imported > 100);
}

fn sorted(mut causes: Vec<Cause>) -> Vec<Cause> {
    causes.sort();
    causes
}

/// What a workspace generates.
struct Generated {
    crds: Vec<Value>,
    printed: String,
}

/// Imports `inputs` into a new workspace, whose code must then pass every check of a project.
fn imported(inputs: &[PathBuf], flags: &[&str]) -> Generated {
    let scratch = Scratch::wait_for_turn();
    let kindsmith = |arguments: &[&str], paths: &[PathBuf]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kindsmith"));
        let output = command
            .args(arguments)
            .args(paths)
            .current_dir(scratch.path())
            .output()
            .expect("it runs");
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        );
    };
    kindsmith(&["init", ".", "--path"], &[workspace().to_owned()]);
    let manifest = scratch.path().join("Cargo.toml");
    let unoptimized = fs::read(&manifest).expect("a manifest");
    kindsmith(&[&["import"], flags].concat(), inputs);
    // Under another profile, the whole toolchain would be built once more.
    fs::write(manifest, unoptimized).expect("it is written");

    let printed = scratch.cargo("xtask generate");
    scratch.cargo("fmt --check");
    scratch.cargo("clippy --package schema* -- -D warnings -D missing_docs");
    scratch.cargo("doc --package schema* --no-deps");
    assert!(
        scratch
            .cargo("test --workspace --doc")
            .contains("running 0 tests")
    );
    let mut generated = definitions(&[scratch.path().join("generated")]);
    generated.retain(|it| it["metadata"]["name"] != "widgets.example.com");
    Generated {
        crds: generated,
        printed,
    }
}

/// The CRDs and XRDs at or below `paths`.
fn definitions(paths: &[PathBuf]) -> Vec<Value> {
    let files = paths.iter().flat_map(|path| {
        if path.is_dir() {
            files_below(path)
        } else {
            vec![path.clone()]
        }
    });
    let files = files.filter(|file| file.extension().is_some_and(|it| it == "yaml"));
    files
        .flat_map(|file| documents(&fs::read_to_string(file).expect("text")))
        .filter(definition::is_definition)
        .collect()
}

/// All that `compat` finds, however harmless.
fn differences(old: &[Value], new: &[Value]) -> Vec<String> {
    let [old, new] = [old, new].map(|all| {
        Vec::from_iter(
            all.iter()
                .map(|it| definition::parse(it).expect("a definition")),
        )
    });
    let changes = compat::compare(&old, &new)
        .into_iter()
        .flat_map(|kind| kind.changes);
    changes
        .map(|it| format!("{} {} {}: {}", it.kind, it.version, it.field, it.signature))
        .collect()
}
