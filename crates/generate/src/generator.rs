//! The [`Generator`]: checks a registry, and runs the emitters on it.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::{Api, Registry};
use kindsmith_console::Color;
use kindsmith_settings::Settings;

use crate::emit::Builtin;
use crate::emitter::{self, Emitter};
use crate::finding::Findings;
use crate::{File, check, project};

/// A registry, and the emitters to run on it.
///
/// A project that changes the emitters builds its generator in one function, so that its `xtask`
/// and its test agree:
///
/// ```no_run
/// use kindsmith_generate::{Builtin, Generator};
///
/// # mod schema { pub fn registry() -> kindsmith::Registry { kindsmith::Registry::new() } }
/// fn generator() -> Generator {
///     Generator::new(schema::registry()).without(Builtin::Score)
/// }
///
/// fn main() -> std::process::ExitCode {
///     generator().main()
/// }
///
/// fn generated_files_are_fresh() {
///     generator().assert_fresh();
/// }
/// ```
#[must_use]
pub struct Generator {
    pub(crate) registry: Registry,
    pub(crate) builtins: Vec<Builtin>,
    added: Vec<Box<dyn Emitter>>,
}

impl Generator {
    /// A generator for `registry`, with every [`Builtin`] emitter.
    pub fn new(registry: Registry) -> Self {
        Self {
            registry,
            builtins: Builtin::ALL.to_vec(),
            added: Vec::new(),
        }
    }

    /// Adds an emitter.
    pub fn emitter(mut self, emitter: impl Emitter + 'static) -> Self {
        self.added.push(Box::new(emitter));
        self
    }

    /// Leaves a built-in emitter out. The next run removes the files that it wrote before.
    pub fn without(mut self, builtin: Builtin) -> Self {
        self.builtins.retain(|&other| other != builtin);
        self
    }

    /// Checks the registry as the API server would, and emits every file. It writes nothing.
    ///
    /// The nearest `kindsmith.yaml` names the releases to check for and the levels of findings. A
    /// mistake in that file is an error.
    pub fn generate(&self) -> Generated {
        match Settings::find() {
            Ok(settings) => self.generate_with(&settings),
            Err(refusal) => {
                let mut generated = self.generate_with(&Settings::default());
                generated.findings.extend(refusal);
                generated
            }
        }
    }

    /// [`generate`](Self::generate) with the given `settings`, and without any I/O.
    pub(crate) fn generate_with(&self, settings: &Settings) -> Generated {
        let api = self.registry.build();
        let kubernetes = settings.kubernetes.unwrap_or_default();
        let mut findings = Findings::new(settings.levels.clone());
        let mut files = Vec::new();
        if let Some(checked) = check::all(&api, kubernetes, &mut findings) {
            files = emitter::run_all(&self.emitters(), &checked, &mut findings);
        }
        Generated {
            api,
            files,
            findings,
        }
    }

    fn emitters(&self) -> Vec<&dyn Emitter> {
        let builtins = self.builtins.iter().map(|builtin| builtin as &dyn Emitter);
        builtins.chain(self.added.iter().map(Box::as_ref)).collect()
    }
}

/// What [`Generator::generate`] made, and what it found wrong.
#[derive(Debug)]
pub struct Generated {
    pub(crate) api: Api,
    files: Vec<File>,
    pub(crate) findings: Findings,
}

impl Generated {
    /// Every file, sorted by path; `None` if there was an error.
    pub fn files(&self) -> Option<&[File]> {
        if self.findings.has_error() {
            return None;
        }
        Some(&self.files)
    }

    /// The file at `path`, such as `docs/index.md`; `None` if there is none, or there was an error.
    pub fn file(&self, path: &str) -> Option<&File> {
        self.files()?.iter().find(|file| file.path == path)
    }

    /// The errors and warnings, each at its line of Rust or of an example.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.findings.diagnostics()
    }

    /// The diagnostics as rustc would show them, with excerpts read from the workspace.
    pub fn report(&self) -> String {
        self.render(Color::Off)
    }

    pub(crate) fn render(&self, color: Color) -> String {
        if self.diagnostics().next().is_none() {
            return String::new();
        }
        // Without a workspace there are no excerpts, but the diagnostics are still shown.
        let root = project::root().unwrap_or_default();
        self.findings.render(&root, color)
    }
}

#[cfg(test)]
mod tests {
    use kindsmith::diagnostic::{Code, Level, Severity};
    use kindsmith::{Resource, Schema};
    use serde::{Deserialize, Serialize};

    use super::*;

    /// A kind whose column leads to no field.
    #[derive(Serialize, Deserialize, Schema, Resource)]
    #[resource(group = "example.com", version = "v1", kind = "Kiln", plural = "kilns")]
    #[resource(column(name = "Size", path = ".spec.size"))]
    struct KilnSpec {}

    #[test]
    fn the_level_of_a_lint_decides_whether_files_are_made() {
        let generator = Generator::new(Registry::new().resource::<KilnSpec>());
        let mut settings = Settings::default();
        assert!(generator.generate_with(&settings).files().is_none());

        settings.levels.set("schema", Level::Warn).unwrap();
        let generated = generator.generate_with(&settings);
        let found = generated.diagnostics().next().unwrap();
        assert_eq!(found.code, Code::DanglingPath);
        assert_eq!(found.severity, Severity::Warning);
        assert!(generated.files().is_some());
    }

    /// A kind that needs Kubernetes 1.31 for its rule.
    #[derive(Serialize, Deserialize, Schema, Resource)]
    #[resource(group = "example.com", version = "v1", kind = "Net", plural = "nets")]
    struct NetSpec {
        /// Its addresses.
        #[schema(length = ..=43)]
        #[rule("isCIDR(self)")]
        range: String,
    }

    /// A kind with a selectable field.
    #[derive(Serialize, Deserialize, Schema, Resource)]
    #[resource(group = "example.com", version = "v1", kind = "Tag", plural = "tags")]
    #[resource(selectable = [".spec.colour"])]
    struct TagSpec {
        /// Its colour.
        colour: String,
    }

    fn generate_on<R: Resource>(kubernetes: &str) -> Generated {
        let mut settings = Settings::default();
        settings.kubernetes = Some(kubernetes.parse().unwrap());
        Generator::new(Registry::new().resource::<R>()).generate_with(&settings)
    }

    #[test]
    fn a_rule_must_compile_on_each_release() {
        let generated = generate_on::<NetSpec>("1.29..1.33");
        assert!(generated.files().is_none());
        let found = generated.diagnostics().next().unwrap();
        assert_eq!(found.kubernetes.as_deref(), Some("1.29..1.30"));
        let hint = found.hint.as_deref().unwrap();
        assert!(hint.starts_with("`isCIDR` needs Kubernetes 1.31"), "{hint}");

        let generated = generate_on::<NetSpec>("1.31..1.37");
        assert!(generated.diagnostics().all(|found| !found.is_error()));
    }

    #[test]
    fn a_crd_has_no_field_that_the_oldest_release_refuses() {
        for (kubernetes, has_field, warns) in [
            ("1.29..1.37", false, true),
            ("1.30..1.37", true, true),
            ("1.31..1.37", true, false),
        ] {
            let generated = generate_on::<TagSpec>(kubernetes);
            let crd = generated.file("crds/example.com_tags.yaml").unwrap();
            let crd = String::from_utf8_lossy(&crd.contents);
            assert_eq!(crd.contains("selectableFields"), has_field);
            let mut found = generated.diagnostics();
            assert_eq!(
                found.any(|found| found.code == Code::DroppedByRelease),
                warns
            );
        }
    }
}
