//! YAML, JSON, base64, hashes and escapes. Where Sprig would return its error as data, these fail.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gotmpl::Value;
use kindsmith_yaml::Lists;
use serde::de::IgnoredAny;
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::Function::{InDialect, Makes};
use super::arguments::one;
use super::to_yaml::to_yaml;
use super::value::{Numbers, from_json, text, to_json};
use super::{Outcome, Table};
use crate::template::dialect::Dialect;

pub(super) const FUNCTIONS: Table = &[
    ("toYaml", InDialect(encode_yaml)),
    ("fromYaml", Makes(|args| decoded_map(yaml(one(args)?)?))),
    ("toJson", Makes(encode_json)),
    ("fromJson", InDialect(decode_json)),
    ("b64enc", Makes(b64enc)),
    ("b64dec", Makes(b64dec)),
    ("sha256sum", Makes(sha256sum)),
    ("urlquery", Makes(urlquery)),
    ("html", Makes(html)),
];

fn encode_yaml(dialect: Dialect, args: &[Value]) -> Outcome {
    to_yaml(one(args)?, dialect).map(text)
}

fn decode_json(dialect: Dialect, args: &[Value]) -> Outcome {
    let json = json(one(args)?)?;
    match dialect {
        Dialect::Strict => decoded_map(json),
        Dialect::Kubara => Ok(from_json(&json, Numbers::Floats)),
    }
}

fn encode_json(args: &[Value]) -> Outcome {
    Ok(text(kindsmith_go::fmt::json(&to_json(one(args)?))))
}

fn sha256sum(args: &[Value]) -> Outcome {
    let digest = Sha256::digest(one::<&str>(args)?);
    Ok(text(format!("{digest:x}")))
}

fn urlquery(args: &[Value]) -> Outcome {
    Ok(text(gotmpl::url_encode(one(args)?)))
}

fn html(args: &[Value]) -> Outcome {
    Ok(text(gotmpl::html_escape(one(args)?)))
}

fn json(text: &str) -> Outcome<Json> {
    serde_json::from_str::<IgnoredAny>(text).map_err(|error| error.to_string())?;
    // That reader takes JSON by JSON's rules, and limits how large the tree gets.
    yaml(text)
}

fn yaml(text: &str) -> Outcome<Json> {
    let mut documents = kindsmith_yaml::read_with("text", text, Lists::Keep);
    if documents.len() > 1 {
        return Err("the text has several documents".into());
    }
    match documents.pop() {
        Some(Ok(document)) => Ok(document.value),
        Some(Err(malformed)) => Err(malformed.to_string()),
        None => Ok(json!({})),
    }
}

fn decoded_map(json: Json) -> Outcome {
    if !json.is_object() {
        return Err("the text holds no map".to_owned());
    }
    Ok(from_json(&json, Numbers::Floats))
}

fn b64enc(args: &[Value]) -> Outcome {
    Ok(text(BASE64_STANDARD.encode(one::<&str>(args)?)))
}

fn b64dec(args: &[Value]) -> Outcome {
    let encoded = one::<&str>(args)?.replace(['\r', '\n'], "");
    let bytes = BASE64_STANDARD
        .decode(encoded)
        .map_err(|error| error.to_string())?;
    String::from_utf8(bytes)
        .map(text)
        .map_err(|_| "the result is not UTF-8".to_owned())
}
