//! How versions are converted.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD};
use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith::model::{ClientConfig, DefinitionSpec, ServiceReference, Strategy};
use kindsmith_go::names::{dns1035_label, dns1123_subdomain};
use kindsmith_go::url::Url;

use super::crd_path::CrdPath;
use crate::Release;
use crate::cause::{forbidden, invalid, missing, not_supported, required, shown_texts};

const REVIEW_VERSIONS: &str = "conversionReviewVersions";
const URL_FORM: &str = "desired format: https://host[/path]";

pub(super) fn check(spec: &DefinitionSpec, release: Release, out: &mut Vec<Diagnostic>) {
    let Some(conversion) = &spec.conversion else {
        return;
    };
    let at = CrdPath::SPEC.key("conversion");
    check_strategy(conversion.strategy.as_ref(), spec, &at.key("strategy"), out);

    let webhook = conversion.webhook.clone().unwrap_or_default();
    let at = at.renamed(&["webhook"], "");
    let client_at = at.renamed(&["clientConfig"], "webhookClientConfig");
    let versions = &webhook.conversion_review_versions;
    if conversion.strategy != Some(Strategy::Webhook) {
        let unwanted = || forbidden("should not be set when strategy is not set to Webhook");
        if webhook.client_config.is_some() {
            out.push(client_at.locate(unwanted()));
        }
        if !versions.is_empty() {
            out.push(at.key(REVIEW_VERSIONS).locate(unwanted()));
        }
        return;
    }
    match &webhook.client_config {
        Some(client) => check_client(client, &client_at, release, out),
        None => out.push(client_at.locate(required("required when strategy is set to Webhook"))),
    }
    check_review_versions(versions, &at, release, out);
}

fn check_strategy(
    strategy: Option<&Strategy>,
    spec: &DefinitionSpec,
    at: &CrdPath<'_>,
    out: &mut Vec<Diagnostic>,
) {
    match strategy {
        None => out.push(at.locate(required(""))),
        Some(Strategy::Other(word)) => {
            out.push(at.locate(not_supported(word, ["None", "Webhook"])))
        }
        Some(_) => {}
    }
    if spec.preserve_unknown_fields && strategy != Some(&Strategy::None) {
        let word = strategy.map_or("", Strategy::as_str);
        let detail = "must be None if spec.preserveUnknownFields is true";
        out.push(at.locate(invalid(word, detail)));
    }
}

fn check_client(
    client: &ClientConfig,
    at: &CrdPath<'_>,
    release: Release,
    out: &mut Vec<Diagnostic>,
) {
    match (&client.url, &client.service) {
        (Some(url), None) => {
            for fault in url_faults(url) {
                out.push(at.key("url").locate(fault));
            }
        }
        (None, Some(service)) => check_service(service, &at.key("service"), release, out),
        _ => out.push(at.locate(required("exactly one of url or service is required"))),
    }
    let base64 = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        PAD.with_decode_allow_trailing_bits(true),
    );
    let bundle = client.ca_bundle.as_deref().unwrap_or_default();
    if base64.decode(bundle.replace(['\n', '\r'], "")).is_err() {
        let fault = Diagnostic::error(Reason::FieldValueTypeInvalid, "must be base64");
        out.push(at.key("caBundle").locate(fault));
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

    let mut faults = Vec::new();
    if url.scheme() != "https" {
        let detail = format!("'https' is the only allowed URL scheme; {URL_FORM}");
        faults.push(invalid(url.scheme(), detail));
    }
    if url.host().is_empty() {
        faults.push(invalid("", format!("host must be specified; {URL_FORM}")));
    }
    if let Some(user) = url.user() {
        let detail = "user information is not permitted in the URL";
        faults.push(invalid(user, detail));
    }
    if !url.fragment().is_empty() {
        let detail = "fragments are not permitted in the URL";
        faults.push(invalid(url.fragment(), detail));
    }
    if !url.raw_query().is_empty() {
        let detail = "query parameters are not permitted in the URL";
        faults.push(invalid(url.raw_query(), detail));
    }
    faults
}

fn check_service(
    service: &ServiceReference,
    at: &CrdPath<'_>,
    release: Release,
    out: &mut Vec<Diagnostic>,
) {
    // The server reports each of these two under the other's name.
    for (value, key, reported) in [
        (&service.name, "name", "namespace"),
        (&service.namespace, "namespace", "name"),
    ] {
        if value.is_empty() {
            let fault = missing(&format!("service {reported} is required"), release)
                .hint(format!("set the service's `{key}`"));
            out.push(at.renamed(&[key], reported).locate(fault));
        }
    }
    if let Some(port) = service.port.filter(|port| !(1..=65535).contains(port)) {
        let detail = "port is not valid: must be between 1 and 65535, inclusive";
        out.push(at.key("port").locate(invalid(i64::from(port), detail)));
    }
    let path = service.path.as_deref().unwrap_or_default();
    for detail in path_faults(path) {
        out.push(at.key("path").locate(invalid(path, detail)));
    }
}

fn path_faults(path: &str) -> Vec<String> {
    let mut faults = Vec::new();
    if path.is_empty() || path == "/" {
        return faults;
    }

    // The server takes the first character for the slash, whatever it is.
    let mut characters = path.chars();
    if characters.next() != Some('/') {
        faults.push("must start with a '/'".to_owned());
    }
    let rest = characters.as_str();
    let segments = rest.strip_suffix('/').unwrap_or(rest).split('/');
    for (index, segment) in segments.enumerate() {
        if segment.is_empty() {
            faults.push(format!("segment[{index}] may not be empty"));
            continue;
        }
        for fault in dns1123_subdomain(segment) {
            faults.push(format!("segment[{index}]: {fault}"));
        }
    }
    faults
}

fn check_review_versions(
    versions: &[String],
    at: &CrdPath<'_>,
    release: Release,
    out: &mut Vec<Diagnostic>,
) {
    if versions.is_empty() {
        out.push(at.key(REVIEW_VERSIONS).locate(required("")));
        return;
    }
    let mut seen = HashSet::new();
    for (index, version) in versions.iter().enumerate() {
        let is_new = seen.insert(version.as_str());
        let details = if is_new {
            dns1035_label(version)
        } else {
            vec!["duplicate version".into()]
        };
        for detail in details {
            let fault = invalid(version, detail);
            out.push(at.nth(REVIEW_VERSIONS, index).locate(fault));
        }
    }
    if !seen.contains("v1") && !seen.contains("v1beta1") {
        let fault = invalid(
            shown_texts(versions.iter().map(String::as_str), release),
            "must include at least one of v1, v1beta1",
        );
        out.push(at.key(REVIEW_VERSIONS).locate(fault));
    }
}
