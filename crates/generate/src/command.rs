//! The `generate` command of a project's `xtask`.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use kindsmith_console::{Color, Error, Exit, counted, inert, print};
use kindsmith_files::{Difference, FILE_LIST, File, OutputDir, State};
use kindsmith_settings::Settings;
use lexopt::Arg::{Long, Short, Value};
use lexopt::ValueExt;

use crate::emit::Builtin;
use crate::emitter::MARK;
use crate::generator::Generator;
use crate::{history, project, score_command};

const USAGE: &str = "\
Generates CRDs, editor schemas, docs, examples and Score files from the Rust types.

Usage: cargo xtask generate [--check] [--against GIT_REF] [--out DIR]

  --check            Write nothing; print a diff and exit 1 if a file is stale
  --against GIT_REF  Also exit 1 if the types break what was generated at that revision
  --out DIR          Where the files go [default: generated/ in the workspace]

`cargo xtask score` converts your own manifests to Score files and back; see its --help.
";

impl Generator {
    /// The whole `main` of an `xtask`: reads the command line, and runs `generate`, which takes
    /// `--check`, `--against GIT_REF` and `--out DIR`; or `score`, which converts files to and from
    /// Score.
    ///
    /// Exits 1 for a mistake in the types, a stale file or a breaking change, and 2 if it could
    /// not run.
    pub fn main(self) -> ExitCode {
        kindsmith_console::run(|| match Request::parse(lexopt::Parser::from_env()) {
            Ok(Request::Generate(options)) => self.run(&options),
            Ok(Request::Score(arguments)) => score_command::run(&self.registry, arguments),
            Ok(Request::Help) => print(USAGE).map(|()| Exit::Fine),
            Err(error) => Err(Error::new(format_args!(
                "{error}; see `cargo xtask generate --help`"
            ))),
        })
    }

    /// For a test: asserts that the workspace's `generated/` is what this generator makes.
    ///
    /// # Panics
    ///
    /// With the mistakes in the types, or a diff of each stale file.
    #[track_caller]
    pub fn assert_fresh(&self) {
        let generated = self.generate();
        let Some(files) = generated.files() else {
            panic!("{}", generated.report());
        };
        let problems = Options::default()
            .describe_stale(files)
            .unwrap_or_else(|error| error.to_string());
        assert!(problems.is_empty(), "{problems}");
    }

    fn run(&self, options: &Options) -> Result<Exit, Error> {
        if options.against.is_some() && !self.builtins.contains(&Builtin::Definitions) {
            return Err(Error::new(
                "--against reads the generated definitions, but `Builtin::Definitions` is left out",
            ));
        }

        let settings = Settings::find().map_err(Error::new)?;
        // The program ends soon, and freeing a large API takes longer than writing it.
        let generated = ManuallyDrop::new(self.generate_with(&settings));
        warn(&generated.render(Color::for_stderr()));
        let Some(files) = generated.files() else {
            let errors = generated.diagnostics().filter(|found| found.is_error());
            let errors = counted(errors.count(), "error");
            warn(&format!(
                "error: nothing was generated, because of {errors}\n"
            ));
            return Ok(Exit::Findings);
        };
        let Some(revision) = &options.against else {
            return check_or_write(files, options);
        };

        let root = project::root()?;
        let changes = history::compare(
            &generated.api,
            &options.directory()?,
            revision,
            &root,
            &settings,
        )?;
        let exit = check_or_write(files, options)?;
        print(&changes.findings.render(&root, Color::for_stdout()))?;
        print(&format!("against {revision}: {}\n", changes.summary))?;
        if changes.findings.has_error() {
            return Ok(Exit::Findings);
        }
        Ok(exit)
    }
}

/// What the command line asks for.
enum Request {
    Help,
    Generate(Options),
    /// With the rest of the command line.
    Score(lexopt::Parser),
}

#[derive(Default)]
struct Options {
    check: bool,
    against: Option<String>,
    out: Option<PathBuf>,
}

impl Request {
    fn parse(mut parser: lexopt::Parser) -> Result<Self, lexopt::Error> {
        match parser.next()? {
            Some(Value(command)) if command == "generate" => {}
            Some(Value(command)) if command == "score" => return Ok(Self::Score(parser)),
            Some(Short('h') | Long("help")) => return Ok(Self::Help),
            Some(argument) => return Err(argument.unexpected()),
            None => return Err("a command is missing".into()),
        }

        let mut options = Options::default();
        while let Some(argument) = parser.next()? {
            match argument {
                Short('h') | Long("help") => return Ok(Self::Help),
                Long("check") => options.check = true,
                Long("against") => options.against = Some(parser.value()?.string()?),
                Long("out") => options.out = Some(parser.value()?.into()),
                _ => return Err(argument.unexpected()),
            }
        }
        Ok(Self::Generate(options))
    }
}

impl Options {
    /// Where the files go.
    fn directory(&self) -> Result<PathBuf, Error> {
        match &self.out {
            Some(out) => Ok(out.clone()),
            None => Ok(project::root()?.join("generated")),
        }
    }

    /// A diff of each stale file; empty if all are fresh.
    fn describe_stale(&self, files: &[File]) -> Result<String, Error> {
        let directory = self.directory()?;
        let output = OutputDir::new(&directory, files).overwrite_marked(MARK);
        let differences = output.compare().map_err(Error::new)?;
        Ok(self.describe(&differences, project::relative(&directory)))
    }

    fn describe(&self, differences: &[Difference], directory: &Path) -> String {
        let command = match &self.out {
            Some(out) => format!("cargo xtask generate --out {}", out.display()),
            None => "cargo xtask generate".to_owned(),
        };
        differences
            .iter()
            .map(|difference| inert(&difference.describe(directory, &command)))
            .collect()
    }
}

fn check_or_write(files: &[File], options: &Options) -> Result<Exit, Error> {
    let directory = options.directory()?;
    let output = OutputDir::new(&directory, files).overwrite_marked(MARK);
    let differences = if options.check {
        output.compare()
    } else {
        output.write()
    };
    let differences = differences.map_err(Error::new)?;

    let directory = project::relative(&directory);
    if differences.is_empty() {
        let count = counted(files.len(), "file");
        print(&format!("{} is up to date: {count}\n", directory.display()))?;
        return Ok(Exit::Fine);
    }
    if options.check {
        let count = counted(differences.len(), "file");
        print(&options.describe(&differences, directory))?;
        print(&format!("{} is stale in {count}\n", directory.display()))?;
        return Ok(Exit::Findings);
    }
    print_written(&differences, directory)?;
    Ok(Exit::Fine)
}

fn print_written(differences: &[Difference], directory: &Path) -> Result<(), Error> {
    for difference in differences {
        if difference.path == FILE_LIST {
            continue;
        }
        let path = directory.join(&difference.path);
        let path = path.display();
        match difference.state {
            State::Leftover => print(&format!("removed {path}\n"))?,
            State::Unexpected => warn(&format!(
                "warning: {path} was not generated: it stays, but `--check` refuses it\n"
            )),
            _ => print(&format!("wrote {path}\n"))?,
        }
    }
    Ok(())
}

fn warn(text: &str) {
    // There is nowhere left to report a failure to write to standard error.
    let _ = io::stderr().write_all(text.as_bytes());
}
