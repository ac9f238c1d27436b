//! Job, alone or as a CronJob's template.

use kindsmith_core_schemas::Feature;
use kindsmith_validate::internal::cause;

use super::{is_new, job_policies, pod, selector};
use crate::field::Field;
use crate::{shown, syntax};

/// The labels that the server sets to the Job's name, unless the selector is manual.
const NAME_LABELS: [&str; 2] = ["job-name", "batch.kubernetes.io/job-name"];
const MAX_INDEXED_PARALLELISM: i64 = 100_000;

pub(super) fn check(object: Field<'_>) {
    let spec = object.get("spec");
    check_spec(spec);

    let selector = spec.get("selector");
    let is_valid = selector.passes(selector::check);
    if !is_new(object) {
        return;
    }
    if !spec.get("manualSelector").is_true() {
        check_generated_labels(object);
    } else if !selector.is_set() {
        selector.missing("");
    } else if is_valid {
        selector::check_selects(selector, spec.get("template.metadata.labels"));
    }
    check_host_names(object);
}

pub(super) fn check_spec(spec: Field<'_>) {
    spec.not_negative(&[
        "activeDeadlineSeconds",
        "backoffLimit",
        "backoffLimitPerIndex",
        "completions",
        "maxFailedIndexes",
        "parallelism",
        "ttlSecondsAfterFinished",
    ]);
    check_completion(spec);
    check_restart_policy(spec);
    job_policies::check(spec);
    if let Some(controller) = spec.get("managedBy").if_filled()
        && spec.since(Feature::JobManagedBy)
        && !controller.text().contains('/')
    {
        controller.invalid(r#"must be a domain-prefixed path (such as "acme.io/foo")"#);
    }
    pod::check_template(spec.get("template"));
}

fn check_generated_labels(object: Field<'_>) {
    let name = object.get("metadata.name");
    let template = object.get("spec.template");
    name.spelled_as(template.get("labels"))
        .must_be(syntax::LABEL_VALUE);

    let selector = object.get("spec.selector");
    let mut wanted = selector.get("matchLabels").entries();
    if wanted.any(|(key, _)| !NAME_LABELS.contains(&key)) {
        let error = cause::invalid(shown::selector(selector), "`selector` not auto-generated");
        selector.report(error.hint("remove it, or set `manualSelector: true`".to_owned()));
    }
}

/// Each pod of an indexed Job has the Job's name and its index as its host name.
fn check_host_names(object: Field<'_>) {
    let name = object.get("metadata.name");
    let completions = object.get("spec.completions").count();
    if object.get("spec.completionMode").text() == "Indexed" && completions > 0 {
        let longest = format!("{}-{}", name.text(), completions - 1);
        if !syntax::dns_label(&longest).is_empty() {
            let longest = cause::abridged(&longest);
            name.invalid(format!(
                "will not able to create pod with invalid DNS label: {longest}"
            ));
        }
    }
}

fn check_completion(spec: Field<'_>) {
    let mode = spec.get("completionMode");
    mode.unset_or_one_of(&["NonIndexed", "Indexed"]);
    let (limit, failures) = (
        spec.get("backoffLimitPerIndex"),
        spec.get("maxFailedIndexes"),
    );
    if failures.is_set() && !limit.is_set() {
        limit.missing("when maxFailedIndexes is specified");
    }

    if mode.text() == "Indexed" {
        check_indexed(spec);
    } else if mode.text_or("NonIndexed") == "NonIndexed" {
        for field in [limit, failures].into_iter().filter_map(Field::if_set) {
            field.invalid("requires indexed completion mode");
        }
    }
}

fn check_indexed(spec: Field<'_>) {
    let (completions, parallelism) = (spec.get("completions"), spec.get("parallelism"));
    match completions.integer() {
        Some(all) => spec
            .get("maxFailedIndexes")
            .within(i64::MIN..=all, "must be less than or equal to completions"),
        // Where both are absent, both default to 1.
        None if !parallelism.is_set() => {}
        None => completions.missing("when completion mode is Indexed"),
    }
    parallelism.within(
        i64::MIN..=MAX_INDEXED_PARALLELISM,
        "must be less than or equal to 100000 when completion mode is Indexed",
    );
}

fn check_restart_policy(spec: Field<'_>) {
    let policy = spec.get("template.spec.restartPolicy");
    match policy.text() {
        "" | "Always" => policy.missing(r#"valid values: "OnFailure", "Never""#),
        "OnFailure" if spec.get("podFailurePolicy").is_set() => {
            policy.invalid(r#"only "Never" is supported when podFailurePolicy is specified"#);
        }
        _ => policy.one_of(&["OnFailure", "Never"]),
    }
}

pub(super) fn check_change<'a>(object: Field<'a>, old: Field<'a>) {
    let template = object.get("spec.template");
    let fixed = ["name", "image", "command", "args"];
    if pod::containers_differ(template.get("spec"), old.get("spec.template.spec"), &fixed) {
        template.changed(template);
    }
}
