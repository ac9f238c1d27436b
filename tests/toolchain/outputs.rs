//! The platform's generated files: pinned, fresh, and read alike by everyone.

use std::collections::BTreeSet;

use kindsmith::{Quantity, Schema};
use kindsmith_tests::{documents, files_below, generated, workspace, yaml};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{file, thing};

#[test]
fn generated_is_fresh() {
    kindsmith_generate::assert_fresh(&platform_schema::registry());
}

#[test]
fn a_snapshot_pins_each_file() {
    let folder = workspace().join("tests/snapshots");
    let mut pinned = BTreeSet::new();
    for (path, text) in generated(&platform_schema::registry(), "") {
        let name = path.replace('/', "__");
        insta::with_settings!({ snapshot_path => &folder, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name.as_str(), text);
        });
        pinned.insert(folder.join(name + ".snap"));
    }
    assert_eq!(
        BTreeSet::from_iter(files_below(&folder)),
        pinned,
        "a snapshot has no file"
    );
}

#[test]
fn an_independent_reader_agrees_on_each_file() {
    for registry in [
        platform_schema::registry(),
        kindsmith_tests::zoo::registry(),
    ] {
        for (path, text) in generated(&registry, "")
            .into_iter()
            .filter(|(path, _)| path.ends_with(".yaml") || path.ends_with(".json"))
        {
            let theirs =
                serde_yaml::Deserializer::from_str(&text).map(|it| Value::deserialize(it).unwrap());
            assert_eq!(theirs.collect::<Vec<_>>(), documents(&text), "{path}");
        }
    }
}

#[test]
fn a_commented_example_is_the_first_example() {
    let text = file(
        &platform_schema::registry(),
        "examples/platform.kindsmith.dev_workload_v1beta1",
    );
    assert!(text.starts_with("# yaml-language-server: $schema=../jsonschema/platform.kindsmith.dev/workload_v1beta1.json\n"));
    assert_eq!(
        yaml(&text),
        yaml(include_str!("../../schema/manifests/workload/orders.yaml"))
    );

    let text = file(&platform_schema::registry(), "examples/kubara.io");
    assert_eq!(
        yaml(&text),
        yaml(include_str!(
            "../../schema/manifests/platform-setup/hub-and-spoke.yaml"
        ))
    );
}

#[test]
fn a_valid_example_is_made_up_where_none_is_given() {
    let registry = thing!(
        #[schema(exactly_one_of = [git, oci])]
        struct {
            #[schema(pattern = "^[A-Z]+$", length = 10..)]
            name: String,
            #[schema(format = "email")]
            owner: String,
            #[schema(range = 12..=20, multiple_of = 5)]
            size: u8,
            memory: Quantity,
            git: Option<String>,
            oci: Option<String>,
        }
    );
    let spec = json!({ "name": "EXAMPLEEXA", "owner": "name@example.com", "size": 15, "memory": "1Gi", "git": "example" });
    assert_eq!(yaml(&file(&registry, "examples/"))["spec"], spec);
}

#[test]
fn a_crd_leaves_out_what_the_server_would_drop() {
    let text = file(
        &thing!(struct { note: Option<String> }),
        "crds/example.com_things.yaml",
    );
    for dropped in [
        "[]",
        "{}",
        "null",
        "false",
        "shortNames",
        "additionalPrinterColumns",
        "subresources",
        "validations",
    ] {
        assert!(!text.contains(dropped), "{dropped} in {text}");
    }
}

#[test]
fn what_yaml_would_misread_is_quoted() {
    #[derive(Serialize, Deserialize, Schema)]
    enum Power {
        On,
        Off,
        Auto,
    }
    let registry = thing!(struct {
        power: Power,
        #[schema(default = "0644")]
        n: String,
    });
    let crd = yaml(&file(&registry, "crds/"));
    let fields = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"];
    assert_eq!(fields["power"]["enum"], json!(["On", "Off", "Auto"]));
    assert_eq!(fields["n"]["default"], "0644");
}

#[test]
fn a_crd_too_large_to_apply_earns_a_warning_that_trimming_ends() {
    #[derive(Serialize, Deserialize, Schema)]
    struct Wordy {
        #[schema(description = "word ".repeat(60_000))]
        inner: String,
    }
    let warnings = |registry| {
        kindsmith_generate::generate(&registry)
            .diagnostics()
            .map(ToString::to_string)
            .collect::<String>()
    };
    let warning = warnings(thing!(struct {
        /// Wordy.
        wordy: Wordy,
    }));
    assert!(
        warning.contains("`spec.wordy` of v1 (293 KiB)") && warning.contains("trim_descriptions"),
        "{warning}"
    );
    let trimmed = thing!(struct {
        /// Wordy.
        #[schema(trim_descriptions)]
        wordy: Wordy,
    });
    assert!(file(&trimmed, "docs/example.com").contains("word word"));
    assert_eq!(warnings(trimmed), "");
}
