//! `platformctl install`: what a cluster needs to run the webhook and the controller.

mod rbac;
mod servers;
mod site;
mod trust;

use std::path::PathBuf;

use kindsmith::model::{ClientConfig, Definition};
use kindsmith_console::{Error, Exit};
use platform::workload::definition;
use serde_json::{Value, json};

use self::site::{Site, global_object};
use self::trust::Trust;
use crate::output::Objects;
use crate::settings::Settings;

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
    let service = webhook_of(&mut crd).and_then(|webhook| webhook.service.clone());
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
    for object in &mut objects {
        object.sort_all_objects();
    }
    args.output.print(&objects)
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
