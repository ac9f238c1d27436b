//! Where a new workspace gets kindsmith's crates from.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use kindsmith_console::Error;
use serde_json::{Value, json};

pub(super) enum Source {
    Git {
        url: String,
        revision: Option<String>,
    },
    Checkout(PathBuf),
    Registry,
}

impl Source {
    /// Cargo takes a local repository only as a `file://` URL.
    pub(super) fn git(url: &str) -> Result<Self, Error> {
        let url = if url.contains("://") {
            url.to_owned()
        } else if let Ok(local) = fs::canonicalize(url) {
            format!("file://{}", local.display())
        } else {
            return Err(Error::new(format_args!(
                "--git {url}: this is not a URL; write it as https://... or ssh://git@host/path"
            )));
        };
        Ok(Self::Git {
            url,
            revision: None,
        })
    }

    pub(super) fn checkout(path: &Path) -> Result<Self, Error> {
        match fs::canonicalize(path) {
            Ok(checkout) if checkout.join("crates/generate/Cargo.toml").is_file() => {
                Ok(Self::Checkout(checkout))
            }
            _ => Err(Error::new(format_args!(
                "--path {}: this is not a checkout of kindsmith",
                path.display()
            ))),
        }
    }

    /// The same crates that this program was made of, so that the two agree.
    pub(super) fn of_this_program() -> Self {
        if let Some(source) = installed_from_git() {
            return source;
        }
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        Self::checkout(&built_in).unwrap_or(Self::Registry)
    }

    pub(super) fn fill_in(&self, template: &str) -> String {
        template
            .replace("{{kindsmith}}", &self.dependency("crates/kindsmith"))
            .replace("{{dylib}}", &self.dependency("crates/dylib"))
            .replace("{{generate}}", &self.dependency("crates/generate"))
            .replace("{{test}}", &self.dependency("crates/test"))
            .replace("{{kube}}", &self.dependency("crates/kube"))
    }

    /// How `Cargo.toml` names the crate that is in `folder` of kindsmith's repository.
    fn dependency(&self, folder: &str) -> String {
        match self {
            Self::Git { url, revision } => match revision {
                Some(revision) => {
                    format!("{{ git = {}, rev = {} }}", quoted(url), quoted(revision))
                }
                None => format!("{{ git = {} }}", quoted(url)),
            },
            Self::Checkout(checkout) => {
                let path = checkout.join(folder);
                format!("{{ path = {} }}", quoted(&path.to_string_lossy()))
            }
            Self::Registry => quoted(env!("CARGO_PKG_VERSION")),
        }
    }
}

/// JSON's strings are TOML's too.
fn quoted(text: &str) -> String {
    json!(text).to_string()
}

/// The repository and commit that `cargo install` took this program from, if it did.
fn installed_from_git() -> Option<Source> {
    let program = env::current_exe().ok()?;
    let install_root = program.parent()?.parent()?;
    let list = fs::read(install_root.join(".crates2.json")).ok()?;
    let list: Value = serde_json::from_slice(&list).ok()?;

    // Each key reads `name version (git+URL?query#commit)`.
    let mut packages = list["installs"].as_object()?.keys();
    let package = packages.find(|key| key.starts_with(concat!(env!("CARGO_PKG_NAME"), " ")))?;
    let (_, source) = package.strip_suffix(')')?.split_once("(git+")?;
    let (location, commit) = source.rsplit_once('#')?;
    Some(Source::Git {
        url: location.split('?').next()?.to_owned(),
        revision: Some(commit.to_owned()),
    })
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Git { url, .. } => url.fmt(f),
            Self::Checkout(path) => path.display().fmt(f),
            Self::Registry => f.write_str("Cargo's registry"),
        }
    }
}
