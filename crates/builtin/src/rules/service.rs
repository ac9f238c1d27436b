//! Service. The ranges of cluster addresses and node ports are each cluster's own.

use std::collections::HashSet;
use std::net::IpAddr;
use std::ops::RangeInclusive;

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith_core_schemas::Feature;
use kindsmith_go::net::parse_sloppy;
use kindsmith_validate::internal::cause::{Printed, shown_texts};
use serde_json::json;

use crate::demands::PROTOCOLS;
use crate::field::Field;
use crate::{addresses, syntax};

const TYPES: [&str; 4] = ["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"];
const TRAFFIC_POLICIES: [&str; 2] = ["Cluster", "Local"];
const USUAL_NODE_PORTS: RangeInclusive<i64> = 30000..=32767;
const ONLY_FOR_BALANCERS: &str = "may only be used when `type` is 'LoadBalancer'";

pub(super) fn check(object: Field<'_>) {
    let spec = object.get("spec");
    if !spec.get("type").passes(|name| name.empty_or_one_of(&TYPES)) {
        return;
    }
    spec.get("selector").labels();
    check_ports(spec);
    check_affinity(spec);
    check_traffic(spec);
    spec.get("externalIPs").items().for_each(check_external_ip);

    if type_of(spec) == "ExternalName" {
        check_external_name(spec.get("externalName"));
    } else {
        check_cluster_ips(spec);
    }
    check_source_ranges(spec);
    if !may_hold_leftovers(spec) {
        check_fields_fit_type(spec);
    }
}

fn type_of(spec: Field<'_>) -> &str {
    spec.get("type").text_or("ClusterIP")
}

/// An update that names no cluster address keeps the old one.
fn is_headless(spec: Field<'_>) -> bool {
    let old = spec
        .old_object()
        .map(|old| old.get("spec.clusterIP").text());
    spec.get("clusterIP").text_or(old.unwrap_or_default()) == "None"
}

/// When an update changes how a Service is reached, the server drops what only the old way needed.
fn may_hold_leftovers(spec: Field<'_>) -> bool {
    spec.old_object().is_some_and(|old| {
        let mut ways = ["type", "externalIPs", "externalTrafficPolicy"].into_iter();
        ways.any(|name| spec.get(name).value != old.get("spec").get(name).value)
    })
}

fn check_ports(spec: Field<'_>) {
    let ports = spec.get("ports");
    // An invalid address has an error of its own, and may be a variable for `None`.
    let address = spec.get("clusterIP").text();
    let has_address = address.is_empty() || parse_sloppy(address).is_some();
    if has_address && !is_headless(spec) && type_of(spec) != "ExternalName" {
        ports.required();
    }

    let mut names = HashSet::new();
    let mut numbers = HashSet::new();
    let mut node_ports = HashSet::new();
    for port in ports.items() {
        let name = port.get("name");
        if ports.len() > 1 {
            name.required();
        }
        name.empty_or(syntax::dns_label);
        name.unique_among(&mut names);
        port.get("protocol").empty_or_one_of(&PROTOCOLS);
        port.get("appProtocol").unset_or(syntax::LABEL_KEY);
        port.get("port").port();
        port.get("targetPort").optional_port();

        let protocol = port.get("protocol").text_or("TCP");
        let number = port.get("port").count();
        if !numbers.insert((protocol, number)) {
            port.duplicate(json!({ "port": number, "protocol": protocol }));
        }
        let node_port = port.get("nodePort");
        if node_port.count() != 0 && !node_ports.insert((protocol, node_port.count())) {
            node_port.duplicate(node_port);
        }
        if matches!(type_of(spec), "LoadBalancer" | "NodePort") {
            check_node_port(node_port);
        }
    }
}

fn check_node_port(port: Field<'_>) {
    let is_usual = port.count() == 0 || USUAL_NODE_PORTS.contains(&port.count());
    if !is_usual && port.passes(Field::port) {
        let (low, high) = USUAL_NODE_PORTS.into_inner();
        let message = format!(
            "{} is outside the default range of {low}-{high}",
            port.printed()
        );
        port.report(Diagnostic::new(Code::NeedsClusterSetting, message));
    }
}

fn check_affinity(spec: Field<'_>) {
    let affinity = spec.get("sessionAffinity");
    affinity.empty_or_one_of(&["ClientIP", "None"]);
    if affinity.text() == "ClientIP" {
        spec.get("sessionAffinityConfig.clientIP.timeoutSeconds")
            .within(1..=86400, "must be greater than 0 and less than 86400");
    }
}

fn check_traffic(spec: Field<'_>) {
    if type_of(spec) != "ExternalName" {
        spec.get("internalTrafficPolicy")
            .unset_or_one_of(&TRAFFIC_POLICIES);
    }
    if is_external(spec) {
        spec.get("externalTrafficPolicy")
            .empty_or_one_of(&TRAFFIC_POLICIES);
    }
    let distribution = spec.get("trafficDistribution");
    if spec.since(Feature::SameZoneOrNode) {
        distribution.unset_or_one_of(&["PreferClose", "PreferSameZone", "PreferSameNode"]);
    } else if spec.since(Feature::TrafficDistribution) {
        distribution.unset_or_one_of(&["PreferClose"]);
    }
}

