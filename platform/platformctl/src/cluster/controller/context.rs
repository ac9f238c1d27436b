//! What every reconcile shares.

use kindsmith_kube::StatusWriter;
use kube::Client;
use platform::workload::Translator;

use super::known::Known;

pub(super) struct Context {
    pub(super) client: Client,
    pub(super) status: StatusWriter,
    pub(super) translator: Translator,
    pub(super) known: Known,
}
