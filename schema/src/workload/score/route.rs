//! `route`, and the resources of the types `route` and `dns`.

use kindsmith::score::{Output, Reader, Writer, literal};
use serde_json::{Value, json};

use super::ports;
use crate::platform_config::{LOCAL_DOMAIN, PlatformConfig};
use crate::workload::{Route, UrlPath};

pub(in crate::workload) fn write(Route { host, path }: Route, score: &mut Writer) {
    let PlatformConfig { service_port, .. } = score.settings();
    let params = json!({ "host": host, "path": literal(&path.0), "port": service_port });
    score.set(
        &["resources", "route"],
        json!({ "type": "route", "params": params }),
    );
}

pub(in crate::workload) fn read(score: &mut Reader) -> Option<Route> {
    provide_hosts(score);
    let routes = score.resources("route");
    let (name, others) = routes.split_first()?;
    for other in others {
        score.refuse(&["resources", other], "a Workload has only one route");
    }

    let param = |key| ["resources", name, "params", key];
    if let Some(port) = score.take::<Value>(&param("port"))
        && !ports::is_published(score, &port)
    {
        let message = "must be the name or the number of a port in service.ports";
        score.refuse(&param("port"), message);
    }
    if score.peek(&param("host")).is_none() {
        score.refuse(&param("host"), "a route needs a host");
    }
    let path = score.take(&param("path"));
    Some(Route {
        host: score.take(&param("host"))?,
        path: path.unwrap_or_else(|| UrlPath("/".to_owned())),
    })
}

/// Gives each `dns` resource a name below the platform's domain.
fn provide_hosts(score: &mut Reader) {
    let PlatformConfig { domain, .. } = score.settings();
    let workload = score.name();
    let names = score.resources("dns");
    for name in &names {
        let host = match names.len() {
            1 => format!("{workload}.{domain}"),
            _ => format!("{workload}-{name}.{domain}"),
        };
        if domain == LOCAL_DOMAIN {
            let message = format!("its host is {host}, since the platform config has no `domain`");
            score.warn(&["resources", name], message);
        }
        score.provide(name, "host", Output::Text(host));
    }
}
