//! Channels: the same kinds, with some gates open.

use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::gates::{GateUse, OpenGates};
use crate::operator::caller;

/// The kinds with some [gates](macro@crate::Schema#gates) open, which become `channels/<name>/`.
///
/// Everything else that is generated has all gates closed.
///
/// ```
/// # use kindsmith::{Channel, Registry, Resource, Schema};
/// # use serde::{Deserialize, Serialize};
/// /// A pool of machines.
/// #[derive(Serialize, Deserialize, Schema, Resource)]
/// #[resource(group = "example.com", version = "v1", kind = "Pool", plural = "pools")]
/// struct PoolSpec {
///     /// Whether its machines may be taken away.
///     #[schema(gate = "Spot")]
///     spot: Option<bool>,
/// }
///
/// let experimental = Channel::new("experimental").gate("Spot");
/// let api = Registry::new().resource::<PoolSpec>().channel(experimental).build();
/// assert_ne!(api.channels().next().unwrap().kinds, api.kinds);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Channel {
    pub(super) name: String,
    gates: Vec<GateUse>,
}

impl Channel {
    /// A channel that opens no gate yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            gates: Vec::new(),
        }
    }

    /// Opens the gate `name`.
    #[track_caller]
    pub fn gate(mut self, name: impl Into<String>) -> Self {
        self.gates.push(GateUse {
            gate: name.into(),
            site: Some(caller()),
        });
        self
    }

    pub(super) fn open_gates(&self) -> OpenGates {
        OpenGates::Only(self.gates.iter().map(|used| used.gate.clone()).collect())
    }
}

/// Reports each gate that only the types name, or only the `channels`.
pub(super) fn check_gates(channels: &[Channel], in_types: &[GateUse]) -> Vec<Diagnostic> {
    let channel_gates = channels.iter().flat_map(|channel| &channel.gates);
    let in_channels: Vec<_> = channel_gates.cloned().collect();
    let mut found = unmatched(
        in_types,
        &in_channels,
        "no channel opens",
        "add it to a `Channel` of the registry",
    );
    found.extend(unmatched(
        &in_channels,
        in_types,
        "no field, variant or rule has",
        "remove it from the channel",
    ));
    found
}

fn unmatched(uses: &[GateUse], others: &[GateUse], lack: &str, fix: &str) -> Vec<Diagnostic> {
    let known = || others.iter().map(|other| other.gate.as_str());
    let unknown = uses.iter().filter(|used| known().all(|it| it != used.gate));
    let finding = |GateUse { gate, site }: &GateUse| {
        let hint = did_you_mean(gate, known()).unwrap_or_else(|| fix.to_owned());
        Diagnostic::new(Code::UnmatchedGate, format!("{lack} the gate `{gate}`"))
            .hint(hint)
            .located(site.clone())
    };
    unknown.map(finding).collect()
}
