//! What an operator installs beside its CRDs: roles, admission webhooks and a package.
//!
//! Declare them in the [`Registry`](crate::Registry), and the generator writes their manifests. A
//! program that installs itself can call [`ControllerRole::objects`], [`Admission::objects`] and
//! [`user_roles`] instead.
//!
//! ```
//! use kindsmith::operator::{Admission, ApiResource, ControllerRole};
//! # use kindsmith::{Registry, Resource, Schema};
//! # #[derive(serde::Serialize, serde::Deserialize, Schema, Resource)]
//! # #[resource(group = "example.com", version = "v1", kind = "Widget", plural = "widgets")]
//! # struct WidgetSpec {}
//!
//! let role = ControllerRole::new("widget-controller", "widget-system")
//!     .reconciles::<WidgetSpec>()
//!     .owns(ApiResource::named("apps", "deployments"));
//! let registry = Registry::new()
//!     .resource::<WidgetSpec>()
//!     .controller_role(role)
//!     .admission(Admission::new("widget-webhook", "widget-system").validates::<WidgetSpec>())
//!     .user_roles()
//!     .kustomization()
//!     .helm_chart("widgets", "0.1.0");
//! assert!(registry.build().diagnostics.is_empty());
//! ```

mod admission;
mod api_resource;
mod declarations;
mod rbac;
mod role;

pub use self::admission::Admission;
pub use self::api_resource::ApiResource;
pub use self::declarations::{Declarations, HelmChart};
pub use self::rbac::user_roles;
pub use self::role::ControllerRole;

use crate::diagnostic::{Diagnostic, Location, Reason};

/// The line of the user's code that made the current call.
#[track_caller]
pub(crate) fn caller() -> Location {
    let caller = std::panic::Location::caller();
    Location::new(caller.file(), caller.line(), caller.column())
}

fn error(site: &Location, message: String, hint: &str) -> Diagnostic {
    Diagnostic::error(Reason::Declaration, message)
        .hint(hint.to_owned())
        .located(site.clone())
}

/// An error if `name` is no DNS label. `what` says what it names, such as `namespace`.
fn check_name(what: &str, name: &str, site: &Location) -> Option<Diagnostic> {
    if kindsmith_go::names::dns1123_label(name).is_empty() {
        return None;
    }
    Some(error(
        site,
        format!("`{name}` cannot be the name of a {what}"),
        "use at most 63 lower-case letters, digits and `-`, with no `-` at either end",
    ))
}
