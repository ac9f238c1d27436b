//! Writes each module as Rust source.

mod attributes;
mod doc;
mod items;
mod members;

use std::collections::{BTreeMap, BTreeSet};

use crate::File;
use crate::layout::{Item, Layout, Module};
use crate::shape::Api;

/// The columns of a line, as rustfmt has them.
const WIDTH: usize = 100;
const INDENT: &str = "    ";

pub(crate) fn files(api: &Api, layout: &Layout) -> Vec<File> {
    let mut items: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (item, (module, name)) in &layout.items {
        items
            .entry(*module)
            .or_default()
            .push((*item, name.as_str()));
    }
    let file = |(&module, path): (&Module, &Vec<String>)| {
        let printer = Printer {
            api,
            layout,
            module,
            imports: BTreeMap::new(),
            lints: BTreeSet::new(),
        };
        let ending = if matches!(module, Module::Kind(_)) {
            "/mod.rs"
        } else {
            ".rs"
        };
        File {
            path: path.join("/") + ending,
            text: printer.file(items.remove(&module).unwrap_or_default()),
        }
    };
    layout.modules.iter().map(file).collect()
}

/// Prints one module, and notes on the way what its head must say.
struct Printer<'a> {
    api: &'a Api,
    layout: &'a Layout<'a>,
    module: Module,
    /// The names to import from each path.
    imports: BTreeMap<String, BTreeSet<&'a str>>,
    /// The lints that text taken from the definition would set off.
    lints: BTreeSet<&'static str>,
}

impl<'a> Printer<'a> {
    fn file(mut self, mut items: Vec<(Item<'a>, &str)>) -> String {
        items.sort_by_key(|(item, _)| matches!(item, Item::Type(_)));
        let items: Vec<_> = items
            .into_iter()
            .map(|(item, name)| self.item(item, name))
            .collect();
        let head = [self.title() + &self.allowed_lints(), self.submodules()];
        let parts = head.into_iter().chain(self.import_groups()).chain(items);
        parts
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn title(&self) -> String {
        match self.module {
            Module::Shared => "//! What several kinds have in common.\n".to_owned(),
            Module::Kind(kind) => {
                let kind = &self.api.kinds[kind];
                format!(
                    "//! `{}` of `{}`: its versions, and what they have in common.\n",
                    kind.name, kind.group
                )
            }
            Module::Version(kind, version) => {
                let kind = &self.api.kinds[kind];
                format!(
                    "//! `{}` of `{}/{}`.\n",
                    kind.name, kind.group, kind.versions[version].name
                )
            }
        }
    }

    fn allowed_lints(&self) -> String {
        if self.lints.is_empty() {
            return String::new();
        }
        let lints: String = self
            .lints
            .iter()
            .map(|lint| format!("{INDENT}{lint},\n"))
            .collect();
        format!(
            "#![allow(\n{lints}{INDENT}reason = \"descriptions and values are those of the imported definition\"\n)]\n"
        )
    }

    fn submodules(&self) -> String {
        let Module::Kind(kind) = self.module else {
            return String::new();
        };
        let paths = (0..self.api.kinds[kind].versions.len())
            .map(|version| &self.layout.modules[&Module::Version(kind, version)]);
        let names: BTreeSet<_> = paths.filter_map(|path| path.last()).collect();
        names
            .into_iter()
            .map(|name| format!("pub mod {name};\n"))
            .collect()
    }

    /// The standard library, other crates, and this one.
    fn import_groups(&self) -> [String; 3] {
        let mut groups = [const { String::new() }; 3];
        for (path, names) in &self.imports {
            let line = import(path, names);
            match path.split("::").next() {
                Some("std") => groups[0] += &line,
                Some("crate") => groups[2] += &line,
                Some("super") => groups[2].insert_str(0, &line),
                _ => groups[1] += &line,
            }
        }
        groups
    }

    /// Imports `name` from `path`, and returns it.
    fn using(&mut self, path: &str, name: &'a str) -> &'a str {
        self.imports
            .entry(path.to_owned())
            .or_default()
            .insert(name);
        name
    }

    /// How this module refers to `item`, if that is declared.
    fn reference(&mut self, item: Item) -> Option<String> {
        let (home, name) = &self.layout.items[self.layout.items.get_index_of(&item)?];
        let path = &self.layout.modules[home];
        Some(match home {
            _ if *home == self.module => name.clone(),
            Module::Shared => self
                .using(&format!("crate::{}", path.join("::")), name)
                .to_owned(),
            Module::Kind(_) => self.using("super", name).to_owned(),
            Module::Version(..) => format!("super::{}::{name}", path.last()?),
        })
    }
}

fn import(path: &str, names: &BTreeSet<&str>) -> String {
    let names = Vec::from_iter(names.iter().copied());
    let line = match names[..] {
        [only] => format!("use {path}::{only};\n"),
        _ => format!("use {path}::{{{}}};\n", names.join(", ")),
    };
    if line.len() <= WIDTH {
        return line;
    }
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines
            .last_mut()
            .filter(|line| line.len() + name.len() + 2 < WIDTH)
        {
            Some(line) => *line += &format!(" {name},"),
            None => lines.push(format!("{INDENT}{name},")),
        }
    }
    format!("use {path}::{{\n{}\n}};\n", lines.join("\n"))
}

/// `text` one level further in. A string literal has no line that this would change.
fn indented(text: &str) -> String {
    text.split_inclusive('\n')
        .map(|line| {
            if line == "\n" {
                line.to_owned()
            } else {
                format!("{INDENT}{line}")
            }
        })
        .collect()
}
