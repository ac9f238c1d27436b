//! Checks documents on every core, and reports them in the order of the input.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::iter;
use std::num::NonZero;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, Scope};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar};
use kindsmith::diagnostic::Diagnostic;
use kindsmith_yaml::{Chunk, Document};

use super::{Input, parse};
use crate::exit::spawn_with_large_stack;
use crate::report::Entry;
use crate::{Error, Outcome, Report};

/// Enough work to make handing it over cheap, and little enough to keep all cores busy to the end.
const BATCH_BYTES: usize = 32 << 10;

/// How far reading is ahead of writing, for each worker, so that none waits for the reader's turn.
const BATCHES_AHEAD: usize = 4;

/// Each worker holds a parsed document, so more would only cost memory.
const MAX_WORKERS: usize = 16;

/// A shorter run shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);

type Batch = Vec<Result<Chunk, Box<Outcome>>>;

/// A batch, and where to send what becomes of its documents.
struct Job<T> {
    batch: Batch,
    done: SyncSender<Vec<Judged<T>>>,
}

/// A document's entry, and what it takes to write it anew if the review finds more.
struct Judged<T> {
    entry: Entry,
    to_review: Option<(Outcome, T)>,
}

impl Report<'_> {
    /// Adds what `judge` says of each document of `inputs`, and whatever could not be read.
    ///
    /// Only a few documents are in memory at a time. A long run shows its progress on a terminal.
    ///
    /// # Errors
    ///
    /// If the output cannot be written.
    pub fn check(
        &mut self,
        inputs: Vec<Input>,
        judge: impl Fn(Document) -> Outcome + Sync,
    ) -> Result<(), Error> {
        let judge = |read: Result<Document, Box<Outcome>>| match read {
            Ok(document) => (judge(document), None::<()>),
            Err(fault) => (*fault, None),
        };
        self.check_and_review(inputs, judge, |()| Vec::new())
    }

    /// As [`check`](Self::check), but `judge` also sees what could not be read. What it returns
    /// beside an outcome goes to `review` in the order of the input, for findings that depend on
    /// earlier documents.
    #[doc(hidden)]
    pub fn check_and_review<T: Send>(
        &mut self,
        inputs: Vec<Input>,
        judge: impl Fn(Result<Document, Box<Outcome>>) -> (Outcome, Option<T>) + Sync,
        mut review: impl FnMut(T) -> Vec<Diagnostic>,
    ) -> Result<(), Error> {
        let style = self.style.clone();
        let work = |batch: Batch| -> Vec<Judged<T>> {
            let documents = batch.into_iter().flat_map(parse);
            let judged = documents.map(&judge).map(|(outcome, facts)| {
                let outcome = style.at_levels(outcome);
                Judged {
                    entry: style.entry_of(&outcome),
                    to_review: facts.map(|facts| (outcome, facts)),
                }
            });
            judged.collect()
        };
        let mut reviewed = |Judged { entry, to_review }| {
            let Some((mut outcome, facts)) = to_review else {
                return entry;
            };
            let more = review(facts);
            if more.is_empty() {
                return entry;
            }
            outcome.diagnostics.extend(more);
            outcome
                .diagnostics
                .sort_by(|a, b| a.location.cmp(&b.location));
            style.entry(outcome)
        };
        let mut entries = |done: &Receiver<Vec<Judged<T>>>| match done.recv() {
            Ok(judged) => Ok(judged.into_iter().map(&mut reviewed).collect()),
            Err(_) => Err(Error::new("a worker thread failed")),
        };

        let cores = cores();
        thread::scope(|scope| {
            let (jobs, queue) = mpsc::channel();
            let queue = Arc::new(Mutex::new(queue));
            let mut pending = VecDeque::new();
            let mut progress = Progress::new();
            for (index, batch) in batches(inputs).enumerate() {
                if index < cores {
                    // Where memory is capped, fewer workers will do.
                    let spawned = spawn_worker(scope, queue.clone(), &work);
                    if index == 0 {
                        spawned?;
                    }
                }
                let (done, receiver) = mpsc::sync_channel(1);
                jobs.send(Job { batch, done }).map_err(Error::new)?;
                pending.push_back(receiver);

                if pending.len() > BATCHES_AHEAD * cores
                    && let Some(oldest) = pending.pop_front()
                {
                    progress.write(entries(&oldest)?, self)?;
                }
            }
            for receiver in &pending {
                progress.write(entries(receiver)?, self)?;
            }
            Ok(())
        })
    }
}

/// How many threads are worth starting.
pub(super) fn cores() -> usize {
    thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(MAX_WORKERS)
}

/// The chunks of `inputs`, in groups of about [`BATCH_BYTES`].
fn batches(inputs: Vec<Input>) -> impl Iterator<Item = Batch> {
    let mut chunks = inputs.into_iter().flat_map(Input::chunks).fuse();
    iter::from_fn(move || {
        let mut batch = Vec::new();
        let mut bytes = 0;
        while bytes < BATCH_BYTES
            && let Some(chunk) = chunks.next()
        {
            bytes += size_of_val(&chunk) + chunk.as_ref().map_or(0, Chunk::size);
            batch.push(chunk);
        }
        (!batch.is_empty()).then_some(batch)
    })
}

fn spawn_worker<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    queue: Arc<Mutex<Receiver<Job<T>>>>,
    work: &'scope (impl Fn(Batch) -> Vec<Judged<T>> + Sync),
) -> Result<(), Error> {
    let next_job = move || queue.lock().ok()?.recv().ok();
    spawn_with_large_stack(scope, move || {
        while let Some(job) = next_job() {
            // A send fails only once the report has failed.
            if job.done.send(work(job.batch)).is_err() {
                return;
            }
        }
    })?;
    Ok(())
}

/// A line on the terminal that counts documents, and clears itself when dropped.
struct Progress {
    bar: ProgressBar,
    documents: u64,
}

impl Progress {
    fn new() -> Self {
        let is_terminal = io::stderr().is_terminal();
        let bar = if is_terminal {
            ProgressBar::new_spinner()
        } else {
            ProgressBar::hidden()
        };
        Self { bar, documents: 0 }
    }

    /// Writes a batch's entries without mixing them with the progress line.
    fn write(&mut self, entries: Vec<Entry>, report: &mut Report<'_>) -> Result<(), Error> {
        self.documents += entries.len() as u64;
        if self.bar.elapsed() < PROGRESS_DELAY {
            return report.write_entries(entries);
        }
        self.bar
            .set_message(format!("checked {} documents", HumanCount(self.documents)));
        if entries.iter().all(|entry| entry.text.is_empty()) {
            return report.write_entries(entries);
        }
        self.bar.suspend(|| report.write_entries(entries))
    }
}
