//! Where a Workload finds its dependencies. The translator and the Score mapping both ask here.

use super::v1beta1::{Dependency, DependencyType, EnvVar};
use crate::platform_config::PlatformConfig;

impl Dependency {
    /// The name of one of its environment variables: `DB_HOST` for the `HOST` of `db`.
    pub fn variable(&self, suffix: &str) -> String {
        format!("{}_{suffix}", self.name.0.to_uppercase().replace('-', "_"))
    }

    /// The name of its Service, as a dependency of the Workload called `workload`.
    pub fn host(&self, workload: &str) -> String {
        let name = &self.name.0;
        match self.r#type {
            DependencyType::Postgres | DependencyType::Redis => format!("{workload}-{name}"),
            DependencyType::Workload => name.clone(),
        }
    }

    /// The port of its Service.
    pub fn port(&self, config: &PlatformConfig) -> u16 {
        match self.r#type {
            DependencyType::Postgres => config.postgres.port,
            DependencyType::Redis => config.redis.port,
            DependencyType::Workload => config.service_port,
        }
    }

    /// The value of its `_URL` variable, if its type has one.
    pub fn url(&self, workload: &str, config: &PlatformConfig) -> Option<String> {
        let scheme = match self.r#type {
            DependencyType::Postgres => return None,
            DependencyType::Redis => "redis",
            DependencyType::Workload => "http",
        };
        let (host, port) = (self.host(workload), self.port(config));
        Some(format!("{scheme}://{host}:{port}"))
    }

    /// Whether this is a call whose `_URL` is in `env`, with the callee as its host. That URL may
    /// have another port or a path, and replaces the platform's.
    pub fn has_own_url(&self, env: &[EnvVar]) -> bool {
        let name = self.variable("URL");
        let Some(own) = env.iter().find(|variable| variable.name == name) else {
            return false;
        };
        let address = own.value.0.split_once("://").map(|(_, address)| address);
        let host = address.and_then(|address| address.split([':', '/']).next());
        self.r#type == DependencyType::Workload && host == Some(&self.name.0)
    }
}
