//! What users stored with a released version still opens, whole. The samples are never rewritten.

use std::fs;
use std::path::{Path, PathBuf};

use kindsmith::convert::to_version;
use kindsmith_contract::Contract;
use kindsmith_files::{FILE_LIST, OutputDir};
use kindsmith_tests::{files_below, workspace, yaml};
use kindsmith_validate::compat::{self, Acknowledgements, Change};
use kindsmith_validate::{Catalog, Lookup, definition};
use serde_json::Value;
use tempfile::TempDir;

/// One folder of samples for each release that changed a format.
fn releases() -> Vec<PathBuf> {
    let entries = workspace().join("fixtures/stored").read_dir().unwrap();
    let folders: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    folders
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn read_yaml(path: &Path) -> Value {
    yaml(&read(path))
}

fn our_kinds() -> Catalog {
    let mut catalog = Catalog::default();
    for kind in platform_schema::registry().build().kinds {
        catalog.insert(kind);
    }
    catalog
}

/// Fails unless every value in `stored` is also in `opened`, which may have more.
#[track_caller]
fn assert_kept(stored: &Value, opened: &Value, path: &str) {
    match (stored, opened) {
        (Value::Object(fields), _) => {
            for (name, field) in fields {
                assert_kept(field, &opened[name], &format!("{path}.{name}"));
            }
        }
        (Value::Array(items), Value::Array(opened_items)) => {
            assert_eq!(items.len(), opened_items.len(), "{path}");
            for (index, item) in items.iter().enumerate() {
                assert_kept(item, &opened_items[index], &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(stored, opened, "{path}"),
    }
}

#[test]
fn manifests_are_accepted_and_their_types_keep_every_field() {
    let catalog = our_kinds();
    for release in releases() {
        for file in files_below(&release.join("manifests")) {
            let name = file.display().to_string();
            let manifest = read_yaml(&file);
            let Lookup::Found(validator) = catalog.find(&manifest) else {
                panic!("{name}: the kind is gone");
            };

            let verdict = validator.create(manifest.clone());
            assert_eq!(verdict.errors().next(), None, "{name}");

            let api_version = manifest["apiVersion"].as_str().unwrap();
            let (_, version) = api_version.split_once('/').unwrap();
            let notes = &validator.definition().version(version).unwrap().notes;
            let admitted = verdict.object().unwrap().clone();
            let through_rust = notes.round_trip(admitted).unwrap().unwrap();
            assert_kept(&manifest, &through_rust, &name);
        }
    }
}

#[test]
fn the_conversion_annotation_restores_the_hub() {
    let catalog = our_kinds();
    let workload = catalog.get("platform.kindsmith.dev", "Workload").unwrap();
    for release in releases() {
        let hub = read_yaml(&release.join("conversion/hub.yaml"));
        let spoke = read_yaml(&release.join("conversion/spoke.yaml"));

        let restored = to_version(workload.definition(), spoke, "v1beta1").unwrap();
        assert_kept(&hub, &restored, "hub");
        assert_eq!(restored["metadata"], hub["metadata"]);
    }
}

#[test]
fn a_contract_keeps_every_key() {
    for release in releases() {
        let text = read(&release.join("contract.json"));
        let contract: Contract = serde_json::from_str(&text).unwrap();

        // The generator's banner and the editor's schema link are no part of the contract.
        let mut stored: Value = serde_json::from_str(&text).unwrap();
        let keys = stored.as_object_mut().unwrap();
        keys.retain(|key, _| !key.starts_with('$'));
        assert_kept(
            &stored,
            &serde_json::to_value(contract).unwrap(),
            "contract",
        );
    }
}

#[test]
fn each_acknowledgement_still_matches_its_change() {
    for release in releases() {
        let folder = release.join("acknowledgements");
        let old = definition::parse(&read_yaml(&folder.join("old.yaml"))).unwrap();
        let new = definition::parse(&read_yaml(&folder.join("new.yaml"))).unwrap();
        let mut changes = compat::compare(&[old], &[new]).remove(0).changes;
        assert!(changes.iter().any(Change::blocks));

        let file = compat::ACKNOWLEDGEMENTS_FILE;
        let acknowledgements = Acknowledgements::read(file, read(&folder.join(file))).unwrap();
        let unmatched = acknowledgements.apply(&mut changes);

        assert_eq!(unmatched, []);
        assert!(!changes.iter().any(Change::blocks), "{changes:#?}");
    }
}

#[test]
fn each_file_on_a_list_of_generated_files_is_cleaned_up() {
    for release in releases() {
        let list = read(&release.join("generated-files.txt"));
        let directory = TempDir::new().unwrap();
        let output = directory.path();
        fs::write(output.join(FILE_LIST), &list).unwrap();
        for line in list.lines().filter(|line| !line.starts_with('#')) {
            let path = output.join(line);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "generated").unwrap();
        }
        let by_hand = output.join("crds/by-hand.yaml");
        fs::write(&by_hand, "mine").unwrap();

        OutputDir::new(output, &[]).write().unwrap();

        assert_eq!(files_below(output), [output.join(FILE_LIST), by_hand]);
    }
}
