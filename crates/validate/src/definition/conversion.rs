//! How versions are converted.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD};
use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith::model::{ClientConfig, DefinitionSpec, ServiceReference, Strategy};
use kindsmith_go::names::{dns1035_label, dns1123_subdomain};
use kindsmith_go::url::Url;
use serde_json::Value;

use super::place::Place;
use crate::cause::{forbidden, invalid, not_supported, required};

const REVIEW_VERSIONS: &str = "conversionReviewVersions";
const URL_FORM: &str = "desired format: https://host[/path]";

pub(super) fn check(spec: &DefinitionSpec, out: &mut Vec<Diagnostic>) {
    let Some(conversion) = &spec.conversion else {
        return;
    };
    let at = Place::SPEC.key("conversion");
    let faults = strategy_faults(conversion.strategy.as_ref(), spec.preserve_unknown_fields);
    out.extend(faults.map(|fault| at.key("strategy").blame(fault)));

    let webhook = conversion.webhook.clone().unwrap_or_default();
    let at = at.renamed(&["webhook"], "");
    let client_at = at.renamed(&["clientConfig"], "webhookClientConfig");
    let versions = &webhook.conversion_review_versions;
    if conversion.strategy != Some(Strategy::Webhook) {
        let unwanted = || forbidden("should not be set when strategy is not set to Webhook");
        out.extend(
            webhook
                .client_config
                .is_some()
                .then(|| client_at.blame(unwanted())),
        );
        out.extend((!versions.is_empty()).then(|| at.key(REVIEW_VERSIONS).blame(unwanted())));
        return;
    }
    match &webhook.client_config {
        Some(client) => check_client(client, &client_at, out),
        None => out.push(client_at.blame(required("required when strategy is set to Webhook"))),
    }
    check_review_versions(versions, &at, out);
}

fn strategy_faults(
    strategy: Option<&Strategy>,
    is_preserving: bool,
) -> impl Iterator<Item = Diagnostic> {
    let unknown = match strategy {
        None => Some(required("")),
        Some(Strategy::Other(word)) => Some(not_supported(word, ["None", "Webhook"])),
        Some(_) => None,
    };
    let word = strategy.map_or("", Strategy::as_str);
    let conflict = (is_preserving && strategy != Some(&Strategy::None))
        .then(|| invalid(word, "must be None if spec.preserveUnknownFields is true"));
    unknown.into_iter().chain(conflict)
}

fn check_client(client: &ClientConfig, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    match (&client.url, &client.service) {
        (Some(url), None) => out.extend(
            url_faults(url)
                .into_iter()
                .map(|fault| at.key("url").blame(fault)),
        ),
        (None, Some(service)) => check_service(service, &at.key("service"), out),
        _ => out.push(at.blame(required("exactly one of url or service is required"))),
    }
    let base64 = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        PAD.with_decode_allow_trailing_bits(true),
    );
    let bundle = client.ca_bundle.as_deref().unwrap_or_default();
    if base64.decode(bundle.replace(['\n', '\r'], "")).is_err() {
        let fault = Diagnostic::error(Reason::FieldValueTypeInvalid, "must be base64");
        out.push(at.key("caBundle").blame(fault));
    }
}

fn url_faults(text: &str) -> Vec<Diagnostic> {
    let url = match Url::parse(text) {
        Ok(url) => url,
        Err(error) => {
            return vec![required(format!(
                "url must be a valid URL: {error}; {URL_FORM}"
            ))];
        }
    };
    let if_any = |part: &str, detail| (!part.is_empty()).then(|| invalid(part, detail));
    let faults = [
        (url.scheme() != "https").then(|| {
            invalid(
                url.scheme(),
                format!("'https' is the only allowed URL scheme; {URL_FORM}"),
            )
        }),
        url.host()
            .is_empty()
            .then(|| invalid("", format!("host must be specified; {URL_FORM}"))),
        url.user()
            .map(|user| invalid(user, "user information is not permitted in the URL")),
        if_any(url.fragment(), "fragments are not permitted in the URL"),
        if_any(
            url.raw_query(),
            "query parameters are not permitted in the URL",
        ),
    ];
    faults.into_iter().flatten().collect()
}

fn check_service(service: &ServiceReference, at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    // The server reports each of these two under the other's name.
    for (value, key, reported) in [
        (&service.name, "name", "namespace"),
        (&service.namespace, "namespace", "name"),
    ] {
        if value.is_empty() {
            let fault = required("").hint(format!("set the service's `{key}`"));
            out.push(at.renamed(&[key], reported).blame(fault));
        }
    }
    if let Some(port) = service.port.filter(|port| !(1..=65535).contains(port)) {
        let detail = "port is not valid: must be between 1 and 65535, inclusive";
        out.push(at.key("port").blame(invalid(i64::from(port), detail)));
    }
    let path = service.path.as_deref().unwrap_or_default();
    out.extend(
        path_faults(path)
            .iter()
            .map(|detail| at.key("path").blame(invalid(path, detail))),
    );
}

fn path_faults(path: &str) -> Vec<String> {
    let mut characters = path.chars();
    let (Some(first), false) = (characters.next(), path == "/") else {
        return Vec::new();
    };
    // The first character is taken for the slash, whatever it is.
    let rest = characters.as_str();
    let segments = rest
        .strip_suffix('/')
        .unwrap_or(rest)
        .split('/')
        .enumerate();
    let faults = segments.flat_map(|(index, segment)| match segment {
        "" => vec![format!("segment[{index}] may not be empty")],
        _ => dns1123_subdomain(segment)
            .iter()
            .map(|fault| format!("segment[{index}]: {fault}"))
            .collect(),
    });
    (first != '/')
        .then(|| "must start with a '/'".to_owned())
        .into_iter()
        .chain(faults)
        .collect()
}

fn check_review_versions(versions: &[String], at: &Place<'_>, out: &mut Vec<Diagnostic>) {
    if versions.is_empty() {
        return out.push(at.key(REVIEW_VERSIONS).blame(required("")));
    }
    let mut seen = HashSet::new();
    for (index, version) in versions.iter().enumerate() {
        let is_new = seen.insert(version.as_str());
        let details = if is_new {
            dns1035_label(version)
        } else {
            vec!["duplicate version".into()]
        };
        out.extend(details.iter().map(|detail| {
            at.nth(REVIEW_VERSIONS, index)
                .blame(invalid(version, detail))
        }));
    }
    if !seen.contains("v1") && !seen.contains("v1beta1") {
        let fault = invalid(
            Value::from(versions),
            "must include at least one of v1, v1beta1",
        );
        out.push(at.key(REVIEW_VERSIONS).blame(fault));
    }
}
