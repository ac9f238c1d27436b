//! Where a container puts the pod's volumes.

use std::collections::HashSet;

use kindsmith_core_schemas::Feature;

use super::offers::Names;
use crate::field::Field;
use crate::syntax;

pub(super) fn check<'a>(container: Field<'a>, volumes: &Names<'a>) {
    let mounts = container.get("volumeMounts");
    let mut paths = HashSet::new();
    for mount in mounts.items() {
        check_place(mount, "mountPath", volumes, &mut paths);
        let (sub_path, expression) = (mount.get("subPath"), mount.get("subPathExpr"));
        if !sub_path.is_empty() && !expression.is_empty() {
            expression.invalid("subPathExpr and subPath are mutually exclusive");
        }
        // For the other fields, the server leaves out the mount's index.
        check_options(mount.spelled_as(mounts), container);
    }

    let mut paths = HashSet::new();
    for device in container.get("volumeDevices").items() {
        check_place(device, "devicePath", volumes, &mut paths);
    }
}

/// Checks that `mount` names a volume, and that its `path_field` is not among the `taken` paths.
fn check_place<'a>(
    mount: Field<'a>,
    path_field: &'a str,
    volumes: &Names<'a>,
    taken: &mut HashSet<&'a str>,
) {
    volumes.check(mount.get("name"));
    if let Some(path) = mount.get(path_field).required()
        && !taken.insert(path.text())
    {
        path.invalid("must be unique");
    }
}

fn check_options(mount: Field<'_>, container: Field<'_>) {
    mount.get("subPath").must_be(syntax::inner_path);
    mount.get("subPathExpr").must_be(syntax::inner_path);

    let propagation = mount.get("mountPropagation");
    propagation.unset_or_one_of(&["Bidirectional", "HostToContainer", "None"]);
    if propagation.text() == "Bidirectional"
        && !container.get("securityContext.privileged").is_true()
    {
        propagation.forbidden(
            "Bidirectional mount propagation is available only to privileged containers",
        );
    }

    if mount.since(Feature::RecursiveReadOnly) {
        let recursive = mount.get("recursiveReadOnly");
        recursive.unset_or_one_of(&["Disabled", "Enabled", "IfPossible"]);
        if matches!(recursive.text(), "Enabled" | "IfPossible") && !mount.get("readOnly").is_true()
        {
            recursive.forbidden("may only be specified when readOnly is true");
        }
    }
}
