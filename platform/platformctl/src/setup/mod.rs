//! `platformctl setup`: the commands for a PlatformSetup's `config.yaml`.

mod catalogs;
mod env;
mod input;
mod migrate;
mod output;
mod render;
mod tree;
mod validate;

use std::io::{self, Write};

use kindsmith_console::{Error, Exit};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Check a config file as the API server would, and against its catalogs
    Validate(validate::Args),
    /// Convert a legacy config file to kubara.io/v1alpha5
    Migrate(migrate::Args),
    /// Print the JSON Schema for editors
    Schema,
    /// Render the catalogs' templates for each cluster
    Render(render::Args),
}

pub(crate) fn run(command: Command) -> Result<Exit, Error> {
    match command {
        Command::Validate(args) => validate::run(&args),
        Command::Migrate(args) => migrate::run(&args),
        Command::Schema => schema(),
        Command::Render(args) => render::run(&args),
    }
}

fn schema() -> Result<Exit, Error> {
    let generated = kindsmith_generate::generate(&platform_schema::registry());
    let mut files = generated.files().into_iter().flatten();
    match files.find(|file| file.path.starts_with("jsonschema/kubara.io/")) {
        Some(schema) => print_bytes(&schema.contents),
        None => Err(Error::new(generated.report())),
    }
}

/// Prints `bytes` unchanged, even if they are not UTF-8.
fn print_bytes(bytes: &[u8]) -> Result<Exit, Error> {
    if let Ok(text) = str::from_utf8(bytes) {
        kindsmith_console::print(text)?;
    } else {
        let mut stdout = io::stdout();
        stdout.write_all(bytes).map_err(Error::new)?;
        stdout.flush().map_err(Error::new)?;
    }
    Ok(Exit::Fine)
}
