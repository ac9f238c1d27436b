//! What the example platform makes of its kinds. Nothing here knows a cluster or a clock.

pub mod setup;
pub mod template;
pub mod workload;
