//! The authorizer's methods. A rule has no `authorizer`, but they type-check on a `dyn` receiver.

use super::declaration::{Action, Declaration, declare};
use super::price::Price::{Fixed, Unit};

const NARROWS_RESOURCE: &[&str] = &["resource.(string) resource"];

pub(super) const DECLARATIONS: &[Declaration] = &[
    method("path", &["authorizer.(string) path"]),
    method("group", &["authorizer.(string) group"]),
    method(
        "serviceAccount",
        &["authorizer.(string, string) authorizer"],
    ),
    method("resource", &["group.(string) resource"]),
    method("subresource", NARROWS_RESOURCE),
    method("namespace", NARROWS_RESOURCE),
    method("name", NARROWS_RESOURCE),
    method("fieldSelector", NARROWS_RESOURCE),
    method("labelSelector", NARROWS_RESOURCE),
    declare(
        "check",
        &["T.(string) decision for path resource"],
        Fixed(350_000),
        Action::TypeCheckOnly,
    ),
    method("allowed", &["decision.() bool"]),
    method("errored", &["decision.() bool"]),
    method("error", &["decision.() string"]),
    method("reason", &["decision.() string"]),
];

const fn method(name: &'static str, signatures: &'static [&'static str]) -> Declaration {
    declare(name, signatures, Unit, Action::TypeCheckOnly)
}

/// The server's name for a type that the signatures above abbreviate to `word`.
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
