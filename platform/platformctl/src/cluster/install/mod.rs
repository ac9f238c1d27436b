//! `platformctl install`: what a cluster needs to run the webhook and the controller.

mod declarations;
pub(crate) mod function;
mod servers;
mod site;
mod trust;

use std::path::PathBuf;

use kindsmith::model::{ClientConfig, Definition};
use kindsmith::operator::user_roles;
use kindsmith_console::{Error, Exit};
use kindsmith_validate::Refusal;
use platform::workload::definition;
use serde_json::{Value, json};

use self::servers::Release;
use self::site::{Site, add_labels, global_object};
use self::trust::Trust;
use crate::crd::manifest_of;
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
    crd.metadata.annotations.extend(trust.annotation.clone());
    if let Some(webhook) = webhook_of(&mut crd) {
        webhook.ca_bundle.clone_from(&trust.ca_bundle);
    }

    let mut objects = vec![namespace(&site), manifest_of(&crd)];
    objects.extend(roles(&site, &crd)?);
    let configurations = webhook_configurations(&site, &trust);
    objects.extend(trust.objects);

    let release = Release {
        image: &args.image,
        config: &kindsmith_yaml::to_string(&config).map_err(Error::new)?,
    };
    objects.extend(servers::webhook(&site, release));
    objects.push(servers::controller(&site, release));
    // Last, since from then on a Workload can be written only while the webhook answers.
    objects.extend(configurations);
    for object in &mut objects {
        object.sort_all_objects();
    }
    args.output.print(&objects)
}

/// The controller's identity and rights, and the roles for the users of Workloads.
fn roles(site: &Site, crd: &Definition) -> Result<Vec<Value>, Error> {
    let mut objects = declarations::controller_role(site)
        .objects(&site.service.namespace)
        .map_err(|errors| Error::new(Refusal::from(errors)))?;
    objects.extend(user_roles(crd));
    for object in &mut objects {
        add_labels(object);
    }
    Ok(objects)
}

fn webhook_configurations(site: &Site, trust: &Trust) -> Vec<Value> {
    let mut address = ClientConfig::default();
    address.service = Some(site.service.clone());
    address.ca_bundle.clone_from(&trust.ca_bundle);

    let mut objects = declarations::admission(site).objects(&address);
    for object in &mut objects {
        add_labels(object);
        if let Some((key, value)) = &trust.annotation {
            object["metadata"]["annotations"][key] = json!(value);
        }
    }
    objects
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
