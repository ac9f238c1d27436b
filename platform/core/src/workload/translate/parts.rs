//! What a Workload's own objects and those of its dependencies have in common.

use platform_schema::platform_config::Resources;
use serde_json::{Value, json};

use crate::workload::accessors::namespace;
use crate::workload::{Kind, Manifest, Workload, label};

/// The objects that share one name, and so one set of pods.
pub(super) struct Unit<'a> {
    pub(super) workload: &'a Workload,
    pub(super) name: String,
    /// What it is for, if it is a dependency.
    pub(super) component: Option<&'static str>,
}

/// A pod with one hardened container and one scratch volume.
pub(super) struct Pod<'a> {
    pub(super) uid: i32,
    pub(super) has_writable_root: bool,
    pub(super) resources: &'a Resources,
    pub(super) port: Port,
    pub(super) scratch: Volume,
    /// The container's name, image, probes and so on.
    pub(super) container: Value,
}

/// An `emptyDir` volume.
pub(super) struct Volume {
    pub(super) name: &'static str,
    pub(super) mount_path: &'static str,
}

/// The TCP port that a container listens on.
#[derive(Clone, Copy)]
pub(super) struct Port {
    pub(super) name: &'static str,
    pub(super) number: u16,
}

impl Unit<'_> {
    /// An object of `kind` with `fields` beside its metadata.
    pub(super) fn manifest(&self, kind: Kind, mut fields: Value) -> Manifest {
        let namespace = namespace(self.workload);
        fields["apiVersion"] = kind.api_version().into();
        fields["kind"] = kind.to_string().into();
        fields["metadata"] =
            json!({ "name": self.name, "namespace": namespace, "labels": self.labels() });
        Manifest {
            kind,
            namespace: namespace.to_owned(),
            name: self.name.clone(),
            body: fields,
        }
    }

    pub(super) fn with_spec(&self, kind: Kind, spec: Value) -> Manifest {
        self.manifest(kind, [("spec", spec)].into_iter().collect())
    }

    pub(super) fn service(&self, number: u16, target: Port) -> Manifest {
        let port = json!({
            "name": target.name,
            "protocol": "TCP",
            "port": number,
            "targetPort": target.number,
        });
        let spec = json!({ "selector": { label::NAME: self.name }, "ports": [port] });
        self.with_spec(Kind::Service, spec)
    }

    /// Admits each list of `peers` to `port`, and nothing else.
    pub(super) fn network_policy(
        &self,
        port: Port,
        peers: impl IntoIterator<Item = Vec<Value>>,
    ) -> Manifest {
        // A rule with an empty `from` would admit everyone.
        let ports = json!([{ "protocol": "TCP", "port": port.number }]);
        let rules: Vec<_> = peers
            .into_iter()
            .filter(|from| !from.is_empty())
            .map(|from| json!({ "from": from, "ports": ports }))
            .collect();

        let mut spec = json!({ "podSelector": selector(&self.name), "policyTypes": ["Ingress"] });
        // The server drops an empty list, which GitOps would then show as a difference for ever.
        if !rules.is_empty() {
            spec["ingress"] = rules.into();
        }
        self.with_spec(Kind::NetworkPolicy, spec)
    }

    /// The `selector` and `template` of a Deployment or a StatefulSet.
    pub(super) fn pod_controller_spec(&self, pod: Pod<'_>) -> Value {
        let Pod {
            uid,
            has_writable_root,
            resources,
            port,
            scratch,
            mut container,
        } = pod;
        container["ports"] =
            json!([{ "name": port.name, "protocol": "TCP", "containerPort": port.number }]);
        container["resources"] = json!({
            "requests": {
                "cpu": resources.cpu_request.to_string(),
                "memory": resources.memory_request.to_string(),
            },
            "limits": { "memory": resources.memory_limit.to_string() },
        });
        container["securityContext"] = json!({
            "allowPrivilegeEscalation": false,
            "readOnlyRootFilesystem": !has_writable_root,
            "capabilities": { "drop": ["ALL"] },
        });
        container["volumeMounts"] =
            json!([{ "name": scratch.name, "mountPath": scratch.mount_path }]);

        let spec = json!({
            "automountServiceAccountToken": false,
            "securityContext": {
                "runAsNonRoot": true,
                "runAsUser": uid,
                "runAsGroup": uid,
                "fsGroup": uid,
                "seccompProfile": { "type": "RuntimeDefault" },
            },
            "containers": [container],
            "volumes": [{ "name": scratch.name, "emptyDir": {} }],
        });
        json!({
            "selector": selector(&self.name),
            "template": { "metadata": { "labels": self.labels() }, "spec": spec },
        })
    }

    fn labels(&self) -> Value {
        let always = [
            (label::NAME, self.name.as_str()),
            (label::MANAGED_BY, label::MANAGER),
            (label::OWNER, &self.workload.spec.owner),
            (label::WORKLOAD, self.workload.name()),
        ];
        let component = self.component.map(|name| (label::COMPONENT, name));
        always.into_iter().chain(component).collect()
    }
}

/// Selects the pods of the unit called `name`.
pub(super) fn selector(name: &str) -> Value {
    json!({ "matchLabels": { label::NAME: name } })
}

/// The pods of the unit called `name`, as a peer in a network policy.
pub(super) fn peer(name: &str) -> Value {
    json!({ "podSelector": selector(name) })
}
