//! `platformctl to-score`: a Score file for each Workload.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_console::{Error, Exit, inert, print};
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
    for admitted in inputs.admitted().filter(|it| it.is_valid()) {
        match score::export(&admitted.workload, &translator.config) {
            Ok(converted) => {
                admitted.add(converted.lost);
                let name = format!("{}.score.yaml", admitted.workload.name());
                let text = kindsmith_yaml::to_string(&converted.document).map_err(Error::new)?;
                if files.insert(args.out.join(name), text).is_some() {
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
    for (path, text) in &files {
        write(&args.out, path, text).map_err(|error| {
            Error::new(format_args!("cannot write {}: {error}", path.display()))
        })?;
        print(&inert(&format!("wrote {}\n", path.display())))?;
    }
    Ok(Exit::Fine)
}

fn name_taken() -> Diagnostic {
    let message = "a Workload of another namespace has this name, and Score has no namespaces";
    Diagnostic::error(Reason::FieldValueDuplicate, message)
        .at(["metadata", "name"].into())
        .hint("give each namespace its own --out".to_owned())
}

/// Replaces the file in one step, so that a full disk leaves the old one.
fn write(directory: &Path, path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(directory)?;
    let mut file =
        tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    file.persist(path)?;
    Ok(())
}
