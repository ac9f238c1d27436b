//! The `kindsmith` command. Each subcommand is a module.

mod compat;
mod explain;
mod lint;
mod options;
mod validate;

use std::process::ExitCode;

use clap::Parser;

/// Judges Kubernetes definitions and manifests offline, as the API server would.
#[derive(Parser)]
#[command(name = "kindsmith", version, after_help = EXIT_STATUS)]
enum Command {
    /// Check manifests as the API server checks a create or an update
    Validate(validate::Args),
    /// Check CustomResourceDefinitions and Crossplane XRDs as the API server checks a new one
    Lint(lint::Args),
    /// Find the changes to definitions that break stored objects, manifests or clients
    Compat(compat::Args),
    /// Describe kinds and fields, from a contract or from CRDs
    Explain(explain::Args),
}

const EXIT_STATUS: &str = "Exit status: 0 fine; 1 findings; 2 could not run, or nothing to check.";

fn main() -> ExitCode {
    kindsmith_console::run(|| match Command::parse() {
        Command::Validate(args) => validate::run(args),
        Command::Lint(args) => lint::run(args),
        Command::Compat(args) => compat::run(args),
        Command::Explain(args) => explain::run(args),
    })
}
