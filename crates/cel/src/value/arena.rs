//! The memory of one run, with limits on the work that the server does not charge for.

use std::cell::{Cell, OnceCell};
use std::fmt;

use bumpalo::Bump;

use super::{Eval, Fault, List, Val};
use crate::dialect::Dialect;

/// Some calls build far more than they cost. These are well above what a request can need.
const MAX_BYTES: usize = 1 << 29;
const MAX_VISITS: usize = 1 << 28;
const MAX_DEPTH: usize = 300;

/// Allocates nothing until it is used, and frees everything at once.
#[derive(Default)]
pub(crate) struct Arena {
    /// The server that runs the rule.
    pub(crate) dialect: Dialect,
    bump: Bump,
    visits: Cell<usize>,
    depth: Cell<usize>,
    crash: OnceCell<String>,
}

impl Arena {
    pub(crate) fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            ..Self::default()
        }
    }

    pub(crate) fn alloc<T: Copy>(&self, value: T) -> &T {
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

    pub(crate) fn no_overload_for(&self, call: impl fmt::Display) -> Fault<'_> {
        Fault::NoOverloadFor(self.print(call))
    }

    pub(crate) fn fault(&self, message: impl fmt::Display) -> Fault<'_> {
        Fault::Message(self.print(message))
    }

    /// A fault at which the server's evaluator panics, so that `||` and its like cannot absorb it.
    pub(crate) fn crash(&self, message: impl fmt::Display) -> Fault<'_> {
        let first = self
            .crash
            .get_or_init(|| format!("internal error: {message}"));
        Fault::Message(first)
    }

    /// The message of the first [`crash`](Self::crash).
    pub(crate) fn crashed(&self) -> Option<&str> {
        self.crash.get().map(String::as_str)
    }

    pub(crate) fn optional<'a>(&'a self, value: Option<Val<'a>>) -> Val<'a> {
        Val::Optional(value.map(|value| self.alloc(value)))
    }

    pub(crate) fn list<'a>(&'a self, items: impl IntoIterator<Item = Val<'a>>) -> Val<'a> {
        let mut list = self.vec();
        list.extend(items);
        Val::List(List::Built(list.into_bump_slice()))
    }

    /// Fails if the arena could not take `bytes` more.
    pub(crate) fn check_room(&self, bytes: usize) -> Eval<'static, ()> {
        if self.bump.allocated_bytes().saturating_add(bytes) > MAX_BYTES {
            Err(Fault::Limit)
        } else {
            Ok(())
        }
    }

    /// Counts work on `count` values that the server does not charge for, and fails at the limit.
    pub(crate) fn count_visits(&self, count: usize) -> Eval<'static, ()> {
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
        if depth >= MAX_DEPTH {
            self.visits.set(usize::MAX);
        }
        self.count_visits(count)?;

        self.depth.set(depth + 1);
        let result = visit();
        self.depth.set(depth);
        result
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.visits.get() > MAX_VISITS
    }
}
