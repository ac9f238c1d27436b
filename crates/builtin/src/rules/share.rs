//! A share of a controller's pods: a number, or a percentage such as `25%`.

use crate::field::Field;
use crate::shown;

const BAD_PERCENT: &str = "a valid percent string must be a numeric string followed by an ending \
    '%' (e.g. '1%',  or '93%', regex used for validation is '[0-9]+%')";

pub(super) fn check(share: Field<'_>) {
    if share.value.is_string() && percentage(share).is_none() {
        invalid(share, BAD_PERCENT);
    } else if share.count() < 0 {
        share.invalid("must be greater than or equal to 0");
    }
}

/// Like [`check`], for a share that cannot be more than all pods.
pub(super) fn check_at_most_all(share: Field<'_>) {
    check(share);
    if percentage(share).is_some_and(|percent| percent > 100) {
        invalid(share, "must not be greater than 100%");
    }
}

/// Whether the share is set, and is no pods at all.
pub(super) fn is_zero(share: Field<'_>) -> bool {
    share.integer() == Some(0) || percentage(share) == Some(0)
}

pub(super) fn invalid(share: Field<'_>, detail: &str) {
    share.invalid_as(shown::int_or_string(share), detail);
}

fn percentage(share: Field<'_>) -> Option<u64> {
    let digits = share.text().strip_suffix('%')?;
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u64::MAX))
}
