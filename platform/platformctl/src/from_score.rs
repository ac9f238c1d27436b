//! `platformctl from-score`: the Workload for a Score file, or what keeps it from being one.

use std::path::PathBuf;
use std::slice;

use kindsmith::diagnostic::Focus;
use kindsmith::score::Document;
use kindsmith_console::{Error, Excludes, Exit, Outcome, documents, find};
use platform::workload::score::{self, Given};

use crate::output::{self, Objects};
use crate::settings::Settings;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A Score file, a directory of them, or `-` for standard input
    #[arg(value_name = "FILE")]
    path: PathBuf,
    /// The team that owns the Workload [default: the Workload's name]
    #[arg(long, value_name = "TEAM")]
    owner: Option<String>,
    /// Replaces an image of `.`, or one that is not pinned, such as `latest`
    #[arg(short, long, value_name = "IMAGE")]
    image: Option<String>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    output: Objects,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let paths = slice::from_ref(&args.path);
    let config = args.settings.translator(paths)?.config;
    let given = Given {
        owner: args.owner.as_deref(),
        image: args.image.as_deref(),
    };
    let documents: Vec<_> = documents(find(paths, &Excludes::default())).collect();
    if given.image.is_some() && documents.len() > 1 {
        return Err(Error::new("--image is for one Score document"));
    }

    let mut workloads = Vec::new();
    let mut outcomes = Vec::new();
    for document in documents {
        match document {
            Ok(document) => {
                let locate = |path: &_| document.location(path, &Focus::Key);
                let score = Document::located(document.value.clone(), locate);
                let imported = score::import_document(&score, given, &config);
                workloads.extend(imported.workload);
                outcomes.push(Outcome::of(&document, imported.findings));
            }
            Err(outcome) => outcomes.push(*outcome),
        }
    }

    match output::findings(outcomes)? {
        Exit::Fine if workloads.is_empty() => Err(Error::new("found no Score document")),
        Exit::Fine => args.output.print(&workloads),
        exit => Ok(exit),
    }
}
