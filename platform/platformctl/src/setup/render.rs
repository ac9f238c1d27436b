//! `platformctl setup render`: the catalogs' template trees, for each cluster.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kindsmith_console::{Color, Error, Exit, inert, print};
use kindsmith_files::{Difference, FILE_LIST, File, OutputDir, State};
use platform::setup::{self, Options, Parts};
use platform::template::{self, Finding};

use super::catalogs::{Argument, Catalogs};
use super::env::Env;
use super::input;
use crate::output::log;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The config file, in any format, or `-` for standard input
    file: PathBuf,
    /// Catalogs for every cluster, after its own; `oci://REF=DIR` says where a reference is instead
    #[arg(long, value_name = "DIR", num_args = 1.., value_parser = Argument::parse)]
    catalog: Vec<Argument>,
    /// Where the files go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write nothing; print a diff and exit 1 if the output is stale
    #[arg(long)]
    check: bool,
    /// Let a later catalog replace the files and services of an earlier one
    #[arg(long, alias = "catalog-overwrite")]
    overwrite: bool,
    /// Render only one part, and leave the rest of the output as it is
    #[arg(long, value_name = "PART")]
    only: Option<Part>,
    #[command(flatten)]
    env: Env,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    Helm,
    Terraform,
}

pub(super) fn run(args: &Args) -> Result<Exit, Error> {
    let options = args.options()?;
    let Some((config, setup)) = input::load(&args.file, &input::read(&args.file)?)? else {
        return Ok(Exit::Findings);
    };

    let base = args.file.parent().unwrap_or(Path::new(""));
    let catalogs = Catalogs::read(&setup, base, &args.catalog)?;
    if catalogs.overlap(&args.out) {
        return Err(Error::new(
            "--out overlaps a catalog; choose another directory",
        ));
    }

    let files = if catalogs.faults.is_empty() {
        let rendering = setup::render(
            &config,
            &setup,
            |cluster| catalogs.of(&setup, cluster),
            &options,
        );
        show(&rendering.findings);
        rendering.files
    } else {
        show(&catalogs.faults);
        None
    };
    let Some(files) = files else {
        log("error: nothing was written");
        return Ok(Exit::Findings);
    };

    let files: Vec<_> = files.into_iter().map(for_disk).collect();
    // What an earlier run rendered for the other parts stays as it is.
    let output = OutputDir::new(&args.out, &files).keep(|path| !options.parts.covers(path));
    if args.check {
        print_stale(&output.compare().map_err(Error::new)?, &args.out)
    } else {
        print_written(&output.write().map_err(Error::new)?, &args.out, files.len())
    }
}

impl Args {
    fn options(&self) -> Result<Options, Error> {
        let parts = match self.only {
            None => Parts::All,
            Some(Part::Helm) => Parts::Helm,
            Some(Part::Terraform) => Parts::Terraform,
        };
        Ok(Options {
            parts,
            overwrites: self.overwrite,
            env: self.env.values()?,
        })
    }
}

fn for_disk(file: template::File) -> File {
    File::new(file.path, &*file.contents).executable(file.is_executable)
}

fn show(findings: &[Finding]) {
    for Finding { diagnostic, text } in findings {
        let shown = kindsmith_console::render(diagnostic, text.as_deref(), Color::for_stderr());
        // If this fails, the status still tells.
        let _ = writeln!(io::stderr(), "{}\n", shown.trim_end());
    }
}

fn print_stale(differences: &[Difference], out: &Path) -> Result<Exit, Error> {
    if differences.is_empty() {
        print(&format!("{} is up to date\n", out.display()))?;
        return Ok(Exit::Fine);
    }
    for difference in differences {
        print(&inert(
            &difference.describe(out, "platformctl setup render"),
        ))?;
    }
    print(&format!("{} is stale\n", out.display()))?;
    Ok(Exit::Findings)
}

fn print_written(differences: &[Difference], out: &Path, total: usize) -> Result<Exit, Error> {
    let mut written = 0;
    let mut removed = 0;
    for difference in differences {
        if difference.path == FILE_LIST {
            continue;
        }
        match difference.state {
            State::Leftover => removed += 1,
            State::Unexpected => log(format_args!(
                "warning: {} was not rendered, and is left alone",
                out.join(&difference.path).display()
            )),
            _ => written += 1,
        }
    }

    let unchanged = total - written;
    print(&format!(
        "{}: {written} written, {unchanged} unchanged, {removed} removed\n",
        out.display()
    ))?;
    Ok(Exit::Fine)
}
