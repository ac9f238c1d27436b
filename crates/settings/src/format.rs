//! The keys of `kindsmith.yaml`. Their doc comments are what editors show.

use std::collections::BTreeMap;

use kindsmith::diagnostic::{Group, Level};
use kindsmith::model::{Node, Type};
use kindsmith::{Context, Schema};
use serde::{Deserialize, Serialize};

/// The levels that users can set.
pub(crate) const LEVELS: [Level; 3] = [Level::Allow, Level::Warn, Level::Deny];

/// The settings of kindsmith. Paths are relative to this file, and a flag replaces its key.
#[derive(Debug, Serialize, Deserialize, Schema)]
pub struct SettingsFile {
    /// The release of Kubernetes to judge as, such as "1.31", or a range that must all agree, such
    /// as "1.33..1.37", as `--kubernetes`.
    pub(crate) kubernetes: Option<String>,

    /// Files and directories of CRDs or XRDs to validate manifests against, as `--crd`.
    #[serde(default)]
    pub(crate) crds: Vec<String>,

    /// Globs for files and directories to leave out, as `--exclude`. Each matches the end of a
    /// path.
    #[serde(default)]
    pub(crate) exclude: Vec<String>,

    /// Kinds not to validate, such as `Rollout.argoproj.io`, and fields, such as
    /// `Secret:/data/token`, as `--skip`.
    #[serde(default)]
    pub(crate) skip: Vec<String>,

    /// The level of each code or group, as `--allow`, `--warn` and `--deny`. A code beats its
    /// group.
    #[serde(default)]
    lints: Lints,
}

/// A map from a code or group to its level. Its schema lists every key, so that editors complete
/// them.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Lints(BTreeMap<String, String>);

impl Schema for Lints {
    fn schema(_: &Context) -> Node {
        let mut lints = Node::of(Type::Object);
        for group in Group::all() {
            let mut add = |name: &str, explanation| {
                lints
                    .properties
                    .insert(name.to_owned(), level_schema(group, explanation))
            };
            add(group.name(), group.explanation());
            for code in group.codes() {
                add(code.name(), code.explanation());
            }
        }
        lints
    }
}

fn level_schema(group: Group, explanation: &str) -> Node {
    let levels: &[Level] = if group.can_be_allowed() {
        &LEVELS
    } else {
        &[Level::Deny]
    };
    let mut node = Node::of(Type::String);
    node.description = Some(explanation.to_owned());
    node.allowed = levels.iter().map(|level| level.name().into()).collect();
    node
}
