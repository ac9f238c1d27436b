//! What built-in kinds ask of `metadata`, beyond what every object must meet.

use kindsmith_core_schemas::{Feature, GroupVersionKind, Release};
use kindsmith_go::names::{mask_trailing_dash, path_segment_prefix};
use kindsmith_validate::internal::{NameRules, metadata_faults};

use crate::field::Field;
use crate::syntax::{self, dns_label, dns1035_label};

/// The kinds whose name is a DNS subdomain.
const NAMED_BY_SUBDOMAIN: &str = "CSINode CSIStorageCapacity ConfigMap ControllerRevision CronJob \
    DaemonSet Deployment DeviceClass EndpointSlice Endpoints FlowSchema HorizontalPodAutoscaler \
    Ingress IngressClass Job Lease LimitRange MutatingAdmissionPolicy \
    MutatingAdmissionPolicyBinding MutatingWebhookConfiguration NetworkPolicy Node \
    PersistentVolume PersistentVolumeClaim Pod PodTemplate PriorityClass \
    PriorityLevelConfiguration ReplicaSet ReplicationController ResourceClaim \
    ResourceClaimTemplate ResourceQuota ResourceSlice RuntimeClass Secret ServiceAccount \
    ServiceCIDR StorageClass ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding \
    ValidatingWebhookConfiguration VolumeAttachment VolumeAttributesClass";

/// The groups of reviews, which are answered and not stored, and so need no name.
const REVIEW_GROUPS: [&str; 2] = ["authentication.k8s.io", "authorization.k8s.io"];

/// The groups in which a finalizer without a domain must be one of [`STANDARD_FINALIZERS`].
const GROUPS_WITH_STANDARD_FINALIZERS: [&str; 6] = [
    "",
    "apps",
    "autoscaling",
    "batch",
    "networking.k8s.io",
    "rbac.authorization.k8s.io",
];
const STANDARD_FINALIZERS: [&str; 3] = ["foregroundDeletion", "kubernetes", "orphan"];

pub(crate) fn check(object: Field<'_>, kind: &GroupVersionKind) {
    if REVIEW_GROUPS.contains(&kind.group.as_str()) {
        return;
    }
    let metadata = object.get("metadata");
    let names = name_rules(&kind.kind, object.release());
    for fault in metadata_faults(metadata.value, &names, object.release()) {
        object.report(fault);
    }

    if GROUPS_WITH_STANDARD_FINALIZERS.contains(&kind.group.as_str()) && kind.kind != "Event" {
        for finalizer in metadata.get("finalizers").items() {
            let name = finalizer.text();
            if !name.contains('/') && !STANDARD_FINALIZERS.contains(&name) {
                finalizer
                    .invalid("name is neither a standard finalizer name nor is it fully qualified");
            }
        }
    }
}

fn name_rules(kind: &str, release: Release) -> NameRules {
    match kind {
        "Service" if !release.has(Feature::ServiceNamesFromDigit) => NameRules {
            name: dns1035_label,
            prefix: |prefix| dns1035_label(&mask_trailing_dash(prefix)),
        },
        "Namespace" | "Service" | "StatefulSet" => NameRules {
            name: dns_label,
            prefix: |prefix| dns_label(&mask_trailing_dash(prefix)),
        },
        _ if NAMED_BY_SUBDOMAIN.split(' ').any(|known| known == kind) => NameRules {
            name: syntax::subdomain,
            prefix: syntax::subdomain_prefix,
        },
        _ => NameRules {
            name: syntax::path_segment,
            prefix: path_segment_prefix,
        },
    }
}
