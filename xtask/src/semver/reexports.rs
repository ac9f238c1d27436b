//! Copies what a crate re-exports from our other crates into its rustdoc JSON.
//!
//! That file describes one crate, so cargo-semver-checks takes an item that has moved to another
//! crate for a removed one, even if its old path still works. With the item copied in, the tool
//! checks it like any other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use kindsmith_console::Error;
use serde_json::{Map, Value};

use super::file_error;

/// Each copied crate gets a range of this many ids, so that those of two crates never meet.
const IDS_PER_CRATE: u64 = 10_000_000;

/// Writes the description of the crate `name` in the folder `docs` to `output`, self-contained.
pub(super) fn write_inlined(docs: &Path, name: &str, output: &Path) -> Result<(), Error> {
    let mut api = read(docs, name)?;
    let mut copied = BTreeSet::new();
    // A copied crate may itself re-export from a third.
    while let Some(source) = reexported_crates(&api).difference(&copied).next().cloned() {
        copied.insert(source.clone());
        let offset = IDS_PER_CRATE * copied.len() as u64;
        copy_items(&mut api, read(docs, &source)?, offset);
    }
    point_reexports_at_copies(&mut api);
    fs::write(output, api.to_string()).map_err(|error| file_error(output, error))
}

fn read(docs: &Path, name: &str) -> Result<Value, Error> {
    let path = docs.join(format!("{}.json", name.replace('-', "_")));
    let bytes = fs::read(&path).map_err(|error| file_error(&path, error))?;
    serde_json::from_slice(&bytes).map_err(|error| file_error(&path, error))
}

/// Those of our crates that a `pub use` in `api` takes an item from.
fn reexported_crates(api: &Value) -> BTreeSet<String> {
    let mut crates = BTreeSet::new();
    for (_, item) in entries(&api["index"]) {
        let target = &api["paths"][item["inner"]["use"]["id"].to_string()];
        if item["visibility"] == "public"
            && target["crate_id"] != 0
            && let Some(source) = target["path"][0].as_str()
            && source.starts_with("kindsmith")
        {
            crates.insert(source.to_owned());
        }
    }
    crates
}

/// Adds every item of `source` to `api`, with `offset` added to its ids.
fn copy_items(api: &mut Value, mut source: Value, offset: u64) {
    for table in ["index", "paths", "external_crates"] {
        for (id, mut entry) in take_entries(&mut source[table]) {
            // Crate 0 is the one described, which a copied item now belongs to.
            if entry.get("crate_id").is_some_and(|id| *id != 0) {
                shift_ids(&mut entry["crate_id"], offset);
            }
            for key in ["id", "inner", "links"] {
                if let Some(part) = entry.get_mut(key) {
                    shift_ids(part, offset);
                }
            }
            if let Ok(id) = id.parse::<u64>() {
                api[table][(id + offset).to_string()] = entry;
            }
        }
    }
}

/// In the parts of an item that this is called on, every number is an id.
fn shift_ids(value: &mut Value, offset: u64) {
    match value {
        Value::Number(id) => *id = (id.as_u64().unwrap_or(0) + offset).into(),
        Value::Array(items) => {
            for item in items {
                shift_ids(item, offset);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                shift_ids(field, offset);
            }
        }
        _ => {}
    }
}

/// Makes each `use` name the copy of its item: the local item of the same path and kind.
fn point_reexports_at_copies(api: &mut Value) {
    let identity = |summary: &Value| format!("{} {}", summary["kind"], summary["path"]);
    let mut local_ids = BTreeMap::new();
    for (id, summary) in entries(&api["paths"]) {
        if summary["crate_id"] == 0 {
            local_ids.insert(identity(summary), api["index"][id]["id"].clone());
        }
    }

    let mut index = take_entries(&mut api["index"]);
    for item in index.values_mut() {
        if let Some(id) = item.pointer_mut("/inner/use/id")
            && let Some(target) = api["paths"].get(id.to_string())
            && target["crate_id"] != 0
            && let Some(copy) = local_ids.get(&identity(target))
        {
            *id = copy.clone();
        }
    }
    api["index"] = index.into();
}

fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

fn take_entries(table: &mut Value) -> Map<String, Value> {
    table
        .as_object_mut()
        .map(std::mem::take)
        .unwrap_or_default()
}
