//! The cases of `releases.yaml`: what releases judge differently, and writes to subresources.

use kindsmith::diagnostic::Diagnostic;
use kindsmith_core_schemas::Releases;
use kindsmith_validate::{Kubernetes, Release, Validator, Verdict, definition};
use serde::Deserialize;
use serde_json::{Value, json};

/// A definition, and perhaps a write to an object of its kind.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    /// Its position in the file, which names its kind.
    #[serde(skip)]
    pub index: usize,
    spec: Option<Value>,
    status: Option<Value>,
    rule: Option<String>,
    old: Option<Value>,
    new: Option<Value>,
    /// The subresource that is written to.
    pub to: Option<Subresource>,
    refused: Option<String>,
    /// A part of the first error.
    pub says: Option<String>,
}

/// A subresource of a custom resource.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subresource {
    /// `/status`.
    Status,
    /// `/scale`.
    Scale,
}

/// Every case.
pub fn cases() -> Vec<Case> {
    let listed = crate::yaml(include_str!("releases.yaml"));
    let mut cases: Vec<Case> = serde_json::from_value(listed).unwrap();
    for (index, case) in cases.iter_mut().enumerate() {
        case.index = index;
    }
    cases
}

/// The CRD of a kind that is named after `index`, and whose objects have these `properties`.
pub fn crd_with(index: usize, properties: Value) -> Value {
    let root = json!({"type": "object", "properties": properties});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("case{index}s.releases.example.com")},
        "spec": {
            "group": "releases.example.com",
            "names": {"kind": format!("Case{index}"), "plural": format!("case{index}s")},
            "scope": "Namespaced",
            "versions": [{
                "name": "v1",
                "served": true,
                "storage": true,
                "schema": {"openAPIV3Schema": root},
            }],
        },
    })
}

impl Case {
    /// Its definition. Each object gets `current: true` from it.
    pub fn crd(&self) -> Value {
        let mut properties = json!({"current": {"type": "boolean", "default": true}});
        for (name, schema) in [("spec", &self.spec), ("status", &self.status)] {
            if let Some(schema) = schema {
                properties[name] = schema.clone();
            }
        }
        if let Some(rule) = &self.rule {
            properties["spec"]["x-kubernetes-validations"] = json!([{"rule": rule}]);
        }

        let mut crd = crd_with(self.index, properties);
        if self.to.is_some() {
            let scale = json!({
                "specReplicasPath": ".spec.replicas",
                "statusReplicasPath": ".status.replicas",
            });
            let subresources = &mut crd["spec"]["versions"][0]["subresources"];
            *subresources = json!({"status": {}});
            if self
                .spec
                .as_ref()
                .is_some_and(|spec| spec["properties"]["replicas"].is_object())
            {
                subresources["scale"] = scale;
            }
        }
        crd
    }

    /// The object that is stored.
    pub fn old_object(&self) -> Option<Value> {
        let mut old = self.object(self.old.as_ref()?);
        old["metadata"]["uid"] = "stored".into();
        Some(old)
    }

    /// What is written.
    pub fn new_object(&self) -> Option<Value> {
        let mut new = self.object(self.new.as_ref()?);
        if self.to == Some(Subresource::Scale) {
            new["apiVersion"] = "autoscaling/v1".into();
            new["kind"] = "Scale".into();
        }
        Some(new)
    }

    fn object(&self, fields: &Value) -> Value {
        let mut object = fields.clone();
        object["apiVersion"] = "releases.example.com/v1".into();
        object["kind"] = format!("Case{}", self.index).into();
        object["metadata"]["name"] = "sample".into();
        object
    }

    /// Whether the case expects `release` to refuse the definition or the write.
    pub fn is_refused_by(&self, release: Release) -> bool {
        let mut ranges = self.refused.iter().flat_map(|ranges| ranges.split(", "));
        ranges.any(|range| range.parse::<Releases>().unwrap().contains(release))
    }

    /// Our errors in the definition.
    pub fn definition_errors(&self, kubernetes: Kubernetes) -> Vec<Diagnostic> {
        let mut findings = definition::lint_on(&self.crd(), kubernetes);
        findings.retain(Diagnostic::is_error);
        findings
    }

    /// Our verdict on the write, if the case has one.
    pub fn verdict(&self, kubernetes: Kubernetes) -> Option<Verdict> {
        let validator = Validator::new(definition::parse(&self.crd()).unwrap()).on(kubernetes);
        let new = self.new_object()?;
        Some(match (self.to, self.old_object()) {
            (_, None) => validator.create(new),
            (None, Some(old)) => validator.update(new, old),
            (Some(Subresource::Status), Some(old)) => validator.update_status(new, old),
            (Some(Subresource::Scale), Some(old)) => validator.update_scale(&new, old),
        })
    }
}
