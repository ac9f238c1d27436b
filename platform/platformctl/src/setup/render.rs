//! `platformctl setup render`: the catalogs' template trees, for each cluster.

use std::io::{self, Write};
use std::path::PathBuf;

use kindsmith_console::{Color, Error, Exit};
use kindsmith_files::File;
use platform::setup::{self, Options, Parts};
use platform::template::{self, Dialect, Finding};

use super::catalogs::{Argument, Catalogs};
use super::env::Env;
use super::input;
use super::output::Output;
use crate::output::log;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The config file, in any format, or `-` for standard input
    file: PathBuf,
    /// Catalogs for every cluster, after its own; `oci://REF=DIR` says where a reference is instead
    #[arg(long, value_name = "DIR", num_args = 1.., value_parser = Argument::parse)]
    catalog: Vec<Argument>,
    #[command(flatten)]
    output: Output,
    /// Let a later catalog replace the files and services of an earlier one
    #[arg(long, alias = "catalog-overwrite")]
    overwrite: bool,
    /// Render only one part, and leave the rest of the output as it is
    #[arg(long, value_name = "PART")]
    only: Option<Part>,
    /// What a template gets for a key that is absent
    #[arg(long, value_name = "MODE", default_value = "error")]
    missing_key: MissingKey,
    #[command(flatten)]
    env: Env,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MissingKey {
    /// It fails
    Error,
    /// Nil; in this and all else, templates are read as kubara reads them
    Zero,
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
    args.env.warn_if_forgotten(&args.file);

    let catalogs = Catalogs::read(&setup, &args.file, &args.catalog)?;
    // Rendering without a catalog would remove its files.
    if !catalogs.missing.is_empty() {
        for missing in &catalogs.missing {
            log(format_args!("error: {missing}"));
        }
        return Err(Error::new("nothing was written or removed"));
    }
    if catalogs.is_empty() {
        return Err(Error::new(
            "found no catalog to render; name one with --catalog DIR",
        ));
    }
    if catalogs.overlap(&args.output.out) {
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
    args.output.update(&files, options.parts, &catalogs)
}

impl Args {
    fn options(&self) -> Result<Options, Error> {
        let parts = match self.only {
            None => Parts::All,
            Some(Part::Helm) => Parts::Helm,
            Some(Part::Terraform) => Parts::Terraform,
        };
        let dialect = match self.missing_key {
            MissingKey::Error => Dialect::Strict,
            MissingKey::Zero => Dialect::Kubara,
        };
        Ok(Options {
            dialect,
            parts,
            overwrites: self.overwrite,
            env: self.env.values()?,
        })
    }
}

fn for_disk(file: template::File) -> File {
    File::new(file.path, &*file.contents).executable(file.is_executable)
}

pub(super) fn show(findings: &[Finding]) {
    for Finding { diagnostic, text } in findings {
        let shown = kindsmith_console::render(diagnostic, text.as_deref(), Color::for_stderr());
        // If this fails, the status still tells.
        let _ = writeln!(io::stderr(), "{}\n", shown.trim_end());
    }
}
