//! Brings the output directory of a render up to date, or says how it differs.

use std::path::PathBuf;

use kindsmith_console::{Error, Exit, inert, print};
use kindsmith_files::{Difference, FILE_LIST, File, OutputDir, State};
use platform::setup::{Parts, is_shared};

use super::catalogs::Catalogs;
use crate::output::log;

#[derive(clap::Args)]
pub(super) struct Output {
    /// Where the files go
    #[arg(long, value_name = "DIR")]
    pub(super) out: PathBuf,
    /// Write nothing; print a diff and exit 1 if the output is stale
    #[arg(long)]
    check: bool,
    /// Overwrite files that another program, such as kubara, wrote where rendered ones belong
    #[arg(long)]
    adopt: bool,
    /// Remove the files of a catalog that only an earlier run had, through `--catalog DIR`
    #[arg(long)]
    prune: bool,
}

impl Output {
    /// Checks or writes `files`, which are these `parts` of `catalogs`.
    pub(super) fn update(
        &self,
        files: &[File],
        parts: Parts,
        catalogs: &Catalogs,
    ) -> Result<Exit, Error> {
        let extras = catalogs.names_of_extras();
        let directory = OutputDir::new(&self.out, files)
            .made_from(&extras)
            .adopt(self.adopt)
            // What an earlier run rendered for the other parts stays as it is.
            .keep(|path| !parts.covers(path));
        if !self.prune {
            self.refuse_forgotten(&directory, catalogs)?;
        }

        let mut differences = if self.check {
            directory.compare().map_err(Error::new)?
        } else {
            self.write(&directory)?
        };
        self.warn_of_strays(&differences);
        // Users customise a service with files of their own, beside the rendered ones.
        differences.retain(|difference| difference.state != State::Unexpected);
        if self.check {
            self.print_stale(&differences)
        } else {
            self.print_written(&differences, files.len())
        }
    }

    /// A `--catalog` that is left out by mistake must not remove that catalog's files.
    fn refuse_forgotten(
        &self,
        directory: &OutputDir<'_>,
        catalogs: &Catalogs,
    ) -> Result<(), Error> {
        let mut forgotten = directory.recorded_sources().map_err(Error::new)?;
        for name in catalogs.names() {
            if let Some(index) = forgotten.iter().position(|earlier| *earlier == name) {
                forgotten.remove(index);
            }
        }
        if forgotten.is_empty() {
            return Ok(());
        }
        Err(Error::new(format_args!(
            "{} was rendered with a catalog that this run lacks: {}; \
             add its --catalog DIR, or --prune to remove its files",
            self.out.display(),
            forgotten.join(", ")
        )))
    }

    fn write(&self, directory: &OutputDir<'_>) -> Result<Vec<Difference>, Error> {
        directory.write().or_else(|error| {
            // Its own message for files in the way does not know of `--adopt`.
            self.refuse_in_the_way(&directory.compare().map_err(Error::new)?)?;
            Err(Error::new(error))
        })
    }

    fn refuse_in_the_way(&self, differences: &[Difference]) -> Result<(), Error> {
        let is_in_the_way = |difference: &&Difference| difference.state == State::InTheWay;
        let in_the_way: Vec<_> = differences.iter().filter(is_in_the_way).collect();
        if in_the_way.is_empty() {
            return Ok(());
        }
        for difference in in_the_way {
            log(format_args!(
                "error: {} was not generated, so it is not overwritten",
                self.out.join(&difference.path).display()
            ));
        }
        Err(Error::new(
            "nothing was written; --check shows the differences, and --adopt takes the files over",
        ))
    }

    /// kubara empties the shared tree on each run, so a file there may be one that it left.
    fn warn_of_strays(&self, differences: &[Difference]) {
        for Difference { path, state, .. } in differences {
            if *state == State::Unexpected && is_shared(path) {
                log(format_args!(
                    "warning: {} was not rendered, and is left alone",
                    self.out.join(path).display()
                ));
            }
        }
    }

    fn print_stale(&self, differences: &[Difference]) -> Result<Exit, Error> {
        let out = self.out.display();
        if differences.is_empty() {
            print(&format!("{out} is up to date\n"))?;
            return Ok(Exit::Fine);
        }
        for difference in differences {
            print(&inert(
                &difference.describe(&self.out, "platformctl setup render"),
            ))?;
        }
        print(&format!("{out} is stale\n"))?;
        Ok(Exit::Findings)
    }

    fn print_written(&self, differences: &[Difference], total: usize) -> Result<Exit, Error> {
        let mut written = 0;
        let mut removed = 0;
        for difference in differences {
            match difference.state {
                _ if difference.path == FILE_LIST => {}
                State::Leftover => removed += 1,
                _ => written += 1,
            }
        }

        let unchanged = total - written;
        print(&format!(
            "{}: {written} written, {unchanged} unchanged, {removed} removed\n",
            self.out.display()
        ))?;
        Ok(Exit::Fine)
    }
}
