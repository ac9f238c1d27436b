//! The three ways in which the API server comes to trust the webhook's certificate.

use std::fs;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kindsmith_console::Error;
use serde_json::{Value, json};

use super::site::Site;

const CERT_MANAGER: &str = "cert-manager.io/v1";

#[derive(Default)]
pub(super) struct Trust {
    /// For the CRD and the webhook configuration.
    pub(super) ca_bundle: Option<String>,
    /// For the CRD and the webhook configuration.
    pub(super) annotation: Option<(String, String)>,
    /// What puts the certificate into its Secret.
    pub(super) objects: Vec<Value>,
}

impl Trust {
    /// A new self-signed certificate that can sign no other. It works on any cluster.
    pub(super) fn self_signed(site: &Site) -> Result<Self, Error> {
        let pair = rcgen::generate_simple_self_signed([host(site)]).map_err(Error::new)?;
        let certificate = STANDARD.encode(pair.cert.pem());
        let key = STANDARD.encode(pair.signing_key.serialize_pem());
        let data = json!({ "tls.crt": certificate, "tls.key": key });
        let secret = json!({ "type": "kubernetes.io/tls", "data": data });
        Ok(Self {
            ca_bundle: Some(certificate),
            objects: vec![site.object("v1", "Secret", &site.tls_secret(), secret)],
            ..Self::default()
        })
    }

    pub(super) fn cert_manager(site: &Site) -> Self {
        let namespace = &site.service.namespace;
        let name = &site.service.name;
        let certificate = json!({
            "secretName": site.tls_secret(),
            // A self-signed certificate without a subject has an empty issuer, which is invalid.
            "commonName": host(site),
            "dnsNames": [host(site)],
            "issuerRef": { "kind": "Issuer", "name": name },
        });
        Self {
            annotation: Some((
                "cert-manager.io/inject-ca-from".to_owned(),
                format!("{namespace}/{name}"),
            )),
            objects: vec![
                site.object(
                    CERT_MANAGER,
                    "Issuer",
                    name,
                    json!({ "spec": { "selfSigned": {} } }),
                ),
                site.object(
                    CERT_MANAGER,
                    "Certificate",
                    name,
                    json!({ "spec": certificate }),
                ),
            ],
            ..Self::default()
        }
    }

    pub(super) fn own(path: &Path) -> Result<Self, Error> {
        let unusable = |cause: &dyn std::fmt::Display| {
            Error::new(format_args!("cannot use {}: {cause}", path.display()))
        };
        let pem = fs::read_to_string(path).map_err(|error| unusable(&error))?;
        if pem.contains("PRIVATE KEY-----") {
            return Err(unusable(
                &"it holds a private key, and everyone can read a CRD",
            ));
        }
        if !pem.contains("-----BEGIN CERTIFICATE-----") {
            return Err(unusable(&"it holds no certificate in PEM form"));
        }
        Ok(Self {
            ca_bundle: Some(STANDARD.encode(pem)),
            ..Self::default()
        })
    }
}

/// The name that the API server expects in the certificate.
fn host(site: &Site) -> String {
    format!("{}.{}.svc", site.service.name, site.service.namespace)
}
