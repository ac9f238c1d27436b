//! Ingress.

use kindsmith_go::net::parse_sloppy;

use super::is_new;
use crate::field::Field;
use crate::syntax;

const CLASS_ANNOTATION: &str = "kubernetes.io/ingress.class";

pub(super) fn check(object: Field<'_>) {
    let spec = object.get("spec");
    let (rules, default_backend) = (spec.get("rules"), spec.get("defaultBackend"));
    if default_backend.is_set() {
        check_backend(default_backend);
    } else if rules.is_empty() {
        let detail = "either `defaultBackend` or `rules` must be specified";
        spec.invalid_as(rules.value, detail);
    }
    rules.items().for_each(check_rule);

    for tls in spec.get("tls").items() {
        tls.get("secretName").empty_or(syntax::subdomain);
        for host in tls.get("hosts").items() {
            host.must_be(syntax::host);
        }
    }

    let class = spec.get("ingressClassName");
    class.unset_or(syntax::subdomain);
    let annotation = object.get("metadata.annotations").entry(CLASS_ANNOTATION);
    if is_new(object) && class.is_set() && annotation.is_set() && class.value != annotation.value {
        annotation
            .spelled_as(object.get("annotations").get(CLASS_ANNOTATION))
            .invalid("must match `ingressClassName` when both are specified");
    }
}

fn check_rule(rule: Field<'_>) {
    let host = rule.get("host");
    host.empty_or(syntax::host);
    if parse_sloppy(host.text()).is_some() {
        host.invalid("must be a DNS name, not an IP address");
    }
    if let Some(http) = rule.get("http").if_set() {
        let paths = http.get("paths");
        paths.required();
        paths.items().for_each(check_path);
    }
}

fn check_path(route: Field<'_>) {
    let (path, path_type) = (route.get("path"), route.get("pathType"));
    if !path_type.is_set() {
        return path_type.missing("pathType must be specified");
    }
    match path_type.text() {
        "Exact" | "Prefix" => path.must_be(normal_path),
        "ImplementationSpecific" => path.empty_or(absolute_path),
        _ => path_type.unsupported(&["Exact", "ImplementationSpecific", "Prefix"]),
    }
    check_backend(route.get("backend"));
}

fn absolute_path(path: &str) -> Vec<String> {
    syntax::faults([(!path.starts_with('/'), "must be an absolute path")])
}

/// An absolute path that is spelt in only one way.
fn normal_path(path: &str) -> Vec<String> {
    let mut faults = absolute_path(path);
    for part in ["//", "/./", "/../", "%2f", "%2F"] {
        if path.contains(part) {
            faults.push(format!("must not contain '{part}'"));
        }
    }
    for end in ["/..", "/."] {
        if path.ends_with(end) {
            faults.push(format!("cannot end with '{end}'"));
        }
    }
    faults
}

fn check_backend(backend: Field<'_>) {
    let (service, resource) = (backend.get("service"), backend.get("resource"));
    match (service.if_set(), resource.if_set()) {
        (Some(_), Some(_)) => {
            backend.invalid_as("", "cannot set both resource and service backends")
        }
        (None, None) => backend.invalid_as("", "resource or service backend is required"),
        (Some(_), None) => check_service_backend(backend),
        (None, Some(_)) => {
            resource.get("apiGroup").unset_or(syntax::subdomain);
            resource.get("kind").required_to_be(syntax::path_segment);
            resource.get("name").required_to_be(syntax::path_segment);
        }
    }
}

fn check_service_backend(backend: Field<'_>) {
    let service = backend.get("service");
    service.get("name").required_to_be(syntax::SERVICE_NAME);

    let port = service.get("port");
    let (name, number) = (port.get("name"), port.get("number"));
    match (name.text(), number.count()) {
        ("", 0) => port
            .spelled_as(backend)
            .missing("port name or number is required"),
        ("", _) => number.port(),
        (_, 0) => name.port(),
        _ => port
            .spelled_as(backend)
            .invalid_as("", "cannot set both port name & port number"),
    }
}
