//! Writes each module as Rust source.

mod attributes;
mod doc;
mod imports;
mod items;
mod members;
mod wrap;

use std::collections::{BTreeMap, BTreeSet};

use self::imports::Imports;
use self::wrap::INDENT;
use crate::layout::{Declaration, Layout};
use crate::shape::Api;
use crate::usage::{Item, Module, VersionId};
use crate::{File, Packaging};

pub(crate) fn files(api: &Api, layout: &Layout, packaging: Packaging) -> Vec<File> {
    let mut items: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (item, declaration) in &layout.declarations {
        items.entry(declaration.module).or_default().push(item);
    }

    let mut files = Vec::new();
    for (&module, path) in &layout.modules {
        let mut printer = Printer {
            api,
            layout,
            packaging,
            module,
            imports: Imports::default(),
            lints: BTreeSet::new(),
        };
        files.push(File {
            path: packaging.file(path, matches!(module, Module::Kind(_))),
            text: printer.file(items.remove(&module).unwrap_or_default()),
            uses: printer.imports.crates(),
        });
    }
    files
}

/// Prints one module, and notes on the way what its head must say.
struct Printer<'a> {
    api: &'a Api,
    layout: &'a Layout,
    packaging: Packaging,
    module: Module,
    imports: Imports,
    /// The lints that text taken from the definition would set off.
    lints: BTreeSet<&'static str>,
}

impl Printer<'_> {
    fn file(&mut self, mut items: Vec<&Item>) -> String {
        // Constants come first.
        items.sort_by_key(|item| matches!(item, Item::Type(_)));
        let declarations: Vec<_> = items.into_iter().map(|item| self.item(item)).collect();

        let mut sections = vec![self.title() + &self.allowed_lints(), self.submodules()];
        sections.extend(self.imports.groups());
        sections.extend(declarations);
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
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
            Module::Version(id) => {
                let kind = &self.api.kinds[id.kind];
                let version = &kind.versions[id.version].name;
                format!("//! `{}` of `{}/{version}`.\n", kind.name, kind.group)
            }
        }
    }

    fn allowed_lints(&self) -> String {
        if self.lints.is_empty() {
            return String::new();
        }
        let mut text = "#![allow(\n".to_owned();
        for lint in &self.lints {
            text += &format!("{INDENT}{lint},\n");
        }
        let reason = "descriptions and values are those of the imported definition";
        text + &format!("{INDENT}reason = \"{reason}\"\n)]\n")
    }

    fn submodules(&self) -> String {
        let Module::Kind(kind) = self.module else {
            return String::new();
        };
        let mut names = BTreeSet::new();
        for version in 0..self.api.kinds[kind].versions.len() {
            let module = Module::Version(VersionId { kind, version });
            names.extend(self.layout.modules[&module].last());
        }
        let declarations = names.into_iter().map(|name| format!("pub mod {name};\n"));
        declarations.collect()
    }

    /// How this module refers to `item`, if that is declared. Imports it if need be.
    fn reference(&mut self, item: &Item) -> Option<String> {
        let Declaration { module, name } = self.layout.declarations.get(item)?;
        if *module == self.module {
            return Some(name.clone());
        }
        let path = &self.layout.modules[module];
        Some(match module {
            Module::Shared => self.imports.add(&self.packaging.path(&path[0]), name),
            Module::Kind(_) => self.imports.add("super", name),
            Module::Version(_) => format!("super::{}::{name}", path.last()?),
        })
    }
}
