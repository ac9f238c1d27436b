//! `platformctl crd`: the definition of Workload, straight from its types.

use kindsmith::model::Definition;
use kindsmith_console::{Error, Exit};
use platform::workload::definition;
use serde_json::{Value, json};

use crate::output::Objects;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    output: Objects,
}

pub(crate) fn run(args: &Args) -> Result<Exit, Error> {
    args.output.print(&[manifest_of(definition())])
}

pub(crate) fn manifest_of(crd: &Definition) -> Value {
    let mut manifest = json!(crd);
    manifest["apiVersion"] = Definition::API_VERSION.into();
    manifest["kind"] = Definition::KIND.into();
    manifest.sort_all_objects();
    manifest
}
