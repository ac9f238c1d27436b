//! The objects that are named after the Workload itself.

use std::collections::BTreeSet;

use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::Route;
use platform_schema::workload::v1beta1::{Probe, Scaling};
use serde_json::{Value, json};

use super::dependencies::{self, Variable};
use super::parts::{Pod, Port, Unit, Volume, peer, selector};
use crate::workload::{Kind, Manifest, Workload};

const DEFAULT_REPLICAS: u8 = 1;
const DEFAULT_CPU_UTILIZATION: u8 = 70;

pub(super) fn render(
    workload: &Workload,
    config: &PlatformConfig,
    callers: &BTreeSet<&str>,
) -> Vec<Manifest> {
    let app = App {
        unit: Unit {
            workload,
            name: workload.name().to_owned(),
            component: None,
        },
        port: Port {
            name: "http",
            number: workload.spec.container.port,
        },
        scaling: workload.spec.scaling.unwrap_or_default(),
        config,
    };

    let account = json!({ "automountServiceAccountToken": false });
    let mut manifests = vec![
        app.unit.manifest(Kind::ServiceAccount, account),
        app.service(),
        app.deployment(),
        app.network_policy(callers),
    ];
    manifests.extend(app.autoscaler());
    manifests.extend(app.disruption_budget());
    if let Some(route) = &workload.spec.route {
        manifests.push(app.route(route));
    }
    manifests
}

struct App<'a> {
    unit: Unit<'a>,
    port: Port,
    scaling: Scaling,
    config: &'a PlatformConfig,
}

impl App<'_> {
    fn service(&self) -> Manifest {
        let mut service = self.unit.service(self.config.service_port, self.port);
        if let Some(extra) = self.unit.workload.spec.extra_service_port
            && extra != self.config.service_port
            && let Some(ports) = service.body["spec"]["ports"].as_array_mut()
        {
            let target = self.port.number;
            ports.push(
                json!({ "name": "extra", "protocol": "TCP", "port": extra, "targetPort": target }),
            );
        }
        service
    }

    fn deployment(&self) -> Manifest {
        let mut spec = self.unit.pod_controller_spec(Pod {
            uid: self.config.run_as_user,
            has_writable_root: false,
            resources: self.config.sizes.of(self.unit.workload.spec.size),
            port: self.port,
            scratch: Volume {
                name: "tmp",
                mount_path: "/tmp",
            },
            container: self.container(),
        });
        spec["template"]["spec"]["serviceAccountName"] = json!(self.unit.name);
        // Under an autoscaler, a count here would undo its work at each apply.
        if self.scaling.min.is_none() {
            spec["replicas"] = self.scaling.replicas.unwrap_or(DEFAULT_REPLICAS).into();
        }
        self.unit.with_spec(Kind::Deployment, spec)
    }

    fn container(&self) -> Value {
        let declared = &self.unit.workload.spec.container;
        let mut container = json!({ "name": "main", "image": declared.image });
        if let Some(mut probe) = self.probe(declared.readiness.as_ref()) {
            probe["periodSeconds"] = 5.into();
            container["readinessProbe"] = probe;
        }
        if let Some(mut probe) = self.probe(declared.liveness.as_ref()) {
            probe["periodSeconds"] = 10.into();
            probe["failureThreshold"] = 3.into();
            container["livenessProbe"] = probe;
        }
        let lists = [
            ("command", json!(declared.command)),
            ("args", json!(declared.args)),
            ("env", self.env()),
        ];
        for (key, list) in lists {
            if list.as_array().is_some_and(|items| !items.is_empty()) {
                container[key] = list;
            }
        }
        container
    }

    /// What a probe does, without its timing: as `declared`, or else by the health path.
    fn probe(&self, declared: Option<&Probe>) -> Option<Value> {
        let by_path = Probe::get(self.unit.workload.spec.container.health_path.clone());
        Some(match declared.unwrap_or(&by_path) {
            Probe::Http { path, headers } => {
                let mut get = json!({ "path": path, "port": self.port.name });
                if !headers.is_empty() {
                    get["httpHeaders"] = json!(headers);
                }
                json!({ "httpGet": get })
            }
            Probe::Tcp => json!({ "tcpSocket": { "port": self.port.name } }),
            Probe::Grpc => json!({ "grpc": { "port": self.port.number } }),
            Probe::Exec { command } => json!({ "exec": { "command": command } }),
            Probe::None => return None,
        })
    }

    /// The author's variables in their order, and then the dependencies'. Those that the author's
    /// refer to come first, since `$(NAME)` expands only what is earlier.
    fn env(&self) -> Value {
        let workload = self.unit.workload;
        let own = &workload.spec.container.env;
        let is_referred_to = |provided: &Variable| {
            let reference = format!("$({})", provided.name);
            own.iter().any(|it| it.value.0.contains(&reference))
        };
        let (mut env, rest): (Vec<_>, Vec<_>) = workload
            .spec
            .dependencies
            .iter()
            .flat_map(|dependency| dependencies::variables(workload, dependency, self.config))
            .partition(is_referred_to);
        env.extend(own.iter().map(|it| Variable::text(&it.name, &it.value.0)));
        env.extend(rest);
        env.iter().map(Variable::to_json).collect()
    }

    fn autoscaler(&self) -> Option<Manifest> {
        let Scaling {
            min,
            max,
            target_cpu_utilization,
            ..
        } = self.scaling;
        let utilization = target_cpu_utilization.unwrap_or(DEFAULT_CPU_UTILIZATION);
        let target = json!({ "type": "Utilization", "averageUtilization": utilization });
        let spec = json!({
            "scaleTargetRef": {
                "apiVersion": Kind::Deployment.api_version(),
                "kind": Kind::Deployment.to_string(),
                "name": self.unit.name,
            },
            "minReplicas": min?,
            "maxReplicas": max?,
            "metrics": [{ "type": "Resource", "resource": { "name": "cpu", "target": target } }],
        });
        Some(self.unit.with_spec(Kind::HorizontalPodAutoscaler, spec))
    }

    fn disruption_budget(&self) -> Option<Manifest> {
        let fewest = self.scaling.replicas.or(self.scaling.min)?;
        // Unlike `minAvailable`, this never stalls the drain of a node.
        let spec = json!({ "maxUnavailable": 1, "selector": selector(&self.unit.name) });
        (fewest >= 2).then(|| self.unit.with_spec(Kind::PodDisruptionBudget, spec))
    }

    fn network_policy(&self, callers: &BTreeSet<&str>) -> Manifest {
        let mut gateway = Vec::new();
        if self.unit.workload.spec.route.is_some() {
            let namespace = &self.config.gateway.dataplane_namespace;
            let labels = json!({ "kubernetes.io/metadata.name": namespace });
            gateway.push(json!({ "namespaceSelector": { "matchLabels": labels } }));
        }
        let callers = callers.iter().copied().map(peer).collect();
        self.unit.network_policy(self.port, [gateway, callers])
    }

    fn route(&self, Route { host, path }: &Route) -> Manifest {
        let PlatformConfig {
            gateway,
            service_port,
            ..
        } = self.config;
        let spec = json!({
            "parentRefs": [{ "name": gateway.name, "namespace": gateway.namespace }],
            "hostnames": [host],
            "rules": [{
                "matches": [{ "path": { "type": "PathPrefix", "value": path } }],
                "backendRefs": [{ "name": self.unit.name, "port": service_port }],
            }],
        });
        self.unit.with_spec(Kind::HttpRoute, spec)
    }
}
