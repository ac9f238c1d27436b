//! `platformctl setup validate`: the API server's verdict on a config file, or on a change to it.

use std::path::{Path, PathBuf};

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith_console::{Error, Excludes, Exit, Format, Outcome, Report, documents, find_at};
use platform::setup::{Config, PlatformSetup, check_services};

use super::catalogs::{Argument, Catalogs};
use super::{input, render};
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The config file, in any format, or `-` for standard input
    file: PathBuf,
    /// Also check the change from the file's version at this Git revision
    #[arg(long, value_name = "GIT_REF")]
    against: Option<String>,
    /// Catalogs for every cluster, after its own; `oci://REF=DIR` says where a reference is instead
    #[arg(long, value_name = "DIR", num_args = 1.., value_parser = Argument::parse)]
    catalog: Vec<Argument>,
    /// The format of the report
    #[arg(short = 'o', long = "output", value_name = "FORMAT", default_value_t)]
    #[arg(value_parser = output::format_parser())]
    format: Format,
    /// Exit with status 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

pub(super) fn run(args: &Args) -> Result<Exit, Error> {
    let bytes = input::read(&args.file)?;
    let earlier = match &args.against {
        Some(revision) => earlier(revision, &args.file)?,
        None => None,
    };
    let outcome = match input::parse(&args.file, &bytes)? {
        Ok(config) => {
            let (setup, mut found) = config.load(earlier.as_ref());
            if let Some(setup) = setup {
                found.extend(check_with_catalogs(&config, &setup, args)?);
            }
            Outcome::of(config.document(), found)
        }
        Err(outcome) => outcome,
    };
    let mut report = Report::stdout(args.format).deny_warnings(args.deny_warnings);
    report.add(outcome)?;
    report.finish()
}

/// What the catalogs that are at hand find in the services of each cluster.
fn check_with_catalogs(
    config: &Config,
    setup: &PlatformSetup,
    args: &Args,
) -> Result<Vec<Diagnostic>, Error> {
    let catalogs = Catalogs::read(setup, &args.file, &args.catalog)?;
    if !catalogs.faults.is_empty() {
        render::show(&catalogs.faults);
        return Err(Error::new("a catalog has faults, so nothing was checked"));
    }
    for missing in &catalogs.missing {
        output::log(format_args!(
            "note: some services are not checked: {missing}"
        ));
    }

    let mut found = Vec::new();
    for (index, cluster) in setup.spec.clusters.iter().enumerate() {
        let mut own = check_services(config, index, cluster, &catalogs.of(setup, cluster));
        if !catalogs.has_all_of(setup, cluster) {
            // The service may be in the catalog that is missing.
            own.retain(|found| found.code != Code::UnresolvedReference);
        }
        found.extend(own);
    }
    Ok(found)
}

/// The config in `file` at a Git `revision`, unless the file did not exist then.
fn earlier(revision: &str, file: &Path) -> Result<Option<Config>, Error> {
    if kindsmith_console::is_stdin(file) {
        return Err(Error::new(
            "--against needs a file in a Git repository, not standard input",
        ));
    }
    let mut documents = documents(find_at(revision, &[file.to_owned()], &Excludes::default())?);
    let obstacle = match (documents.next(), documents.next()) {
        (None, _) => {
            let file = file.display();
            output::log(format_args!(
                "note: {file} is new since {revision}, so it is checked alone"
            ));
            return Ok(None);
        }
        (Some(Ok(document)), None) => {
            let config = Config::new(document);
            match config.obstacle() {
                Some(obstacle) => obstacle.to_string(),
                None => return Ok(Some(config)),
            }
        }
        (Some(Err(fault)), _) => Error::from(fault).to_string(),
        (_, Some(_)) => "the file held several documents".to_owned(),
    };
    Err(Error::new(format_args!(
        "cannot compare with {revision}: {obstacle}"
    )))
}
