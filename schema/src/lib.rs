//! The platform's API. Edit a type here, then run `cargo xtask generate`.

pub mod cloud;
pub mod platform_config;
pub mod platform_setup;
pub mod widget;
pub mod workload;

use kindsmith::Registry;

/// Everything that `generated/` is made from.
pub fn registry() -> Registry {
    cloud::register(Registry::new())
        .resource::<widget::WidgetSpec>()
        .resource::<workload::v1alpha1::WorkloadSpec>()
        .resource::<workload::v1beta1::WorkloadSpec>()
        .resource::<platform_setup::PlatformSetupSpec>()
        .settings::<platform_config::PlatformConfig>("platform-config")
}
