//! Declare Kubernetes APIs as annotated Rust structs.

pub mod diagnostic;
pub mod model;
