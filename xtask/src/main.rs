//! This workspace's own commands.

mod cluster;
mod e2e;

use std::env;
use std::process::ExitCode;

use kindsmith_console::{Exit, print, run};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  generate [OPTIONS]  Generate files from the types in schema/; see its --help
  e2e [FILTER]        Run the tests that need a real API server
";

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    match arguments.next().unwrap_or_default().to_str() {
        Some("e2e") => run(|| e2e::run(arguments)),
        Some("" | "help" | "-h" | "--help") => run(|| print(USAGE).map(|()| Exit::Fine)),
        _ => kindsmith_generate::main(platform_schema::registry()),
    }
}
