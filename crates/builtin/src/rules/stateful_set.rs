//! StatefulSet.

use kindsmith::diagnostic::Code;
use kindsmith_core_schemas::Feature;

use super::{claim, controllers, pod, selector, share};
use crate::field::Field;
use crate::{shown, syntax};

pub(super) fn check(object: Field<'_>) {
    let spec = object.get("spec");
    spec.not_negative(&["replicas", "minReadySeconds", "ordinals.start"]);
    selector::check_against_template(spec, "statefulset");
    controllers::check_runs_forever(spec.get("template.spec"), "StatefulSet");
    check_templates(spec);
    check_strategy(spec.get("updateStrategy"));

    if spec.since(Feature::StatefulSetServiceName) {
        spec.get("serviceName").empty_or(syntax::dns_label);
    }
    let policy = spec.get("podManagementPolicy");
    if !["", "OrderedReady", "Parallel"].contains(&policy.text()) {
        policy.invalid("must be 'OrderedReady' or 'Parallel'");
    }
    let retention = spec.get("persistentVolumeClaimRetentionPolicy");
    for (_, policy) in retention.those_set(&["whenDeleted", "whenScaled"]) {
        policy.empty_or_one_of(&["Retain", "Delete"]);
    }
}

fn check_templates(spec: Field<'_>) {
    pod::check_template_metadata(spec.get("template"));
    let spec = if spec.since(Feature::StatefulSetTemplates) {
        spec
    } else {
        spec.warning_only(Code::UnusableTemplate)
    };
    let claims = spec.get("volumeClaimTemplates");
    for claim in claims.items() {
        claim::check_spec(claim.get("spec"));
    }
    pod::check_template_spec(spec.get("template.spec"), pod::Origin::StatefulSet(claims));
}

fn check_strategy(strategy: Field<'_>) {
    let rolling = strategy.get("rollingUpdate");
    let type_field = strategy.get("type");
    match type_field.text() {
        "" | "RollingUpdate" => {
            rolling.not_negative(&["partition"]);
            if rolling.since(Feature::StatefulSetMaxUnavailable) {
                let unavailable = rolling.get("maxUnavailable");
                share::check_at_most_all(unavailable);
                if share::is_zero(unavailable) {
                    share::invalid(unavailable, "cannot be 0");
                }
            }
        }
        "OnDelete" => {
            if rolling.is_set() {
                rolling.invalid("only allowed for updateStrategy 'RollingUpdate'");
            }
        }
        _ => type_field
            .spelled_as(strategy)
            .invalid_as(strategy, "must be 'RollingUpdate' or 'OnDelete'"),
    }
}

pub(super) fn check_change<'a>(object: Field<'a>, old: Field<'a>) {
    let (spec, old) = (object.get("spec"), old.get("spec"));
    let text_differs =
        |name, default| spec.get(name).text_or(default) != old.get(name).text_or(default);
    let claims = spec.get("volumeClaimTemplates");
    let differences = [
        (
            "selector",
            selector::differ(spec.get("selector"), old.get("selector")),
        ),
        ("serviceName", text_differs("serviceName", "")),
        (
            "podManagementPolicy",
            text_differs("podManagementPolicy", "OrderedReady"),
        ),
        (
            "volumeClaimTemplates",
            claims_differ(claims, old.get("volumeClaimTemplates")),
        ),
    ];

    for (name, _) in differences.into_iter().filter(|(_, differs)| *differs) {
        let field = spec.get(name);
        if !spec.since(Feature::DeclaredMessages) {
            return field.spelled_as(spec).forbidden(fixed_spec(spec));
        } else if name == "selector" {
            field.changed(shown::selector(field));
        } else {
            field.changed(field);
        }
    }
}

fn fixed_spec(spec: Field<'_>) -> String {
    let history = if spec.since(Feature::StatefulSetHistoryMutable) {
        "'revisionHistoryLimit', "
    } else {
        ""
    };
    format!(
        "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', \
         'updateStrategy', {history}'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' \
         are forbidden"
    )
}

/// Compares what people change, and what no default blurs: names, classes and sizes.
fn claims_differ<'a>(claims: Field<'a>, old: Field<'a>) -> bool {
    let outline = |claim: Field<'a>| {
        (
            claim.get("metadata.name").text(),
            claim.get("spec.storageClassName").value,
            claim.get("spec.accessModes").value,
            claim::size(claim.get("spec")).map(|size| size.millis),
        )
    };
    !claims.items().map(outline).eq(old.items().map(outline))
}
