//! Runs cases against a registry, under `cargo test`.

use std::env;
use std::path::{Path, PathBuf};

use kindsmith::Registry;
use kindsmith::diagnostic::{Code, Level, Levels};
use kindsmith::model::Definition;
use kindsmith_console::{Color, Error, Excludes, Exit, Format, Report, find, workspace_root};
use kindsmith_settings::Settings;
use kindsmith_validate::Refusal;

use crate::kinds::Kinds;
use crate::run::Run;

const BLESS: &str = "KINDSMITH_BLESS";

/// [`assert_cases`](crate::assert_cases) with options.
///
/// The nearest `kindsmith.yaml` names the releases to judge as, and the levels of findings.
///
/// ```no_run
/// # mod schema { pub fn registry() -> kindsmith::Registry { kindsmith::Registry::new() } }
/// use kindsmith::diagnostic::Code;
///
/// kindsmith_test::Cases::new(&schema::registry())
///     .path("schema/cases")
///     .min_coverage(100.0)
///     .allow(Code::UntestedBound)
///     .assert();
/// ```
#[derive(Debug)]
#[must_use]
pub struct Cases<'a> {
    registry: &'a Registry,
    paths: Vec<PathBuf>,
    channel: Option<String>,
    min_coverage: Option<f64>,
    allowed: Vec<Code>,
}

impl<'a> Cases<'a> {
    /// No cases yet, for the kinds of `registry`.
    pub fn new(registry: &'a Registry) -> Self {
        Self {
            registry,
            paths: Vec::new(),
            channel: None,
            min_coverage: None,
            allowed: Vec::new(),
        }
    }

    /// Adds the cases in a file or directory, whose `path` is relative to the workspace.
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        self.paths.push(path.as_ref().to_owned());
        self
    }

    /// Runs them against the kinds as the [channel](kindsmith::Channel) `name` has them.
    pub fn channel(mut self, name: impl Into<String>) -> Self {
        self.channel = Some(name.into());
        self
    }

    /// Lists each untested rule and bound at its line of Rust, and fails if fewer than `percent`
    /// are tested.
    pub fn min_coverage(mut self, percent: f64) -> Self {
        self.min_coverage = Some(percent);
        self
    }

    /// Leaves out the findings with `code`. Untested bounds, say, then do not count for coverage.
    pub fn allow(mut self, code: Code) -> Self {
        self.allowed.push(code);
        self
    }

    /// Runs the cases, and prints the report.
    ///
    /// # Panics
    ///
    /// As [`assert_cases`](crate::assert_cases), and if the coverage is too low.
    #[track_caller]
    pub fn assert(&self) {
        let mut text = Vec::new();
        let exit = self.run(Report::new(&mut text, Format::Text, Color::Off));
        let text = String::from_utf8_lossy(&text);
        match exit {
            Ok(Exit::Fine) => print!("{text}"),
            Ok(_) => panic!("\n{text}\nTo write in the actual results, set {BLESS}=1."),
            Err(error) => panic!("\n{text}error: {error}"),
        }
    }

    fn run(&self, report: Report<'_>) -> Result<Exit, Error> {
        let settings = Settings::find().map_err(Error::new)?;
        let mut allowed = Levels::default();
        for code in &self.allowed {
            allowed.set(code.name(), Level::Allow).map_err(Error::new)?;
        }
        let levels = settings.levels.overridden_by(&allowed);

        let definitions = self.definitions()?.into_iter().map(|kind| (kind, None));
        let workspace = workspace_root()?;
        let run = Run {
            kinds: &Kinds::new(
                definitions.collect(),
                settings.kubernetes.unwrap_or_default(),
            ),
            bless: env::var_os(BLESS).is_some_and(|value| !value.is_empty() && value != "0"),
            min_coverage: self.min_coverage,
            levels: &levels,
            workspace: &workspace,
        };
        let paths: Vec<_> = self.paths.iter().map(|it| workspace.join(it)).collect();
        let inputs = find(&paths, &Excludes::default());
        run.report(inputs, report.with_levels(levels.clone()))
    }

    fn definitions(&self) -> Result<Vec<Definition>, Error> {
        let api = self.registry.build();
        let refusal = Refusal::from(api.diagnostics.clone());
        if !refusal.errors().is_empty() {
            return Err(Error::new(refusal));
        }
        let Some(name) = &self.channel else {
            return Ok(api.kinds);
        };
        let channel = api.channels().find(|channel| channel.name == name);
        let unknown = || Error::new(format!("the registry has no channel `{name}`"));
        Ok(channel.ok_or_else(unknown)?.kinds.to_vec())
    }
}
