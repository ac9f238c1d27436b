//! The arguments that several commands share. Each wins over its key in `kindsmith.yaml`.

use std::path::PathBuf;
use std::slice;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use kindsmith::diagnostic::{CodeError, Level, Levels};
use kindsmith_console::{Error, Excludes, Format, Report};
use kindsmith_settings::{FILE_NAME, Settings};
use kindsmith_validate::Kubernetes;

use crate::repository::Repository;

/// The nearest `kindsmith.yaml`, or the defaults.
pub(crate) fn settings() -> Result<Settings, Error> {
    Settings::find().map_err(Error::new)
}

/// The values of a repeatable flag if it was given, and otherwise those of its setting.
pub(crate) fn flag_or_setting<'a, T>(flag: &'a [T], setting: &'a [T]) -> &'a [T] {
    if flag.is_empty() { setting } else { flag }
}

/// The servers to judge as.
#[derive(clap::Args)]
pub(crate) struct Cluster {
    /// Judge as this release, such as `1.31`, or as each of a range, such as `1.33..1.37`
    #[arg(long, value_name = "RELEASE")]
    kubernetes: Option<Kubernetes>,
}

impl Cluster {
    /// The releases of the flag or else of the settings, if any are named.
    pub(crate) fn kubernetes(&self, settings: &Settings) -> Option<Kubernetes> {
        self.kubernetes.or(settings.kubernetes)
    }
}

/// The documents to check.
#[derive(clap::Args)]
pub(crate) struct Inputs {
    /// Files, directories, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,

    #[command(flatten)]
    pub(crate) exclusions: Exclusions,
}

impl Inputs {
    pub(crate) fn find(&self, settings: &Settings) -> Result<Repository, Error> {
        let excludes = self.exclusions.compile(settings)?;
        Ok(Repository::at(&self.paths, &excludes))
    }
}

/// The files not to read.
#[derive(clap::Args)]
pub(crate) struct Exclusions {
    /// Leave out the files and directories whose path ends with this glob
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
}

impl Exclusions {
    pub(crate) fn compile(&self, settings: &Settings) -> Result<Excludes, Error> {
        // A settings file is YAML, but no manifest, whichever folder it is in.
        let mut patterns = self.exclude.clone();
        patterns.push(FILE_NAME.to_owned());
        let from_flags = Excludes::new(&patterns)?;
        let Some(directory) = settings
            .directory
            .as_ref()
            .filter(|_| self.exclude.is_empty())
        else {
            return Ok(from_flags);
        };
        from_flags
            .and_below(directory, &settings.exclude)
            .map_err(|error| locate_bad_glob(settings).unwrap_or(error))
    }
}

/// The error of the first malformed glob in the settings, at its line.
fn locate_bad_glob(settings: &Settings) -> Option<Error> {
    settings
        .exclude
        .iter()
        .enumerate()
        .find_map(|(index, pattern)| {
            let error = Excludes::new(slice::from_ref(pattern)).err()?;
            Some(Error::new(settings.error_at(
                "exclude",
                index,
                error.to_string(),
            )))
        })
}

/// The form of the report, and what counts as a failure.
#[derive(clap::Args)]
pub(crate) struct Output {
    /// The format of the report
    #[arg(short = 'o', long = "output", value_name = "FORMAT")]
    #[arg(default_value_t, value_parser = format_parser())]
    pub(crate) format: Format,

    #[command(flatten)]
    strictness: Strictness,
}

/// What counts as a failure.
#[derive(clap::Args)]
pub(crate) struct Strictness {
    /// Do not report the findings with this code, or in this group
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<String>,

    /// Report them as warnings
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    warn: Vec<String>,

    /// Report them as errors
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    deny: Vec<String>,

    /// Exit with status 1 on warnings too
    #[arg(long)]
    pub(crate) deny_warnings: bool,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::NAMES).try_map(|name| name.parse::<Format>())
}

impl Strictness {
    /// The levels of the settings, with those of the flags over them.
    pub(crate) fn levels(&self, settings: &Settings) -> Result<Levels, Error> {
        let flags = [
            (Level::Allow, &self.allow),
            (Level::Warn, &self.warn),
            (Level::Deny, &self.deny),
        ];
        let mut levels = Levels::default();
        for (level, names) in flags {
            let in_flag = |error: CodeError| Error::new(format!("--{}: {error}", level.name()));
            for name in names {
                levels.set(name, level).map_err(in_flag)?;
            }
        }
        Ok(settings.levels.clone().overridden_by(&levels))
    }
}

impl Output {
    pub(crate) fn levels(&self, settings: &Settings) -> Result<Levels, Error> {
        self.strictness.levels(settings)
    }

    pub(crate) fn report(&self, settings: &Settings) -> Result<Report<'static>, Error> {
        let report = Report::stdout(self.format).deny_warnings(self.strictness.deny_warnings);
        Ok(report.with_levels(self.levels(settings)?))
    }
}
