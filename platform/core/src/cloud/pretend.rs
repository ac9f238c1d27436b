//! What the providers would report, for a preview or a test.

use kindsmith_compose::Observed;
use serde_json::{Value, json};

/// Gives a managed resource the status that it would have if all went well.
pub fn pretend_provisioned(resource: &mut Value) {
    let mut found = resource["spec"]["forProvider"].clone();
    if !found.is_object() {
        return;
    }
    let ready = json!({ "conditions": [{
        "type": "Ready",
        "status": "True",
        "reason": "Available",
        "lastTransitionTime": "2025-01-01T00:00:00Z",
    }] });

    let name = Observed::new(resource).external_name();
    match resource["kind"].as_str() {
        Some("Grant") => found = json!({}),
        Some("Release") => found = json!({ "state": "deployed" }),
        Some("Object") => {
            found = json!({ "manifest": found["manifest"] });
            found["manifest"]["status"] = ready.clone();
        }
        Some("ServiceAccount") => {
            let project = found["project"].as_str().unwrap_or_default();
            let name = name.unwrap_or_default();
            found["email"] = format!("{name}@{project}.iam.gserviceaccount.com").into();
        }
        _ => found["id"] = name.unwrap_or("made-up").into(),
    }
    resource["status"] = ready;
    resource["status"]["atProvider"] = found;
}
