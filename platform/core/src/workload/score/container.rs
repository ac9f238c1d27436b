//! Imports the fields that the export computes instead of copying: port, size and variables.

use std::collections::HashSet;

use kindsmith::Quantity;
use kindsmith::diagnostic::Path;
use platform_schema::platform_config::{Resources, Sizes};
use platform_schema::workload::Size;
use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{Draft, below, key};
use super::placeholders::Scope;

const PROBES: [&str; 2] = ["livenessProbe", "readinessProbe"];

/// Sets the port, and returns the ways in which a route may refer to it: by name and by number.
pub(super) fn port(draft: &mut Draft<'_>, main: &Path) -> Vec<Value> {
    let ports = Path::from(["service", "ports"]);
    // Each place that may give the container's port.
    let mut sources = Vec::new();
    let mut references = Vec::new();
    if let Some(entry) = draft.only_entry(&ports, "port") {
        draft.allow_only(&entry.join("protocol"), "TCP");
        references.push(key(&entry).into());
        references.extend(published_port(draft, &entry).cloned());

        let target = entry.join("targetPort");
        if draft.take(&target).is_some() {
            sources.push(target);
        } else {
            sources.push(entry.join("port"));
        }
    }

    for probe in PROBES {
        let get = main.join(probe).join("httpGet");
        draft.allow_only(&get.join("scheme"), "HTTP");
        sources.push(get.join("port"));
    }
    let has_probe = PROBES
        .iter()
        .any(|&probe| draft.get(&main.join(probe)).is_some());
    if !has_probe && draft.get(main).is_some() {
        let message =
            "there is no probe, but the platform always probes: the default healthPath must answer";
        draft.warn(main, message);
    }

    let field = Path::from(["spec", "container", "port"]);
    if let Some(given) = draft.take_agreeing(&sources, "port") {
        draft.put(field, given.value.clone(), given.path);
    } else {
        draft.origins.insert(field, ports);
    }
    references
}

/// The `port` of an `entry` of `service.ports`. It gets a warning if it is not the platform's.
fn published_port<'a>(draft: &mut Draft<'a>, entry: &Path) -> Option<&'a Value> {
    let path = entry.join("port");
    let number = draft.take(&path)?;
    let port = draft.config.service_port;
    if number.is_u64() && *number != port {
        let message = format!("the platform's Services listen on {port}, so callers must use that");
        draft.warn(&path, message);
    }
    Some(number)
}

/// Picks the size with exactly the amounts asked for, or else the smallest that covers them.
pub(super) fn size(draft: &mut Draft<'_>, main: &Path) {
    let path = main.join("resources");
    let cpu_limit = below(&path, "limits.cpu");
    if draft.get(&cpu_limit).is_some() {
        draft.refuse_entry(
            &cpu_limit,
            "the platform sets no CPU limits, since they only throttle",
        );
    }

    let asked = Amounts {
        cpu_request: amount(draft, &below(&path, "requests.cpu")),
        memory_request: amount(draft, &below(&path, "requests.memory")),
        memory_limit: amount(draft, &below(&path, "limits.memory")),
    };
    if asked == Amounts::default() {
        return;
    }

    let sizes = &draft.config.sizes;
    let size = if let Some(size) = asked.smallest_size(sizes, |offered, asked| offered == asked) {
        size
    } else if let Some(size) = asked.smallest_size(sizes, |offered, asked| offered >= asked) {
        draft.warn(&path, format!("rounded up to {}", describe(size, sizes)));
        size
    } else {
        let largest = describe(Size::Large, sizes);
        draft.refuse_entry(&path, format!("this is more than {largest}"));
        return;
    };
    draft.put(["spec", "size"].into(), json!(size), path);
}

/// The resources that a Score container asks for.
#[derive(Default, PartialEq)]
struct Amounts {
    cpu_request: Option<f64>,
    memory_request: Option<f64>,
    memory_limit: Option<f64>,
}

impl Amounts {
    /// The first size in which each amount that is offered `fits` the one that is asked for.
    fn smallest_size(&self, sizes: &Sizes, fits: fn(f64, f64) -> bool) -> Option<Size> {
        let is_met = |offered: &Quantity, asked: Option<f64>| {
            asked.is_none_or(|asked| fits(offered.to_f64(), asked))
        };
        [Size::Small, Size::Medium, Size::Large]
            .into_iter()
            .find(|&size| {
                let offered = sizes.of(size);
                is_met(&offered.cpu_request, self.cpu_request)
                    && is_met(&offered.memory_request, self.memory_request)
                    && is_met(&offered.memory_limit, self.memory_limit)
            })
    }
}

fn describe(size: Size, sizes: &Sizes) -> String {
    let Resources {
        cpu_request,
        memory_request,
        memory_limit,
    } = sizes.of(size);
    let name = json!(size);
    format!(
        "size {name}: {cpu_request} of CPU and {memory_request} of memory, up to {memory_limit}"
    )
}

/// Takes the number or the quantity at `path`.
fn amount(draft: &mut Draft<'_>, path: &Path) -> Option<f64> {
    let value = draft.take(path)?;
    let amount = value
        .as_f64()
        .or_else(|| Some(Quantity::deserialize(value).ok()?.to_f64()));
    let amount = amount.filter(|&amount| amount >= 0.0);
    if amount.is_none() {
        draft.refuse(path, "must be an amount such as 250m or 512Mi");
    }
    amount
}

/// Resolves the variables, and leaves out those that a dependency sets to the same effect.
pub(super) fn env(draft: &mut Draft<'_>, main: &Path, scope: &Scope<'_>) {
    let list = Path::from(["spec", "container", "env"]);
    let variables = main.join("variables");
    let provided: HashSet<_> = scope.provided_variables().collect();
    let is_provided = |name: &str, value: &Value| {
        value
            .as_str()
            .is_some_and(|value| provided.contains(&(name, value)))
    };

    let mut count = 0;
    for path in draft.entries(&variables) {
        let name = key(&path);
        let written = draft.take(&path).unwrap_or(&Value::Null);
        if is_provided(name, written) {
            continue;
        }
        if let Some(value) = scope.resolve(draft, written, &path)
            && !is_provided(name, &value)
        {
            let variable = json!({ "name": name, "value": value });
            draft.put(list.join(count), variable, path);
            count += 1;
        }
    }
    draft.origins.insert(list, variables);
}
