//! The logic of the example platform: Workloads, PlatformSetups and templates. It does no I/O.

mod paths;
pub mod setup;
pub mod template;
pub mod workload;
