//! The cloud resource behind an object that a composite refers to.

use kindsmith::Resource;
use kindsmith_compose::{Inputs, Stop};
use platform_schema::cloud::resources::{
    BucketSpec, DatasetSpec, IdentitySpec, SubscriptionSpec, TopicSpec,
};
use platform_schema::cloud::{CloudStatus, Ownership, Ref, ReferenceReason};

use super::place::Place;

/// A kind that others refer to. Its own resource is the first in its status.
pub(super) trait Referable: Resource<Status = CloudStatus> {
    fn ownership(&self) -> &Ownership;
}

macro_rules! referable {
    ($($spec:ty),*) => {
        $(impl Referable for $spec {
            fn ownership(&self) -> &Ownership {
                &self.ownership
            }
        })*
    };
}

referable!(
    IdentitySpec,
    BucketSpec,
    TopicSpec,
    SubscriptionSpec,
    DatasetSpec
);

/// A cloud resource that is verified.
pub(super) struct Target {
    pub(super) name: String,
    pub(super) place: Place,
}

/// Asks for the object that `reference` names, and waits until it is ready.
///
/// Ask for all of a composite's references before `?` ends the call, or each takes another call.
pub(super) fn resolve<T: Referable, R: ReferenceReason>(
    inputs: &mut Inputs<impl Resource>,
    reference: &Ref,
) -> Result<Target, Stop<R>> {
    let title = format!("the {} {}", T::KIND, reference.name);
    let Some(found) = inputs.reference::<T>(&reference.name)? else {
        let message = format!("{title} is not in this namespace");
        return Err(Stop::wait(R::NOT_FOUND, message));
    };
    let status = found.object.status.filter(|_| found.is_ready);
    let own = status.and_then(|status| status.resources.into_iter().next());
    let Some((name, Some(project))) = own.map(|own| (own.name, own.project)) else {
        return Err(Stop::wait(R::PROVISIONING, format!("{title} is not ready")));
    };
    let place = Place {
        project,
        provider_config: found.object.spec.ownership().provider_config,
    };
    Ok(Target { name, place })
}
