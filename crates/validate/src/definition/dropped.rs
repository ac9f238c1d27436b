//! The parts of a definition that older servers drop before they judge it.

use std::borrow::Cow;

use kindsmith::diagnostic::{Code, Diagnostic, Focus};
use kindsmith::model::{DefinitionSpec, Node};
use kindsmith_core_schemas::{Feature, Release};

use super::crd_path::{CrdPath, children};

/// What `release` keeps of `spec`. Adds a warning for each part that it drops.
pub(super) fn kept_by<'a>(
    release: Release,
    spec: &'a DefinitionSpec,
    out: &mut Vec<Diagnostic>,
) -> Cow<'a, DefinitionSpec> {
    let mut kept = Cow::Borrowed(spec);
    for (index, version) in spec.versions.iter().enumerate() {
        let at = CrdPath::SPEC.nth("versions", index);
        if !release.has(Feature::SelectableFields) && !version.selectable_fields.is_empty() {
            kept.to_mut().versions[index].selectable_fields.clear();
            out.push(
                at.key("selectableFields")
                    .locate(selectable_fields(release)),
            );
        }
        if !release.has(Feature::OptionalOldSelf)
            && let Some(root) = &version.schema
        {
            warn_of_optional_old_self(root, &at.key("schema").key("openAPIV3Schema"), out);
            if let Some(root) = &mut kept.to_mut().versions[index].schema {
                drop_optional_old_self(root);
            }
        }
    }
    kept
}

fn selectable_fields(release: Release) -> Diagnostic {
    let hint = if release.has(Feature::SelectableFieldsKnown) {
        "until then, select by a label"
    } else {
        "`kubectl apply` refuses it on this release; until then, select by a label"
    };
    dropped("selectableFields", Feature::SelectableFields, hint)
}

fn warn_of_optional_old_self(node: &Node, at: &CrdPath<'_>, out: &mut Vec<Diagnostic>) {
    for (index, rule) in node.rules.iter().enumerate() {
        if rule.optional_old_self == Some(true) {
            let hint = "until then, write one rule without `oldSelf` for creates, and one with it";
            let found = dropped("optionalOldSelf", Feature::OptionalOldSelf, hint);
            let rule_at = at.nth("x-kubernetes-validations", index);
            out.push(rule_at.key("optionalOldSelf").locate(found));
        }
    }
    for (hop, child) in children(node) {
        warn_of_optional_old_self(child, &at.then(hop), out);
    }
}

fn drop_optional_old_self(node: &mut Node) {
    for rule in &mut node.rules {
        rule.optional_old_self = None;
    }
    node.properties
        .values_mut()
        .for_each(drop_optional_old_self);
    if let Some(element) = node.element_mut() {
        drop_optional_old_self(element);
    }
}

fn dropped(keyword: &str, feature: Feature, hint: &str) -> Diagnostic {
    let since = feature.since();
    let message = format!("`{keyword}` needs Kubernetes {since}, and older servers drop it");
    Diagnostic::new(Code::DroppedByRelease, message)
        .focus(Focus::Key)
        .hint(hint.to_owned())
}
