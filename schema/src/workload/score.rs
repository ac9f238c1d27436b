//! The parts of the Score mapping for which a path is not enough.

use kindsmith::score::{Writer, literal};
use serde_json::json;

use super::v1beta1::{Dependency, DependencyType, EnvVar};
use super::{Route, Size};
use crate::platform_config::PlatformConfig;

pub(super) fn size(size: Size, score: &mut Writer) {
    let PlatformConfig { sizes, .. } = score.settings();
    let resources = sizes.of(size);
    let requests = json!({
        "cpu": resources.cpu_request.to_string(),
        "memory": resources.memory_request.to_string(),
    });
    let limits = json!({ "memory": resources.memory_limit.to_string() });
    score.set(
        &["containers", "main", "resources"],
        json!({ "requests": requests, "limits": limits }),
    );
}

pub(super) fn port(port: u16, score: &mut Writer) {
    let PlatformConfig { service_port, .. } = score.settings();
    score.set(
        &["service", "ports", "http"],
        json!({ "port": service_port, "targetPort": port }),
    );
    for probe in ["livenessProbe", "readinessProbe"] {
        score.set(&["containers", "main", probe, "httpGet", "port"], port);
    }
}

pub(super) fn env(env: Vec<EnvVar>, score: &mut Writer) {
    for (index, EnvVar { name, value }) in env.iter().enumerate() {
        score.item(index, |score| set_variable(score, name, &literal(&value.0)));
    }
}

pub(super) fn route(Route { host, path }: Route, score: &mut Writer) {
    let PlatformConfig { service_port, .. } = score.settings();
    let params = json!({ "host": host, "path": literal(&path.0), "port": service_port });
    score.set(
        &["resources", "route"],
        json!({ "type": "route", "params": params }),
    );
}

pub(super) fn dependencies(dependencies: Vec<Dependency>, score: &mut Writer) {
    for (index, each) in dependencies.iter().enumerate() {
        score.item(index, |score| dependency(each, score));
    }
}

fn dependency(dependency: &Dependency, score: &mut Writer) {
    let PlatformConfig { service_port, .. } = score.settings();
    let name = dependency.name.0.as_str();
    let output = |key| format!("${{resources.{name}.{key}}}");
    let resource = match dependency.r#type {
        DependencyType::Postgres => json!({ "type": "postgres" }),
        DependencyType::Redis => json!({ "type": "redis" }),
        DependencyType::Workload => {
            json!({ "type": "service-port", "params": { "workload": name, "port": "http" } })
        }
    };
    score.set(&["resources", name], resource);

    let mut set = |suffix, value: String| set_variable(score, &dependency.variable(suffix), &value);
    match dependency.r#type {
        DependencyType::Postgres => {
            set("HOST", output("host"));
            set("PORT", output("port"));
            set("NAME", output("name"));
            set("USER", output("username"));
            set("PASSWORD", output("password"));
        }
        DependencyType::Redis => {
            let [user, password, host, port] = ["username", "password", "host", "port"].map(output);
            set("URL", format!("redis://{user}:{password}@{host}:{port}"));
        }
        DependencyType::Workload => {
            // Not the `port` output: in score-k8s that is the callee's target port, on which no
            // Service listens.
            let host = output("hostname");
            set("URL", format!("http://{host}:{service_port}"));
        }
    }
}

fn set_variable(score: &mut Writer, name: &str, value: &str) {
    score.set(&["containers", "main", "variables", name], value);
}
