//! `platformctl to-score`: a Score file for each Workload.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_console::{Error, Exit, inert, print};
use kindsmith_files::{File, Transaction};
use platform::workload::score;

use crate::inputs::Inputs;
use crate::settings::Settings;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, directories, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The directory to write each `<name>.score.yaml` to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let translator = args.settings.translator(&args.paths)?;
    let mut inputs = Inputs::read(&args.paths, None);
    inputs.render(&translator);

    let mut files = BTreeMap::new();
    for admitted in inputs.admitted().filter(|admitted| admitted.is_valid()) {
        match score::export(&admitted.workload, &translator.config) {
            Ok(converted) => {
                admitted.add(converted.lost);
                let name = format!("{}.score.yaml", admitted.workload.name());
                let text = kindsmith_yaml::to_string(&converted.document).map_err(Error::new)?;
                if files.insert(name, text).is_some() {
                    admitted.add([name_taken()]);
                }
            }
            Err(errors) => admitted.add(errors),
        }
    }

    let exit = inputs.report()?;
    if exit != Exit::Fine {
        return Ok(exit);
    }
    inputs.mention_foreign();
    write(&args.out, &files)?;
    Ok(Exit::Fine)
}

fn name_taken() -> Diagnostic {
    let message = "a Workload of another namespace has this name, and Score has no namespaces";
    Diagnostic::error(Reason::FieldValueDuplicate, message)
        .at(["metadata", "name"].into())
        .hint("give each namespace its own --out".to_owned())
}

/// Writes each text under its file name, all or none, and says so.
fn write(directory: &Path, files: &BTreeMap<String, String>) -> Result<(), Error> {
    let mut transaction = Transaction::begin(directory).map_err(Error::new)?;
    for (name, text) in files {
        transaction.write(File::new(name, text.as_str()));
    }
    transaction.commit().map_err(Error::new)?;

    for name in files.keys() {
        let path = directory.join(name);
        print(&inert(&format!("wrote {}\n", path.display())))?;
    }
    Ok(())
}
