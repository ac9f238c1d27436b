//! `platformctl setup validate`: the API server's verdict on a config file, or on a change to it.

use std::path::{Path, PathBuf};

use kindsmith_console::{Error, Excludes, Exit, Format, Outcome, Report, documents, find_at};
use platform::setup::Config;

use super::input;
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The config file, in any format, or `-` for standard input
    file: PathBuf,
    /// Also check the change from the file's version at this Git revision
    #[arg(long, value_name = "GIT_REF")]
    against: Option<String>,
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
            let (_, found) = config.load(earlier.as_ref());
            Outcome::of(config.document(), found)
        }
        Err(outcome) => outcome,
    };
    let mut report = Report::stdout(args.format).deny_warnings(args.deny_warnings);
    report.add(outcome)?;
    report.finish()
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
