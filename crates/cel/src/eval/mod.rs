//! The evaluator. It reads the document in place, and charges what the server charges.

mod calls;
mod collections;
mod evaluator;
mod loops;
mod op;
mod paths;
mod plan;

pub(crate) use self::evaluator::{OldSelf, Run, run};
pub(crate) use self::op::Op;
pub(crate) use self::plan::plan;
