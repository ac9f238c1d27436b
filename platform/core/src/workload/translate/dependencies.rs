//! What each type of dependency gives its Workload, and the objects that run it.

use platform_schema::platform_config::{PlatformConfig, Server};
use platform_schema::workload::v1beta1::{Dependency, DependencyType};
use serde_json::{Value, json};

use super::parts::{Pod, Port, Unit, Volume, peer};
use super::password::PasswordKey;
use crate::workload::accessors::namespace;
use crate::workload::{Kind, Manifest, Workload};

const PASSWORD_KEY: &str = "password";
const POSTGRES_DATA: &str = "/var/lib/postgresql/data";

/// The ports that the images listen on unless told otherwise.
const POSTGRES_PORT: u16 = 5432;
const REDIS_PORT: u16 = 6379;

/// An environment variable of a container.
pub(super) struct Variable {
    pub(super) name: String,
    source: Source,
}

enum Source {
    Text(String),
    /// The password in the Secret of this name.
    Password(String),
}

impl Variable {
    pub(super) fn text(name: impl Into<String>, value: impl ToString) -> Self {
        Self {
            name: name.into(),
            source: Source::Text(value.to_string()),
        }
    }

    fn password(name: impl Into<String>, secret: &str) -> Self {
        Self {
            name: name.into(),
            source: Source::Password(secret.to_owned()),
        }
    }

    pub(super) fn to_json(&self) -> Value {
        match &self.source {
            Source::Text(value) => json!({ "name": self.name, "value": value }),
            Source::Password(secret) => json!({
                "name": self.name,
                "valueFrom": { "secretKeyRef": { "name": secret, "key": PASSWORD_KEY } },
            }),
        }
    }
}

/// The name of the objects that are rendered for `dependency`, if any are.
pub(super) fn object_name(workload: &str, dependency: &Dependency) -> Option<String> {
    match dependency.r#type {
        DependencyType::Postgres | DependencyType::Redis => Some(dependency.host(workload)),
        DependencyType::Workload => None,
    }
}

/// The variables through which `workload` finds `dependency`.
pub(super) fn variables(
    workload: &Workload,
    dependency: &Dependency,
    config: &PlatformConfig,
) -> Vec<Variable> {
    if dependency.has_own_url(&workload.spec.container.env) {
        return Vec::new();
    }
    let name = |suffix| dependency.variable(suffix);
    if let Some(url) = dependency.url(workload.name(), config) {
        return vec![Variable::text(name("URL"), url)];
    }
    let host = dependency.host(workload.name());
    vec![
        Variable::text(name("HOST"), &host),
        Variable::text(name("PORT"), dependency.port(config)),
        Variable::text(name("NAME"), workload.name()),
        Variable::text(name("USER"), workload.name()),
        Variable::password(name("PASSWORD"), &host),
    ]
}

/// The objects that run `dependency`. A call to another Workload needs none.
pub(super) fn render(
    workload: &Workload,
    dependency: &Dependency,
    config: &PlatformConfig,
    key: &PasswordKey,
) -> Vec<Manifest> {
    let (component, port_name) = match dependency.r#type {
        DependencyType::Postgres => ("database", "postgres"),
        DependencyType::Redis => ("cache", "redis"),
        DependencyType::Workload => return Vec::new(),
    };
    let port = Port {
        name: port_name,
        number: dependency.port(config),
    };
    let unit = Unit {
        workload,
        name: dependency.host(workload.name()),
        component: Some(component),
    };

    let mut manifests = vec![
        unit.service(port.number, port),
        unit.network_policy(port, [vec![peer(workload.name())]]),
    ];
    if dependency.r#type == DependencyType::Postgres {
        let password = key.password(namespace(workload), workload.name(), &dependency.name.0);
        let secret = json!({ "type": "Opaque", "stringData": { PASSWORD_KEY: password } });
        manifests.push(unit.manifest(Kind::Secret, secret));
        manifests.push(postgres(&unit, port, config));
    } else {
        manifests.push(redis(&unit, port, config));
    }
    manifests
}

fn postgres(unit: &Unit<'_>, port: Port, config: &PlatformConfig) -> Manifest {
    let Server { image, uid, .. } = &config.postgres;
    let user = unit.workload.name();
    let mut env = vec![
        Variable::text("POSTGRES_USER", user),
        Variable::text("POSTGRES_DB", user),
        Variable::password("POSTGRES_PASSWORD", &unit.name),
        // Postgres must own its directory, and the mount point is root's.
        Variable::text("PGDATA", format!("{POSTGRES_DATA}/pgdata")),
    ];
    if port.number != POSTGRES_PORT {
        env.push(Variable::text("PGPORT", port.number));
    }
    let mut spec = unit.pod_controller_spec(Pod {
        uid: *uid,
        has_writable_root: true,
        resources: &config.sizes.small,
        port,
        scratch: Volume {
            name: "data",
            mount_path: POSTGRES_DATA,
        },
        container: json!({
            "name": port.name,
            "image": image,
            "env": env.iter().map(Variable::to_json).collect::<Value>(),
            "readinessProbe": {
                // The temporary server of the first start listens on its socket alone.
                "exec": { "command": ["pg_isready", "-h", "127.0.0.1", "-U", user] },
                "periodSeconds": 3,
            },
        }),
    });
    spec["replicas"] = 1.into();
    spec["serviceName"] = json!(unit.name);
    unit.with_spec(Kind::StatefulSet, spec)
}

fn redis(unit: &Unit<'_>, port: Port, config: &PlatformConfig) -> Manifest {
    let Server { image, uid, .. } = &config.redis;
    let mut container = json!({
        "name": port.name,
        "image": image,
        "readinessProbe": { "tcpSocket": { "port": port.name }, "periodSeconds": 3 },
    });
    if port.number != REDIS_PORT {
        container["args"] = json!(["--port", port.number.to_string()]);
    }
    let mut spec = unit.pod_controller_spec(Pod {
        uid: *uid,
        has_writable_root: false,
        resources: &config.sizes.small,
        port,
        scratch: Volume {
            name: "data",
            mount_path: "/data",
        },
        container,
    });
    spec["replicas"] = 1.into();
    unit.with_spec(Kind::Deployment, spec)
}
