//! What no override may touch, whatever the platform's config allows.

use std::collections::BTreeMap;

use kindsmith::diagnostic::{Path, Step};
use serde_json::Value;

use super::{Errors, MAX_REPORTED, forbidden};
use crate::paths::value_at;
use crate::workload::manifest::label;

/// Guarded at any depth.
const KEYS: [&str; 12] = [
    "automountServiceAccountToken",
    "containers",
    "hostIPC",
    "hostNetwork",
    "hostPID",
    "initContainers",
    "podSelector",
    "securityContext",
    "selector",
    "serviceAccount",
    "serviceAccountName",
    "volumes",
];

/// The annotations that stand for a part of `securityContext`.
const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";

/// Guarded in the object's own `metadata`.
const IDENTITY: [&str; 7] = [
    "generateName",
    "managedFields",
    "name",
    "namespace",
    "ownerReferences",
    "resourceVersion",
    "uid",
];

/// An error for each guarded value that `patch` sets, or that `object` has and `patched` has lost.
pub(super) fn check(patch: &Value, object: &Value, patched: &Value) -> Errors {
    let mut errors = Errors::new();
    for steps in guarded(patch, MAX_REPORTED).into_keys() {
        let error = forbidden("guarded by the platform").hint(hint(&steps));
        errors.insert(steps, error);
    }

    // Deleting or replacing a parent removes guarded values without naming them.
    for (steps, value) in guarded(object, usize::MAX) {
        let is_changed = value_at(patched, &steps) != Some(value);
        let is_named = value_at(patch, &steps).is_some();
        if is_changed && !is_named {
            let cause = replaced_part(patch, &steps).to_vec();
            let lost: Path = steps.into_iter().collect();
            let message = format!("this removes {lost}, which is guarded by the platform");
            errors.entry(cause).or_insert(forbidden(&message));
        }
    }
    errors
}

/// The start of `steps` at which `patch` stops merging, and puts its own value.
fn replaced_part<'a>(patch: &Value, steps: &'a [Step]) -> &'a [Step] {
    let mut value = patch;
    for (depth, step) in steps.iter().enumerate() {
        // A merge patch goes into maps only.
        let inner = match step {
            Step::Key(key) => value.get(key),
            Step::Index(_) => None,
        };
        match inner {
            Some(inner) => value = inner,
            None => return &steps[..depth],
        }
    }
    steps
}

/// Values by their paths.
type Guarded<'a> = BTreeMap<Vec<Step>, &'a Value>;

/// The outermost guarded values of an object or a patch, up to `limit` of them.
fn guarded(root: &Value, limit: usize) -> Guarded<'_> {
    let mut found = Guarded::new();
    collect_guarded(root, &mut Vec::new(), &mut found, limit);
    found
}

fn collect_guarded<'a>(
    value: &'a Value,
    steps: &mut Vec<Step>,
    found: &mut Guarded<'a>,
    limit: usize,
) {
    if found.len() == limit {
        return;
    }
    if is_guarded(steps) {
        found.insert(steps.clone(), value);
        return;
    }

    let mut visit = |step, child| {
        steps.push(step);
        collect_guarded(child, steps, found, limit);
        steps.pop();
    };
    match value {
        Value::Object(entries) => {
            for (key, entry) in entries {
                visit(Step::Key(key.clone()), entry);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                visit(Step::Index(index), item);
            }
        }
        _ => {}
    }
}

fn is_guarded(steps: &[Step]) -> bool {
    use Step::Key;
    match steps {
        [.., Key(key)] if key.starts_with(APP_ARMOR) => true,
        // This one picks an autoscaler's time series, not pods.
        [.., Key(metric), Key(key)] if metric == "metric" && key == "selector" => false,
        [.., Key(key)] if KEYS.contains(&key.as_str()) => true,
        [Key(key)] => key == "apiVersion" || key == "kind",
        [Key(top), Key(key)] if top == "metadata" => IDENTITY.contains(&key.as_str()),
        [Key(top), Key(key)] => top == "spec" && key == "replicas",
        [.., Key(metadata), Key(labels), Key(key)] => {
            metadata == "metadata" && labels == "labels" && label::ALL.contains(&key.as_str())
        }
        _ => false,
    }
}

/// The field of a Workload that does what the patch tried.
fn hint(steps: &[Step]) -> Option<String> {
    let fields = match steps.last()? {
        Step::Key(key) if key == "replicas" => "spec.scaling",
        Step::Key(key) if key == "containers" => "spec.container and spec.size",
        _ => return None,
    };
    Some(format!("set {fields} instead"))
}
