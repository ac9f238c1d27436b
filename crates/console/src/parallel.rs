//! Spreads work over the cores.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use crate::exit::spawn_with_large_stack;

/// The result of `work` on each of `items`, in their order.
pub fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let mut results = Vec::new();
        loop {
            let position = next.fetch_add(1, Ordering::Relaxed);
            match items.get(position) {
                Some(item) => results.push((position, work(item))),
                None => return results,
            }
        }
    };

    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let mut results = thread::scope(|scope| {
        // Where a thread cannot be had, fewer will do.
        let helpers =
            (1..cores.min(items.len())).flat_map(|_| spawn_with_large_stack(scope, take_turns));
        let helpers: Vec<_> = helpers.collect();
        let mut results = take_turns();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|it| panic::resume_unwind(it)));
        }
        results
    });
    results.sort_by_key(|&(position, _)| position);
    results.into_iter().map(|(_, result)| result).collect()
}
