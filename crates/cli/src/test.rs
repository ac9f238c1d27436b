//! `kindsmith test`: runs cases against definitions, and lists the rules that none has tried.

use std::path::{Path, PathBuf};

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::Definition;
use kindsmith_console::{Error, Excludes, Exit, Outcome, Report, find};
use kindsmith_settings::FILE_NAME;
use kindsmith_test::{Kinds, Run};
use kindsmith_validate::{Kubernetes, definition};
use kindsmith_yaml::Document;

use crate::options::{self, Cluster, Output, flag_or_setting};
use crate::repository::Repository;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files or directories of cases
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A file or directory of the CRDs or XRDs to test
    #[arg(long, value_name = "PATH")]
    crd: Vec<PathBuf>,
    /// Leave out the files and directories whose path ends with this glob
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Write the actual result of each case into its file
    #[arg(long)]
    bless: bool,
    /// List each rule and bound that no case has seen both hold and refuse
    #[arg(long)]
    coverage: bool,
    /// The same, and exit with status 1 if a smaller share of them is tested
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    min_coverage: Option<f64>,
    #[command(flatten)]
    cluster: Cluster,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(mut args: Args) -> Result<Exit, Error> {
    let settings = options::settings()?;
    let mut report = args.output.report(&settings)?;
    let kubernetes = args.cluster.kubernetes(&settings).unwrap_or_default();

    let paths = flag_or_setting(&args.crd, &settings.crds);
    if paths.is_empty() {
        let message = format!("give the definitions to test with --crd, or `crds` in {FILE_NAME}");
        return Err(Error::new(message));
    }
    let mut definitions = Vec::new();
    for path in paths {
        definitions.extend(read_definitions(path, kubernetes, &mut report)?);
    }

    // The `exclude` of the settings is not used: it is what keeps cases from `validate`.
    args.exclude.push(FILE_NAME.to_owned());
    let inputs = find(&args.paths, &Excludes::new(&args.exclude)?);
    let run = Run {
        kinds: &Kinds::new(definitions, kubernetes),
        bless: args.bless,
        min_coverage: args.min_coverage.or(args.coverage.then_some(0.0)),
        levels: &args.output.levels(&settings)?,
        workspace: Path::new(""),
    };
    run.report(inputs, report)
}

/// The definitions at `path`. One that the server would refuse is reported, and tested all the same.
fn read_definitions(
    path: &Path,
    kubernetes: Kubernetes,
    report: &mut Report<'_>,
) -> Result<Vec<(Definition, Option<Document>)>, Error> {
    let mut definitions = Vec::new();
    for document in Repository::at(&[path.to_owned()], &Excludes::default()).into_documents() {
        let mut document = document?;
        if !definition::is_definition(&document.value) {
            continue;
        }
        let parsed = definition::parse(&document.value);
        let parsed = parsed.map_err(|refusal| Error::new(refusal.located(&document)))?;
        let mut errors = definition::check_on(&parsed, kubernetes);
        errors.retain(Diagnostic::is_error);
        if !errors.is_empty() {
            report.add(Outcome::of(&document, errors))?;
        }
        document.value.take();
        definitions.push((parsed, Some(document)));
    }
    if definitions.is_empty() {
        let path = path.display();
        return Err(Error::new(format!(
            "{path}: found no CustomResourceDefinition or XRD"
        )));
    }
    Ok(definitions)
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    let percent = number.filter(|number| (0.0..=100.0).contains(number));
    percent.ok_or("give a number from 0 to 100")
}
