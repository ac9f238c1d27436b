//! The `platformctl` command. Each subcommand is a module.

mod inputs;
mod output;
mod render;
mod settings;
mod setup;
mod validate;

use std::process::ExitCode;

use clap::Parser;

/// Checks, renders and runs the platform's Workloads.
#[derive(Parser)]
#[command(name = "platformctl", version, after_help = EXIT_STATUS)]
enum Command {
    /// Check Workloads as the API server and the translator would
    Validate(validate::Args),
    /// Print the Kubernetes objects that Workloads stand for
    Render(render::Args),
    /// Check, migrate and render a PlatformSetup
    #[command(subcommand)]
    Setup(setup::Command),
}

const EXIT_STATUS: &str =
    "Exit status: 0 fine; 1 invalid input; 2 could not run, or nothing to do.";

fn main() -> ExitCode {
    kindsmith_console::run(|| match Command::parse() {
        Command::Validate(args) => validate::run(args),
        Command::Render(args) => render::run(args),
        Command::Setup(command) => setup::run(command),
    })
}
