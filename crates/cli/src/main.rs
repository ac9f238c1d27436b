//! The `kindsmith` command. Each subcommand is a module.

mod compat;
mod completions;
mod examples;
mod explain;
mod import;
mod init;
mod lint;
mod options;
mod repository;
mod test;
mod validate;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use kindsmith_console::{Exit, print};
use kindsmith_settings::EDITOR_SCHEMA;

/// Judges Kubernetes definitions and manifests offline, as the API server would.
#[derive(Parser)]
#[command(name = "kindsmith", version, after_help = examples::ALL)]
enum Command {
    /// Check manifests as the API server checks a create or an update
    #[command(after_help = examples::VALIDATE)]
    Validate(validate::Args),
    /// Check CustomResourceDefinitions and Crossplane XRDs as the API server checks a new one
    #[command(after_help = examples::LINT)]
    Lint(lint::Args),
    /// Run cases that say what definitions accept and refuse, and list the rules that none tries
    #[command(after_help = examples::TEST)]
    Test(test::Args),
    /// Find the changes to definitions that break stored objects, manifests or clients
    #[command(after_help = examples::COMPAT)]
    Compat(compat::Args),
    /// Describe kinds and fields, from a contract or from CRDs
    #[command(after_help = examples::EXPLAIN)]
    Explain(explain::Args),
    /// Make a workspace in which to declare your own kinds
    #[command(after_help = examples::INIT)]
    Init(init::Args),
    /// Turn CRDs and XRDs into annotated Rust modules of this workspace, and register them
    #[command(after_help = examples::IMPORT)]
    Import(import::Args),
    /// Print the script that makes a shell complete this command
    #[command(after_help = examples::COMPLETIONS)]
    Completions(completions::Args),
    /// Print the JSON Schema of kindsmith.yaml, for editors
    SettingsSchema,
}

/// Reading documents is mostly allocating, which this does faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    kindsmith_console::run(|| match Command::parse() {
        Command::Validate(args) => validate::run(args),
        Command::Lint(args) => lint::run(args),
        Command::Test(args) => test::run(args),
        Command::Compat(args) => compat::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Init(args) => init::run(args),
        Command::Import(args) => import::run(args),
        Command::Completions(args) => completions::run(args, Command::command()),
        Command::SettingsSchema => print(EDITOR_SCHEMA).map(|()| Exit::Fine),
    })
}
