//! What a kustomization says about other files.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::content;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// A kustomization, or a component.
pub(super) struct Kustomization {
    pub(super) file_name: &'static str,
    /// A component is no whole: it builds only as part of a kustomization.
    pub(super) is_component: bool,
    pub(super) references: Vec<Reference>,
    /// Why building it takes more than kustomize and local files, if its own text shows that.
    obstacle: Option<String>,
}

/// A file, directory or URL that a kustomization names.
pub(super) struct Reference {
    pub(super) target: String,
    pub(super) usage: Usage,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    Resource,
    Patch,
    /// The settings of a generator, transformer or validator.
    Plugin,
    /// Anything else, such as a ConfigMap's content.
    Data,
}

impl Kustomization {
    /// The one in `directory`. One that is malformed names nothing, and is reported when checked.
    pub(super) fn read(directory: &Path) -> Option<Self> {
        let file_name = FILE_NAMES
            .into_iter()
            .find(|name| directory.join(name).is_file())?;
        let settings = values_in(&directory.join(file_name)).into_iter().next();
        let is_readable = settings.is_some();
        let settings = settings.unwrap_or_default();
        // Flux's kind of the same name is a manifest.
        if !settings["apiVersion"].is_null() && !content::is_for_kustomize(&settings) {
            return None;
        }

        let mut kustomization = Self {
            file_name,
            is_component: settings["kind"] == "Component",
            references: Vec::new(),
            obstacle: (!is_readable).then(|| format!("its {file_name} is empty or malformed")),
        };
        kustomization.add_settings(&settings, directory);
        Some(kustomization)
    }

    fn add_settings(&mut self, settings: &Value, directory: &Path) {
        for (key, value) in settings.as_object().into_iter().flatten() {
            // kustomize reads its keys in any case.
            match key.to_lowercase().as_str() {
                "resources" | "bases" | "components" => self.add_all(value, Usage::Resource),
                "patches" | "patchesstrategicmerge" | "patchesjson6902" => {
                    self.add_all(value, Usage::Patch);
                }
                "generators" | "transformers" | "validators" => {
                    for plugin in items(value).iter().filter_map(Value::as_str) {
                        self.add_plugin(plugin, directory);
                    }
                }
                "configmapgenerator" | "secretgenerator" => {
                    items(value)
                        .iter()
                        .for_each(|generator| self.add_sources(generator));
                }
                "configurations" | "crds" | "openapi" | "replacements" => {
                    self.add_all(value, Usage::Data);
                }
                "helmcharts" | "helmchartinflationgenerator" if !items(value).is_empty() => {
                    self.obstacle = Some("it inflates a Helm chart".to_owned());
                }
                _ => {}
            }
        }
    }

    /// Adds each item of `list` that is a path, or that has one under `path`.
    fn add_all(&mut self, list: &Value, usage: Usage) {
        for item in items(list) {
            let target = item.as_str().or_else(|| field(item, "path").as_str());
            // Text of several lines is a patch or a plugin's settings, written in place.
            if let Some(target) = target.filter(|target| !target.contains('\n')) {
                let target = target.to_owned();
                self.references.push(Reference { target, usage });
            }
        }
    }

    /// Adds the files that a generator reads, each written as `path` or `key=path`.
    fn add_sources(&mut self, generator: &Value) {
        let sources = ["files", "envs", "env"].map(|key| items(field(generator, key)));
        for source in sources.into_iter().flatten().filter_map(Value::as_str) {
            let path = source.split_once('=').map_or(source, |(_, path)| path);
            self.add_all(&path.into(), Usage::Data);
        }
    }

    /// Adds an `entry` that names a plugin's settings or holds them, and the files that those name.
    fn add_plugin(&mut self, entry: &str, directory: &Path) {
        self.add_all(&entry.into(), Usage::Plugin);
        let path = directory.join(entry);
        if path.is_dir() {
            self.obstacle = Some(format!("it builds the settings of a plugin from `{entry}`"));
        }
        let all_settings = if path.is_file() {
            values_in(&path)
        } else {
            values_of(entry.as_bytes())
        };
        for settings in all_settings.iter().filter(|settings| settings.is_object()) {
            let kind = settings["kind"].as_str().unwrap_or_default();
            if settings["apiVersion"] != "builtin" || kind.starts_with("HelmChart") {
                self.obstacle = Some(format!("it needs the plugin `{kind}`"));
            }
            self.add_all(field(settings, "path"), Usage::Patch);
            self.add_all(field(settings, "paths"), Usage::Patch);
            self.add_all(field(settings, "replacements"), Usage::Data);
            self.add_all(field(settings, "targetFilePath"), Usage::Data);
            self.add_sources(settings);
        }
    }
}

/// What building the kustomization in the resolved `directory` reads, with all that it includes.
pub(super) struct Build {
    /// The files of its resources.
    pub(super) resources: Vec<PathBuf>,
    pub(super) obstacle: Option<Obstacle>,
}

/// Why kustomize is not run.
pub(super) enum Obstacle {
    /// It would download something, or run another program.
    NotLocal(String),
    /// It would fail, unless it took this path for an address.
    Missing(String),
}

impl Build {
    pub(super) fn of(directory: &Path) -> Self {
        let mut resources = Vec::new();
        let obstacle = follow(directory, &mut Vec::new(), &mut resources).err();
        Self {
            resources,
            obstacle,
        }
    }
}

fn follow(
    directory: &Path,
    visited: &mut Vec<PathBuf>,
    resources: &mut Vec<PathBuf>,
) -> Result<(), Obstacle> {
    if visited.iter().any(|earlier| earlier == directory) {
        return Ok(());
    }
    visited.push(directory.to_owned());
    let Some(kustomization) = Kustomization::read(directory) else {
        return Ok(());
    };
    if let Some(why) = kustomization.obstacle {
        return Err(Obstacle::NotLocal(why));
    }

    for Reference { target, usage } in kustomization.references {
        let path = directory.join(&target);
        if is_url(&target) || (!path.exists() && starts_with_host(&target)) {
            return Err(Obstacle::NotLocal(format!("it would download `{target}`")));
        }
        let resolved = path.canonicalize().map_err(|_| Obstacle::Missing(target))?;
        if resolved.is_dir() {
            follow(&resolved, visited, resources)?;
        } else if usage == Usage::Resource {
            resources.push(super::resolved(&path));
        }
    }
    Ok(())
}

/// Whether kustomize takes `target` for an address, even if there is such a path.
fn is_url(target: &str) -> bool {
    let first = target.split('/').next().unwrap_or_default().to_lowercase();
    first == "github.com" || (target.contains('/') && first.contains([':', '@']))
}

fn starts_with_host(target: &str) -> bool {
    let first = target.split_once('/').map_or("", |(first, _)| first);
    first.trim_matches('.').contains('.')
}

fn field<'a>(map: &'a Value, name: &str) -> &'a Value {
    let mut entries = map.as_object().into_iter().flatten();
    let entry = entries.find(|(key, _)| key.eq_ignore_ascii_case(name));
    entry.map_or(&Value::Null, |(_, value)| value)
}

/// The items of a list, or else the one value.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        _ => std::slice::from_ref(value),
    }
}

/// The documents of `file`, as far as they can be read.
pub(super) fn values_in(file: &Path) -> Vec<Value> {
    values_of(&fs::read(file).unwrap_or_default())
}

fn values_of(content: &[u8]) -> Vec<Value> {
    let documents = kindsmith_yaml::read("", content).into_iter().flatten();
    documents.map(|document| document.value).collect()
}
