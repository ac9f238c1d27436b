//! An AdmissionReview and its answer, as they are sent.

use std::collections::BTreeMap;

use k8s_openapi::ByteString;
use k8s_openapi::api::authentication::v1::UserInfo;
use kindsmith::diagnostic::{Diagnostic, Reason};
use kube::core::GroupVersionKind;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::findings::Findings;
use super::patch::Operation;
use crate::webhook::clipped;

const API_VERSION: &str = "admission.k8s.io/v1";
const KIND: &str = "AdmissionReview";

/// The request of a review. Its objects stay text, since one may be too deeply nested to read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Review {
    uid: String,
    pub(super) kind: GroupVersionKind,
    pub(super) request_kind: Option<GroupVersionKind>,
    #[serde(default)]
    name: String,
    #[serde(default)]
    pub(super) user_info: UserInfo,
    pub(super) dry_run: Option<bool>,
    /// A deletion has none.
    pub(super) object: Option<Box<RawValue>>,
    pub(super) old_object: Option<Box<RawValue>>,
}

/// What the functions of one path made of a write.
#[derive(Default)]
pub(super) struct Decision {
    pub(super) findings: Findings,
    pub(super) patch: Vec<Operation>,
}

impl Review {
    pub(super) fn parse(body: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Envelope {
            api_version: String,
            kind: String,
            request: Review,
        }

        let envelope: Envelope = serde_json::from_slice(body)
            .map_err(|error| clipped(format!("the body is no {KIND}: {error}")))?;
        if envelope.api_version != API_VERSION || envelope.kind != KIND {
            return Err(format!("the body must be an {KIND} of {API_VERSION}"));
        }
        Ok(envelope.request)
    }

    /// Whether this is an update of metadata or status alone, such as the removal of a finalizer.
    /// The server sorts keys, so equal fields have equal text.
    pub(super) fn keeps_the_spec(&self) -> bool {
        fn own_fields(object: Option<&RawValue>) -> Option<BTreeMap<String, &str>> {
            let fields: BTreeMap<String, &RawValue> = serde_json::from_str(object?.get()).ok()?;
            let own = fields
                .into_iter()
                .filter(|(key, _)| key != "metadata" && key != "status");
            Some(own.map(|(key, value)| (key, value.get())).collect())
        }

        let old = own_fields(self.old_object.as_deref());
        old.is_some() && old == own_fields(self.object.as_deref())
    }

    pub(super) fn answer(&self, decision: Decision) -> Value {
        let diagnostics = decision.findings.diagnostics.iter();
        let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.partition(|found| found.is_error());

        let mut response = json!({ "uid": self.uid, "allowed": errors.is_empty() });
        if !warnings.is_empty() {
            // The server drops a warning with a control character, since it goes into a header.
            let header = |warning| with_field(warning).replace(char::is_control, " ");
            response["warnings"] = warnings.into_iter().map(header).collect();
        }
        if !errors.is_empty() {
            response["status"] = self.refusal(&errors);
        } else if !decision.patch.is_empty() {
            response["patchType"] = "JSONPatch".into();
            response["patch"] = json!(ByteString(json!(decision.patch).to_string().into()));
        }
        json!({ "apiVersion": API_VERSION, "kind": KIND, "response": response })
    }

    /// The `Status` that the server itself gives for an invalid object.
    fn refusal(&self, errors: &[&Diagnostic]) -> Value {
        let GroupVersionKind { group, kind, .. } = &self.kind;
        let lines: Vec<_> = errors.iter().map(|error| with_field(error)).collect();
        let summary = match &lines[..] {
            [only] => only.clone(),
            _ => format!("[{}]", lines.join(", ")),
        };
        let causes: Vec<_> = errors.iter().map(|error| cause(error)).collect();
        json!({
            "status": "Failure",
            "code": 422,
            "reason": "Invalid",
            "message": format!("{kind}.{group} {:?} is invalid: {summary}", self.name),
            "details": { "name": self.name, "group": group, "kind": kind, "causes": causes },
        })
    }
}

fn cause(error: &Diagnostic) -> Value {
    let reason = match error.reason {
        Reason::FieldValueTypeInvalid
        | Reason::FieldValueRequired
        | Reason::FieldValueNotSupported
        | Reason::FieldValueForbidden
        | Reason::FieldValueDuplicate
        | Reason::FieldValueTooLong
        | Reason::FieldValueTooMany
        | Reason::FieldValueNotFound
        | Reason::InternalError => error.reason,
        // Clients do not know the reasons that are kindsmith's own.
        _ => Reason::FieldValueInvalid,
    };
    // kubectl prints the field and a colon even if there is no field.
    let field = match error.field.as_str() {
        "" => "<nil>",
        field => field,
    };
    json!({ "reason": reason, "field": field, "message": message(error) })
}

fn message(found: &Diagnostic) -> String {
    clipped(match &found.hint {
        Some(hint) => format!("{} ({hint})", found.message),
        None => found.message.clone(),
    })
}

fn with_field(found: &Diagnostic) -> String {
    match found.field.as_str() {
        "" => message(found),
        field => format!("{field}: {}", message(found)),
    }
}
