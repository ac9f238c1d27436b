//! `platformctl convert`: Workloads in another version, as the webhook would give them.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use kindsmith::{Resource, convert};
use kindsmith_console::{Error, Exit};
use platform::workload::{Workload, definition};
use platform_schema::workload::v1alpha1;
use serde::Serialize;
use serde_json::Value;

use crate::inputs::{Input, Inputs};
use crate::output::Objects;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, directories, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The version to print
    #[arg(long, value_name = "VERSION", value_parser = versions())]
    to: String,
    #[command(flatten)]
    output: Objects,
}

/// Typed objects are written in their schema's order, which reads better than a sorted one.
#[derive(Serialize)]
#[serde(untagged)]
enum Converted {
    Hub(Workload),
    V1alpha1(v1alpha1::Workload),
    Foreign(Value),
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let inputs = Inputs::read(&args.paths, None);
    let exit = inputs.report()?;
    if exit != Exit::Fine {
        return Ok(exit);
    }

    let mut objects = Vec::new();
    for input in inputs.0 {
        objects.push(match input {
            Input::Admitted(admitted) if args.to == v1alpha1::WorkloadSpec::VERSION => {
                Converted::V1alpha1(convert::down(&admitted.workload).map_err(Error::new)?)
            }
            Input::Admitted(admitted) => Converted::Hub(admitted.workload),
            Input::Foreign(mut document) => {
                document.value.sort_all_objects();
                Converted::Foreign(document.value)
            }
            Input::Refused(_) => continue,
        });
    }
    args.output.print(&objects)
}

fn versions() -> PossibleValuesParser {
    let versions = definition().spec.versions.iter();
    PossibleValuesParser::new(versions.map(|version| version.name.as_str()))
}
