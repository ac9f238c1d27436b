//! Where a pod may run: selectors, affinities, tolerations and spreading.

use std::collections::{HashMap, HashSet};

use kindsmith_core_schemas::Feature;

use crate::field::Field;
use crate::rules::selector;
use crate::syntax;

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub(super) fn check(pod: Field<'_>) {
    pod.get("nodeSelector").labels();
    pod.get("nodeName").empty_or(syntax::subdomain);
    pod.get("priorityClassName").empty_or(syntax::subdomain);
    pod.get("preemptionPolicy")
        .unset_or_one_of(&["PreemptLowerPriority", "Never"]);
    pod.get("tolerations").items().for_each(check_toleration);
    check_spreading(pod.get("topologySpreadConstraints"));

    let affinity = pod.get("affinity");
    check_node_affinity(affinity.get("nodeAffinity"));
    for (_, affinity) in affinity.those_set(&["podAffinity", "podAntiAffinity"]) {
        affinity.get(REQUIRED).items().for_each(check_pod_term);
        for preference in affinity.get(PREFERRED).items() {
            check_weight(preference);
            check_pod_term(preference.get("podAffinityTerm"));
        }
    }

    let mut gates = HashSet::new();
    for gate in pod.get("schedulingGates").items() {
        let name = gate.get("name").spelled_as(gate);
        name.must_be(syntax::LABEL_KEY);
        name.unique_among(&mut gates);
    }
}

fn check_toleration(toleration: Field<'_>) {
    let [key, operator, value, effect] =
        ["key", "operator", "value", "effect"].map(|name| toleration.get(name));
    key.empty_or(syntax::LABEL_KEY);
    if key.is_empty() && operator.text() != "Exists" {
        operator.invalid(
            "operator must be Exists when `key` is empty, which means \
             \"match all values and all keys\"",
        );
    }

    // The server blames the operator for what is wrong with the value.
    let value = value.spelled_as(operator);
    match operator.text() {
        "" | "Equal" => value.must_be(syntax::LABEL_VALUE),
        "Exists" if value.is_empty() => {}
        "Exists" => value.invalid("value must be empty when `operator` is 'Exists'"),
        _ => operator.unsupported(&["Equal", "Exists"]),
    }

    effect.empty_or_one_of(&["NoSchedule", "PreferNoSchedule", "NoExecute"]);
    if toleration.get("tolerationSeconds").is_set() && effect.text() != "NoExecute" {
        effect.invalid("effect must be 'NoExecute' when `tolerationSeconds` is set");
    }
}

fn check_node_affinity(affinity: Field<'_>) {
    if let Some(required) = affinity.get(REQUIRED).if_set() {
        let terms = required.get("nodeSelectorTerms");
        terms.required_because("must have at least one node selector term");
        for term in terms.items() {
            check_node_term(term);
            if term.since(Feature::NodeAffinityValues) {
                let requirements = term.get("matchExpressions").items();
                requirements.for_each(selector::check_values);
            }
        }
    }
    for preference in affinity.get(PREFERRED).items() {
        check_weight(preference);
        check_node_term(preference.get("preference"));
    }
}

fn check_node_term(term: Field<'_>) {
    for requirement in term.get("matchExpressions").items() {
        if !matches!(requirement.get("operator").text(), "Gt" | "Lt") {
            selector::check_requirement(requirement);
            continue;
        }
        requirement.get("key").must_be(syntax::LABEL_KEY);
        let values = requirement.get("values");
        if values.len() != 1 {
            values.missing("must be specified single value when `operator` is 'Lt' or 'Gt'");
        }
    }
    for requirement in term.get("matchFields").items() {
        let key = requirement.get("key");
        if key.text() != "metadata.name" {
            key.invalid("not a valid field selector key");
        }
    }
}

fn check_weight(preference: Field<'_>) {
    let weight = preference.get("weight");
    weight.required_within(1..=100, "must be in the range 1-100");
}

fn check_pod_term(term: Field<'_>) {
    selector::check(term.get("labelSelector"));
    selector::check(term.get("namespaceSelector"));
    for namespace in term.get("namespaces").items() {
        let namespace = namespace.spelled_as(term.get("namespace"));
        namespace.must_be(syntax::dns_label);
    }
    let key = term.get("topologyKey");
    key.required_because("can not be empty");
    key.must_be(syntax::LABEL_KEY);
    if term.since(Feature::AffinityLabelKeys) {
        check_label_keys(term, "matchLabelKeys");
        check_label_keys(term, "mismatchLabelKeys");
    }
}

/// The keys in the field `name` add to the selector beside them.
fn check_label_keys<'a>(holder: Field<'a>, name: &'a str) {
    let keys = holder.get(name);
    if !keys.is_empty() && !holder.get("labelSelector").is_set() {
        return keys.forbidden("must not be specified when labelSelector is not set");
    }
    for key in keys.items() {
        key.must_be(syntax::LABEL_KEY);
    }
}

fn check_spreading(constraints: Field<'_>) {
    let mut earlier = HashMap::new();
    for constraint in constraints.items() {
        let (key, action) = (
            constraint.get("topologyKey"),
            constraint.get("whenUnsatisfiable"),
        );
        key.required_because("can not be empty");
        action.one_of(&["DoNotSchedule", "ScheduleAnyway"]);
        if let Some(twin) = earlier.insert((key.text(), action.text()), constraint) {
            twin.spelled_as(twin.get("{topologyKey, whenUnsatisfiable}"))
                .duplicate(format!("{{{}, {}}}", key.text(), action.text()));
        }

        let (skew, domains) = (constraint.get("maxSkew"), constraint.get("minDomains"));
        skew.required_within(1..=i64::MAX, "must be greater than zero");
        domains.within(1..=i64::MAX, "must be greater than zero");
        if domains.is_set() && action.text() == "ScheduleAnyway" {
            domains.invalid(
                "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not ScheduleAnyway",
            );
        }
        for (_, policy) in constraint.those_set(&["nodeAffinityPolicy", "nodeTaintsPolicy"]) {
            policy.one_of(&["Honor", "Ignore"]);
        }
        selector::check(constraint.get("labelSelector"));
        check_label_keys(constraint, "matchLabelKeys");
    }
}
