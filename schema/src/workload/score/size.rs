//! `size` and the container's `resources`.

use kindsmith::Quantity;
use kindsmith::score::{Reader, Writer};
use serde::Deserialize;
use serde_json::{Value, json};

use super::main;
use crate::platform_config::{PlatformConfig, Resources, Sizes};
use crate::workload::Size;

pub(in crate::workload) fn write(size: Size, score: &mut Writer) {
    let PlatformConfig { sizes, .. } = score.settings();
    let resources = sizes.of(size);
    let requests = json!({
        "cpu": resources.cpu_request.to_string(),
        "memory": resources.memory_request.to_string(),
    });
    let limits = json!({ "memory": resources.memory_limit.to_string() });
    score.set(
        &main(&["resources"]),
        json!({ "requests": requests, "limits": limits }),
    );
}

/// The size with exactly the amounts asked for, or else the smallest that covers them.
pub(in crate::workload) fn read(score: &mut Reader) -> Option<Size> {
    let cpu_limit = main(&["resources", "limits", "cpu"]);
    if amount(score, "limits", "cpu").is_some() {
        let reason = "the platform sets no CPU limits, since they only throttle";
        score.ignore(&cpu_limit, reason);
    }
    let asked = Amounts {
        cpu_request: amount(score, "requests", "cpu"),
        memory_request: amount(score, "requests", "memory"),
        memory_limit: amount(score, "limits", "memory"),
    };
    if asked == Amounts::default() {
        return None;
    }

    let PlatformConfig { sizes, .. } = score.settings();
    if let Some(exact) = asked.smallest_size(&sizes, |offered, asked| offered == asked) {
        return Some(exact);
    }
    let place = main(&["resources"]);
    let covering = asked.smallest_size(&sizes, |offered, asked| offered >= asked);
    if let Some(size) = covering {
        score.warn(&place, format!("rounded up to {}", describe(size, &sizes)));
    } else {
        let largest = describe(Size::Large, &sizes);
        score.refuse(&place, format!("this is more than {largest}"));
    }
    covering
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

/// Takes a number or a quantity.
fn amount(score: &mut Reader, bound: &str, resource: &str) -> Option<f64> {
    let place = main(&["resources", bound, resource]);
    let value: Value = score.take(&place)?;
    let amount = value
        .as_f64()
        .or_else(|| Some(Quantity::deserialize(&value).ok()?.to_f64()));
    let amount = amount.filter(|&amount| amount >= 0.0);
    if amount.is_none() {
        score.refuse(&place, "must be an amount such as 250m or 512Mi");
    }
    amount
}
