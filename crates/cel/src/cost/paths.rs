//! Finds the schema node that bounds a value's size. Two bugs of the server are kept on purpose.
//!
//! *Empty paths.* A call or a literal has an empty path, yet a step can be appended to it. Look-up
//! takes a path's first step for the variable and skips it, so such a path leads to `self`.
//!
//! *Shared paths.* A path is a Go slice: appending writes in place while there is room, and thereby
//! changes every other path that was extended from the same one.

use std::collections::BTreeMap;

use crate::shape::{Form, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Step<'a> {
    Field(&'a str),
    /// A list's item or a map's value.
    Element,
    Key,
    Index,
}

/// The first `length` steps of a buffer whose capacity is the next power of two.
#[derive(Clone, Copy, Default)]
pub(super) struct Path {
    buffer: usize,
    length: usize,
}

pub(super) struct Paths<'a> {
    root: &'a Shape,
    size_of: &'a dyn Fn(&Shape) -> u64,
    buffers: Vec<Vec<Step<'a>>>,
    /// Each node whose size was asked for, by its steps from `self`.
    pub(super) consulted: BTreeMap<Vec<Step<'a>>, &'a Shape>,
}

impl<'a> Paths<'a> {
    pub(super) fn new(root: &'a Shape, size_of: &'a dyn Fn(&Shape) -> u64) -> Self {
        Self {
            root,
            size_of,
            buffers: vec![Vec::new()],
            consulted: BTreeMap::new(),
        }
    }

    /// Go's `append`: it copies only when the buffer is full.
    pub(super) fn append(&mut self, Path { mut buffer, length }: Path, step: Step<'a>) -> Path {
        if length == self.buffers[buffer].len() {
            let mut grown = self.buffers[buffer].clone();
            grown.resize((2 * length).max(1), step);
            buffer = self.buffers.len();
            self.buffers.push(grown);
        }
        self.buffers[buffer][length] = step;
        Path {
            buffer,
            length: length + 1,
        }
    }

    /// The greatest size of what lies at `path`, or one step `further`.
    pub(super) fn size(&mut self, path: Path, further: Option<Step<'a>>) -> Option<u64> {
        let (_, steps) = self.buffers[path.buffer][..path.length].split_first()?;
        let steps: Vec<_> = steps.iter().copied().chain(further).collect();
        let mut shape = self.root;
        for (taken, step) in steps.iter().enumerate() {
            shape = match step {
                Step::Field(name) => shape.field(name)?,
                Step::Element => shape.element()?,
                Step::Key => {
                    // The server takes a map's keys to be empty.
                    let is_last = taken + 1 == steps.len();
                    let is_map = matches!(shape.form(), Form::Map(_));
                    return (is_last && is_map).then_some(0);
                }
                Step::Index => return None,
            };
        }
        self.consulted.insert(steps, shape);
        Some((self.size_of)(shape))
    }
}
