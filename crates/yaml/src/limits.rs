//! The limits on a document, and the dry run that applies them before any tree is built.

use std::collections::{HashMap, HashSet};

use crate::event::{Anchor, Event, Fault, Scanner, Span, fault};

/// The most bytes in one document, also after expanding its aliases.
pub const MAX_DOCUMENT_BYTES: usize = 16 << 20;

/// The most lists and maps inside one another.
pub const MAX_DEPTH: usize = 256;

/// The most keys, scalars, lists and maps. A request to a server, at most 3 MiB, has fewer.
const MAX_NODES: usize = 2_000_000;

/// The most lists and maps that hold something, since each takes hundreds of bytes in a tree.
const MAX_FILLED_COLLECTIONS: usize = 500_000;

/// A tree can take a hundred times the memory of its text, so a longer text is measured first.
pub(crate) const MAX_UNMEASURED_BYTES: usize = 2 << 20;

/// `when` ends the message, and may be empty.
pub(crate) fn too_large(span: Span, when: &str) -> Fault {
    let limit = MAX_DOCUMENT_BYTES >> 20;
    fault(
        span,
        format!("the document is larger than the limit of {limit} MiB{when}"),
        None,
    )
}

pub(crate) fn too_deep(span: Span) -> Fault {
    let message = format!("the document is nested deeper than the limit of {MAX_DEPTH} levels");
    fault(span, message, None)
}

/// Measures a document as if its aliases were expanded, and returns the anchors that they name.
pub(crate) fn measure<'a>(scanner: impl Scanner<'a>) -> Result<HashSet<Anchor>, Fault> {
    let mut meter = Meter::default();
    meter.run(scanner)?;
    if let Some(span) = meter.excessive_at {
        return Err(fault(
            span,
            "document contains excessive aliasing",
            "kubectl limits the share of a document that comes from aliases",
        ));
    }
    meter.too_many.map_or(Ok(meter.used), Err)
}

#[derive(Clone, Copy, Default)]
struct Size {
    bytes: usize,
    nodes: usize,
    filled_collections: usize,
    depth: usize,
}

/// A list or map whose end has not been reached.
#[derive(Default)]
struct OpenCollection {
    anchor: Option<Anchor>,
    /// The totals at its start, and the depth of its deepest child so far.
    start: Size,
}

/// Counts the bytes and nodes of a document, without building it.
#[derive(Default)]
struct Meter {
    bytes: usize,
    nodes: usize,
    filled_collections: usize,
    aliased_nodes: usize,
    open: Vec<OpenCollection>,
    anchored: HashMap<Anchor, Size>,
    used: HashSet<Anchor>,
    excessive_at: Option<Span>,
    /// Kept to the end, because any other limit says more about what is wrong.
    too_many: Option<Fault>,
}

impl Meter {
    fn run<'a>(&mut self, mut scanner: impl Scanner<'a>) -> Result<(), Fault> {
        loop {
            let (event, span) = scanner.next_event()?;
            let start = Size {
                bytes: self.bytes,
                nodes: self.nodes,
                filled_collections: self.filled_collections,
                depth: 0,
            };
            match event {
                Event::Scalar(scalar, anchor) => {
                    self.count(scalar.text.len() + 1, 1);
                    self.close(anchor, start, 0);
                }
                Event::List(_) | Event::Map(_) if self.open.len() == MAX_DEPTH => {
                    return Err(too_deep(span));
                }
                Event::List(anchor) | Event::Map(anchor) => {
                    self.count(1, 1);
                    self.open.push(OpenCollection { anchor, start });
                }
                Event::End => {
                    let OpenCollection { anchor, start } = self.open.pop().unwrap_or_default();
                    self.filled_collections += usize::from(self.nodes > start.nodes + 1);
                    self.close(anchor, start, start.depth + 1);
                }
                Event::Alias(anchor) => self.expand(anchor, span.clone())?,
            }
            if self.too_many.is_none() {
                self.too_many = self.check_counts(span);
            }
            if self.open.is_empty() {
                return Ok(());
            }
        }
    }

    fn count(&mut self, bytes: usize, nodes: usize) {
        self.bytes += bytes;
        self.nodes += nodes;
    }

    fn check_counts(&self, span: Span) -> Option<Fault> {
        let limit = if self.nodes > MAX_NODES {
            format!("{MAX_NODES} keys and values")
        } else if self.filled_collections > MAX_FILLED_COLLECTIONS {
            format!("{MAX_FILLED_COLLECTIONS} lists and maps")
        } else {
            return None;
        };
        let message = format!("the document has more than the limit of {limit}");
        Some(fault(span, message, "split it into several documents"))
    }

    /// Ends a node that began at the totals `start`, and records its size if it has an anchor.
    fn close(&mut self, anchor: Option<Anchor>, start: Size, depth: usize) {
        if let Some(parent) = self.open.last_mut() {
            parent.start.depth = parent.start.depth.max(depth);
        }
        if let Some(anchor) = anchor {
            let size = Size {
                bytes: self.bytes - start.bytes,
                nodes: self.nodes - start.nodes,
                filled_collections: self.filled_collections - start.filled_collections,
                depth,
            };
            self.anchored.insert(anchor, size);
        }
    }

    /// Counts an alias as a copy of the node that it names.
    fn expand(&mut self, anchor: Anchor, span: Span) -> Result<(), Fault> {
        let Some(&size) = self.anchored.get(&anchor) else {
            return Err(fault(span, "an anchor's value contains itself", None));
        };
        self.used.insert(anchor);
        self.count(size.bytes, size.nodes + 1);
        self.filled_collections += size.filled_collections;
        self.aliased_nodes += size.nodes;
        self.close(None, Size::default(), size.depth);
        if self.bytes > MAX_DOCUMENT_BYTES {
            return Err(too_large(span, " once its aliases are expanded"));
        }
        if self.open.len() + size.depth > MAX_DEPTH {
            return Err(too_deep(span));
        }
        if self.aliases_are_excessive() {
            self.excessive_at.get_or_insert(span);
        }
        Ok(())
    }

    /// kubectl allows aliases 99% of up to 400,000 nodes, falling evenly to 10% of 4,000,000.
    fn aliases_are_excessive(&self) -> bool {
        let nodes = self.nodes as f64;
        let allowed = 0.99 - 0.89 * ((nodes - 4e5) / 3.6e6).clamp(0.0, 1.0);
        self.nodes > 1000 && self.aliased_nodes as f64 / nodes > allowed
    }
}
