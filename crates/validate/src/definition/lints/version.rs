//! Lints about a version's printer columns and subresources, which its schema may defeat.

use kindsmith::diagnostic::{Code, Diagnostic};
use kindsmith::model::{Node, Type};

use super::json_path::{self, Target};
use super::{VersionSite, finding};
use crate::definition::columns::COLUMNS;
use crate::definition::subresources;

/// Columns that would always be empty.
pub(super) fn column_paths(site: &VersionSite<'_>, out: &mut Vec<Diagnostic>) {
    for (index, column) in site.version.columns.iter().enumerate() {
        let shown_types: &[Type] = match column.ty.as_str() {
            "boolean" => &[Type::Boolean],
            "date" => &[Type::String],
            "integer" | "number" => &[Type::Integer, Type::Number],
            _ => &[],
        };
        if let Some(found) = check_target(&column.json_path, site.root, shown_types) {
            out.push(site.at.nth(COLUMNS, index).key("jsonPath").locate(found));
        }
    }
}

pub(super) fn columns_of_many(site: &VersionSite<'_>, out: &mut Vec<Diagnostic>) {
    for (index, column) in site.version.columns.iter().enumerate() {
        let path = &column.json_path;
        if path.contains("[*]") || path.contains(".*.") || path.ends_with(".*") {
            let message = "this path finds several values, but the column shows only the first";
            let hint = "show the whole list, pick one item with `[0]` or a filter, \
                        or have the controller write a summary to the status";
            let found = finding(Code::ColumnOfMany, message, hint);
            out.push(site.at.nth(COLUMNS, index).key("jsonPath").locate(found));
        }
    }
}

pub(super) fn scale_paths(site: &VersionSite<'_>, out: &mut Vec<Diagnostic>) {
    for scale in subresources::scale_paths(site.version) {
        if scale.fault().is_none()
            && let Some(found) =
                check_target(scale.path, site.root, std::slice::from_ref(&scale.ty))
        {
            out.push(scale.locate(site.at, found));
        }
    }
}

pub(super) fn required_status(site: &VersionSite<'_>, out: &mut Vec<Diagnostic>) {
    if site.version.has_status_subresource()
        && let Some(index) = site.root.required.iter().position(|name| name == "status")
    {
        let message =
            "no object can be created: `status` is required, but the status subresource drops it";
        let found = finding(Code::RequiredStatus, message, "make `status` optional");
        let schema = site.at.key("schema");
        out.push(
            schema
                .key("openAPIV3Schema")
                .nth("required", index)
                .locate(found),
        );
    }
}

/// Why `path` can never find a value of one of the `wanted` types. With none, any type will do.
fn check_target(path: &str, root: &Node, wanted: &[Type]) -> Option<Diagnostic> {
    let node = match json_path::follow(path, root)? {
        Target::Field(node) => node,
        Target::Nothing(found) => return Some(*found),
    };
    let ty = node.ty.as_ref()?;
    if node.int_or_string || wanted.contains(ty) {
        return None;
    }

    let message = format!(
        "the path leads to a field of type {ty}, not {}",
        wanted.first()?
    );
    let hint = "make the types agree, or the value is never read";
    Some(finding(Code::PathTypeMismatch, message, hint))
}