/// Whether traffic can come from outside the cluster.
fn is_external(spec: Field<'_>) -> bool {
    match type_of(spec) {
        "LoadBalancer" | "NodePort" => true,
        "ClusterIP" => !spec.get("externalIPs").is_empty(),
        _ => false,
    }
}

fn check_external_ip(field: Field<'_>) {
    let Some(address) = addresses::check_ip(field).map(|address| address.to_canonical()) else {
        return;
    };
    if address.is_unspecified() {
        field.invalid(format!("may not be unspecified ({})", field.text()));
    } else if address.is_loopback() {
        field.invalid("may not be in the loopback range (127.0.0.0/8, ::1/128)");
    } else if matches!(address, IpAddr::V4(address) if address.is_link_local()) {
        field.invalid("may not be in the link-local range (169.254.0.0/16, fe80::/10)");
    }
}

fn check_external_name(name: Field<'_>) {
    let host = name.text().strip_suffix('.').unwrap_or(name.text());
    if host.is_empty() {
        return name.missing("");
    }
    for fault in syntax::subdomain(host) {
        name.invalid_as(host, fault);
    }
}

fn check_cluster_ips(spec: Field<'_>) {
    let (first, all) = (spec.get("clusterIP"), spec.get("clusterIPs"));
    let first = first.spelled_as(all.item(0));
    if first.text() == "None" {
        if let kind @ ("LoadBalancer" | "NodePort") = type_of(spec) {
            first.invalid(format!("may not be set to 'None' for {kind} services"));
        }
    } else if !first.is_empty() {
        addresses::check_ip(first);
    }
    // An update brings these two in line by itself.
    if spec.old_object().is_none() && !all.is_empty() {
        if first.is_empty() {
            all.invalid("must be empty when `clusterIP` is not specified");
        } else if all.item(0).text() != first.text() {
            all.invalid("first value must match `clusterIP`");
        }
    }

    spec.get("ipFamilyPolicy").unset_or_one_of(&[
        "PreferDualStack",
        "RequireDualStack",
        "SingleStack",
    ]);
    let mut families = HashSet::new();
    for family in spec.get("ipFamilies").items() {
        family.one_of(&["IPv4", "IPv6"]);
        family.unique_among(&mut families);
    }
}

fn check_source_ranges(spec: Field<'_>) {
    let ranges = spec
        .get("loadBalancerSourceRanges")
        .spelled_as(spec.get("LoadBalancerSourceRanges"));
    if type_of(spec) == "LoadBalancer" {
        for range in ranges.items() {
            addresses::check_range(range, range.text().trim());
        }
    } else if !ranges.is_empty() && !may_hold_leftovers(spec) {
        ranges.forbidden(ONLY_FOR_BALANCERS);
    }
}

fn check_fields_fit_type(spec: Field<'_>) {
    let type_name = type_of(spec);
    if type_name == "ClusterIP" {
        let node_ports = spec.get("ports").items().map(|port| port.get("nodePort"));
        for node_port in node_ports.filter(|port| port.count() != 0) {
            node_port.forbidden("may not be used when `type` is 'ClusterIP'");
        }
    }
    if type_name == "ExternalName" {
        let detail = "may not be set for ExternalName services";
        let address = spec.get("clusterIP").spelled_as(spec.get("clusterIPs"));
        let addressing = [address, spec.get("ipFamilies"), spec.get("ipFamilyPolicy")];
        for field in addressing.into_iter().filter_map(Field::if_filled) {
            field.forbidden(detail);
        }
    }
    if type_name == "LoadBalancer" {
        spec.get("loadBalancerClass").unset_or(syntax::LABEL_KEY);
    } else {
        for (_, field) in spec.those_set(&["allocateLoadBalancerNodePorts", "loadBalancerClass"]) {
            field.forbidden(ONLY_FOR_BALANCERS);
        }
    }

    let policy = spec.get("externalTrafficPolicy");
    if !policy.is_empty() && !is_external(spec) {
        policy.invalid("may only be set for externally-accessible services");
    }
    let health_port = spec.get("healthCheckNodePort");
    if type_name == "LoadBalancer" && policy.text() == "Local" {
        check_node_port(health_port);
    } else if health_port.count() != 0 {
        health_port.invalid(
            "may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'",
        );
    }
}

pub(super) fn check_change<'a>(object: Field<'a>, old: Field<'a>) {
    let (spec, old) = (object.get("spec"), old.get("spec"));
    let (address, old_address) = (spec.get("clusterIP"), old.get("clusterIP"));
    // A manifest without an address was given one, and that was not `None`.
    let is_changed = match old_address.text() {
        "" => address.text() == "None",
        before => !address.is_empty() && address.text() != before,
    };
    if is_changed && type_of(spec) != "ExternalName" && type_of(old) != "ExternalName" {
        let list = shown_texts([address.text()], address.release());
        address
            .spelled_as(spec.get("clusterIPs").item(0))
            .invalid_as(list, "may not change once set");
    }
}
