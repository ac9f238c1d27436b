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
        let url = match fs::canonicalize(url) {
            _ if url.contains("://") => url.to_owned(),
            Ok(local) => format!("file://{}", local.display()),
            Err(_) => {
                return Err(Error::new(format_args!(
                    "--git {url}: this is no URL; write it as https://... or ssh://git@host/path"
                )));
            }
        };
        Ok(Self::Git {
            url,
            revision: None,
        })
    }

    pub(super) fn checkout(path: &Path) -> Result<Self, Error> {
        let checkout = fs::canonicalize(path)
            .ok()
            .filter(|it| it.join("crates/generate/Cargo.toml").is_file());
        checkout.map(Self::Checkout).ok_or_else(|| {
            Error::new(format_args!(
                "--path {}: this is no checkout of kindsmith",
                path.display()
            ))
        })
    }

    /// The same crates that this program was made of, so that the two agree.
    pub(super) fn of_this_program() -> Self {
        let built_in = || Self::checkout(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).ok();
        installed_from_git()
            .or_else(built_in)
            .unwrap_or(Self::Registry)
    }

    pub(super) fn fill_in(&self, template: &str) -> String {
        let dependency = |folder: &str| match self {
            // JSON's strings are TOML's too.
            Self::Git {
                url,
                revision: None,
            } => format!("{{ git = {} }}", json!(url)),
            Self::Git { url, revision } => {
                format!("{{ git = {}, rev = {} }}", json!(url), json!(revision))
            }
            Self::Checkout(path) => {
                format!(
                    "{{ path = {} }}",
                    json!(path.join(folder).to_string_lossy())
                )
            }
            Self::Registry => json!(env!("CARGO_PKG_VERSION")).to_string(),
        };
        template
            .replace("{{kindsmith}}", &dependency("crates/kindsmith"))
            .replace("{{generate}}", &dependency("crates/generate"))
    }
}

/// `cargo install` lists what it installed beside its `bin`, as `name version (git+URL?query#commit)`.
fn installed_from_git() -> Option<Source> {
    let list = fs::read(
        env::current_exe()
            .ok()?
            .parent()?
            .parent()?
            .join(".crates2.json"),
    )
    .ok()?;
    let list: Value = serde_json::from_slice(&list).ok()?;
    let entry = list["installs"]
        .as_object()?
        .keys()
        .find(|entry| entry.starts_with(concat!(env!("CARGO_PKG_NAME"), " ")))?;
    let (location, commit) = entry
        .split_once("(git+")?
        .1
        .strip_suffix(')')?
        .rsplit_once('#')?;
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
