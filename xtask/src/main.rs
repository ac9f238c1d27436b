//! This workspace's own commands.

mod bench;
mod cargo;
mod cluster;
mod core_schemas;
mod e2e;
mod parity;
mod semver;

use std::env;
use std::process::ExitCode;

use kindsmith_console::{Exit, print, run};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  generate [OPTIONS]  Generate files from the types in schema/; see its --help
  score FILE...       Convert manifests to Score files, or back; see its --help
  e2e [FILTER]        Run the tests that need a real API server; --crossplane and --score-k8s add theirs
  parity [RELEASE]... Compare with the real servers of these releases, or of all
  semver              Check the promised crates against the last release
  bench [GROUP]...    Measure kindsmith beside its peers; see docs/performance.md
  core-schemas        Record the types of the kube-apiserver that `e2e` would run
";

fn main() -> ExitCode {
    let mut arguments = Vec::from_iter(env::args_os().skip(1)).into_iter();
    match arguments.next().unwrap_or_default().to_str() {
        Some("bench") => run(|| bench::run(arguments)),
        Some("core-schemas") => run(core_schemas::run),
        Some("parity") => run(|| parity::run(arguments)),
        Some("semver") => run(semver::run),
        Some("e2e") => run(|| e2e::run(arguments)),
        Some("" | "help" | "-h" | "--help") => run(|| print(USAGE).map(|()| Exit::Fine)),
        _ => kindsmith_generate::main(platform_schema::registry()),
    }
}
