//! What applying one rendering over another would change.

mod leaves;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use self::leaves::Leaf;
use super::manifest::{Kind, Manifest};

/// The differences between two renderings. It prints as the report of `platformctl diff`.
#[derive(Debug)]
pub struct Diff<'a> {
    changes: Vec<Change<'a>>,
    spans_namespaces: bool,
}

#[derive(Debug)]
struct Change<'a> {
    manifest: &'a Manifest,
    action: Action,
    leaves: Vec<Leaf<'a>>,
    warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Added,
    Removed,
    Changed,
}

/// What makes objects of the two sides the same object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Identity<'a> {
    kind: Kind,
    /// `None` if namespaces are ignored.
    namespace: Option<&'a str>,
    name: &'a str,
}

impl<'a> Diff<'a> {
    /// Pairs objects by kind and name, and by namespace too where a side has several.
    pub fn between(old: &'a [Manifest], new: &'a [Manifest]) -> Self {
        let spans_namespaces = has_several_namespaces(old) || has_several_namespaces(new);
        let identify = |manifest: &'a Manifest| {
            let identity = Identity {
                kind: manifest.kind,
                namespace: spans_namespaces.then_some(manifest.namespace.as_str()),
                name: &manifest.name,
            };
            (identity, manifest)
        };
        let old: BTreeMap<_, _> = old.iter().map(identify).collect();
        let new: BTreeMap<_, _> = new.iter().map(identify).collect();

        let identities: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let mut changes = Vec::new();
        for identity in identities {
            match (old.get(identity), new.get(identity)) {
                (Some(before), Some(after)) if before.body != after.body => {
                    let mut change = Change::between(before, after);
                    let autoscaler = Identity {
                        kind: Kind::HorizontalPodAutoscaler,
                        ..*identity
                    };
                    if new.contains_key(&autoscaler) {
                        change.warnings.extend(replicas_warning(before, after));
                    }
                    changes.push(change);
                }
                (Some(removed), None) => changes.push(Change::whole(removed, Action::Removed)),
                (None, Some(added)) => changes.push(Change::whole(added, Action::Added)),
                _ => {}
            }
        }
        Self {
            changes,
            spans_namespaces,
        }
    }

    fn count(&self, action: Action) -> usize {
        self.changes
            .iter()
            .filter(|change| change.action == action)
            .count()
    }

    /// Whether both sides are the same.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }
}

impl<'a> Change<'a> {
    /// An object that is added or removed.
    fn whole(manifest: &'a Manifest, action: Action) -> Self {
        let mut warnings = Vec::new();
        if action == Action::Removed && manifest.kind == Kind::StatefulSet {
            warnings.push("its data is deleted with it".to_owned());
        }
        Self {
            manifest,
            action,
            leaves: Vec::new(),
            warnings,
        }
    }

    fn between(old: &'a Manifest, new: &'a Manifest) -> Self {
        let leaves = leaves::changed(&old.body, &new.body);
        let immutable = immutable_paths(new.kind)
            .iter()
            .chain(&["metadata.namespace"]);
        let warnings = immutable
            .filter(|path| leaves.iter().any(|leaf| leaf.is_below(path)))
            .map(|path| format!("{path} is immutable, so the object must be recreated"))
            .collect();
        Self {
            manifest: new,
            action: Action::Changed,
            leaves,
            warnings,
        }
    }

    fn restarts_pods(&self) -> bool {
        matches!(self.manifest.kind, Kind::Deployment | Kind::StatefulSet)
            && self
                .leaves
                .iter()
                .any(|leaf| leaf.is_below("spec.template"))
    }
}

fn has_several_namespaces(manifests: &[Manifest]) -> bool {
    manifests
        .iter()
        .any(|manifest| manifest.namespace != manifests[0].namespace)
}

/// The warning for an object that loses its `spec.replicas` to an autoscaler.
fn replicas_warning(old: &Manifest, new: &Manifest) -> Option<String> {
    let count = old.body["spec"]["replicas"].as_u64()?;
    if new.body["spec"]["replicas"].is_u64() {
        return None;
    }
    Some(format!(
        "spec.replicas goes as an autoscaler arrives, so a plain apply drops from {count} to 1 \
         until the autoscaler acts; the controller hands the count over instead"
    ))
}

fn immutable_paths(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Deployment => &["spec.selector"],
        Kind::StatefulSet => &[
            "spec.selector",
            "spec.serviceName",
            "spec.volumeClaimTemplates",
        ],
        Kind::Service => &["spec.clusterIP"],
        _ => &[],
    }
}

impl fmt::Display for Diff<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for change in &self.changes {
            let Change {
                manifest,
                action,
                leaves,
                warnings,
            } = change;
            let sign = match action {
                Action::Added => '+',
                Action::Removed => '-',
                Action::Changed => '~',
            };
            write!(f, "{sign} {manifest}")?;
            if self.spans_namespaces {
                write!(f, " in {}", manifest.namespace)?;
            }
            if change.restarts_pods() {
                write!(f, " [restarts pods]")?;
            }
            writeln!(f)?;

            for leaf in leaves {
                if manifest.kind == Kind::Secret && !leaf.is_below("metadata") {
                    writeln!(f, "    {}: (masked) -> (masked)", leaf.path)?;
                } else {
                    writeln!(f, "    {leaf}")?;
                }
            }
            for warning in warnings {
                writeln!(f, "    warning: {warning}")?;
            }
        }

        let added = self.count(Action::Added);
        let removed = self.count(Action::Removed);
        let changed = self.count(Action::Changed);
        writeln!(f, "{added} added, {removed} removed, {changed} changed")
    }
}
