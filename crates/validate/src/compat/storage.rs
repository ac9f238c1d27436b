//! Where a served version no longer fits the stored one. Without a webhook, the server only
//! relabels an object to turn one into the other.

use std::collections::BTreeSet;

use kindsmith::model::{Definition, Node, STANDARD_FIELDS};

use super::change::affects;
use super::kind::webhook_conversion;
use super::log::{ChangeLog, breaking, review};
use super::schema::type_name;

/// How a field of a served version differs from that of the stored version.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Misfit {
    Lost,
    OtherType,
}

/// Records the misfits that are new in the version that `log` is at.
pub(super) fn compare(log: &mut ChangeLog, old: &Definition, new: &Definition) {
    let stored = new.storage_version().map_or("", |version| &version.name);
    let [before, after] = [old, new].map(|definition| misfits(definition, log.version));
    for (field, misfit) in after.difference(&before) {
        let (signature, effect) = match misfit {
            Misfit::Lost => {
                let message = format!(
                    "the stored version {stored} lacks this field and nothing converts, \
                     so a write succeeds and loses it"
                );
                ("lost on storage", breaking(affects::WRITERS, message))
            }
            Misfit::OtherType => {
                let message = format!(
                    "the stored version {stored} has another type here and nothing converts, \
                     so each reads values that it would refuse"
                );
                (
                    "another type in storage",
                    review(affects::EVERYONE, message),
                )
            }
        };
        log.below(["name"], field).add("", signature.into(), effect);
    }
}

fn misfits(definition: &Definition, name: &str) -> BTreeSet<(String, Misfit)> {
    let mut found = BTreeSet::new();
    if webhook_conversion(definition).is_none()
        && let Some(version) = definition.version(name)
        && version.served
        && !version.storage
        && let Some(storage) = definition.storage_version()
        && let (Some(served), Some(stored)) = (&version.schema, &storage.schema)
    {
        collect(served, stored, "", &mut found);
    }
    found
}

/// Adds each misfit between `served` and `stored`, which are both at `path`.
fn collect(served: &Node, stored: &Node, path: &str, found: &mut BTreeSet<(String, Misfit)>) {
    let is_open = |node: &Node| node.is_anything() || node.preserves_unknown_fields();
    if type_name(served) != type_name(stored) && !is_open(served) && !is_open(stored) {
        found.insert((path.to_owned(), Misfit::OtherType));
    }

    for (name, field) in &served.properties {
        if path.is_empty() && STANDARD_FIELDS.contains(&name.as_str()) {
            continue;
        }
        let path = format!("{path}.{name}");
        if let Some(kept) = stored.entry(name) {
            collect(field, kept, &path, found);
        } else if !stored.preserves_unknown_fields() {
            found.insert((path, Misfit::Lost));
        }
    }

    if let (Some(element), Some(kept)) = (served.element(), stored.element()) {
        let suffix = if served.item().is_some() { "[]" } else { ".*" };
        collect(element, kept, &format!("{path}{suffix}"), found);
    }
}
