//! Holds what one run builds, and stops a run that the cost limit alone would let grow without end.

use std::cell::{Cell, OnceCell};
use std::fmt;

use bumpalo::Bump;

use super::{Eval, Fault, List, Val};

/// Some calls build far more than they cost. These are well above what a request can need.
const MOST_BYTES: usize = 1 << 29;
const MOST_VISITS: usize = 1 << 28;
const MOST_DEPTH: usize = 300;

/// Allocates nothing until it is used, and frees everything at once.
#[derive(Default)]
pub(crate) struct Heap {
    bump: Bump,
    visits: Cell<usize>,
    depth: Cell<usize>,
    crash: OnceCell<String>,
}

impl Heap {
    pub(crate) fn keep<T: Copy>(&self, value: T) -> &T {
        self.bump.alloc(value)
    }

    pub(crate) fn slice<T: Copy>(&self, items: &[T]) -> &[T] {
        self.bump.alloc_slice_copy(items)
    }

    pub(crate) fn vec<T>(&self) -> bumpalo::collections::Vec<'_, T> {
        bumpalo::collections::Vec::new_in(&self.bump)
    }

    pub(crate) fn text(&self, text: &str) -> Val<'_> {
        Val::Text(self.bump.alloc_str(text))
    }

    pub(crate) fn print(&self, value: impl fmt::Display) -> &str {
        bumpalo::format!(in &self.bump, "{}", value).into_bump_str()
    }

    pub(crate) fn fault(&self, message: impl fmt::Display) -> Fault<'_> {
        Fault::Said(self.print(message))
    }

    /// A fault at which the server's evaluator panics, so that `||` and its like cannot absorb it.
    pub(crate) fn crash(&self, message: impl fmt::Display) -> Fault<'_> {
        Fault::Said(
            self.crash
                .get_or_init(|| format!("internal error: {message}")),
        )
    }

    pub(crate) fn crashed(&self) -> Option<&str> {
        self.crash.get().map(String::as_str)
    }

    pub(crate) fn optional<'a>(&'a self, value: Option<Val<'a>>) -> Val<'a> {
        Val::Optional(value.map(|value| self.keep(value)))
    }

    pub(crate) fn list<'a>(&'a self, items: impl IntoIterator<Item = Val<'a>>) -> Val<'a> {
        let mut list = self.vec();
        list.extend(items);
        Val::List(List::Built(list.into_bump_slice()))
    }

    /// Fails if the heap could not take `bytes` more.
    pub(crate) fn reserve(&self, bytes: usize) -> Eval<'static, ()> {
        if self.bump.allocated_bytes().saturating_add(bytes) > MOST_BYTES {
            Err(Fault::Limit)
        } else {
            Ok(())
        }
    }

    /// Notes work on `count` values that the server does not charge for.
    pub(crate) fn note(&self, count: usize) -> Eval<'static, ()> {
        self.visits.set(self.visits.get().saturating_add(count));
        if self.is_exhausted() {
            Err(Fault::Limit)
        } else {
            Ok(())
        }
    }

    /// Runs `visit`, which goes through the `count` parts of a value.
    pub(crate) fn descend<'a, T>(
        &self,
        count: usize,
        visit: impl FnOnce() -> Eval<'a, T>,
    ) -> Eval<'a, T> {
        let depth = self.depth.get();
        self.note(if depth < MOST_DEPTH {
            count
        } else {
            usize::MAX
        })?;
        self.depth.set(depth + 1);
        let result = visit();
        self.depth.set(depth);
        result
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.visits.get() > MOST_VISITS
    }
}
