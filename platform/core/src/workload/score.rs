//! Workloads to Score files and back, by the mapping that the types declare.

use kindsmith::Resource;
use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::score::{self, Converted, Document, Importer};
use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::v1beta1::WorkloadSpec;
use serde_json::Value;

use super::{Translator, Workload, admit, definition, to_hub};

/// `workload` as a Score file, with a warning for each field that it cannot hold.
///
/// # Errors
///
/// Each value that Score would refuse.
pub fn export(workload: &Workload, config: &PlatformConfig) -> Result<Converted, Vec<Diagnostic>> {
    score::convert(workload, config)
}

/// What a Score file leaves open.
#[derive(Clone, Copy, Debug, Default)]
pub struct Given<'a> {
    /// The team. Without one, the Workload's name stands in.
    pub owner: Option<&'a str>,
    /// Replaces an image of `.`, or one that is not pinned.
    pub image: Option<&'a str>,
}

/// The result of importing a Score document.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// A Workload that is valid and renders, unless a finding is an error.
    pub workload: Option<Workload>,
    /// Errors and warnings, with paths in the Score document.
    pub findings: Vec<Diagnostic>,
}

/// [`import_document`] for a value, whose variables have no order.
pub fn import(score: &Value, owner: Option<&str>, config: &PlatformConfig) -> Imported {
    import_document(&score.clone().into(), Given { owner, image: None }, config)
}

/// The Workload for `score`.
pub fn import_document(score: &Document, given: Given<'_>, config: &PlatformConfig) -> Imported {
    let Some(importer) = Importer::new(definition(), WorkloadSpec::VERSION) else {
        let error = Diagnostic::new(Code::InvalidDeclaration, "Workload is not mapped to Score");
        return Imported {
            workload: None,
            findings: vec![error],
        };
    };

    // Any valid owner serves while the file is judged, so that a bad name is only one error.
    let imported = importer
        .settings(config)
        .image(given.image)
        .set("spec.owner", given.owner.unwrap_or("unknown"))
        .import(score, |object| errors(object, config));
    let mut findings = imported.findings;
    let mut workload = imported.object.and_then(|object| to_hub(object).ok());
    if let (Some(workload), None) = (&mut workload, given.owner) {
        workload.spec.owner = workload.name().to_owned();
        let message = "Score has no owner, so this name stands in; give the team with --owner";
        let warning = Diagnostic::new(Code::LostFromScore, message);
        findings.push(warning.at(["metadata", "name"].into()));
    }
    Imported { workload, findings }
}

/// Why the API server would not admit `object`, or the translator not render it.
fn errors(object: &Value, config: &PlatformConfig) -> Vec<Diagnostic> {
    let verdict = admit(object.clone());
    if !verdict.is_valid() {
        return verdict.errors().cloned().collect();
    }
    let translator = Translator {
        config: config.clone(),
        ..Translator::default()
    };
    let rendered = to_hub(object.clone()).and_then(|it| translator.render_among(&it, []));
    rendered.err().unwrap_or_default()
}
