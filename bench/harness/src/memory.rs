//! Peak memory on the inputs that take the most.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::manifests::Manifests;
use crate::measure::{command, once};
use crate::{Result, kindsmith, table, write};

/// Nearly the most that one document may have.
const TINY_MAPS: usize = 499_000;

pub(crate) fn run(directory: &Path) -> Result {
    tiny_maps(directory)?;
    compat(directory)
}

fn tiny_maps(directory: &Path) -> Result {
    let map = json!({"type": "object", "additionalProperties": {"type": "integer"}});
    let root = json!({"type": "object", "properties": {"spec": {"type": "array", "items": map}}});
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "heaps.example.com"},
        "spec": {
            "group": "example.com",
            "names": {"kind": "Heap", "plural": "heaps"},
            "scope": "Cluster",
            "versions": [
                {"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": root}},
            ],
        },
    });
    write(&directory.join("crd.json"), &crd.to_string())?;
    let head = "apiVersion: example.com/v1\nkind: Heap\nmetadata: {name: a}\nspec:\n";
    write(
        &directory.join("heap.yaml"),
        &(head.to_owned() + &"- a: 1\n".repeat(TINY_MAPS)),
    )?;

    let arguments = ["validate", "--crd", "crd.json", "heap.yaml"];
    let usage = once(command(directory, kindsmith()?, &arguments))?;
    table::memory(
        "A document of 499,000 tiny maps, peak memory",
        usage.peak_megabytes,
        1000.0,
    );
    Ok(())
}

/// Each definition has one wider bound, so that none is passed over as unchanged.
fn compat(directory: &Path) -> Result {
    let manifests = Manifests::find()?;
    let crd = fs::read_to_string(&manifests.crd)?;
    for number in 0..200 {
        let old = crd.replace(manifests.group(), &format!("g{number}.example.com"));
        let new = old.replacen("maxLength: ", "maxLength: 1", 1);
        write(&directory.join(format!("old/{number}.yaml")), &old)?;
        write(&directory.join(format!("new/{number}.yaml")), &new)?;
    }
    let usage = once(command(directory, kindsmith()?, &["compat", "old", "new"]))?;
    let work = format!(
        "`compat` on 200 CRDs like {}'s, peak memory",
        manifests.kind
    );
    table::memory(&work, usage.peak_megabytes, 200.0);
    Ok(())
}
