//! Conventions for `status` and its conditions.

use kindsmith::diagnostic::{Code, Diagnostic, Focus};
use kindsmith::model::ListType;

use crate::definition::lints::{NodeSite, VersionSite, finding};

const CONDITION_FIELDS: [&str; 5] = ["type", "status", "reason", "message", "lastTransitionTime"];

/// Whether this is a list called `conditions` of objects with a `type` and a `status`. Other
/// fields of that name, such as the conditions of a policy, are not meant.
pub(super) fn is_conditions(site: &NodeSite<'_>) -> bool {
    let is_in_status = site.parent.is_some_and(|it| it.is_top_level("status"));
    let item_has = |name| {
        site.node
            .item()
            .is_some_and(|it| it.properties.contains_key(name))
    };
    site.field_name == Some("conditions")
        && (is_in_status || (item_has("type") && item_has("status")))
}

pub(crate) fn conditions_shape(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    if !is_conditions(site) {
        return;
    }
    let node = site.node;
    let lacks = |name: &&str| {
        node.item()
            .is_none_or(|it| !it.properties.contains_key(*name))
    };
    let missing: Vec<_> = CONDITION_FIELDS.into_iter().filter(lacks).collect();
    let is_keyed = node.list_type == Some(ListType::Map) && node.list_map_keys == ["type"];

    let mut report = |message: &str, hint: &str| {
        out.push(site.departure(Code::ConditionsShape, message, hint));
    };
    if !missing.is_empty() {
        report(
            "tools such as `kubectl wait` and Argo CD expect a list of standard conditions",
            &format!("give each item `{}`", missing.join("`, `")),
        );
    }
    if !is_keyed {
        report(
            "these conditions are not keyed by `type`, so two controllers overwrite each other",
            "set `x-kubernetes-list-type: map` and `x-kubernetes-list-map-keys: [type]`",
        );
    }
}

pub(crate) fn required_status_field(site: &NodeSite<'_>, out: &mut Vec<Diagnostic>) {
    let is_in_status = site.parent.is_some_and(|it| it.is_top_level("status"));
    if is_in_status && site.is_required() && site.node.default.is_none() {
        let message =
            "every first write to the status must set this, whichever controller makes it";
        out.push(site.departure(Code::RequiredStatusField, message, "make it optional"));
    }
}

pub(crate) fn no_status_subresource(site: &VersionSite<'_>, out: &mut Vec<Diagnostic>) {
    let has_field = site.root.properties.contains_key("status");
    let (message, hint) = match (has_field, site.version.has_status_subresource()) {
        (true, false) => (
            "without the subresource, whoever writes the spec can write the status, and writing \
             the status raises the generation",
            "add `subresources: {status: {}}` to this version",
        ),
        (false, true) if !site.root.preserves_unknown_fields() => (
            "this version has the status subresource, but no `status` to write through it",
            "declare `status`, or remove the subresource",
        ),
        _ => return,
    };
    let found = finding(Code::NoStatusSubresource, message, hint);
    out.push(site.at.key("name").locate(found).focus(Focus::Value));
}
