//! Workloads to Score files and back, by the mapping that the types declare.

mod container;
mod draft;
mod import;
mod mapping;
mod placeholders;
mod resources;

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::score::{self, Converted};
use platform_schema::platform_config::PlatformConfig;

pub use self::import::{Imported, import};
use super::Workload;

/// `workload` as a Score file, with a warning for each field that it cannot hold.
///
/// # Errors
///
/// Each value that Score would refuse.
pub fn export(workload: &Workload, config: &PlatformConfig) -> Result<Converted, Vec<Diagnostic>> {
    let mut converted = score::convert(workload, config)?;
    let metadata = &workload.metadata;
    for (field, entries) in [
        ("labels", &metadata.labels),
        ("annotations", &metadata.annotations),
    ] {
        if !entries.is_empty() {
            let message = "lost in Score: of the metadata, only the name is mapped";
            let warning = Diagnostic::new(Code::LostInScore, message);
            converted.lost.push(warning.at(["metadata", field].into()));
        }
    }
    Ok(converted)
}
