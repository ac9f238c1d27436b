//! The flags and the environment that configure the translator.

use std::env;
use std::path::{Path, PathBuf};

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_console::{Error, Excludes, Outcome, documents_with, find, is_stdin};
use kindsmith_validate::{Kubernetes, Refusal};
use kindsmith_yaml::{Document, Lists};
use platform::workload::{PasswordKey, Translator, config};
use platform_schema::platform_config::PlatformConfig;
use serde_json::json;

use crate::output;

pub(crate) const PASSWORD_KEY: &str = "KINDSMITH_PASSWORD_KEY";

#[derive(clap::Args)]
pub(crate) struct Settings {
    /// A platform config, which is merged over the defaults
    #[arg(long, value_name = "FILE")]
    platform: Option<PathBuf>,
    /// The Gateway that routes attach to, in place of the platform config's
    #[arg(long, value_name = "NS/NAME")]
    gateway: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct Namespace {
    /// The namespace of the Workloads that name none [default: default]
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

impl Settings {
    /// `inputs` are the other paths that the command reads.
    pub(crate) fn translator(&self, inputs: &[PathBuf]) -> Result<Translator, Error> {
        let paths = inputs.iter().chain(&self.platform);
        if paths.filter(|path| is_stdin(path)).count() > 1 {
            return Err(Error::new("standard input can be read only once"));
        }

        let key = match env::var_os(PASSWORD_KEY) {
            Some(key) if !key.is_empty() => PasswordKey::new(key.into_encoded_bytes()),
            _ => PasswordKey::default(),
        };
        Ok(Translator {
            config: self.config()?,
            key,
        })
    }

    pub(crate) fn config(&self) -> Result<PlatformConfig, Error> {
        let config = match &self.platform {
            Some(path) => read(path)?,
            None => PlatformConfig::default(),
        };
        match &self.gateway {
            Some(gateway) => with_gateway(&config, gateway),
            None => Ok(config),
        }
    }
}

pub(crate) fn warn_of_default_key(translator: &Translator) {
    if translator.key == PasswordKey::default() {
        output::log(format_args!(
            "warning: database passwords come from the public development key; set {PASSWORD_KEY}"
        ));
    }
}

fn with_gateway(config: &PlatformConfig, gateway: &str) -> Result<PlatformConfig, Error> {
    let (namespace, name) = gateway
        .split_once('/')
        .ok_or_else(|| Error::new("--gateway takes NS/NAME, such as platform-gateway/platform"))?;
    let mut settings = json!(config);
    settings["gateway"]["namespace"] = namespace.into();
    settings["gateway"]["name"] = name.into();
    config::admit(&settings)
        .and_then(|verdict| verdict.decode())
        .map_err(|refusal| Error::new(format_args!("--gateway: {refusal}")))
}

/// Reads a platform config. Its errors are shown on standard error, with their lines.
fn read(path: &Path) -> Result<PlatformConfig, Error> {
    if path.is_dir() {
        return Err(Error::new(format_args!(
            "--platform takes a file, but {} is a directory",
            path.display()
        )));
    }
    let mut documents = documents_with(find(&[path.to_owned()], &Excludes::default()), Lists::Keep);
    let refusal = match (documents.next(), documents.next()) {
        (None, _) => return Ok(PlatformConfig::default()),
        (Some(Err(outcome)), _) | (_, Some(Err(outcome))) => *outcome,
        (Some(Ok(_)), Some(Ok(second))) => {
            let error = Diagnostic::error(Reason::Syntax, "a platform config is one document");
            Outcome::of(&second, [error])
        }
        (Some(Ok(mut document)), None) => match decode(&document) {
            Ok(config) => return Ok(config),
            Err(refusal) => {
                document.diagnostics = refusal.errors().to_vec();
                Outcome::of(&document, [])
            }
        },
    };
    output::findings([refusal])?;
    Err(Error::new(format_args!(
        "cannot use the platform config {}",
        path.display()
    )))
}

fn decode(document: &Document) -> Result<PlatformConfig, Refusal> {
    let config = config::admit(&document.value)?.located(document).decode()?;
    let errors = config::check(&config);
    if errors.is_empty() {
        Ok(config)
    } else {
        Err(errors.into())
    }
}
