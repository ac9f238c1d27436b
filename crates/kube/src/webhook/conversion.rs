//! Answers a ConversionReview.

use kindsmith::convert::to_version;
use kindsmith::model::Definition;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::clipped;
use super::notice::{Notice, Observer};
use super::oversized::{Spoke, has_excess_annotations};
use crate::size::check_values;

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
    max_values: usize,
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
    let desired = &request.desired_api_version;
    let converted = objects.map(|object| convert(kinds, object, desired, max_values));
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

/// What says which kind an object is, however large or deep the rest of it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Head {
    api_version: String,
    kind: String,
    metadata: Name,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Name {
    name: String,
}

fn convert(
    kinds: &[Definition],
    object: &RawValue,
    desired: &str,
    max_values: usize,
) -> Result<Box<RawValue>, String> {
    let head: Head = serde_json::from_str(object.get()).unwrap_or_default();
    let (kind, name) = (&head.kind, &head.metadata.name);
    let failure = |cause: &dyn std::fmt::Display| {
        format!("cannot convert {kind} {name:?} to {desired}: {cause}")
    };

    let (group, version) = desired.split_once('/').unwrap_or(("", desired));
    let definition = kinds
        .iter()
        .find(|known| known.spec.group == group && known.spec.names.kind == *kind)
        .ok_or_else(|| failure(&"this webhook does not know the kind"))?;
    let spoke = Spoke::of(definition, version);

    // A failure would fail each list in the old version, for everyone who shares the cluster.
    let whole = check_values(object, max_values).and_then(|()| serde_json::from_str(object.get()));
    let (object, is_whole) = match (whole, &spoke) {
        (Ok(object), _) => (object, true),
        (Err(_), Some(spoke)) if spoke.is_hub(&head.api_version) => (
            spoke
                .read_outline(object)
                .map_err(|error| failure(&error))?,
            false,
        ),
        (Err(error), _) => return Err(failure(&error)),
    };
    let mut converted = to_version(definition, object, version).map_err(|error| failure(&error))?;
    if let Some(spoke) = spoke.filter(|_| !is_whole || has_excess_annotations(&converted)) {
        spoke.mark_incomplete(&mut converted);
    }
    serde_json::value::to_raw_value(&converted).map_err(|error| failure(&error))
}
