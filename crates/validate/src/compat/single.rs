//! The search for a witness, for one node outside any comparison of definitions.

use kindsmith::diagnostic::Path;
use kindsmith::model::Node;

use super::change::Witness;
use super::log::ChangeLog;
use super::pair::NodePair;
use super::schema;
use crate::Kubernetes;
use crate::place::Place;

/// Where a node is.
pub(crate) struct Subject<'a> {
    /// Such as `Widget.example.com`.
    pub(crate) kind: &'a str,
    pub(crate) version: &'a str,
    pub(crate) place: &'a Place,
}

/// A value that `looser` accepts and `stricter` refuses, if a short search finds one.
pub(crate) fn witness_between(
    looser: &Node,
    stricter: &Node,
    subject: Subject<'_>,
    kubernetes: Kubernetes,
) -> Option<Witness> {
    let mut changes = Vec::new();
    let mut log = ChangeLog {
        changes: &mut changes,
        kind: subject.kind,
        version: subject.version,
        field: subject.place.to_string(),
        path: Path::default(),
        kubernetes,
        has_status_subresource: false,
    };
    let pair = NodePair {
        is_resource: subject.place.is_root() || stricter.embedded_resource,
        ..NodePair::of_root(looser, stricter)
    };
    schema::compare(&mut log, pair);
    changes.into_iter().find_map(|change| change.witness)
}
