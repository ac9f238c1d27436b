//! Runs files of cases into a report.

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use kindsmith::diagnostic::{Code, Diagnostic, Levels};
use kindsmith_console::{Error, Exit, Input, Outcome, Report, Source, counted};
use kindsmith_files::Transaction;

use crate::bless::Edits;
use crate::case::{Case, CaseFile};
use crate::coverage::{Coverage, Gap};
use crate::kinds::Kinds;
use crate::offer::offer;

/// Each offer takes a search, and nobody pastes more at once.
const MOST_OFFERS: usize = 200;

/// One run of `kindsmith test`, or of [`Cases`](crate::Cases).
pub struct Run<'a> {
    /// What the cases are run against.
    pub kinds: &'a Kinds,
    /// Whether to write the actual results into the files.
    pub bless: bool,
    /// The least percentage of checks that must be tested, if coverage is reported.
    pub min_coverage: Option<f64>,
    /// The levels that the report has.
    pub levels: &'a Levels,
    /// What the files of Rust are relative to.
    pub workspace: &'a Path,
}

#[derive(Default)]
struct Progress {
    passed: usize,
    failed: usize,
    blessed: usize,
    unreadable_files: usize,
    coverage: Coverage,
}

impl Run<'_> {
    /// Runs the cases of `inputs`, and ends `report`.
    ///
    /// # Errors
    ///
    /// If there is no case, or if the report or a blessed file cannot be written.
    pub fn report(&self, inputs: Vec<Input>, mut report: Report<'_>) -> Result<Exit, Error> {
        let mut progress = Progress::default();
        for input in inputs {
            for outcome in self.run_file(input, &mut progress)? {
                report.add(outcome)?;
            }
        }

        let mut summary = String::new();
        if let Some(least) = self.min_coverage {
            summary = self.report_coverage(&progress.coverage, least, &mut report)?;
        }
        report.finish_with(&(summary + &progress.summary()))
    }

    fn run_file(&self, input: Input, progress: &mut Progress) -> Result<Vec<Outcome>, Error> {
        let (name, path) = (input.name().to_owned(), input.path().map(Path::to_owned));
        let content = match input.read_whole() {
            Ok(content) => content,
            Err(outcome) => {
                progress.unreadable_files += 1;
                return Ok(vec![*outcome]);
            }
        };
        let CaseFile { source, cases } = CaseFile::read(&name, &content);
        let outcome = |errors| Outcome::new(&*name, errors).with_source(source.clone());
        let cases = match cases {
            Ok(cases) => cases,
            Err(refusal) => {
                progress.unreadable_files += 1;
                return Ok(vec![outcome(refusal.into_iter().collect())]);
            }
        };

        let mut edits = self.bless.then(|| Edits::of(source.text()));
        let mut outcomes = Vec::new();
        for case in &cases {
            let errors = self.run_case(case, edits.as_mut(), progress).err();
            progress.failed += usize::from(errors.is_some());
            let kind = case.document.kind().unwrap_or_default();
            let title = case.name().or(case.document.name()).unwrap_or_default();
            let outcome = outcome(Vec::from_iter(errors.map(|error| *error))).named(kind, title);
            outcomes.push(outcome.with("line", case.location.line.into()));
        }

        if let Some(edited) = edits.map(Edits::apply).filter(|it| it != source.text()) {
            write_blessed(path.as_deref(), &content, source.text(), &edited)
                .map_err(|cause| Error::new(format!("cannot bless {name}: {cause}")))?;
        }
        Ok(outcomes)
    }

    fn run_case(
        &self,
        case: &Case,
        edits: Option<&mut Edits<'_>>,
        progress: &mut Progress,
    ) -> Result<(), Box<Diagnostic>> {
        let answer = self.kinds.run(case)?;
        let mismatch = case.compare(&answer.causes, answer.object.as_ref());
        match edits {
            _ if mismatch.is_empty() => progress.passed += 1,
            Some(edits) if !mismatch.depends_on_release() => {
                edits.bless(case, &mismatch, answer.object.as_ref());
                progress.blessed += 1;
            }
            _ => return Err(case.failure(&mismatch, &answer.causes).into()),
        }
        progress.coverage.add(case.object(), answer);
        Ok(())
    }

    /// Reports each check that is not tested. Returns the lines for the summary.
    fn report_coverage(
        &self,
        coverage: &Coverage,
        least: f64,
        report: &mut Report<'_>,
    ) -> Result<String, Error> {
        let (shares, gaps) = coverage.measure(self.kinds, self.levels);
        for (position, gap) in gaps.iter().enumerate() {
            let wants_offer = !gap.has_refused && position < MOST_OFFERS;
            let case = wants_offer.then(|| offer(self.kinds, gap, &coverage.bases(gap)));
            report.add(self.outcome_of(gap, case.flatten()))?;
        }

        let percent = shares.percent();
        if percent < least {
            let message = format!("the coverage is {percent}%, and should be {least}%");
            let error = Diagnostic::new(Code::LowCoverage, message);
            report.add(Outcome::new("", vec![error]).uncounted())?;
        }
        report.add_to_summary("coverage", shares.to_json());
        Ok(shares.to_string())
    }

    fn outcome_of(&self, gap: &Gap<'_>, case: Option<String>) -> Outcome {
        let hint = case
            .as_ref()
            .map(|_| "the case below is refused by it".to_owned());
        let warning = gap.warning().hint(hint);
        let file = warning.location.as_ref().map(|it| it.file.clone());
        let file = file.unwrap_or_default();
        let source = match &gap.kind.document {
            Some(document) => Some(document.source().clone()),
            None => {
                let text = fs::read_to_string(self.workspace.join(&*file)).ok();
                text.map(|text| Arc::new(Source::new(file.clone(), text)))
            }
        };

        let mut outcome = Outcome::new(file, vec![warning])
            .named(&gap.kind.definition.spec.names.kind, gap.version())
            .uncounted();
        if let Some(source) = source {
            outcome = outcome.with_source(source);
        }
        match case {
            Some(case) => outcome
                .with_text(format!("{case}\n"))
                .with("case", case.into()),
            None => outcome,
        }
    }
}

impl Progress {
    fn summary(&self) -> String {
        let mut summary = format!(
            "{} passed, {} failed",
            counted(self.passed, "case"),
            self.failed
        );
        if self.blessed > 0 {
            summary += &format!(", {} blessed", self.blessed);
        }
        if self.unreadable_files > 0 {
            summary += &format!(
                "; {} could not be read",
                counted(self.unreadable_files, "file")
            );
        }
        summary
    }
}

/// Replaces the `text` of the file at `path`, whose bytes were `content`, with `edited`.
fn write_blessed(path: Option<&Path>, content: &[u8], text: &str, edited: &str) -> io::Result<()> {
    let path = path.ok_or_else(|| io::Error::other("it is no file"))?;
    let byte_order_mark = content.strip_suffix(text.as_bytes());
    let mark = byte_order_mark.ok_or_else(|| io::Error::other("save it as UTF-8"))?;

    let path = path.canonicalize()?;
    let (Some(directory), Some(name)) = (path.parent(), path.file_name()) else {
        return Err(io::Error::other("it is no file"));
    };
    let mut transaction = Transaction::begin(directory)?;
    transaction.edit(name, content, &[mark, edited.as_bytes()].concat());
    transaction.commit()
}
