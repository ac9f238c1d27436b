//! `kindsmith init`: a small workspace to start from.

mod files;
mod source;

use std::path::{Path, PathBuf};

use kindsmith_console::{Error, Exit, inert, print};
use kindsmith_files::{File, Transaction};

use self::files::Template;
use self::source::Source;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Where to make the workspace; it may exist, but no file in it is overwritten
    #[arg(value_name = "DIR")]
    directory: PathBuf,

    /// Add a small controller, with its generated role, kustomization and Helm chart
    #[arg(long)]
    operator: bool,

    /// Depend on kindsmith at this Git URL [default: where this command was installed from]
    #[arg(long, value_name = "URL")]
    git: Option<String>,

    /// Depend on this checkout of kindsmith
    #[arg(long, value_name = "CHECKOUT", conflicts_with = "git")]
    path: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let source = match (&args.git, &args.path) {
        (Some(url), _) => Source::git(url)?,
        (None, Some(checkout)) => Source::checkout(checkout)?,
        (None, None) => Source::of_this_program(),
    };

    let own_files = if args.operator {
        files::OPERATOR
    } else {
        files::API
    };
    let mut templates = [files::COMMON, own_files].concat();
    templates.sort_by_key(|&(name, _)| name);

    let mut transaction = Transaction::begin(&args.directory).map_err(Error::new)?;
    check_no_file_exists(&args.directory, &templates)?;
    for (name, template) in templates {
        let text = source.fill_in(&template.replace("\r\n", "\n"));
        transaction.create(File::new(name, text));
    }
    transaction.commit().map_err(Error::new)?;

    let directory = args.directory.display();
    print(&inert(&format!(
        "Made {directory}, with kindsmith from {source}. Next:\n\n  \
         cd {directory}\n  cargo xtask generate\n  cargo test\n"
    )))?;
    Ok(Exit::Fine)
}

/// Names all the files that are in the way at once.
fn check_no_file_exists(directory: &Path, templates: &[Template]) -> Result<(), Error> {
    let existing: Vec<_> = templates
        .iter()
        .map(|&(name, _)| name)
        .filter(|name| directory.join(name).symlink_metadata().is_ok())
        .collect();
    if existing.is_empty() {
        return Ok(());
    }
    Err(Error::new(format_args!(
        "nothing was written, since {} already has {}",
        directory.display(),
        existing.join(", ")
    )))
}
