//! `container.port`, `extraServicePort` and `service.ports`.

use kindsmith::score::{Reader, Writer};
use serde_json::{Value, json};

use super::{main, probes};
use crate::platform_config::PlatformConfig;
use crate::workload::v1beta1::WorkloadSpec;

const PORTS: [&str; 2] = ["service", "ports"];

pub(in crate::workload) fn write(port: u16, score: &mut Writer) {
    let PlatformConfig { service_port, .. } = score.settings();
    score.set(
        &["service", "ports", "http"],
        json!({ "port": service_port, "targetPort": port }),
    );
}

/// The one port that the service and the probes lead to.
pub(in crate::workload) fn read(score: &mut Reader) -> Option<u16> {
    let names = score.names(&PORTS);
    let mut places = Vec::new();
    for name in &names {
        let target = vec!["service", "ports", name, "targetPort"];
        if score.peek(&target).is_some() {
            places.push(target);
        } else {
            score.ignore(&target, None);
            places.push(vec!["service", "ports", name, "port"]);
        }
    }
    places.extend(probes::BOTH.map(|probe| main(&[probe, "httpGet", "port"])));

    if places.iter().all(|place| score.peek(place).is_none()) {
        let message = "a Workload is a service, so it needs a port in service.ports";
        score.refuse(&["service"], message);
    }
    let mut first = None;
    for place in &places {
        let Some(port) = take_number(score, place) else {
            continue;
        };
        let expected = *first.get_or_insert(port);
        if port != expected {
            let message = format!("must be {expected}, since a Workload has only one port");
            score.refuse(place, message);
        }
    }
    first
}

pub(in crate::workload) fn write_extra(port: u16, score: &mut Writer) {
    let PlatformConfig { service_port, .. } = score.settings();
    if let Some(WorkloadSpec { container, .. }) = score.spec()
        && port != service_port
    {
        score.set(
            &["service", "ports", "extra"],
            json!({ "port": port, "targetPort": container.port }),
        );
    }
}

/// The port of the service that is not the platform's. Callers have its number in their files.
pub(in crate::workload) fn read_extra(score: &mut Reader) -> Option<u16> {
    let PlatformConfig { service_port, .. } = score.settings();
    let mut extra = None;
    for name in score.names(&PORTS) {
        let place = ["service", "ports", &name, "port"];
        let port = take_number(score, &place).filter(|&port| port != service_port);
        if let Some(port) = port
            && port != *extra.get_or_insert(port)
        {
            let message = format!("a Workload's Service has only one port besides {service_port}");
            score.refuse(&place, message);
        }
    }
    extra
}

/// Whether `reference` is the name or the number of one of the service's ports.
pub(super) fn is_published(score: &Reader, reference: &Value) -> bool {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let mut ports = score
        .peek(&PORTS)
        .and_then(Value::as_object)
        .into_iter()
        .flatten();
    ports.any(|(name, port)| [name.clone(), text(&port["port"])].contains(&text(reference)))
}

fn take_number(score: &mut Reader, place: &[&str]) -> Option<u16> {
    let number = score.take::<Value>(place)?.as_u64();
    let port = number.and_then(|number| u16::try_from(number).ok());
    let port = port.filter(|&port| port > 0);
    if port.is_none() {
        score.refuse(place, "must be a number from 1 to 65535");
    }
    port
}
