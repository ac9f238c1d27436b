//! PodDisruptionBudget.

use super::{selector, share};
use crate::field::Field;

pub(super) fn check(object: Field<'_>) {
    let spec = object.get("spec");
    let (available, unavailable) = (spec.get("minAvailable"), spec.get("maxUnavailable"));
    if available.is_set() && unavailable.is_set() {
        let detail = "minAvailable and maxUnavailable cannot be both set";
        unavailable.spelled_as(spec).invalid_as(spec, detail);
    }
    share::check_at_most_all(available);
    share::check_at_most_all(unavailable);
    selector::check(spec.get("selector"));
    spec.get("unhealthyPodEvictionPolicy")
        .unset_or_one_of(&["AlwaysAllow", "IfHealthyBudget"]);
}
