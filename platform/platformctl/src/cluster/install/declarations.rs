//! What the controller may do, and what the server asks the webhook. The webhook needs no rights.

use kindsmith::operator::{Admission, ApiResource, ControllerRole};
use platform::workload::Kind;
use platform_schema::workload::v1alpha1;
use platform_schema::workload::v1beta1::WorkloadSpec;

use super::site::{CONTROLLER, Site};
use crate::cluster::controller::resource;

pub(super) fn controller_role(site: &Site) -> ControllerRole {
    let mut role = ControllerRole::new(CONTROLLER, &site.service.namespace)
        .reconciles::<WorkloadSpec>()
        .elects_leader(CONTROLLER);
    for rendered in Kind::ALL.map(resource) {
        role = role.owns(ApiResource::named(&rendered.group, &rendered.plural));
    }
    role
}

/// `serve-conversion` has a function for each of these.
pub(super) fn admission(site: &Site) -> Admission {
    Admission::new(&site.service.name, &site.service.namespace)
        .validates::<WorkloadSpec>()
        .holds_to_hub::<v1alpha1::WorkloadSpec>()
}
