//! The logic of the example platform: Workloads, cloud kinds, PlatformSetups and templates. It
//! does no I/O.

pub mod cloud;
mod paths;
pub mod setup;
pub mod template;
pub mod workload;
