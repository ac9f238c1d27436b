//! HorizontalPodAutoscaler, in `v1` and `v2`.

use kindsmith_core_schemas::Feature;
use kindsmith_validate::internal::cause::abridged;

use super::pod;
use crate::amount::Amount;
use crate::field::Field;
use crate::syntax;

/// Each type of metric, and the field that describes it.
const SOURCES: [(&str, &str); 5] = [
    ("ContainerResource", "containerResource"),
    ("External", "external"),
    ("Object", "object"),
    ("Pods", "pods"),
    ("Resource", "resource"),
];

/// A `v1` object that holds its `v2` metrics in an annotation.
const V1_METRICS: &str = "autoscaling.alpha.kubernetes.io/metrics";

pub(super) fn check(object: Field<'_>) {
    let spec = object.get("spec");
    check_replicas(spec);
    check_scale_target(spec.get("scaleTargetRef"));

    let metrics = spec.get("metrics");
    metrics.items().for_each(check_metric);
    let works_without_pods =
        |metric: Field<'_>| matches!(metric.get("type").text(), "External" | "Object");
    if spec.get("minReplicas").integer() == Some(0)
        && !metrics.items().any(works_without_pods)
        && !object
            .get("metadata.annotations")
            .entry(V1_METRICS)
            .is_set()
    {
        metrics.forbidden(
            "must specify at least one Object or External metric to support scaling to zero replicas",
        );
    }

    // The server turns this field of `v1` into a metric before it checks it.
    spec.get("targetCPUUtilizationPercentage")
        .spelled_as(metrics.item(0).get("resource.target.averageUtilization"))
        .within(1..=i64::MAX, "must be greater than 0");

    for (_, rules) in spec.get("behavior").those_set(&["scaleUp", "scaleDown"]) {
        check_scaling_rules(rules);
    }
}

fn check_replicas(spec: Field<'_>) {
    let (min, max) = (spec.get("minReplicas"), spec.get("maxReplicas"));
    let least = if spec.since(Feature::ScalingToZero) {
        0
    } else {
        1
    };
    let detail = format!("must be greater than or equal to {least}");
    min.within(least..=i64::MAX, &detail);

    if !spec.since(Feature::MaxReplicasRequired) {
        max.required_within(1..=i64::MAX, "must be greater than 0");
    } else if max.count() == 0 {
        max.missing("");
    } else {
        max.within(1..=i64::MAX, "must be greater than or equal to 1");
    }
    max.required_within(
        min.integer().unwrap_or(1)..=i64::MAX,
        "must be greater than or equal to `minReplicas`",
    );
}

fn check_scale_target(target: Field<'_>) {
    check_reference(target);
    if !target.since(Feature::ScaleTargetGroup) {
        return;
    }
    let api_version = target.get("apiVersion");
    let text = api_version.text();
    let group = text.split_once('/').map_or("", |(group, _)| group);
    if text.matches('/').count() > 1 {
        api_version.invalid(format!(
            "unexpected GroupVersion string: {}",
            abridged(text)
        ));
    } else if group.is_empty() && target.get("kind").text() != "ReplicationController" {
        api_version.invalid("apiVersion must specify API group");
    }
}

fn check_reference(reference: Field<'_>) {
    reference.get("kind").required_to_be(syntax::path_segment);
    reference.get("name").required_to_be(syntax::path_segment);
}

fn check_metric(metric: Field<'_>) {
    let type_field = metric.get("type");
    type_field.required_because("must specify a metric source type");
    type_field.one_of(&SOURCES.map(|(name, _)| name));
    if !SOURCES.iter().any(|(name, _)| *name == type_field.text()) {
        return;
    }

    let set = SOURCES
        .iter()
        .filter(|(_, field)| metric.get(field).is_set());
    let has_several = set.count() > 1;
    for (name, field) in SOURCES {
        let source = metric.get(field);
        if name != type_field.text() {
            if has_several {
                source.forbidden_if_set("must populate the given metric source only");
            }
        } else if source.is_set() {
            check_source(name, source);
        } else {
            source.missing("must populate information for the given metric source");
        }
    }
}

fn check_source(type_name: &str, source: Field<'_>) {
    let target = source.get("target");
    check_target(target);
    if type_name.ends_with("Resource") {
        return check_resource_source(type_name, source);
    }

    let name = source.get("metric.name");
    if let Some(name) = name.required_because("must specify a metric name") {
        name.must_be(syntax::path_segment);
    }
    if type_name == "Object" {
        check_reference(source.get("describedObject"));
    }
    let (total, average) = (target.get("value"), target.get("averageValue"));
    match (type_name, total.if_set(), average.if_set()) {
        ("Pods", _, None) => average.missing("must specify a positive target averageValue"),
        ("Object", None, None) => average.missing("must set either a target value or averageValue"),
        ("External", None, None) => {
            average.missing("must set either a target value for metric or a per-pod target");
        }
        ("External", Some(_), Some(_)) => {
            total.forbidden("may not set both a target value for metric and a per-pod target");
        }
        _ => {}
    }
}

fn check_resource_source(type_name: &str, source: Field<'_>) {
    let name = source.get("name");
    name.required_because("must specify a resource name");
    if type_name == "ContainerResource" {
        name.empty_or(pod::resource_name);
        let container = source.get("container");
        container.required_because("must specify a container");
        container.empty_or(syntax::dns_label);
    }

    let utilization = source.get("target.averageUtilization");
    let average = source.get("target.averageValue");
    if utilization.is_set() {
        average.forbidden_if_set("may not set both a target raw value and a target utilization");
    } else if !average.is_set() {
        utilization.missing("must set either a target raw value or a target utilization");
    }
}

fn check_target(target: Field<'_>) {
    let type_field = target.get("type");
    type_field.required_because("must specify a metric target type");
    if !["AverageValue", "Utilization", "Value"].contains(&type_field.text()) {
        type_field.invalid("must be either Utilization, Value, or AverageValue");
    }
    for (_, value) in target.those_set(&["value", "averageValue"]) {
        if let Some(amount) = Amount::of(value.value).filter(|amount| amount.millis <= 0) {
            value.invalid_as(amount.to_string(), "must be positive");
        }
    }
    target
        .get("averageUtilization")
        .within(1..=i64::MAX, "must be greater than 0");
}

fn check_scaling_rules(rules: Field<'_>) {
    let window = rules.get("stabilizationWindowSeconds");
    window.within(0..=i64::MAX, "must be greater than or equal to zero");
    window.within(i64::MIN..=3600, "must be less than or equal to 3600");
    rules
        .get("selectPolicy")
        .unset_or_one_of(&["Disabled", "Max", "Min"]);

    let policies = rules.get("policies");
    if policies.is_set() {
        policies.required_because("must specify at least one Policy");
    }
    for policy in policies.items() {
        policy.get("type").one_of(&["Percent", "Pods"]);
        let period = policy.get("periodSeconds");
        for field in [policy.get("value"), period] {
            field.required_within(1..=i64::MAX, "must be greater than zero");
        }
        period.within(i64::MIN..=1800, "must be less than or equal to 1800");
    }
}
