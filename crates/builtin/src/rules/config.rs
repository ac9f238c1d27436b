//! ConfigMap and Secret. No message shows a Secret's value.

use std::collections::BTreeMap;

use kindsmith::diagnostic::Focus;
use kindsmith_validate::internal::cause;
use serde_json::{Map, Value};

use crate::field::Field;
use crate::{bytes, syntax};

const MAX_BYTES: usize = 1 << 20;
const FROZEN: &str = "field is immutable when `immutable` is set";
const ACCOUNT_ANNOTATION: &str = "kubernetes.io/service-account.name";

type Contents<'a> = BTreeMap<&'a str, Vec<u8>>;

pub(super) fn check_config_map(object: Field<'_>) {
    let (data, binary) = (object.get("data"), object.get("binaryData"));
    check_keys(data);
    check_keys(binary);
    for (key, entry) in data.entries() {
        if binary.entry(key).is_set() {
            entry.invalid_as(key, "duplicate of key present in binaryData");
        }
    }

    let size = size(&plain(data)) + size(&encoded(binary));
    if size > MAX_BYTES {
        let whole = object.entry("");
        data.spelled_as(whole)
            .report(cause::too_long(MAX_BYTES as i64, object.release()));
    }
}

pub(super) fn check_secret(object: Field<'_>) {
    let data = object.get("data");
    check_keys(data);
    check_keys(object.get("stringData").spelled_as(data));
    let contents = secret_contents(object);
    if size(&contents) > MAX_BYTES {
        data.report(cause::too_long(MAX_BYTES as i64, object.release()));
    }

    // What could not be read may hold any key.
    let strings = object.get("stringData");
    if strings.is_set() && !strings.value.is_object() {
        return;
    }
    let require = |key| {
        if !contents.contains_key(key) {
            data.entry(key).missing("");
        }
    };
    match object.get("type").text() {
        "kubernetes.io/tls" => ["tls.crt", "tls.key"].into_iter().for_each(require),
        "kubernetes.io/dockercfg" => check_json(object, &contents, ".dockercfg"),
        "kubernetes.io/dockerconfigjson" => check_json(object, &contents, ".dockerconfigjson"),
        "kubernetes.io/basic-auth" => {
            let keys = ["username", "password"];
            if !keys.iter().any(|key| contents.contains_key(key)) {
                keys.into_iter().for_each(require);
            }
        }
        "kubernetes.io/ssh-auth" if contents.get("ssh-privatekey").is_none_or(Vec::is_empty) => {
            data.entry("ssh-privatekey").missing("");
        }
        "kubernetes.io/service-account-token" => {
            let annotations = object.get("metadata.annotations");
            annotations.entry(ACCOUNT_ANNOTATION).required();
        }
        _ => {}
    }
}

fn check_keys(map: Field<'_>) {
    for (key, entry) in map.entries() {
        for fault in syntax::config_key(key) {
            entry.report(cause::invalid(key, fault).focus(Focus::Key));
        }
    }
}

fn check_json<'a>(secret: Field<'a>, contents: &Contents<'_>, key: &'a str) {
    let encoded = secret.get("data").entry(key);
    let Some(content) = contents.get(key) else {
        return encoded.missing("");
    };
    // Go mends text that is no valid Unicode, so only faults of structure count.
    let text = String::from_utf8_lossy(content).replace("\\u", "u");
    if serde_json::from_str::<Option<Map<String, Value>>>(&text).is_err() {
        let plain = secret.get("stringData").entry(key).spelled_as(encoded);
        let entry = plain.if_set().unwrap_or(encoded);
        entry.invalid_as("<secret contents redacted>", "must be a JSON object");
    }
}

pub(super) fn check_config_map_change<'a>(object: Field<'a>, old: Field<'a>) {
    if !check_stays_immutable(object, old) {
        return;
    }
    if plain(object.get("data")) != plain(old.get("data")) {
        object.get("data").forbidden(FROZEN);
    }
    if encoded(object.get("binaryData")) != encoded(old.get("binaryData")) {
        object.get("binaryData").forbidden(FROZEN);
    }
}

pub(super) fn check_secret_change<'a>(object: Field<'a>, old: Field<'a>) {
    let type_name = object.get("type").text_or("Opaque");
    if type_name != old.get("type").text_or("Opaque") {
        object.get("type").changed(type_name);
    }
    if check_stays_immutable(object, old) && secret_contents(object) != secret_contents(old) {
        object.get("data").forbidden(FROZEN);
    }
}

/// Tells whether the old object is immutable, which the new one cannot undo.
fn check_stays_immutable(object: Field<'_>, old: Field<'_>) -> bool {
    let was_immutable = old.get("immutable").is_true();
    if was_immutable && !object.get("immutable").is_true() {
        object.get("immutable").forbidden(FROZEN);
    }
    was_immutable
}

/// `stringData` wins over `data`.
fn secret_contents(secret: Field<'_>) -> Contents<'_> {
    let mut contents = encoded(secret.get("data"));
    contents.extend(plain(secret.get("stringData")));
    contents
}

fn plain(map: Field<'_>) -> Contents<'_> {
    let entries = map.entries();
    entries
        .map(|(key, entry)| (key, entry.text().into()))
        .collect()
}

fn encoded(map: Field<'_>) -> Contents<'_> {
    let content = |entry: Field<'_>| match entry.value {
        Value::String(text) => bytes::from_base64(text).unwrap_or_default(),
        // Go takes a list of numbers too.
        _ => entry.items().map(|byte| byte.count() as u8).collect(),
    };
    map.entries()
        .map(|(key, entry)| (key, content(entry)))
        .collect()
}

fn size(contents: &Contents<'_>) -> usize {
    contents.values().map(Vec::len).sum()
}
