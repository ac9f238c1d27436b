//! The manifests and cases of built-in kinds, in `fixtures/builtin`.

use std::collections::BTreeMap;
use std::fs;

use kindsmith_validate::Kubernetes;
use serde::Deserialize;
use serde_json::Value;

use crate::{Fixture, documents, workspace};

/// A change to one of the [`manifests`], and the verdict on it.
pub struct Case {
    /// The releases that give this verdict.
    pub kubernetes: Kubernetes,
    /// The changed manifest.
    pub fixture: Fixture,
}

/// A case as `cases.yaml` has it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    of: String,
    kubernetes: Option<String>,
    #[serde(default)]
    update: bool,
    set: BTreeMap<String, Value>,
    #[serde(default)]
    expect: Vec<String>,
}

/// Valid manifests that use most of the fields that have rules.
pub fn manifests() -> Vec<Value> {
    let files = ["network.yaml", "settings.yaml", "workloads.yaml"];
    files.into_iter().flat_map(read).collect()
}

/// Every case of `cases.yaml`.
pub fn cases() -> Vec<Case> {
    let manifests = manifests();
    let written: Vec<Written> = serde_json::from_value(read("cases.yaml").remove(0)).unwrap();
    let cases = written.into_iter().enumerate();
    cases
        .map(|(index, case)| case.applied(index, &manifests))
        .collect()
}

impl Written {
    fn applied(self, index: usize, manifests: &[Value]) -> Case {
        let (kind, name) = self.of.split_once('/').unwrap();
        let is_meant = |it: &&Value| it["kind"] == kind && it["metadata"]["name"] == name;
        let mut old = manifests.iter().find(is_meant).unwrap().clone();
        old["metadata"]["name"] = format!("case-{index}").into();

        let mut object = old.clone();
        for (path, value) in &self.set {
            let path = path.replace("POD", "spec template spec");
            let place = path
                .split(' ')
                .fold(&mut object, |it, step| match step.parse::<usize>() {
                    Ok(index) => &mut it[index],
                    Err(_) => &mut it[step],
                });
            *place = value.clone();
        }
        let expected = self.expect.iter();
        Case {
            kubernetes: self
                .kubernetes
                .map_or(Kubernetes::KNOWN, |it| it.parse().unwrap()),
            fixture: Fixture::new(
                &format!("{} with {:?}", self.of, self.set),
                self.update.then_some(old),
                object,
                &Vec::from_iter(expected.map(|it| it.replace("POD", "spec.template.spec"))),
            ),
        }
    }
}

fn read(file: &str) -> Vec<Value> {
    documents(&fs::read_to_string(workspace().join("fixtures/builtin").join(file)).unwrap())
}
