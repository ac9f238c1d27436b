//! CronJob.

use kindsmith_validate::internal::cause::abridged;

use super::job;
use crate::field::Field;
use crate::{schedule, shown};

/// The name of each Job is 11 characters longer, and must fit in a label.
const MAX_NAME_LENGTH: usize = 52;

pub(super) fn check(object: Field<'_>) {
    let name = object.get("metadata.name");
    if name.len() > MAX_NAME_LENGTH {
        name.invalid(format!("must be no more than {MAX_NAME_LENGTH} characters"));
    }

    let spec = object.get("spec");
    spec.not_negative(&[
        "failedJobsHistoryLimit",
        "startingDeadlineSeconds",
        "successfulJobsHistoryLimit",
    ]);
    spec.get("concurrencyPolicy")
        .empty_or_one_of(&["Allow", "Forbid", "Replace"]);
    if let Some(schedule) = spec.get("schedule").required() {
        check_schedule(schedule);
    }
    if let Some(zone) = spec.get("timeZone").if_set() {
        check_time_zone(zone);
    }
    check_job_template(spec.get("jobTemplate.spec"));
}

fn check_schedule(schedule: Field<'_>) {
    if schedule.text().contains("TZ") {
        schedule.invalid("cannot use TZ or CRON_TZ in schedule, use timeZone field instead");
    } else if let Err(fault) = schedule::check(schedule.text()) {
        schedule.invalid(abridged(&fault));
    }
}

fn check_time_zone(zone: Field<'_>) {
    if zone.is_empty() {
        zone.invalid("timeZone must be nil or non-empty string");
    } else if zone.text() == "Local" {
        zone.invalid(
            "timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones",
        );
    } else if !schedule::may_be_time_zone(zone.text()) {
        zone.invalid(format!("unknown time zone {}", abridged(zone.text())));
    }
}

fn check_job_template(spec: Field<'_>) {
    job::check_spec(spec);
    // The defaults of a Job do not apply to its template.
    let completions = spec.get("completions");
    if spec.get("completionMode").text() == "Indexed"
        && !completions.is_set()
        && !spec.get("parallelism").is_set()
    {
        completions.missing("when completion mode is Indexed");
    }

    if let Some(selector) = spec.get("selector").if_set() {
        selector.invalid_as(
            shown::selector(selector),
            "`selector` will be auto-generated",
        );
    }
    let manual = spec.get("manualSelector");
    if manual.is_true() {
        manual.unsupported(&["nil", "false"]);
    }
}
