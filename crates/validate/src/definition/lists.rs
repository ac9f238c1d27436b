//! List types: sets, and lists that are maps.

use std::collections::HashSet;

use kindsmith::diagnostic::{Code, Diagnostic, did_you_mean};
use kindsmith::model::{ListType, MapType, Node, Type};
use serde_json::Value;

use super::crd_path::{CrdPath, ITEMS};
use super::structure::type_fault;
use crate::Release;
use crate::cause::{forbidden, invalid, not_supported, required, shown, shown_texts};

const LIST_TYPE: &str = "x-kubernetes-list-type";
const MAP_KEYS: &str = "x-kubernetes-list-map-keys";

/// Each fault of a key quotes all keys, so this keeps the work linear.
const MAX_QUOTED_KEYS: usize = 64;

pub(super) fn check(node: &Node, at: &CrdPath<'_>, release: Release, out: &mut Vec<Diagnostic>) {
    if !node.list_map_keys.is_empty() && node.list_type != Some(ListType::Map) {
        let detail = "must be map if x-kubernetes-list-map-keys is non-empty";
        let fault = match &node.list_type {
            Some(list_type) => invalid(list_type.as_str(), detail),
            None => required(detail),
        };
        out.push(at.key(LIST_TYPE).locate(fault));
    }
    let Some(list_type) = &node.list_type else {
        return;
    };
    if !node.is(Type::Array) {
        out.push(type_fault(
            node,
            "must be array if x-kubernetes-list-type is specified",
            at,
        ));
    }
    match list_type {
        ListType::Atomic => return,
        ListType::Set => out.extend(set_fault(node, &at.then(ITEMS), release)),
        ListType::Map => check_map(node, at, release, out),
        other => {
            let fault = not_supported(other.as_str(), ["atomic", "set", "map"]);
            out.push(at.key(LIST_TYPE).locate(fault));
            return;
        }
    }
    if node.item().is_some_and(|item| item.nullable) {
        let detail = format!("cannot be nullable when x-kubernetes-list-type is {list_type}");
        out.push(at.then(ITEMS).key("nullable").locate(forbidden(detail)));
    }
}

pub(super) const USE_KEYS: &str =
    "key the list instead: `x-kubernetes-list-type: map`, with `x-kubernetes-list-map-keys`";

/// The items of a set must be atomic.
fn set_fault(list: &Node, at: &CrdPath<'_>, release: Release) -> Option<Diagnostic> {
    let item = list.item().filter(|_| list.is(Type::Array))?;
    let is_atomic_list = matches!(item.list_type, None | Some(ListType::Atomic));
    let (keyword, hint) = match item.ty {
        Some(Type::Array) if !is_atomic_list => (LIST_TYPE, None),
        Some(Type::Object) if item.map_type != Some(MapType::Atomic) => {
            ("x-kubernetes-map-type", Some(USE_KEYS.to_owned()))
        }
        _ => return None,
    };
    // The server quotes the list type even where the map type is at fault.
    let quoted = Value::from(item.list_type.as_ref().map(ListType::as_str));
    let fault = invalid(
        shown(&quoted, release),
        "must be atomic as item of a list with x-kubernetes-list-type=set",
    );
    Some(at.key(keyword).locate(fault.hint(hint)))
}

fn check_map(list: &Node, at: &CrdPath<'_>, release: Release, out: &mut Vec<Diagnostic>) {
    if list.list_map_keys.is_empty() {
        out.push(at.key(MAP_KEYS).locate(required(
            "must not be empty if x-kubernetes-list-type is map",
        )));
    }
    let items_at = at.then(ITEMS);
    let Some(item) = list.item() else {
        let fault = match list.items {
            None => required("must have a schema if x-kubernetes-list-type is map"),
            Some(_) => invalid(
                "array",
                "must only have a single schema if x-kubernetes-list-type is map",
            ),
        };
        out.push(items_at.locate(fault));
        return;
    };
    if item.is(Type::Object) {
        check_key_names(&list.list_map_keys, item, at, release, out);
    } else {
        let detail = "must be object if parent array's x-kubernetes-list-type is map";
        out.push(
            items_at
                .key("type")
                .locate(invalid(item.ty.as_ref().map_or("", Type::as_str), detail)),
        );
    }
    check_keys(&list.list_map_keys, item, &items_at, out);
}

fn check_key_names(
    names: &[String],
    item: &Node,
    at: &CrdPath<'_>,
    release: Release,
    out: &mut Vec<Diagnostic>,
) {
    let quoted = shown_texts(
        names.iter().take(MAX_QUOTED_KEYS).map(String::as_str),
        release,
    );
    let mut seen = HashSet::new();
    for (index, name) in names.iter().enumerate() {
        let at_name = |fault| {
            at.nth(MAP_KEYS, index)
                .locate(fault)
                .field(at.key(MAP_KEYS).field())
        };
        if !item.properties.contains_key(name) {
            let fields = item.properties.keys().map(String::as_str);
            let hint = did_you_mean(name, fields);
            out.push(at_name(
                invalid(&quoted, "entries must all be names of item properties").hint(hint),
            ));
        }
        if !seen.insert(name) {
            out.push(at_name(invalid(
                &quoted,
                "must not contain duplicate entries",
            )));
        }
    }
}

/// Each key of an `item` must be a scalar that is always set.
fn check_keys(names: &[String], item: &Node, item_at: &CrdPath<'_>, out: &mut Vec<Diagnostic>) {
    const IS_KEY: &str = "this property is in x-kubernetes-list-map-keys";
    let required_names: HashSet<_> = item.required.iter().collect();
    for name in names {
        let Some(key) = item.properties.get(name) else {
            continue;
        };
        let at = item_at.property(name);
        if item.is(Type::Object) && (key.is(Type::Array) || key.is(Type::Object)) {
            // The server quotes the item's type, not the key's.
            let detail = "must be a scalar type if parent array's x-kubernetes-list-type is map";
            out.push(at.key("type").locate(invalid("object", detail)));
        }
        if !required_names.contains(name) && key.default.is_none() {
            let detail = format!("{IS_KEY}, so it must have a default or be a required property");
            let fault = required(detail).with_code(Code::OptionalListKey);
            out.push(at.key("default").locate(fault));
        }
        if key.nullable {
            let fault = forbidden(format!("{IS_KEY}, so it cannot be nullable"));
            out.push(at.key("nullable").locate(fault));
        }
    }
}
