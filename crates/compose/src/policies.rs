//! What a provider may do with a managed resource.

use serde_json::{Value, json};

const DELETE: &str = "Delete";

/// What deleting a composite does to the resources at its providers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deletion {
    Delete,
    Orphan,
}

/// The `managementPolicies` of a resource that is created and updated.
pub(crate) fn managing(deletion: Deletion, late_initialize: bool) -> Value {
    match (deletion, late_initialize) {
        (Deletion::Delete, true) => json!(["*"]),
        (Deletion::Delete, false) => json!(["Observe", "Create", "Update", DELETE]),
        (Deletion::Orphan, true) => json!(["Observe", "Create", "Update", "LateInitialize"]),
        (Deletion::Orphan, false) => json!(["Observe", "Create", "Update"]),
    }
}

/// Makes `resource` follow `deletion`, if its provider creates it. Says whether that changed it.
pub(crate) fn follow(resource: &mut Value, deletion: Deletion) -> bool {
    let Some(policies) = resource.pointer_mut("/spec/managementPolicies") else {
        return false;
    };
    let allows = |action: &str| {
        let mut listed = policies.as_array().into_iter().flatten();
        listed.any(|policy| policy == action || policy == "*")
    };
    if !allows("Create") || allows(DELETE) == (deletion == Deletion::Delete) {
        return false;
    }
    *policies = managing(deletion, allows("LateInitialize"));
    true
}
