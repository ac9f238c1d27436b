//! Checks the `#[score]` declarations of one version of a kind.

use super::targets::{DOCUMENT, Refusal, is_list_for_map};
use super::{Mapped, Mapping, mapped_fields};
use crate::Context;
use crate::diagnostic::{Diagnostic, Reason};
use crate::model::{Node, VersionNotes};

/// A kind that is not mapped ignores the declarations, since it may share types with one that is.
pub(crate) fn check(cx: &Context, root: &Node, version: &VersionNotes) {
    super::provided::check(cx, root, version);
    if !version.score {
        return;
    }
    let mut copied = vec!["metadata.name"];
    for Mapped { path, node } in mapped_fields(root) {
        for Refusal { message, hint } in refusals(node, &mut copied) {
            let site = node.notes.origins.of("score").cloned();
            cx.report(
                Diagnostic::error(Reason::Declaration, message)
                    .field(path.join("."))
                    .hint(hint)
                    .located(site),
            );
        }
    }
}

/// What is wrong with the mapping of the field `node`. `copied` holds the targets that are taken.
fn refusals(node: &Node, copied: &mut Vec<&'static str>) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    match &node.notes.score {
        None => {
            let hint = "add `#[score(...)]` with a `path`, a function in `with`, \
                        or `not_expressible = \"why\"`";
            refusals.push(Refusal {
                message: "this field has no Score mapping".to_owned(),
                hint: Some(hint.to_owned()),
            });
        }
        Some(Mapping::Copied { targets }) => {
            for target in targets {
                refusals.extend(check_copy(target, node, copied).err());
            }
        }
        Some(Mapping::Computed { targets, .. }) => {
            for target in targets {
                refusals.extend(DOCUMENT.at(&keys(target)).err());
            }
        }
        Some(Mapping::NotExpressible { .. }) => {}
    }
    refusals
}

/// Checks that `node` can be copied to `target`, and adds that to `copied`.
fn check_copy(
    target: &'static str,
    node: &Node,
    copied: &mut Vec<&'static str>,
) -> Result<(), Refusal> {
    let place = DOCUMENT.at(&keys(target))?;
    let (message, hint) = if target.contains('*') {
        (
            format!("`{target}` is not one place"),
            "write a name for the `*`, or choose one in a function given by `with`",
        )
    } else if !place.fits(node) && !is_list_for_map(node, &keys(target)) {
        let message = format!(
            "Score's `{target}` is {}, but this is {}",
            place.in_words(),
            node.type_in_words()
        );
        (message, "convert it in a function given by `with`")
    } else if copied.contains(&target) {
        (
            format!("another field is already copied to `{target}`"),
            "give each field its own target",
        )
    } else {
        copied.push(target);
        return Ok(());
    };
    Err(Refusal {
        message,
        hint: Some(hint.to_owned()),
    })
}

fn keys(target: &str) -> Vec<&str> {
    target.split('.').collect()
}
