//! Answers a ConversionReview.

use kindsmith::convert::to_version;
use kindsmith::model::Definition;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::clipped;
use super::notice::{Notice, Observer};

const API_VERSION: &str = "apiextensions.k8s.io/v1";
const KIND: &str = "ConversionReview";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Review<'a> {
    api_version: String,
    kind: String,
    #[serde(borrow)]
    request: Request<'a>,
}

#[derive(Deserialize)]
struct Request<'a> {
    uid: String,
    #[serde(rename = "desiredAPIVersion")]
    desired_api_version: String,
    /// Parsed one at a time, since a tree takes many times the memory of its text.
    #[serde(borrow)]
    objects: Option<Vec<&'a RawValue>>,
}

/// The JSON answer to the review in `body`, even if a conversion fails. The error says why `body`
/// is not a review.
pub(super) fn answer(
    kinds: &[Definition],
    body: &[u8],
    observer: &Observer,
) -> Result<String, String> {
    let Review {
        api_version,
        kind,
        request,
    } = serde_json::from_slice(body)
        .map_err(|error| clipped(format!("the body is no {KIND}: {error}")))?;
    if api_version != API_VERSION || kind != KIND {
        return Err(format!("the body must be a {KIND} of {API_VERSION}"));
    }

    let objects = request.objects.iter().flatten();
    let converted = objects.map(|object| convert(kinds, object, &request.desired_api_version));
    let mut response = Response {
        uid: request.uid,
        result: json!({ "status": "Success" }),
        converted_objects: Vec::new(),
    };
    match converted.collect() {
        Ok(objects) => response.converted_objects = objects,
        Err(message) => {
            let message = clipped(message);
            response.result = json!({ "status": "Failure", "message": message });
            observer(Notice::ConversionFailed(message));
        }
    }

    let answer = Answer {
        api_version,
        kind,
        response,
    };
    serde_json::to_string(&answer).map_err(|error| error.to_string())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    api_version: String,
    kind: String,
    response: Response,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Response {
    uid: String,
    result: Value,
    converted_objects: Vec<Box<RawValue>>,
}

fn convert(
    kinds: &[Definition],
    object: &RawValue,
    desired: &str,
) -> Result<Box<RawValue>, String> {
    let object: Value = serde_json::from_str(object.get())
        .map_err(|error| format!("cannot read an object: {error}"))?;
    let kind = object["kind"].as_str().unwrap_or_default().to_owned();
    let name = object["metadata"]["name"]
        .as_str()
        .unwrap_or_default()
        .to_owned();
    let failure = |cause: &dyn std::fmt::Display| {
        format!("cannot convert {kind} {name:?} to {desired}: {cause}")
    };

    let (group, version) = desired.split_once('/').unwrap_or(("", desired));
    let definition = kinds
        .iter()
        .find(|known| known.spec.group == group && known.spec.names.kind == kind)
        .ok_or_else(|| failure(&"this webhook does not know the kind"))?;
    let converted = to_version(definition, object, version).map_err(|error| failure(&error))?;
    serde_json::value::to_raw_value(&converted).map_err(|error| failure(&error))
}
