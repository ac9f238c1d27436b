//! The fields of the container that the mapping computes, read backwards.

use std::collections::HashSet;

use kindsmith::Quantity;
use kindsmith::diagnostic::Path;
use platform_schema::platform_config::Resources;
use platform_schema::workload::Size;
use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{Draft, below, key};
use super::placeholders::Scope;

const PROBES: [&str; 2] = ["livenessProbe", "readinessProbe"];

/// Sets the port, and returns the ways in which a route may refer to it: by name and by number.
pub(super) fn port(draft: &mut Draft<'_>, main: &Path) -> Vec<Value> {
    let ports = Path::from(["service", "ports"]);
    let (mut sources, mut references) = (Vec::new(), Vec::new());
    if let Some(entry) = draft.first_of(&ports, "port") {
        let [published, target] = ["port", "targetPort"].map(|key| entry.join(key));
        draft.allow(&entry.join("protocol"), "TCP");
        let number = draft.take(&published);
        let service_port = draft.config.service_port;
        if number.is_some_and(|it| it.is_u64() && *it != service_port) {
            draft.warn(
                &published,
                format!(
                    "the platform's Services listen on {service_port}, so callers must use that"
                ),
            );
        }
        references.extend(number.cloned().into_iter().chain([key(&entry).into()]));
        sources.push(if draft.take(&target).is_some() {
            target
        } else {
            published
        });
    }
    for probe in PROBES {
        let get = main.join(probe).join("httpGet");
        draft.allow(&get.join("scheme"), "HTTP");
        sources.push(get.join("port"));
    }
    if PROBES
        .iter()
        .all(|&probe| draft.get(&main.join(probe)).is_none())
        && draft.get(main).is_some()
    {
        draft.warn(
            main,
            "there is no probe, but the platform always probes: the default healthPath must answer",
        );
    }

    let field = Path::from(["spec", "container", "port"]);
    let given: Vec<_> = sources
        .iter()
        .filter_map(|it| Some((it, draft.take(it)?)))
        .collect();
    if let Some(&(first, number)) = given.first() {
        for (other, _) in given.iter().filter(|(_, other)| *other != number) {
            draft.refuse(
                other,
                format!("must equal {first}, since a Workload has one port"),
            );
        }
        draft.put(field, number.clone(), first.clone());
    } else {
        draft.origins.insert(field, ports);
    }
    references
}

/// Picks the size with exactly the amounts asked for, or else the smallest that covers them.
pub(super) fn size(draft: &mut Draft<'_>, main: &Path) {
    type Pick = fn(&Resources) -> &Quantity;
    const AMOUNTS: [(&str, Pick); 3] = [
        ("requests.cpu", |it| &it.cpu_request),
        ("requests.memory", |it| &it.memory_request),
        ("limits.memory", |it| &it.memory_limit),
    ];

    let place = main.join("resources");
    let cpu_limit = below(&place, "limits.cpu");
    if draft.get(&cpu_limit).is_some() {
        draft.refuse_entry(
            &cpu_limit,
            "the platform sets no CPU limits, since they only throttle",
        );
    }
    let asked: Vec<_> = AMOUNTS
        .into_iter()
        .filter_map(|(keys, pick)| Some((amount(draft, &below(&place, keys))?, pick)))
        .collect();
    if asked.is_empty() {
        return;
    }
    let sizes = &draft.config.sizes;
    let first_size = |suits: fn(&f64, &f64) -> bool| {
        [Size::Small, Size::Medium, Size::Large]
            .into_iter()
            .find(|&size| {
                asked
                    .iter()
                    .all(|(amount, pick)| suits(&pick(sizes.of(size)).to_f64(), amount))
            })
    };
    let describe = |size| {
        let Resources {
            cpu_request,
            memory_request,
            memory_limit,
        } = sizes.of(size);
        format!(
            "size {}: {cpu_request} of CPU and {memory_request} of memory, up to {memory_limit}",
            json!(size)
        )
    };
    let exact = first_size(f64::eq);
    let Some(size) = exact.or_else(|| first_size(f64::ge)) else {
        return draft.refuse_entry(
            &place,
            format!("this is more than {}", describe(Size::Large)),
        );
    };
    if exact.is_none() {
        draft.warn(&place, format!("rounded up to {}", describe(size)));
    }
    draft.put(["spec", "size"].into(), json!(size), place);
}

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
    let (list, variables) = (
        Path::from(["spec", "container", "env"]),
        main.join("variables"),
    );
    let provided: HashSet<_> = scope.provided_variables().collect();
    let is_provided = |name: &str, value: &Value| {
        value
            .as_str()
            .is_some_and(|it| provided.contains(&(name, it)))
    };
    let mut count = 0;
    for path in draft.entries(&variables) {
        let (name, written) = (key(&path), draft.take(&path).unwrap_or(&Value::Null));
        if is_provided(name, written) {
            continue;
        }
        let value = scope.resolve(draft, written, &path);
        if let Some(value) = value.filter(|value| !is_provided(name, value)) {
            draft.put(
                list.join(count),
                json!({ "name": name, "value": value }),
                path,
            );
            count += 1;
        }
    }
    draft.origins.insert(list, variables);
}
