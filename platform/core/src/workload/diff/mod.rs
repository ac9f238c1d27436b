//! What applying one rendering over another would change.

mod leaves;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use self::leaves::Leaf;
use super::{Kind, Manifest};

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

impl<'a> Diff<'a> {
    /// Pairs objects by kind and name, and by namespace too where a side has several.
    pub fn between(old: &'a [Manifest], new: &'a [Manifest]) -> Self {
        let has_several =
            |side: &[Manifest]| side.iter().any(|it| it.namespace != side[0].namespace);
        let spans_namespaces = has_several(old) || has_several(new);
        let identity =
            |kind, it: &'a Manifest| (kind, spans_namespaces.then_some(&it.namespace), &it.name);
        let index = |side: &'a [Manifest]| -> BTreeMap<_, _> {
            side.iter().map(|it| (identity(it.kind, it), it)).collect()
        };
        let (old, new) = (index(old), index(new));
        let identities: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let changes = identities
            .into_iter()
            .filter_map(|key| match (old.get(key), new.get(key)) {
                (Some(before), Some(after)) => {
                    let autoscaler = identity(Kind::HorizontalPodAutoscaler, after);
                    Change::between(before, after, new.contains_key(&autoscaler))
                }
                (Some(removed), None) => Some(Change::whole(removed, Action::Removed)),
                (None, added) => added.map(|it| Change::whole(it, Action::Added)),
            });
        Self {
            changes: changes.collect(),
            spans_namespaces,
        }
    }

    /// Whether both sides are the same.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }
}

impl<'a> Change<'a> {
    fn whole(manifest: &'a Manifest, action: Action) -> Self {
        let loses_data = action == Action::Removed && manifest.kind == Kind::StatefulSet;
        let warnings = Vec::from_iter(loses_data.then(|| "its data is deleted with it".to_owned()));
        Self {
            manifest,
            action,
            leaves: Vec::new(),
            warnings,
        }
    }

    fn between(old: &'a Manifest, new: &'a Manifest, is_autoscaled: bool) -> Option<Self> {
        let leaves = leaves::changed(&old.body, &new.body);
        let immutable = immutable_paths(new.kind)
            .iter()
            .chain(&["metadata.namespace"]);
        let mut warnings: Vec<_> = immutable
            .filter(|path| leaves.iter().any(|leaf| leaf.is_below(path)))
            .map(|path| format!("{path} is immutable, so the object must be recreated"))
            .collect();
        let replicas = [old, new].map(|it| it.body["spec"]["replicas"].as_u64());
        if let [Some(count), None] = replicas
            && is_autoscaled
        {
            warnings.push(format!(
                "spec.replicas goes as an autoscaler arrives, so a plain apply drops from {count} to 1 \
                 until the autoscaler acts; the controller hands the count over instead"
            ));
        }
        (!leaves.is_empty()).then_some(Self {
            manifest: new,
            action: Action::Changed,
            leaves,
            warnings,
        })
    }

    fn restarts_pods(&self) -> bool {
        matches!(self.manifest.kind, Kind::Deployment | Kind::StatefulSet)
            && self
                .leaves
                .iter()
                .any(|leaf| leaf.is_below("spec.template"))
    }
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
            f.write_str(if change.restarts_pods() {
                " [restarts pods]\n"
            } else {
                "\n"
            })?;
            for leaf in leaves {
                if manifest.kind == Kind::Secret && !leaf.is_below("metadata") {
                    writeln!(f, "    {}: (masked) -> (masked)", leaf.path)?;
                } else {
                    writeln!(f, "    {leaf}")?;
                }
            }
            warnings
                .iter()
                .try_for_each(|it| writeln!(f, "    warning: {it}"))?;
        }
        let [added, removed, changed] = [Action::Added, Action::Removed, Action::Changed]
            .map(|action| self.changes.iter().filter(|it| it.action == action).count());
        writeln!(f, "{added} added, {removed} removed, {changed} changed")
    }
}
