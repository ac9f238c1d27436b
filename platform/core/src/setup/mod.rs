//! Loads a PlatformSetup from any of its formats, and renders its catalogs for each cluster.
//!
//! The types in `platform_schema::platform_setup` do all the defaulting and validating.

mod catalog;
mod config;
mod config_schema;
mod context;
mod layout;
mod legacy;
mod render;

pub use self::catalog::Catalog;
pub use self::config::Config;
pub use self::layout::Parts;
pub use self::render::{Options, Rendering, render};
pub use platform_schema::platform_setup::{Cluster, PlatformSetup};
