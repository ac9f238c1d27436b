//! The changes to what only an XRD of the scope `LegacyCluster` has, such as its claim.

use kindsmith::model::{Composite, Legacy};

use super::change::affects;
use super::log::{ChangeLog, breaking, review, safe};

/// A claim has the schemas of its composite kind, so their changes are not repeated for it.
pub(super) fn compare(log: &mut ChangeLog, old: &Composite, new: &Composite) {
    let (Some(old), Some(new)) = (&old.legacy, &new.legacy) else {
        return log.compare("legacy", old.legacy.is_some(), new.legacy.is_some(), || {
            let message = "the scope changed to or from LegacyCluster; Crossplane refuses that";
            breaking(affects::EVERYONE, message)
        });
    };

    let (before, after) = (&old.claim_names, &new.claim_names);
    log.compare("claimNames", before, after, || match (before, after) {
        (None, _) => safe("a claim is now offered"),
        (Some(names), None) => breaking(
            affects::EVERYONE,
            format!("the claim {} is no longer offered", names.kind),
        ),
        (Some(_), Some(_)) => breaking(
            affects::EVERYONE,
            "the claim's names changed; Crossplane refuses to change them",
        ),
    });

    let (before, after) = (&old.connection_secret_keys, &new.connection_secret_keys);
    log.compare("connectionSecretKeys", before, after, || {
        // An empty list lets every key through.
        let keeps_all = !before.is_empty() && before.iter().all(|key| after.contains(key));
        if after.is_empty() || keeps_all {
            safe("connection Secrets keep all their keys")
        } else {
            review(affects::CLIENTS, "connection Secrets may lose keys")
        }
    });

    log.compare(
        "defaultCompositeDeletePolicy",
        delete_policy(old),
        delete_policy(new),
        || {
            review(
                affects::MANIFESTS,
                "new claims delete their objects in another way",
            )
        },
    );
}

fn delete_policy(legacy: &Legacy) -> &str {
    legacy.delete_policy.as_deref().unwrap_or("Background")
}
