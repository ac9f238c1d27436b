//! The part of the platform's config that says where the cloud kinds are made.

use std::collections::BTreeMap;

use kindsmith::{Quantity, Schema};
use serde::{Deserialize, Serialize};

use super::ProviderConfig;
use super::alert::Stage;
use super::grants::Project;
use crate::platform_config::{Resources, Sizes};

/// Where the cloud kinds are made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct CloudConfig {
    /// The project of each `providerConfig`. The ClusterProviderConfig of that name must have it too.
    pub provider_configs: ProviderProjects,

    /// The project that each `project` of a ProjectGrant stands for.
    pub projects: GrantProjects,

    /// The project of this cluster, whose Workload Identity pool its pods are in.
    pub cluster_project: ProjectId,

    /// The address of each SQL instance, by its name. For any other it is 127.0.0.1, where the
    /// Cloud SQL Auth Proxy listens.
    pub sql_hosts: BTreeMap<String, String>,

    /// Where Alerts go.
    pub alerts: Alerts,

    /// What each size of PostgreSQL and Redis gets.
    pub database_sizes: Sizes,

    /// The repository of CloudNativePG's images, whose tags are major versions.
    #[schema(length = 1..=200)]
    pub postgres_repository: String,

    /// The chart of a Redis. It must take the values of Bitnami's.
    pub redis_chart: Chart,
}

impl Default for CloudConfig {
    fn default() -> Self {
        let id = |name: &str| ProjectId(format!("{}{name}", ProjectId::PLACEHOLDER));
        let source = |provider_config, datasource: &str| AlertSource {
            provider_config,
            datasource: datasource.to_owned(),
        };
        let size = |millicores, mebibytes| {
            Resources::new(millicores, mebibytes, Quantity::mebibytes(mebibytes))
        };
        Self {
            provider_configs: ProviderProjects {
                default: id("apps"),
                shared: id("shared"),
                prod: id("prod-data"),
            },
            projects: GrantProjects {
                apps: id("apps"),
                shared: id("shared"),
                prod_data: id("prod-data"),
            },
            cluster_project: id("apps"),
            sql_hosts: BTreeMap::new(),
            alerts: Alerts {
                folder: "alerts".to_owned(),
                dev: source(ProviderConfig::Default, "dev"),
                staging: source(ProviderConfig::Default, "staging"),
                prod: source(ProviderConfig::Prod, "prod"),
            },
            database_sizes: Sizes {
                small: size(250, 512),
                medium: size(1000, 2048),
                large: size(2000, 8192),
            },
            postgres_repository: "ghcr.io/cloudnative-pg/postgresql".to_owned(),
            redis_chart: Chart {
                repository: "oci://registry-1.docker.io/bitnamicharts".to_owned(),
                name: "redis".to_owned(),
                version: "23.1.1".to_owned(),
            },
        }
    }
}

/// The id of a cloud project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[schema(length = 6..=30, pattern = "^[a-z][-a-z0-9]*[a-z0-9]$")]
pub struct ProjectId(pub String);

impl ProjectId {
    const PLACEHOLDER: &str = "example-";

    /// Whether it is made up, as the defaults are.
    pub fn is_placeholder(&self) -> bool {
        self.0.starts_with(Self::PLACEHOLDER)
    }
}

/// The project of each `providerConfig`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
pub struct ProviderProjects {
    /// Of `default`.
    pub default: ProjectId,
    /// Of `shared`.
    pub shared: ProjectId,
    /// Of `prod`.
    pub prod: ProjectId,
}

impl ProviderProjects {
    /// The project of `provider_config`.
    pub fn of(&self, provider_config: ProviderConfig) -> &str {
        match provider_config {
            ProviderConfig::Default => &self.default.0,
            ProviderConfig::Shared => &self.shared.0,
            ProviderConfig::Prod => &self.prod.0,
        }
    }

    /// The first provider config whose project this is.
    pub fn with_project(&self, project: &str) -> Option<ProviderConfig> {
        use ProviderConfig::{Default, Prod, Shared};
        [Default, Shared, Prod]
            .into_iter()
            .find(|&provider_config| self.of(provider_config) == project)
    }
}

/// The project that each `project` of a ProjectGrant stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "kebab-case")]
pub struct GrantProjects {
    /// For `apps`.
    pub apps: ProjectId,
    /// For `shared`.
    pub shared: ProjectId,
    /// For `prod-data`.
    pub prod_data: ProjectId,
}

impl GrantProjects {
    /// The id that `project` stands for.
    pub fn of(&self, project: Project) -> &str {
        match project {
            Project::Apps => &self.apps.0,
            Project::Shared => &self.shared.0,
            Project::ProdData => &self.prod_data.0,
        }
    }
}

/// Where Alerts go, and what those of each environment read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
pub struct Alerts {
    /// The uid of the Grafana folder.
    #[schema(length = 1..=40)]
    pub folder: String,
    /// For `dev`.
    pub dev: AlertSource,
    /// For `staging`.
    pub staging: AlertSource,
    /// For `prod`.
    pub prod: AlertSource,
}

impl Alerts {
    /// What the Alerts of `stage` read.
    pub fn of(&self, stage: Stage) -> &AlertSource {
        match stage {
            Stage::Dev => &self.dev,
            Stage::Staging => &self.staging,
            Stage::Prod => &self.prod,
        }
    }
}

/// What the Alerts of one environment read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct AlertSource {
    /// The project in which log lines are counted.
    pub provider_config: ProviderConfig,
    /// The uid of the Prometheus data source, which must show that project's metrics too.
    #[schema(length = 1..=40)]
    pub datasource: String,
}

/// A Helm chart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Schema)]
pub struct Chart {
    /// Where it is.
    #[schema(length = 1..=253)]
    pub repository: String,
    /// Its name.
    #[schema(length = 1..=253)]
    pub name: String,
    /// Its version.
    #[schema(length = 1..=64)]
    pub version: String,
}
