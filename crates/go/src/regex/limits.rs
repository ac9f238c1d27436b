//! Go's limits on how large a pattern may grow, counted as its tokens arrive.

use super::token::{Repeat, Token};

pub(super) const TOO_LARGE: &str = "expression too large";
const TOO_DEEP: &str = "expression nests too deeply";

/// The most copies of anything that counted repeats may ask for, alone or nested.
const MAX_COPIES: u32 = 1000;
const MAX_HEIGHT: u32 = 1000;
const MAX_INSTRUCTIONS: u64 = (128 << 20) / 40;

/// How large a part of a pattern is, by each measure that Go limits.
#[derive(Clone, Copy, Default)]
struct Extent {
    copies: u32,
    height: u32,
    instructions: u64,
}

impl Extent {
    const ATOM: Self = Self {
        copies: 1,
        height: 1,
        instructions: 1,
    };

    /// Both parts, in sequence or as alternatives.
    fn beside(self, other: Self) -> Self {
        Self {
            copies: self.copies.max(other.copies),
            height: self.height.max(other.height),
            instructions: self.instructions.saturating_add(other.instructions),
        }
    }

    fn repeated(self, Repeat { min, max, .. }: Repeat) -> Self {
        let times = max.unwrap_or(min.max(1));
        let branches = max.map_or(1, |max| max - min);
        let copied = self.instructions.saturating_mul(times.into());
        Self {
            copies: self.copies.saturating_mul(times).max(1),
            height: self.height + 1,
            instructions: copied.saturating_add(branches.into()),
        }
    }
}

/// A group that is still open, or the whole pattern.
#[derive(Default)]
struct Group {
    earlier: Extent,
    /// What a repeat would apply to.
    last: Extent,
    parts: u32,
    captures: bool,
}

impl Group {
    fn push(&mut self, part: Extent) {
        self.earlier = self.earlier.beside(self.last);
        self.last = part;
        self.parts += 1;
    }

    fn close(self) -> Extent {
        let inside = self.earlier.beside(self.last);
        Extent {
            copies: inside.copies.max(1),
            height: inside.height.max(1) + u32::from(self.parts > 1) + u32::from(self.captures),
            instructions: inside
                .instructions
                .saturating_add(2 * u64::from(self.captures)),
        }
    }
}

#[derive(Default)]
pub(super) struct Limits {
    current: Group,
    outer: Vec<Group>,
}

impl Limits {
    pub(super) fn allow_count(min: u32, max: Option<u32>) -> bool {
        (min..=MAX_COPIES).contains(&max.unwrap_or(min))
    }

    pub(super) fn count(&mut self, token: &Token) {
        match *token {
            Token::Open { captures, .. } => {
                let inner = Group {
                    captures,
                    ..Group::default()
                };
                self.outer.push(std::mem::replace(&mut self.current, inner));
            }
            Token::Close => {
                let outer = self.outer.pop().unwrap_or_default();
                let inner = std::mem::replace(&mut self.current, outer);
                self.current.push(inner.close());
            }
            Token::Repeat(repeat) => self.current.last = self.current.last.repeated(repeat),
            _ => self.current.push(Extent::ATOM),
        }
    }

    pub(super) fn has_too_many_copies(&self) -> bool {
        self.current.last.copies > MAX_COPIES
    }

    pub(super) fn finish(self) -> Result<(), &'static str> {
        let whole = self.current.close();
        if whole.height > MAX_HEIGHT {
            return Err(TOO_DEEP);
        }
        if whole.instructions > MAX_INSTRUCTIONS {
            return Err(TOO_LARGE);
        }
        Ok(())
    }
}
