//! `platformctl install`: what a cluster needs to run the webhook and the controller.

mod rbac;
mod servers;
mod trust;

use std::path::PathBuf;

use kindsmith::model::{ClientConfig, Definition, ServiceReference};
use kindsmith_console::{Error, Exit};
use platform::workload::{definition, label};
use serde_json::{Value, json};

use self::trust::Trust;
use crate::output::Objects;
use crate::settings::Settings;

const CONTROLLER: &str = "platformctl-controller";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The image that was built from the Dockerfile
    #[arg(long, default_value = concat!("platformctl:", env!("CARGO_PKG_VERSION")))]
    image: String,
    /// Have cert-manager issue and renew the webhook's certificate, instead of printing a new one
    #[arg(long)]
    cert_manager: bool,
    /// Trust this CA, in PEM form, and leave the Secret with the certificate to you
    #[arg(long, value_name = "FILE", conflicts_with = "cert_manager")]
    ca_bundle: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    output: Objects,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let config = args.settings.config()?;
    let mut crd = definition().clone();
    let service = webhook_of(&mut crd).and_then(|it| it.service.clone());
    let site = Site {
        service: service.ok_or_else(|| Error::new("the Workload CRD names no webhook Service"))?,
    };
    let trust = match &args.ca_bundle {
        Some(path) => Trust::own(path)?,
        None if args.cert_manager => Trust::cert_manager(&site),
        None => Trust::self_signed(&site)?,
    };
    crd.metadata.annotations.extend(trust.annotation);
    if let Some(webhook) = webhook_of(&mut crd) {
        webhook.ca_bundle = trust.ca_bundle;
    }

    let mut objects = vec![namespace(&site), manifest_of(&crd)];
    objects.extend(rbac::objects(&site));
    objects.extend(trust.objects);
    objects.extend(servers::webhook(&site, &args.image));
    objects.push(servers::controller(&site, &args.image, &config)?);
    objects.iter_mut().for_each(Value::sort_all_objects);
    args.output.print(&objects)
}

/// Where the CRD expects its webhook. Everything is installed beside it.
struct Site {
    service: ServiceReference,
}

impl Site {
    /// An object in the site's namespace, with `fields` beside its metadata.
    fn object(&self, api_version: &str, kind: &str, name: &str, fields: Value) -> Value {
        let mut object = global_object(api_version, kind, name, fields);
        object["metadata"]["namespace"] = json!(self.service.namespace);
        object
    }

    /// The Secret with the webhook's certificate.
    fn tls_secret(&self) -> String {
        format!("{}-tls", self.service.name)
    }
}

fn global_object(api_version: &str, kind: &str, name: &str, mut fields: Value) -> Value {
    fields["apiVersion"] = api_version.into();
    fields["kind"] = kind.into();
    fields["metadata"] = json!({ "name": name, "labels": labels(name) });
    fields
}

fn labels(name: &str) -> Value {
    json!({ label::NAME: name, "app.kubernetes.io/part-of": "platformctl" })
}

fn namespace(site: &Site) -> Value {
    let mut namespace = global_object("v1", "Namespace", &site.service.namespace, json!({}));
    namespace["metadata"]["labels"]["pod-security.kubernetes.io/enforce"] = "restricted".into();
    namespace
}

fn webhook_of(crd: &mut Definition) -> Option<&mut ClientConfig> {
    crd.spec
        .conversion
        .as_mut()?
        .webhook
        .as_mut()?
        .client_config
        .as_mut()
}

fn manifest_of(crd: &Definition) -> Value {
    let mut manifest = json!(crd);
    manifest["apiVersion"] = Definition::API_VERSION.into();
    manifest["kind"] = Definition::KIND.into();
    manifest
}
