//! The forms that names and paths must have. Each check gives the server's messages.

use kindsmith_core_schemas::{Feature, Release};
use kindsmith_go::names::mask_trailing_dash;
pub(crate) use kindsmith_go::names::{
    dns1035_label, dns1123_label as dns_label, dns1123_subdomain as subdomain, label_value,
    path_segment, qualified_name,
};
use kindsmith_validate::internal::cause::label_words;

/// A check that gives no message for a valid text.
pub(crate) trait Syntax {
    fn faults(&self, text: &str, release: Release) -> Vec<String>;
}

impl<F: Fn(&str) -> Vec<String>> Syntax for F {
    fn faults(&self, text: &str, _: Release) -> Vec<String> {
        self(text)
    }
}

/// A syntax whose rule or words depend on the release.
pub(crate) struct ByRelease(fn(&str, Release) -> Vec<String>);

impl Syntax for ByRelease {
    fn faults(&self, text: &str, release: Release) -> Vec<String> {
        self.0(text, release)
    }
}

pub(crate) const LABEL_KEY: ByRelease = ByRelease(|text, release| label_words(release).key(text));
pub(crate) const LABEL_VALUE: ByRelease =
    ByRelease(|text, release| label_words(release).value(text));
pub(crate) const SERVICE_NAME: ByRelease = ByRelease(service_name);
pub(crate) const ENV_NAME: ByRelease = ByRelease(env_name);

const BAD_KEY: &str = "a valid config key must consist of alphanumeric characters, '-', '_' or '.' \
    (e.g. 'key.name',  or 'KEY_NAME',  or 'key-name', regex used for validation is \
    '[-._a-zA-Z0-9]+')";
const BAD_ENV_NAME: &str = "a valid environment variable name must consist of alphabetic \
    characters, digits, '_', '-', or '.', and must not start with a digit (e.g. 'my.env-name',  \
    or 'MY_ENV.NAME',  or 'MyEnvName1', regex used for validation is '[-._a-zA-Z][-._a-zA-Z0-9]*')";
const UNPRINTABLE_ENV_NAME: &str = "a valid environment variable name must consist only of \
    printable ASCII characters other than '='";
const BAD_HEADER: &str = "a valid HTTP header must consist of alphanumeric characters or '-' \
    (e.g. 'X-Header-Name', regex used for validation is '[-A-Za-z0-9]+')";
const BAD_SEARCH: &str = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric \
    characters, '_', '-' or '.', and must start and end with an alphanumeric character \
    (e.g. 'example.com', regex used for validation is \
    '_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?(\\._?[a-z0-9]([-_a-z0-9]*[a-z0-9])?)*')";
const BAD_WILDCARD: &str = "a wildcard DNS-1123 subdomain must start with '*.', followed by a \
    valid DNS subdomain, which must consist of lower case alphanumeric characters, '-' or '.' and \
    end with an alphanumeric character (e.g. '*.example.com', regex used for validation is \
    '\\*\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";

/// A subdomain, or the start of one.
pub(crate) fn subdomain_prefix(text: &str) -> Vec<String> {
    subdomain(&mask_trailing_dash(text))
}

pub(crate) fn subdomain_with_underscores(text: &str) -> Vec<String> {
    let is_label = |label: &str| {
        let word = label.strip_prefix('_').unwrap_or(label);
        subdomain(&word.replace('_', "-")).is_empty()
    };
    faults([(!text.split('.').all(is_label), BAD_SEARCH)])
}

fn service_name(text: &str, release: Release) -> Vec<String> {
    if release.has(Feature::ServiceNamesFromDigit) {
        dns_label(text)
    } else {
        dns1035_label(text)
    }
}

/// A subdomain, perhaps after `*.`.
pub(crate) fn host(text: &str) -> Vec<String> {
    if !text.contains('*') {
        return subdomain(text);
    }
    let domain = text.strip_prefix("*.").unwrap_or_default();
    faults([(!subdomain(domain).is_empty(), BAD_WILDCARD)])
}

pub(crate) fn port_name(text: &str) -> Vec<String> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    faults([
        (text.len() > 15, "must be no more than 15 characters"),
        (
            text.is_empty() || !text.chars().all(is_allowed),
            "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)",
        ),
        (
            !text.contains(|c: char| c.is_ascii_lowercase()),
            "must contain at least one letter (a-z)",
        ),
        (text.contains("--"), "must not contain consecutive hyphens"),
        (
            text.starts_with('-') || text.ends_with('-'),
            "must not begin or end with a hyphen",
        ),
    ])
}

/// A key of a ConfigMap or Secret, which may become the name of a file.
pub(crate) fn config_key(text: &str) -> Vec<String> {
    let mut found = faults([
        (text.len() > 253, "must be no more than 253 characters"),
        (!is_made_of(text, "-._"), BAD_KEY),
    ]);
    found.extend(reserved_file_name(text));
    found
}

fn env_name(text: &str, release: Release) -> Vec<String> {
    if release.has(Feature::PrintableEnvNames) {
        printable_env_name(text)
    } else {
        plain_env_name(text)
    }
}

fn printable_env_name(text: &str) -> Vec<String> {
    let is_allowed = |c: char| (' '..='~').contains(&c) && c != '=';
    faults([(!text.chars().all(is_allowed), UNPRINTABLE_ENV_NAME)])
}

fn plain_env_name(text: &str) -> Vec<String> {
    let is_plain = is_made_of(text, "-._") && !text.starts_with(|c: char| c.is_ascii_digit());
    let mut found = faults([(!is_plain, BAD_ENV_NAME)]);
    found.extend(reserved_file_name(text));
    found
}

pub(crate) fn header_name(text: &str) -> Vec<String> {
    faults([(!is_made_of(text, "-"), BAD_HEADER)])
}

pub(crate) fn path_without_backsteps(text: &str) -> Vec<String> {
    let steps_back = text.split('/').any(|step| step == "..");
    faults([(steps_back, "must not contain '..'")])
}

/// A path that stays below its base.
pub(crate) fn inner_path(text: &str) -> Vec<String> {
    let mut found = faults([(text.starts_with('/'), "must be a relative path")]);
    found.extend(path_without_backsteps(text));
    found
}

/// The path of a file in a volume, where the kubelet keeps names like `..data` for itself.
pub(crate) fn projected_path(text: &str) -> Vec<String> {
    let is_reserved = text.starts_with("..") && !text.starts_with("../");
    let mut found = inner_path(text);
    found.extend(faults([(is_reserved, "must not start with '..'")]));
    found
}

fn reserved_file_name(text: &str) -> Option<String> {
    if text == "." || text == ".." {
        return Some(format!("must not be '{text}'"));
    }
    text.starts_with("..")
        .then(|| "must not start with '..'".to_owned())
}

/// Whether `text` is one or more ASCII letters, digits and `others`.
fn is_made_of(text: &str, others: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || others.contains(c);
    !text.is_empty() && text.chars().all(is_allowed)
}

/// The messages whose condition holds.
pub(crate) fn faults<const N: usize>(cases: [(bool, &str); N]) -> Vec<String> {
    let found = cases.into_iter().filter(|(holds, _)| *holds);
    found.map(|(_, message)| message.to_owned()).collect()
}
