//! Rules out the files that do not hold a word, without cutting them into documents.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Mutex;
use std::{iter, thread};

use memchr::memmem::Finder;

use super::pipeline::cores;
use super::{Input, Origin};

const BLOCK_BYTES: usize = 64 << 10;

/// How many inputs a thread takes at a time.
const SHARE: usize = 64;

/// The `inputs` that may hold `word`. Those that are plain files are searched, on all cores.
pub fn mentioning<'a>(
    inputs: &'a mut [Input],
    word: &str,
) -> impl Iterator<Item = &'a mut Input> + use<'a> {
    let mut verdicts = vec![true; inputs.len()];
    let shares = Mutex::new(inputs.chunks(SHARE).zip(verdicts.chunks_mut(SHARE)));
    let search = || {
        let (word, mut block) = (Finder::new(word), vec![0; word.len() + BLOCK_BYTES]);
        let shares = iter::from_fn(|| shares.lock().ok()?.next());
        for (input, verdict) in shares.flat_map(|(inputs, verdicts)| inputs.iter().zip(verdicts)) {
            if let Origin::File(path) = &input.origin {
                *verdict = may_hold(path, &word, &mut block).unwrap_or(true);
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..cores().min(inputs.len() / SHARE) {
            // If no helper starts, this thread does it all.
            _ = thread::Builder::new().spawn_scoped(scope, search);
        }
        search();
    });
    let judged = inputs.iter_mut().zip(verdicts);
    judged.filter_map(|(input, verdict)| verdict.then_some(input))
}

fn may_hold(path: &Path, word: &Finder<'_>, block: &mut [u8]) -> io::Result<bool> {
    if !path.is_file() {
        return Ok(true);
    }
    let (mut file, mut kept) = (File::open(path)?, 0);
    loop {
        let count = file.read(&mut block[kept..])?;
        if count == 0 {
            return Ok(false);
        }
        let text = &block[..kept + count];
        // UTF-16 spells the word with zeros in between.
        if word.find(text).or(memchr::memchr(0, text)).is_some() {
            return Ok(true);
        }
        // The word may straddle two blocks.
        let end = text.len();
        kept = word.needle().len().min(end);
        block.copy_within(end - kept..end, 0);
    }
}
