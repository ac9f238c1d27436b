//! A cluster's Argo CD, and the repositories that it reads.

use kindsmith::Schema;
use serde::{Deserialize, Serialize};

use super::{ADDRESS, Status, TEXT};

/// How Argo CD runs on a cluster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct ArgoCd {
    /// Whether Argo CD manages its own installation.
    #[schema(default = Status::Enabled)]
    pub self_managed: Status,

    /// Where the platform's files are kept.
    pub repo: Repo,

    /// A Helm repository for charts.
    pub helm_repo: Option<HelmRepo>,
}

/// The repositories of the platform: in Git, or in an OCI registry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
#[rule(
    "has(self.git) != has(self.oci)",
    message = "exactly one of git or oci must be configured"
)]
pub struct Repo {
    /// How Argo CD signs in to them.
    pub auth_mode: Option<AuthMode>,

    /// Git repositories.
    pub git: Option<RepoPair>,

    /// OCI repositories.
    pub oci: Option<RepoPair>,
}

/// The ways of signing in to a repository.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "kebab-case")]
pub enum AuthMode {
    /// A user name and token.
    Https,
    /// An SSH key.
    Ssh,
    /// A GitHub App.
    GithubApp,
}

/// The two trees that Argo CD reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct RepoPair {
    /// Each cluster's own settings.
    pub configs: RepoSource,

    /// The charts that all clusters share.
    pub components: RepoSource,
}

/// A place in a repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
#[serde(rename_all = "camelCase")]
pub struct RepoSource {
    /// The repository: a URL, or an SSH address.
    #[schema(length = ADDRESS, example = "https://git.example.com/platform.git")]
    pub url: String,

    /// The directory inside it.
    #[schema(length = ..=2048)]
    pub path: Option<String>,

    /// The branch, tag or commit.
    #[schema(length = TEXT, default = "main")]
    pub target_revision: String,
}

/// A Helm repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct HelmRepo {
    /// Its URL.
    #[schema(length = ADDRESS, format = "uri")]
    pub url: String,
}
