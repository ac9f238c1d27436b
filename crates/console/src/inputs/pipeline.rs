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
use kindsmith_yaml::{Chunk, Document};

use super::{Input, parse};
use crate::exit::spawn_roomy;
use crate::report::Entry;
use crate::{Error, Outcome, Report};

/// Enough work to make handing it over cheap, and little enough to keep all cores busy to the end.
const BATCH_BYTES: usize = 32 << 10;

/// Each worker holds a parsed document, so more would only cost memory.
const MAX_WORKERS: usize = 16;

/// A shorter run shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);

type Batch = Vec<Result<Chunk, Box<Outcome>>>;

/// A batch, and where its entries go.
type Job = (Batch, SyncSender<Vec<Entry>>);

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
        let style = self.style;
        let work = |batch: Batch| -> Vec<Entry> {
            let documents = batch.into_iter().flat_map(parse);
            let outcomes = documents.map(|document| document.map_or_else(|fault| *fault, &judge));
            outcomes.map(|outcome| style.entry(&outcome)).collect()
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
                    spawned.or_else(|error| if index == 0 { Err(error) } else { Ok(()) })?;
                }
                let (sender, receiver) = mpsc::sync_channel(1);
                jobs.send((batch, sender)).map_err(Error::new)?;
                pending.push_back(receiver);
                let surplus = pending.len().saturating_sub(2 * cores);
                pending
                    .drain(..surplus)
                    .try_for_each(|done| progress.write(&done, self))?;
            }
            pending
                .iter()
                .try_for_each(|done| progress.write(done, self))
        })
    }
}

/// How many threads are worth starting.
pub(super) fn cores() -> usize {
    thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(MAX_WORKERS)
}

fn batches(inputs: Vec<Input>) -> impl Iterator<Item = Batch> {
    let mut chunks = inputs.into_iter().flat_map(Input::chunks).fuse();
    iter::from_fn(move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && let Some(chunk) = chunks.next()
        {
            bytes += size_of_val(&chunk) + chunk.as_ref().map_or(0, Chunk::size);
            batch.push(chunk);
        }
        (!batch.is_empty()).then_some(batch)
    })
}

fn spawn_worker<'scope>(
    scope: &'scope Scope<'scope, '_>,
    queue: Arc<Mutex<Receiver<Job>>>,
    work: &'scope (impl Fn(Batch) -> Vec<Entry> + Sync),
) -> Result<(), Error> {
    let next_job = move || queue.lock().ok()?.recv().ok();
    // A send fails only once the report has failed.
    let serve =
        move || iter::from_fn(next_job).try_for_each(|(batch, done)| done.send(work(batch)));
    spawn_roomy(scope, serve).map(drop)
}

/// A line on the terminal that counts documents, and clears itself when dropped.
struct Progress {
    bar: ProgressBar,
    documents: u64,
}

impl Progress {
    fn new() -> Self {
        let is_seen = io::stderr().is_terminal();
        let bar = if is_seen {
            ProgressBar::new_spinner()
        } else {
            ProgressBar::hidden()
        };
        Self { bar, documents: 0 }
    }

    fn write(&mut self, done: &Receiver<Vec<Entry>>, report: &mut Report<'_>) -> Result<(), Error> {
        let entries = done
            .recv()
            .map_err(|_| Error::new("a worker thread failed"))?;
        self.documents += entries.len() as u64;
        if self.bar.elapsed() < PATIENCE {
            return report.write_entries(entries);
        }
        self.bar
            .set_message(format!("checked {} documents", HumanCount(self.documents)));
        match entries.iter().any(|entry| !entry.text.is_empty()) {
            true => self.bar.suspend(|| report.write_entries(entries)),
            false => report.write_entries(entries),
        }
    }
}
