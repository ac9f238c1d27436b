//! Rules out the files that do not hold a word, without cutting them into documents.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Mutex;
use std::thread;

use memchr::memmem::Finder;

use super::pipeline::cores;
use super::{Input, Origin};

const BLOCK_BYTES: usize = 64 << 10;

/// How many inputs a thread takes at a time.
const INPUTS_PER_TURN: usize = 64;

/// The `inputs` that may hold `word`. Those that are plain files are searched, on all cores.
pub fn mentioning<'a>(
    inputs: &'a mut [Input],
    word: &str,
) -> impl Iterator<Item = &'a mut Input> + use<'a> {
    let mut is_candidate = vec![true; inputs.len()];
    let turns = inputs
        .chunks(INPUTS_PER_TURN)
        .zip(is_candidate.chunks_mut(INPUTS_PER_TURN));
    let turns = Mutex::new(turns);
    let next_turn = || turns.lock().ok()?.next();
    let search = || {
        let finder = Finder::new(word);
        let mut block = vec![0; word.len() + BLOCK_BYTES];
        while let Some((inputs, results)) = next_turn() {
            for (input, result) in inputs.iter().zip(results) {
                if let Origin::File(path) = &input.origin {
                    *result = may_hold(path, &finder, &mut block).unwrap_or(true);
                }
            }
        }
    };

    thread::scope(|scope| {
        for _ in 1..cores().min(inputs.len() / INPUTS_PER_TURN) {
            // If no other thread starts, this one does it all.
            let _ = thread::Builder::new().spawn_scoped(scope, search);
        }
        search();
    });

    let searched = inputs.iter_mut().zip(is_candidate);
    searched.filter_map(|(input, is_candidate)| is_candidate.then_some(input))
}

/// Searches the file one `block` at a time. A pipe is not read, since that would use it up.
fn may_hold(path: &Path, word: &Finder<'_>, block: &mut [u8]) -> io::Result<bool> {
    if !path.is_file() {
        return Ok(true);
    }
    let mut file = File::open(path)?;
    let mut kept = 0;
    loop {
        let count = file.read(&mut block[kept..])?;
        if count == 0 {
            return Ok(false);
        }
        let text = &block[..kept + count];
        // UTF-16 spells the word with zeros in between.
        if word.find(text).is_some() || memchr::memchr(0, text).is_some() {
            return Ok(true);
        }
        // The word may straddle two blocks.
        let end = text.len();
        kept = word.needle().len().min(end);
        block.copy_within(end - kept..end, 0);
    }
}
