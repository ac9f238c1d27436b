//! The `platformctl` command. Each subcommand is a module.

#[cfg(feature = "cluster")]
mod cluster;
mod compose;
mod convert;
mod crd;
mod diff;
mod from_score;
mod inputs;
mod output;
mod render;
mod settings;
mod setup;
mod to_score;
mod validate;

use std::process::ExitCode;

use clap::Parser;

/// Checks, renders and runs the platform's Workloads and cloud kinds.
#[derive(Parser)]
#[command(name = "platformctl", version, after_help = EXIT_STATUS)]
enum Command {
    /// Check Workloads as the API server and the translator would
    Validate(validate::Args),
    /// Print the Kubernetes objects that Workloads stand for
    Render(render::Args),
    /// Show what a change to Workloads does to their objects
    Diff(diff::Args),
    /// Print Workloads in another version
    Convert(convert::Args),
    /// Write a Score file for each Workload
    ToScore(to_score::Args),
    /// Print the Workload for a Score file
    FromScore(from_score::Args),
    /// Print the CRD of Workload
    Crd(crd::Args),
    /// Print the resources that manifests of the cloud kinds are composed of
    Compose(compose::Args),
    /// Check, migrate and render a PlatformSetup
    #[command(subcommand)]
    Setup(setup::Command),
    /// Serve the conversion and admission webhooks over HTTPS
    #[cfg(feature = "cluster")]
    ServeConversion(cluster::serve_conversion::Args),
    /// Keep a cluster's objects as its Workloads say
    #[cfg(feature = "cluster")]
    Controller(cluster::controller::Args),
    /// Print what a cluster needs to run the webhook and the controller
    #[cfg(feature = "cluster")]
    Install(cluster::install::Args),
    /// Serve the compositions of the cloud kinds to Crossplane
    #[cfg(feature = "function")]
    Function(cluster::function::Args),
    /// Print what Crossplane needs to run that function
    #[cfg(feature = "cluster")]
    InstallFunction(cluster::install::function::Args),
}

const EXIT_STATUS: &str =
    "Exit status: 0 fine; 1 invalid input; 2 could not run, or nothing to do.";

fn main() -> ExitCode {
    kindsmith_console::run(|| match Command::parse() {
        Command::Validate(args) => validate::run(args),
        Command::Render(args) => render::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Convert(args) => convert::run(args),
        Command::ToScore(args) => to_score::run(args),
        Command::FromScore(args) => from_score::run(args),
        Command::Crd(args) => crd::run(&args),
        Command::Compose(args) => compose::run(&args),
        Command::Setup(command) => setup::run(command),
        #[cfg(feature = "cluster")]
        Command::ServeConversion(args) => cluster::serve_conversion::run(args),
        #[cfg(feature = "cluster")]
        Command::Controller(args) => cluster::controller::run(args),
        #[cfg(feature = "cluster")]
        Command::Install(args) => cluster::install::run(args),
        #[cfg(feature = "function")]
        Command::Function(args) => cluster::function::run(&args),
        #[cfg(feature = "cluster")]
        Command::InstallFunction(args) => cluster::install::function::run(&args),
    })
}
