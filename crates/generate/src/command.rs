//! The `generate` command of a project's `xtask`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use kindsmith::Registry;
use kindsmith_console::{Color, Error, Exit, counted, print};
use lexopt::Arg::{Long, Short, Value};
use lexopt::ValueExt;

use crate::emit::MARK;
use crate::sync::{File, LEDGER, Plan, State};
use crate::{generate, history, project};

const USAGE: &str = "\
Generates CRDs, editor schemas, docs, examples and Score files from the Rust types.

Usage: cargo xtask generate [--check] [--against GIT_REF] [--out DIR]

  --check            Write nothing; print a diff and exit 1 if a file is stale
  --against GIT_REF  Also exit 1 if the types break what was generated at that revision
  --out DIR          Where the files go [default: generated/ in the workspace]
";

/// The whole `main` of an `xtask`: reads the command line, and runs `generate`, which takes
/// `--check`, `--against GIT_REF` and `--out DIR`.
///
/// Exits 1 for a mistake in the types, a stale file or a breaking change, and 2 if it could not run.
pub fn main(registry: Registry) -> ExitCode {
    kindsmith_console::run(|| match Options::parse(lexopt::Parser::from_env()) {
        Ok(Some(options)) => run(&registry, &options),
        Ok(None) => print(USAGE).map(|()| Exit::Fine),
        Err(error) => Err(Error::new(format_args!(
            "{error}; see `cargo xtask generate --help`"
        ))),
    })
}

/// For a test: the workspace's `generated/` is what `registry` makes.
///
/// # Panics
///
/// With the mistakes in the types, or a diff of each stale file.
#[track_caller]
pub fn assert_fresh(registry: &Registry) {
    let (generated, options) = (generate(registry), Options::default());
    let fault = match generated.files().map(|files| options.plan(files)) {
        None => generated.report(),
        Some(Ok(plan)) => options.describe(&plan),
        Some(Err(error)) => error.to_string(),
    };
    assert!(fault.is_empty(), "{fault}");
}

#[derive(Default)]
struct Options {
    check: bool,
    against: Option<String>,
    out: Option<PathBuf>,
}

impl Options {
    /// `None` asks for help.
    fn parse(mut parser: lexopt::Parser) -> Result<Option<Self>, lexopt::Error> {
        let mut options = None::<Self>;
        while let Some(argument) = parser.next()? {
            match (argument, &mut options) {
                (Short('h') | Long("help"), _) => return Ok(None),
                (Value(command), None) if command == "generate" => options = Some(Self::default()),
                (Long("check"), Some(options)) => options.check = true,
                (Long("against"), Some(options)) => {
                    options.against = Some(parser.value()?.string()?)
                }
                (Long("out"), Some(options)) => options.out = Some(parser.value()?.into()),
                (argument, _) => return Err(argument.unexpected()),
            }
        }
        options
            .map(Some)
            .ok_or_else(|| "a command is missing".into())
    }

    fn directory(&self) -> PathBuf {
        self.out
            .clone()
            .unwrap_or_else(|| project::root().join("generated"))
    }

    fn plan(&self, files: &[File]) -> Result<Plan, Error> {
        Plan::new(&self.directory(), files, Some(MARK)).map_err(Error::new)
    }

    fn describe(&self, plan: &Plan) -> String {
        let out = self
            .out
            .as_ref()
            .map(|out| format!(" --out {}", out.display()))
            .unwrap_or_default();
        plan.describe(
            project::shown(&self.directory()),
            &format!("cargo xtask generate{out}"),
        )
    }
}

fn run(registry: &Registry, options: &Options) -> Result<Exit, Error> {
    let generated = generate(registry);
    warn(
        &generated
            .findings
            .render(&project::root(), Color::for_stderr()),
    );
    let Some(files) = generated.files() else {
        let errors = generated.diagnostics().filter(|it| it.is_error()).count();
        warn(&format!(
            "error: nothing was generated, because of {}\n",
            counted(errors, "error")
        ));
        return Ok(Exit::Findings);
    };
    let Some(revision) = &options.against else {
        return check_or_write(files, options);
    };
    let (changes, summary) = history::compare(
        &generated.kinds,
        &options.directory(),
        revision,
        &project::root(),
    )?;
    let exit = check_or_write(files, options)?;
    print(&(changes.render(&project::root(), Color::for_stdout()) + &summary))?;
    Ok(if changes.has_error() {
        Exit::Findings
    } else {
        exit
    })
}

fn check_or_write(files: &[File], options: &Options) -> Result<Exit, Error> {
    let plan = options.plan(files)?;
    let directory = options.directory();
    let directory = project::shown(&directory);
    match (options.check, plan.differences().len()) {
        (_, 0) => print(&format!(
            "{} is up to date: {}\n",
            directory.display(),
            counted(files.len(), "file")
        ))?,
        (true, stale) => {
            print(&format!(
                "{}{} is stale in {}\n",
                options.describe(&plan),
                directory.display(),
                counted(stale, "file")
            ))?;
            return Ok(Exit::Findings);
        }
        (false, _) => write(&plan, directory)?,
    }
    Ok(Exit::Fine)
}

fn write(plan: &Plan, directory: &Path) -> Result<(), Error> {
    plan.apply().map_err(Error::new)?;
    for difference in plan.differences().iter().filter(|it| it.path != LEDGER) {
        let path = directory.join(&difference.path);
        match difference.state {
            State::Leftover => print(&format!("removed {}\n", path.display()))?,
            State::Unexpected => warn(&format!(
                "warning: {} was not generated: it stays, but `--check` refuses it\n",
                path.display()
            )),
            _ => print(&format!("wrote {}\n", path.display()))?,
        }
    }
    Ok(())
}

/// There is nowhere left to report a failure to write to standard error.
fn warn(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
