//! The grants that add an Identity to the IAM policy of one target: one member for each role.

use kindsmith::Resource;
use kindsmith_compose::{Desired, Inputs, Outcome};
use platform_schema::cloud::config::CloudConfig;
use platform_schema::cloud::grants::{
    BucketGrantReason, BucketGrantSpec, DatasetGrantReason, DatasetGrantSpec, ProjectGrantReason,
    ProjectGrantSpec, TopicGrantReason, TopicGrantSpec,
};
use platform_schema::cloud::resources::{
    BucketSpec, DatasetSpec, IdentitySpec, SubscriptionSpec, TopicSpec,
};
use platform_schema::cloud::roles::TopicRole;
use platform_schema::cloud::{CloudStatus, ProviderConfig, Reason};
use serde_json::json;

use super::identity::email;
use super::place::{CloudKind, Place};
use super::plan::{Part, Plan, keys_with};
use super::references::{Target, resolve};
use super::spelling;

/// What each role starts with, and so the key of each member.
const ROLES: &str = "roles/";

/// The IAM policy of one sort of target.
#[derive(Clone, Copy)]
struct Policy {
    member_kind: CloudKind,
    /// The field of a member that names the target.
    target_field: &'static str,
    /// Whether the target's name needs a project beside it.
    is_in_project: bool,
}

const PROJECT: Policy = Policy {
    member_kind: CloudKind("cloudplatform", "ProjectIAMMember"),
    target_field: "project",
    is_in_project: false,
};
const BUCKET: Policy = Policy {
    member_kind: CloudKind("storage", "BucketIAMMember"),
    target_field: "bucket",
    is_in_project: false,
};
const TOPIC: Policy = Policy {
    member_kind: CloudKind("pubsub", "TopicIAMMember"),
    target_field: "topic",
    is_in_project: true,
};
const SUBSCRIPTION: Policy = Policy {
    member_kind: CloudKind("pubsub", "SubscriptionIAMMember"),
    target_field: "subscription",
    is_in_project: true,
};
const DATASET: Policy = Policy {
    member_kind: CloudKind("bigquery", "DatasetIAMMember"),
    target_field: "datasetId",
    is_in_project: true,
};

pub(super) fn project_grant(
    inputs: &mut Inputs<ProjectGrantSpec>,
    config: &CloudConfig,
) -> Outcome<ProjectGrantSpec, ProjectGrantReason> {
    let ProjectGrantSpec { project, grant } = inputs.spec().clone();
    let identity = resolve::<IdentitySpec, ProjectGrantReason>(inputs, &grant.identity_ref)?;

    let project = config.projects.of(project);
    let provider_config = config.provider_configs.with_project(project);
    let project = Target {
        name: project.to_owned(),
        place: Place {
            project: project.to_owned(),
            provider_config: provider_config.unwrap_or(ProviderConfig::Default),
        },
    };
    let bindings = grant
        .roles
        .iter()
        .map(|it| (spelling(it), PROJECT, &project));
    Ok(members(inputs, &identity, bindings))
}

pub(super) fn bucket_grant(
    inputs: &mut Inputs<BucketGrantSpec>,
    _: &CloudConfig,
) -> Outcome<BucketGrantSpec, BucketGrantReason> {
    let BucketGrantSpec { bucket_ref, grant } = inputs.spec().clone();
    let identity = resolve::<IdentitySpec, BucketGrantReason>(inputs, &grant.identity_ref);
    let bucket = resolve::<BucketSpec, BucketGrantReason>(inputs, &bucket_ref)?;

    let bindings = grant.roles.iter().map(|it| (spelling(it), BUCKET, &bucket));
    Ok(members(inputs, &identity?, bindings))
}

pub(super) fn topic_grant(
    inputs: &mut Inputs<TopicGrantSpec>,
    _: &CloudConfig,
) -> Outcome<TopicGrantSpec, TopicGrantReason> {
    let spec = inputs.spec().clone();
    let identity = resolve::<IdentitySpec, TopicGrantReason>(inputs, &spec.grant.identity_ref);
    let topic = resolve::<TopicSpec, TopicGrantReason>(inputs, &spec.topic_ref);
    let subscription = spec
        .subscription_ref
        .map(|reference| resolve::<SubscriptionSpec, TopicGrantReason>(inputs, &reference));
    let (topic, subscription) = (topic?, subscription.transpose()?);

    let bindings = spec
        .grant
        .roles
        .iter()
        .map(|role| match (role, &subscription) {
            (TopicRole::Subscriber, Some(subscription)) => {
                (spelling(role), SUBSCRIPTION, subscription)
            }
            _ => (spelling(role), TOPIC, &topic),
        });
    Ok(members(inputs, &identity?, bindings))
}

pub(super) fn dataset_grant(
    inputs: &mut Inputs<DatasetGrantSpec>,
    _: &CloudConfig,
) -> Outcome<DatasetGrantSpec, DatasetGrantReason> {
    let DatasetGrantSpec { dataset_ref, grant } = inputs.spec().clone();
    let identity = resolve::<IdentitySpec, DatasetGrantReason>(inputs, &grant.identity_ref);
    let dataset = resolve::<DatasetSpec, DatasetGrantReason>(inputs, &dataset_ref)?;

    let bindings = grant
        .roles
        .iter()
        .map(|it| (spelling(it), DATASET, &dataset));
    Ok(members(inputs, &identity?, bindings))
}

/// Gives `identity` each role on its target, and revokes any other that it was given.
fn members<'a, S: Resource<Status = CloudStatus>, R: Reason>(
    inputs: &Inputs<S>,
    identity: &Target,
    bindings: impl Iterator<Item = (String, Policy, &'a Target)>,
) -> Desired<S, R> {
    let principal = format!("serviceAccount:{}", email(&identity.name, &identity.place));
    let mut plan = Plan::new(inputs);
    for (role, policy, target) in bindings {
        let suffix = role.trim_start_matches(ROLES).replace('.', "-");
        let name = format!("{}-{}", inputs.name(), suffix.to_lowercase());
        let member = policy.member(target, &role, &principal);
        plan.add(role, member.with(|it| it.named(name)));
    }

    let mut desired = plan.finish();
    for key in keys_with(inputs, ROLES) {
        desired.destroy(key);
    }
    desired
}

impl Policy {
    fn member(self, target: &Target, role: &str, principal: &str) -> Part {
        let project = target.place.project.as_str();
        let mut facts = vec![
            (self.target_field, target.name.as_str()),
            ("role", role),
            ("member", principal),
        ];
        if self.is_in_project {
            facts.push(("project", project));
        }

        let settings = facts.iter().map(|&(field, value)| (field, json!(value)));
        let resource = target.place.managed(self.member_kind, settings.collect());
        let mut part = Part::in_cloud(resource, self.member_kind.1, role).in_project(project);
        // The provider can change nothing of a member.
        for (field, value) in facts {
            let pointer = format!("/spec/forProvider/{field}");
            part = part.expecting(field, value).with(|it| it.fixed(pointer));
        }
        part
    }
}
