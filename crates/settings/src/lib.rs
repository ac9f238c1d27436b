//! Finds and reads `kindsmith.yaml`, the settings that the command and the generator share.
//!
//! This crate is an implementation detail of kindsmith: its API may change in any release. The
//! format of the file is promised.

mod format;
mod kind_name;
mod skip;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{env, fs};

use kindsmith::diagnostic::{self, Code, Diagnostic, Focus, Levels};
use kindsmith_config::Layers;
use kindsmith_validate::{Kubernetes, Refusal};
use kindsmith_yaml::Document;

pub use self::format::SettingsFile;
pub use self::kind_name::KindName;
pub use self::skip::Skip;

/// The name of the settings file.
pub const FILE_NAME: &str = "kindsmith.yaml";

/// The JSON Schema of [`SettingsFile`], for editors. A test keeps it fresh.
pub const EDITOR_SCHEMA: &str = include_str!("../editor-schema.json");

/// A project's settings. The default is what holds without a file.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The absolute path of the directory that holds the file, if there is a file.
    pub directory: Option<PathBuf>,
    /// The releases to judge as.
    pub kubernetes: Option<Kubernetes>,
    /// The definitions to validate against, relative to the current directory.
    pub crds: Vec<PathBuf>,
    /// Globs for the paths below `directory` to leave out.
    pub exclude: Vec<String>,
    /// The kinds and fields not to validate.
    pub skip: Vec<Skip>,
    /// The levels of codes and groups.
    pub levels: Levels,
    layers: Layers,
}

impl Settings {
    /// Reads the nearest `kindsmith.yaml` in or above the current directory, if there is one.
    ///
    /// # Errors
    ///
    /// If that file cannot be read, or with each mistake in it at its line.
    pub fn find() -> Result<Self, Refusal> {
        // A current directory that has been removed holds no settings, and absolute paths still
        // work.
        let current = env::current_dir().unwrap_or_default();
        let mut way_up = PathBuf::new();
        for directory in current.ancestors() {
            let file = way_up.join(FILE_NAME);
            match fs::read(directory.join(FILE_NAME)) {
                Ok(content) => {
                    let mut settings = Self::parse(&file, &content)?;
                    settings.directory = Some(directory.to_owned());
                    return Ok(settings);
                }
                Err(error) if error.kind() == ErrorKind::NotFound => way_up.push(".."),
                Err(error) => {
                    let message = format!("cannot read {}: {error}", file.display());
                    return Err(Diagnostic::new(Code::Unreadable, message).into());
                }
            }
        }
        Ok(Self::default())
    }

    /// An error about the entry at `index` of the list `key`, at its line.
    pub fn error_at(&self, key: &str, index: usize, message: impl Into<String>) -> Diagnostic {
        self.error_in(diagnostic::Path::from([key]).join(index), message.into())
    }

    fn error_in(&self, path: diagnostic::Path, message: String) -> Diagnostic {
        let error = Diagnostic::new(Code::InvalidValue, message).at(path);
        self.layers.locate(error)
    }

    fn parse(file: &Path, content: &[u8]) -> Result<Self, Refusal> {
        let name = file.to_string_lossy();
        let layers = Layers::new().text(&name, content);

        // For an entry of `lints`, these errors say more than the schema's.
        let mut errors = Vec::new();
        let mut levels = Levels::default();
        if let Some(Ok(document)) = kindsmith_yaml::read(&name, content).first() {
            levels = read_levels(document, &mut errors);
        }
        let written: SettingsFile = match layers.read() {
            Ok(written) => written,
            Err(refusal) => {
                let of_lints: Vec<_> = errors.iter().map(|error| error.path.clone()).collect();
                errors.extend(
                    refusal
                        .into_iter()
                        .filter(|it| !of_lints.contains(&it.path)),
                );
                errors.sort_by(|a, b| a.location.cmp(&b.location));
                return Err(errors.into());
            }
        };

        let base = file.parent().unwrap_or(Path::new(""));
        let mut settings = Self {
            crds: written.crds.iter().map(|path| base.join(path)).collect(),
            exclude: written.exclude,
            levels,
            layers,
            ..Self::default()
        };
        match written.kubernetes.as_deref().map(str::parse).transpose() {
            Ok(kubernetes) => settings.kubernetes = kubernetes,
            Err(error) => errors.push(settings.error_in(["kubernetes"].into(), error.to_string())),
        }
        for (index, name) in written.skip.iter().enumerate() {
            match name.parse() {
                Ok(skip) => settings.skip.push(skip),
                Err(message) => errors.push(settings.error_at("skip", index, message)),
            }
        }
        if errors.is_empty() {
            Ok(settings)
        } else {
            Err(errors.into())
        }
    }
}

/// The levels under `lints`. A value that is no level is left for the schema to refuse.
fn read_levels(document: &Document, errors: &mut Vec<Diagnostic>) -> Levels {
    let mut levels = Levels::default();
    for (name, value) in document.value["lints"].as_object().into_iter().flatten() {
        let Some(level) = format::LEVELS
            .into_iter()
            .find(|level| value == level.name())
        else {
            continue;
        };
        if let Err(refusal) = levels.set(name, level) {
            let error = Diagnostic::new(Code::UnsupportedValue, refusal.message)
                .at(["lints", name].into())
                .focus(Focus::Key)
                .hint(refusal.hint);
            errors.push(document.locate(error));
        }
    }
    levels
}
