//! The `use` declarations of a module.

use std::collections::{BTreeMap, BTreeSet};

use super::wrap::{INDENT, WIDTH};

/// The names to import from each path.
#[derive(Default)]
pub(super) struct Imports(BTreeMap<String, BTreeSet<String>>);

impl Imports {
    /// Imports `name` from `path`, and returns it. It may have the form `v1 as corev1`.
    pub(super) fn add(&mut self, path: &str, name: &str) -> String {
        let names = self.0.entry(path.to_owned()).or_default();
        names.insert(name.to_owned());
        name.to_owned()
    }

    /// The first segment of each path that leads out of this crate and the standard library.
    pub(super) fn crates(&self) -> BTreeSet<String> {
        let roots = self.0.keys().filter_map(|path| path.split("::").next());
        let others = roots.filter(|root| !["std", "crate", "super"].contains(root));
        others.map(str::to_owned).collect()
    }

    /// The declarations for the standard library, for other crates, and for this one.
    pub(super) fn groups(&self) -> [String; 3] {
        let mut of_std = String::new();
        let mut of_other_crates = String::new();
        let mut of_this_crate = String::new();
        for (path, names) in &self.0 {
            let declaration = declaration(path, names);
            match path.split("::").next() {
                Some("std") => of_std += &declaration,
                Some("crate") => of_this_crate += &declaration,
                Some("super") => of_this_crate.insert_str(0, &declaration),
                _ => of_other_crates += &declaration,
            }
        }
        [of_std, of_other_crates, of_this_crate]
    }
}

fn declaration(path: &str, names: &BTreeSet<String>) -> String {
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let on_one_line = match names[..] {
        [only] => format!("use {path}::{only};\n"),
        _ => format!("use {path}::{{{}}};\n", names.join(", ")),
    };
    if on_one_line.len() <= WIDTH {
        return on_one_line;
    }

    let mut lines: Vec<String> = Vec::new();
    for name in names {
        let entry = format!(" {name},");
        match lines.last_mut() {
            Some(line) if line.len() + entry.len() < WIDTH => *line += &entry,
            _ => lines.push(format!("{INDENT}{name},")),
        }
    }
    format!("use {path}::{{\n{}\n}};\n", lines.join("\n"))
}
