//! Loads a PlatformSetup from any of its formats, and renders its catalogs for each cluster.
//!
//! The types in `platform_schema::platform_setup` do all the defaulting and validating.

mod catalog;
mod config;
mod config_schema;
mod context;
mod env;
mod layout;
mod legacy;
mod render;
mod services;

pub use self::catalog::{Catalog, DEFAULT_BOOTSTRAP_CATALOG};
pub use self::config::Config;
pub use self::layout::{Parts, is_shared};
pub use self::render::{Options, Rendering, render};
pub use self::services::check_services;
pub use platform_schema::platform_setup::{Cluster, PlatformSetup};
