//! `healthPath`, `liveness` and `readiness`, and the container's probes.

use kindsmith::score::{Reader, Writer};
use serde_json::json;

use super::main;
use crate::workload::UrlPath;
use crate::workload::v1beta1::{Probe, WorkloadSpec};

const LIVENESS: &str = "livenessProbe";
const READINESS: &str = "readinessProbe";
pub(super) const BOTH: [&str; 2] = [READINESS, LIVENESS];

/// Writes each probe that has no field of its own.
pub(in crate::workload) fn write_path(path: UrlPath, score: &mut Writer) {
    let Some(WorkloadSpec { container, .. }) = score.spec() else {
        return;
    };
    for (name, own) in [
        (LIVENESS, container.liveness),
        (READINESS, container.readiness),
    ] {
        if own.is_none() {
            write(name, Probe::get(path.clone()), score);
        }
    }
}

pub(in crate::workload) fn read_path(score: &mut Reader) -> Option<UrlPath> {
    score.take(&main(&[plain_probe(score)?, "httpGet", "path"]))
}

pub(in crate::workload) fn write_liveness(probe: Probe, score: &mut Writer) {
    // That is what a file without this probe means.
    if probe != Probe::None {
        write(LIVENESS, probe, score);
    }
}

/// Without one in the file there is none, since a guess could kill a container that is well.
pub(in crate::workload) fn read_liveness(score: &mut Reader) -> Option<Probe> {
    read(LIVENESS, Probe::None, score)
}

pub(in crate::workload) fn write_readiness(probe: Probe, score: &mut Writer) {
    write(READINESS, probe, score);
}

/// Without one in the file, an open port is all that can be asked, whatever its protocol.
pub(in crate::workload) fn read_readiness(score: &mut Reader) -> Option<Probe> {
    read(READINESS, Probe::Tcp, score)
}

fn write(name: &str, probe: Probe, score: &mut Writer) {
    let Some(WorkloadSpec { container, .. }) = score.spec() else {
        return;
    };
    match probe {
        Probe::Http { path, headers } => {
            let mut get = json!({ "path": path, "port": container.port });
            if !headers.is_empty() {
                get["httpHeaders"] = json!(headers);
            }
            score.set(&main(&[name, "httpGet"]), get);
        }
        Probe::Exec { command } => score.set(&main(&[name, "exec", "command"]), command),
        Probe::Tcp | Probe::Grpc | Probe::None => score.lose("its probes are HTTP or a command"),
    }
}

/// The probe called `name`, unless `healthPath` says it all.
fn read(name: &str, if_absent: Probe, score: &mut Reader) -> Option<Probe> {
    let path_of = |probe| main(&[probe, "httpGet", "path"]);
    let exec = main(&[name, "exec"]);
    let has_exec = score.peek(&exec).is_some();
    if score.peek(&main(&[name, "httpGet"])).is_none() {
        if !has_exec {
            return Some(if_absent);
        }
        let command = score.take(&main(&[name, "exec", "command"]));
        return Some(Probe::Exec {
            command: command.unwrap_or_default(),
        });
    }

    if has_exec {
        score.ignore(&exec, "as in score-k8s, httpGet wins");
    }
    if score.peek(&path_of(name)).is_none() {
        score.refuse(&path_of(name), "an HTTP probe needs a path");
    }
    let health_path = plain_probe(score).and_then(|probe| score.peek(&path_of(probe)));
    if !has_headers(score, name) && score.peek(&path_of(name)) == health_path {
        score.ignore(&path_of(name), None);
        return None;
    }
    let headers = score.take(&main(&[name, "httpGet", "httpHeaders"]));
    Some(Probe::Http {
        path: score.take(&path_of(name))?,
        headers: headers.unwrap_or_default(),
    })
}

/// The first probe that a path alone describes.
fn plain_probe(score: &Reader) -> Option<&'static str> {
    let has_path = |probe| score.peek(&main(&[probe, "httpGet", "path"])).is_some();
    BOTH.into_iter()
        .find(|&probe| has_path(probe) && !has_headers(score, probe))
}

fn has_headers(score: &Reader, probe: &str) -> bool {
    let headers = score.peek(&main(&[probe, "httpGet", "httpHeaders"]));
    headers.is_some_and(|headers| *headers != json!([]))
}
