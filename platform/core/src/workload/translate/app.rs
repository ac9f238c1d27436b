//! The objects that are named after the Workload itself.

use std::collections::BTreeSet;

use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::Route;
use platform_schema::workload::v1beta1::Scaling;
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
        app.unit.service(config.service_port, app.port),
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
        let get = json!({ "path": declared.health_path, "port": self.port.name });
        let mut container = json!({
            "name": "main",
            "image": declared.image,
            "readinessProbe": { "httpGet": get, "periodSeconds": 5 },
            "livenessProbe": { "httpGet": get, "periodSeconds": 10, "failureThreshold": 3 },
        });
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

    fn env(&self) -> Value {
        let workload = self.unit.workload;
        let own = workload.spec.container.env.iter();
        let mut env: Vec<_> = own
            .map(|variable| Variable::text(&variable.name, &variable.value.0))
            .collect();
        env.sort_by(|a, b| a.name.cmp(&b.name));
        for dependency in &workload.spec.dependencies {
            env.extend(dependencies::variables(
                workload.name(),
                dependency,
                self.config,
            ));
        }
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
