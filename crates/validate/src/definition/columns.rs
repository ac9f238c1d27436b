//! The server's checks of printer columns.

use kindsmith::diagnostic::Diagnostic;
use kindsmith::model::Column;

use super::crd_path::CrdPath;
use crate::cause::{invalid, required};

pub(super) const COLUMNS: &str = "additionalPrinterColumns";
const TYPES: [&str; 5] = ["boolean", "date", "integer", "number", "string"];
const FORMATS: [&str; 8] = [
    "byte",
    "date",
    "date-time",
    "double",
    "float",
    "int32",
    "int64",
    "password",
];

pub(super) fn check(columns: &[Column], at: &CrdPath<'_>, out: &mut Vec<Diagnostic>) {
    let one_of = |words: &[&str]| format!("must be one of {}", words.join(","));
    for (index, column) in columns.iter().enumerate() {
        let at = at.nth(COLUMNS, index);
        if column.name.is_empty() {
            out.push(at.key("name").locate(required("")));
        }
        if column.ty.is_empty() {
            out.push(at.key("type").locate(required(one_of(&TYPES))));
        } else if !TYPES.contains(&column.ty.as_str()) {
            out.push(at.key("type").locate(invalid(&column.ty, one_of(&TYPES))));
        }
        if !column.format.is_empty() && !FORMATS.contains(&column.format.as_str()) {
            let fault = invalid(&column.format, one_of(&FORMATS));
            out.push(at.key("format").locate(fault));
        }
        if let Some(fault) = path_fault(&column.json_path) {
            out.push(at.renamed(&["jsonPath"], "JSONPath").locate(fault));
        }
    }
}

/// The server asks only that a JSONPath starts with a dot.
pub(super) fn path_fault(path: &str) -> Option<Diagnostic> {
    if path.is_empty() {
        return Some(required(""));
    }
    (!path.starts_with('.')).then(|| invalid(path, "must be a simple json path starting with ."))
}
