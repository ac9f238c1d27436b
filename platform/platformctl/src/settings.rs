//! The flags and the environment that configure the platform.

use std::io::Write;
use std::path::PathBuf;
use std::{env, io};

use kindsmith_config::Layers;
use kindsmith_console::{Color, Error, is_stdin, render};
use kindsmith_validate::Kubernetes;
use platform::workload::{PasswordKey, Translator, config};
use platform_schema::platform_config::PlatformConfig;
use serde_json::json;

use crate::output;

pub(crate) const PASSWORD_KEY: &str = "KINDSMITH_PASSWORD_KEY";

#[derive(clap::Args)]
pub(crate) struct Platform {
    /// A platform config, which is merged over the defaults and over any given before it
    #[arg(long, value_name = "FILE")]
    platform: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct Settings {
    #[command(flatten)]
    platform: Platform,
    /// The Gateway that routes attach to, in place of the platform config's
    #[arg(long, value_name = "NS/NAME")]
    gateway: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct Namespace {
    /// The namespace of the objects that name none [default: default]
    #[arg(short, long, value_name = "NS", value_parser = namespace)]
    namespace: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct Cluster {
    /// Check the rendered objects as this release would, such as `1.31`, or as each of a range
    #[arg(long, value_name = "RELEASE")]
    pub(crate) kubernetes: Option<Kubernetes>,
}

impl Namespace {
    pub(crate) fn get(&self) -> Option<&str> {
        self.namespace.as_deref()
    }
}

/// Parses the name of a namespace, for clap.
pub(crate) fn namespace(name: &str) -> Result<String, String> {
    let faults = kindsmith_go::names::dns1123_label(name);
    if faults.is_empty() {
        Ok(name.to_owned())
    } else {
        Err(faults.join("; "))
    }
}

impl Platform {
    /// Fails if standard input is named twice, here and in the `inputs` of the command.
    pub(crate) fn share_stdin_with(&self, inputs: &[PathBuf]) -> Result<(), Error> {
        let paths = inputs.iter().chain(&self.platform);
        if paths.filter(|path| is_stdin(path)).count() > 1 {
            return Err(Error::new("standard input can be read only once"));
        }
        Ok(())
    }

    pub(crate) fn config(&self) -> Result<PlatformConfig, Error> {
        read(&self.layers())
    }

    fn layers(&self) -> Layers {
        let mut layers = Layers::new();
        for path in &self.platform {
            layers = if is_stdin(path) {
                layers.stream("-", io::stdin().lock())
            } else {
                layers.file(path)
            };
        }
        layers
    }
}

impl Settings {
    /// `inputs` are the other paths that the command reads.
    pub(crate) fn translator(&self, inputs: &[PathBuf]) -> Result<Translator, Error> {
        self.platform.share_stdin_with(inputs)?;
        Ok(Translator {
            config: self.config()?,
            key: password_key().unwrap_or_default(),
        })
    }

    pub(crate) fn config(&self) -> Result<PlatformConfig, Error> {
        let layers = self.platform.layers();
        match &self.gateway {
            Some(gateway) => read(&with_gateway(layers, gateway)?),
            None => read(&layers),
        }
    }
}

fn read(layers: &Layers) -> Result<PlatformConfig, Error> {
    config::read(layers).map_err(|refusal| {
        for error in refusal {
            let source = layers.source(&error).map(AsRef::as_ref);
            let shown = render(&error, source, Color::for_stderr());
            // If this fails, the error below still says that the config is at fault.
            let _ = writeln!(io::stderr(), "{shown}\n");
        }
        Error::new("cannot use the platform config")
    })
}

/// The key in the environment, if there is one.
pub(crate) fn password_key() -> Option<PasswordKey> {
    let key = env::var_os(PASSWORD_KEY).filter(|key| !key.is_empty())?;
    Some(PasswordKey::new(key.into_encoded_bytes()))
}

pub(crate) fn warn_of_default_key(translator: &Translator) {
    if translator.key == PasswordKey::default() {
        output::log(format_args!(
            "warning: database passwords come from the public development key; set {PASSWORD_KEY}"
        ));
    }
}

#[cfg(feature = "cluster")]
pub(crate) fn warn_of_placeholder_projects(config: &platform_schema::cloud::config::CloudConfig) {
    if config.provider_configs.default.is_placeholder() {
        output::log("warning: the projects are made up; set `cloud` in a --platform config");
    }
}

fn with_gateway(layers: Layers, gateway: &str) -> Result<Layers, Error> {
    let (namespace, name) = gateway
        .split_once('/')
        .ok_or_else(|| Error::new("--gateway takes NS/NAME, such as platform-gateway/platform"))?;
    let settings = json!({"gateway": {"namespace": namespace, "name": name}});
    Ok(layers.text("--gateway", settings.to_string()))
}
