//! What every reconcile shares.

use kube::Client;
use platform::workload::Translator;

use super::known::Known;

pub(super) struct Context {
    pub(super) client: Client,
    pub(super) translator: Translator,
    pub(super) known: Known,
}
