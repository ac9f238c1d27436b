//! The authorizer's methods. A rule has no `authorizer`, but they type-check on a `dyn` receiver.

use super::Action::Declared;
use super::Price::{Fixed, Unit};
use super::{Row, row};

pub(super) const ROWS: &[Row] = &[
    row("path", "authorizer.(string) path", Unit, Declared),
    row("group", "authorizer.(string) group", Unit, Declared),
    row(
        "serviceAccount",
        "authorizer.(string, string) authorizer",
        Unit,
        Declared,
    ),
    row("resource", "group.(string) resource", Unit, Declared),
    row("subresource", "resource.(string) resource", Unit, Declared),
    row("namespace", "resource.(string) resource", Unit, Declared),
    row("name", "resource.(string) resource", Unit, Declared),
    row(
        "fieldSelector",
        "resource.(string) resource",
        Unit,
        Declared,
    ),
    row(
        "labelSelector",
        "resource.(string) resource",
        Unit,
        Declared,
    ),
    row(
        "check",
        "T.(string) decision for path resource",
        Fixed(350_000),
        Declared,
    ),
    row("allowed", "decision.() bool", Unit, Declared),
    row("errored", "decision.() bool", Unit, Declared),
    row("error", "decision.() string", Unit, Declared),
    row("reason", "decision.() string", Unit, Declared),
];

pub(super) fn type_name(word: &str) -> Option<&'static str> {
    Some(match word {
        "authorizer" => "kubernetes.authorization.Authorizer",
        "path" => "kubernetes.authorization.PathCheck",
        "group" => "kubernetes.authorization.GroupCheck",
        "resource" => "kubernetes.authorization.ResourceCheck",
        "decision" => "kubernetes.authorization.Decision",
        _ => return None,
    })
}
