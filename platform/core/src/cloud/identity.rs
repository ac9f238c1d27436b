//! Identity: a cloud account, a Kubernetes account, and their binding.

use kindsmith_compose::{Composed, Inputs, Outcome};
use platform_schema::cloud::Management;
use platform_schema::cloud::config::CloudConfig;
use platform_schema::cloud::resources::{IdentityReason, IdentitySpec};
use serde_json::json;

use super::place::{CloudKind, Owned, Place, derived_name};
use super::plan::{Part, Plan, keys_with};

const ACCOUNT: CloudKind = CloudKind("cloudplatform", "ServiceAccount");
const BINDING: CloudKind = CloudKind("cloudplatform", "ServiceAccountIAMMember");
const LONGEST_ACCOUNT: usize = 30;
const ROLE: &str = "roles/iam.workloadIdentityUser";

/// The address of the cloud account called `name`.
pub(super) fn email(name: &str, place: &Place) -> String {
    format!("{name}@{}.iam.gserviceaccount.com", place.project)
}

pub(super) fn identity(
    inputs: &mut Inputs<IdentitySpec>,
    config: &CloudConfig,
) -> Outcome<IdentitySpec, IdentityReason> {
    let (spec, namespace) = (inputs.spec(), inputs.namespace());
    let derived = derived_name(inputs, LONGEST_ACCOUNT);
    let owned = Owned::new(inputs, "account", &spec.ownership, derived, config);
    let email = email(&owned.name, &owned.place);
    let local_name = spec
        .service_account_name
        .as_deref()
        .unwrap_or(inputs.name());

    let mut plan = Plan::new(inputs);
    let settings = json!({ "displayName": format!("{namespace}/{}", inputs.name()) });
    let account = owned.part_named(ACCOUNT, &owned.name, settings);
    let account = account.expecting("email", &email);
    plan.add("account", account.with(|it| it.named(inputs.name())));

    // Observing another team's account must not let this namespace's pods act as it.
    let is_managed = owned.management == Management::Managed;
    let binding_key = format!("binding/{local_name}");
    if is_managed || inputs.observed(&binding_key).is_some() {
        let pool = &config.cluster_project.0;
        let member = format!("serviceAccount:{pool}.svc.id.goog[{namespace}/{local_name}]");
        let mut binding = binding(&owned.place, &email, &member);
        if !is_managed {
            binding = binding.with(Composed::observe_only);
        }
        plan.add(binding_key, binding);
        plan.add(
            format!("kubernetes/{local_name}"),
            local_account(local_name, &email),
        );
    }

    let mut desired = plan.finish_with(&[("email", &email), ("serviceAccountName", local_name)]);
    // The account of an earlier `serviceAccountName` must lose its access.
    for key in keys_with(inputs, "binding/") {
        desired.destroy(key);
    }
    for key in keys_with(inputs, "kubernetes/") {
        desired.retire(key);
    }
    Ok(desired)
}

fn binding(place: &Place, email: &str, member: &str) -> Part {
    let account = format!("projects/{}/serviceAccounts/{email}", place.project);
    let settings = json!({ "serviceAccountId": account, "role": ROLE, "member": member });
    let resource = place
        .managed(BINDING, settings)
        .fixed("/spec/forProvider/serviceAccountId")
        .fixed("/spec/forProvider/member");
    Part::in_cloud(resource, BINDING.1, ROLE)
        .in_project(&place.project)
        .expecting("serviceAccountId", email)
        .expecting("member", member)
}

fn local_account(name: &str, email: &str) -> Part {
    Part::in_cluster(Composed::new(json!({
        "apiVersion": "v1",
        "kind": "ServiceAccount",
        "metadata": { "name": name, "annotations": { "iam.gke.io/gcp-service-account": email } },
    })))
}
