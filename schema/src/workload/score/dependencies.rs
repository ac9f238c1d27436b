//! `dependencies`: a resource for each, and the variables that it sets.

use kindsmith::score::{Output, Reader, Writer};
use serde_json::{Value, json};

use super::main;
use crate::platform_config::PlatformConfig;
use crate::workload::Name;
use crate::workload::v1beta1::{Dependency, DependencyType, WorkloadSpec};

const POSTGRES: &str = "postgres";
const REDIS: &str = "redis";
/// A call, whose `params` name the workload.
const SERVICE_PORT: &str = "service-port";
/// A call to the workload that has the resource's name, as Score's examples write it.
const SERVICE: &str = "service";

/// The variables of a database by their suffixes, and the output that each holds.
const POSTGRES_VARIABLES: [(&str, &str); 5] = [
    ("HOST", "host"),
    ("PORT", "port"),
    ("NAME", "name"),
    ("USER", "username"),
    ("PASSWORD", "password"),
];

pub(in crate::workload) fn write(dependencies: Vec<Dependency>, score: &mut Writer) {
    let config = score.settings();
    let Some(WorkloadSpec { container, .. }) = score.spec() else {
        return;
    };
    for (index, dependency) in dependencies.iter().enumerate() {
        let name = dependency.name.0.as_str();
        let resource = match dependency.r#type {
            DependencyType::Postgres => json!({ "type": POSTGRES }),
            DependencyType::Redis => json!({ "type": REDIS }),
            DependencyType::Workload => {
                json!({ "type": SERVICE_PORT, "params": { "workload": name, "port": "http" } })
            }
        };
        score.item(index, |score| {
            score.set(&["resources", name], resource);
            if !dependency.has_own_url(&container.env) {
                for (variable, value) in variables(dependency, name, &config) {
                    score.set(&main(&["variables", &variable]), value);
                }
            }
        });
    }
}

pub(in crate::workload) fn read(score: &mut Reader) -> Option<Vec<Dependency>> {
    let mut resources = Vec::new();
    for resource_type in [POSTGRES, REDIS, SERVICE, SERVICE_PORT] {
        let names = score.resources(resource_type).into_iter();
        resources.extend(names.map(|name| (name, resource_type)));
    }
    resources.sort();

    let config = score.settings();
    let mut dependencies = Vec::new();
    for (resource, resource_type) in &resources {
        let Some(dependency) = dependency(resource, resource_type, score) else {
            continue;
        };
        provide_outputs(&dependency, resource, &config, score);
        take_variables(&dependency, resource, &config, score);
        // Two resources may name two ports of one workload.
        if !dependencies.contains(&dependency) {
            score.item(dependencies.len(), &["resources", resource]);
            dependencies.push(dependency);
        }
    }
    Some(dependencies).filter(|all| !all.is_empty())
}

/// The variables that `dependency` sets, as Score writes them for the `resource` of that name.
fn variables(
    dependency: &Dependency,
    resource: &str,
    config: &PlatformConfig,
) -> Vec<(String, String)> {
    let output = |key| placeholder(resource, key);
    let url = match dependency.r#type {
        DependencyType::Postgres => {
            let variable = |(suffix, key)| (dependency.variable(suffix), output(key));
            return POSTGRES_VARIABLES.map(variable).into();
        }
        DependencyType::Redis => {
            let [user, password, host, port] = ["username", "password", "host", "port"].map(output);
            format!("redis://{user}:{password}@{host}:{port}")
        }
        // Not the `port` output: in score-k8s that is the callee's target port, on which no
        // Service listens.
        DependencyType::Workload => {
            format!("http://{}:{}", output("hostname"), config.service_port)
        }
    };
    vec![(dependency.variable("URL"), url)]
}

fn placeholder(resource: &str, key: &str) -> String {
    format!("${{resources.{resource}.{key}}}")
}

fn dependency(resource: &str, resource_type: &str, score: &mut Reader) -> Option<Dependency> {
    let r#type = match resource_type {
        POSTGRES => DependencyType::Postgres,
        REDIS => DependencyType::Redis,
        _ => DependencyType::Workload,
    };
    let mut name = Name(resource.to_owned());
    if resource_type == SERVICE_PORT {
        // The callee has only one port, so its name here does not matter.
        score.ignore(&["resources", resource, "params", "port"], None);
        let callee = ["resources", resource, "params", "workload"];
        if score.peek(&callee).is_none() {
            score.refuse(&callee, "must be the name of the workload that is called");
        }
        name = score.take(&callee)?;
    }
    Some(Dependency { name, r#type })
}

fn provide_outputs(
    dependency: &Dependency,
    resource: &str,
    config: &PlatformConfig,
    score: &mut Reader,
) {
    let workload = score.name();
    let text = |value: &str| Output::Text(value.to_owned());
    let host = text(&dependency.host(&workload));
    let mut outputs = vec![("port", text(&dependency.port(config).to_string()))];
    match dependency.r#type {
        DependencyType::Workload => outputs.extend([("hostname", host.clone()), ("name", host)]),
        DependencyType::Redis => {
            let password = Output::Empty("the platform's Redis has no password".to_owned());
            outputs.extend([
                ("host", host),
                ("username", text("default")),
                ("password", password),
            ]);
        }
        DependencyType::Postgres => {
            let variable = |suffix| Output::Variable(dependency.variable(suffix));
            outputs.extend([("host", host), ("password", variable("PASSWORD"))]);
            outputs.extend(["name", "database", "username"].map(|key| (key, text(&workload))));
            // In a file that `write` made, each of these placeholders was a `$(NAME)`.
            let mut written = variables(dependency, resource, config).into_iter();
            if written.all(|(name, value)| variable_value(score, &name) == Some(&value)) {
                outputs.extend(POSTGRES_VARIABLES.map(|(suffix, key)| (key, variable(suffix))));
            }
        }
    }
    for (key, output) in outputs {
        score.provide(resource, key, output);
    }
}

/// Takes the variables that `dependency` sets to the same effect, so that `env` does not get them.
fn take_variables(
    dependency: &Dependency,
    resource: &str,
    config: &PlatformConfig,
    score: &mut Reader,
) {
    let mut spellings = variables(dependency, resource, config);
    if let Some(url) = dependency.url(&score.name(), config) {
        spellings.push((dependency.variable("URL"), url));
    }
    for (name, spelling) in spellings {
        let written = variable_value(score, &name).map(str::to_owned);
        if let Some(value) = written.and_then(|written| score.resolved(&written))
            && score.resolved(&spelling) == Some(value)
        {
            score.ignore(&main(&["variables", &name]), None);
        }
    }
}

fn variable_value<'a>(score: &'a Reader, name: &str) -> Option<&'a str> {
    score
        .peek(&main(&["variables", name]))
        .and_then(Value::as_str)
}
