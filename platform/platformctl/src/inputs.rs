//! Reads Workloads of either version, and keeps each finding with the document that it is about.

use std::path::PathBuf;

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_console::{Error, Excludes, Exit, Outcome, documents, find};
use kindsmith_validate::{Catalog, Lookup};
use kindsmith_yaml::Document;
use platform::workload::{self, Manifest, Translator, Workload};

use crate::output;
use crate::settings::{Cluster, Namespace, Settings};

/// The arguments that say which Workloads to render, and how.
#[derive(clap::Args)]
pub(crate) struct Sources {
    /// Files, directories, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    namespace: Namespace,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    cluster: Cluster,
}

impl Sources {
    pub(crate) fn read(&self) -> Result<(Inputs, Translator), Error> {
        let translator = self.settings.translator(&self.paths)?;
        Ok((Inputs::read(&self.paths, self.namespace.get()), translator))
    }

    pub(crate) fn cluster(&self) -> &Cluster {
        &self.cluster
    }
}

/// Everything that some paths hold, in order.
pub(crate) struct Inputs(pub(crate) Vec<Input>);

pub(crate) enum Input {
    /// A Workload that the API server would accept.
    Admitted(Box<Admitted>),
    /// A document of another API group.
    Foreign(Document),
    /// What is invalid, malformed or unreadable.
    Refused(Box<Outcome>),
}

pub(crate) struct Admitted {
    pub(crate) workload: Workload,
    pub(crate) document: Document,
}

impl Inputs {
    /// A Workload without a namespace is put in `namespace`, and one with another is refused.
    pub(crate) fn read(paths: &[PathBuf], namespace: Option<&str>) -> Self {
        let catalog = workload::catalog();
        let inputs = documents(find(paths, &Excludes::default())).map(|read| match read {
            Ok(document) => Input::of(document, &catalog, namespace),
            Err(outcome) => Input::Refused(outcome),
        });
        Self(inputs.collect())
    }

    pub(crate) fn admitted(&mut self) -> impl Iterator<Item = &mut Admitted> {
        self.0.iter_mut().filter_map(|input| match input {
            Input::Admitted(admitted) => Some(&mut **admitted),
            Input::Foreign(_) | Input::Refused(_) => None,
        })
    }

    /// Runs the translator, and adds its findings to those of each document.
    pub(crate) fn render(&mut self, translator: &Translator) -> Vec<Manifest> {
        let is_complete = !self
            .0
            .iter()
            .any(|input| matches!(input, Input::Refused(_)));
        let workloads: Vec<_> = self
            .admitted()
            .map(|admitted| admitted.workload.clone())
            .collect();
        let rendering = translator.render(&workloads);
        for (admitted, mut findings) in self.admitted().zip(rendering.findings) {
            // The warnings are about missing callees, which may be among the refused inputs.
            if !is_complete {
                findings.retain(Diagnostic::is_error);
            }
            admitted.add(findings);
        }
        rendering.manifests
    }

    /// Adds what the `cluster` would say of the rendered `manifests`, if its release is named.
    pub(crate) fn check_rendered(&mut self, manifests: &[Manifest], cluster: &Cluster) {
        let Some(kubernetes) = cluster.kubernetes else {
            return;
        };
        let workloads: Vec<_> = self.admitted().map(|it| &it.workload).collect();
        let findings = workload::check_rendered(&workloads, manifests, kubernetes);
        for (admitted, findings) in self.admitted().zip(findings) {
            admitted.add(findings);
        }
    }

    pub(crate) fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        self.0.iter().map(|input| match input {
            Input::Admitted(admitted) => Outcome::of(&admitted.document, []),
            Input::Foreign(document) => Outcome::skipped(document),
            Input::Refused(outcome) => Outcome::clone(outcome),
        })
    }

    /// Shows the findings on standard error. A command goes on only after [`Exit::Fine`].
    pub(crate) fn report(&self) -> Result<Exit, Error> {
        let exit = output::findings(self.outcomes())?;
        if exit == Exit::Fine
            && !self
                .0
                .iter()
                .any(|input| matches!(input, Input::Admitted(_)))
        {
            return Err(Error::new(NO_WORKLOAD));
        }
        Ok(exit)
    }

    /// Says how many documents a command leaves out of its output.
    pub(crate) fn mention_foreign(&self) {
        let foreign = self
            .0
            .iter()
            .filter(|input| matches!(input, Input::Foreign(_)));
        match foreign.count() {
            0 => {}
            1 => output::log("note: skipped 1 document that is no Workload"),
            count => output::log(format_args!(
                "note: skipped {count} documents that are no Workloads"
            )),
        }
    }
}

pub(crate) const NO_WORKLOAD: &str =
    "found no Workload (a directory yields its .yaml, .yml and .json files)";

impl Input {
    fn of(mut document: Document, catalog: &Catalog, namespace: Option<&str>) -> Self {
        let errors = match catalog.find(&document.value) {
            Lookup::Foreign(warning) => {
                document.diagnostics.extend(warning);
                return Self::Foreign(document);
            }
            Lookup::Refused(error) => vec![error],
            Lookup::Found(_) => match admit(&mut document) {
                Ok(workload) => {
                    let mut admitted = Admitted { workload, document };
                    if let Some(namespace) = namespace {
                        admitted.set_namespace(namespace);
                    }
                    return Self::Admitted(Box::new(admitted));
                }
                Err(errors) => errors,
            },
        };
        Self::Refused(Box::new(Outcome::of(&document, errors)))
    }
}

/// Validates `document` as the API server would, and converts it to the hub version.
fn admit(document: &mut Document) -> Result<Workload, Vec<Diagnostic>> {
    let verdict = workload::admit(document.value.clone()).located(document);
    let is_valid = verdict.is_valid();
    let (_, diagnostics) = verdict.into_parts();
    // The verdict has taken over the diagnostics that the document had.
    if !is_valid {
        document.diagnostics.clear();
        return Err(diagnostics);
    }
    document.diagnostics = diagnostics;
    workload::to_hub(document.value.clone())
}

impl Admitted {
    pub(crate) fn is_valid(&self) -> bool {
        !self.document.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Adds findings whose paths are those of the hub version.
    pub(crate) fn add(&mut self, findings: impl IntoIterator<Item = Diagnostic>) {
        let Self { workload, document } = self;
        let as_written = |found| workload::as_written(found, workload, &document.value);
        document
            .diagnostics
            .extend(findings.into_iter().map(as_written));
    }

    /// Puts the Workload in `namespace`. It is an error if it names another.
    fn set_namespace(&mut self, namespace: &str) {
        let own = self.workload.metadata.namespace.take().unwrap_or_default();
        self.workload.metadata.namespace = Some(namespace.to_owned());
        if !own.is_empty() && own != namespace {
            let message = format!("this Workload is in {own}, but --namespace says {namespace}");
            let error = Diagnostic::error(Reason::FieldValueInvalid, message);
            self.add([error.at(["metadata", "namespace"].into())]);
        }
    }
}
