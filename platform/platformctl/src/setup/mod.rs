//! `platformctl setup`: the commands for a PlatformSetup's `config.yaml`.

mod catalogs;
mod env;
mod input;
mod migrate;
mod render;
mod validate;

use std::io::{self, Write};

use kindsmith_console::{Error, Exit};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Check a config file as the API server would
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
    let schema = files.find(|file| file.path.starts_with("jsonschema/kubara.io/"));
    print_bytes(
        &schema
            .ok_or_else(|| Error::new(generated.report()))?
            .contents,
    )
}

fn print_bytes(bytes: &[u8]) -> Result<Exit, Error> {
    match str::from_utf8(bytes) {
        Ok(text) => kindsmith_console::print(text)?,
        Err(_) => io::stdout()
            .write_all(bytes)
            .and_then(|()| io::stdout().flush())
            .map_err(Error::new)?,
    }
    Ok(Exit::Fine)
}
