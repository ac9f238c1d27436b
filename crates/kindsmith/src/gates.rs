//! Gates: fields, variants and rules that only some channels have.
//!
//! The derives run once for each channel and leave out what is behind a closed gate, so the rules
//! that they write for enums and choices fit what is left.

use std::cell::RefCell;

use crate::diagnostic::Location;

/// The gates that are open in one run of the derives.
#[derive(Clone, Debug, Default)]
pub enum OpenGates {
    /// The type as Rust has it.
    #[default]
    All,
    /// Those with these names.
    Only(Vec<String>),
}

impl OpenGates {
    pub(crate) const NONE: Self = Self::Only(Vec::new());

    fn contains(&self, gate: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only(open) => open.iter().any(|name| name == gate),
        }
    }
}

/// One `gate = "..."` in the types.
#[derive(Clone, Debug)]
pub(crate) struct GateUse {
    pub(crate) gate: String,
    pub(crate) site: Option<Location>,
}

/// A field that one run of the derives left out.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct ClosedField {
    /// Its name on the wire.
    pub name: String,
    pub gate: String,
}

/// The open gates of one run, and the gates that it has met.
#[derive(Debug, Default)]
pub(crate) struct Gates {
    open: OpenGates,
    pub(crate) uses: RefCell<Vec<GateUse>>,
    pub(crate) closed_fields: RefCell<Vec<ClosedField>>,
}

impl Gates {
    pub(crate) fn new(open: OpenGates) -> Self {
        Self {
            open,
            ..Self::default()
        }
    }

    /// Whether this run keeps what is declared at `site` with `gate`.
    pub(crate) fn admit(&self, gate: Option<&str>, site: Option<&Location>) -> bool {
        let Some(gate) = gate else { return true };
        self.uses.borrow_mut().push(GateUse {
            gate: gate.to_owned(),
            site: site.cloned(),
        });
        self.open.contains(gate)
    }

    /// Whether this run has left something out. Then a name that leads to nothing is no mistake:
    /// the run with all gates open reports those that are.
    pub(crate) fn any_closed(&self) -> bool {
        let uses = self.uses.borrow();
        uses.iter().any(|used| !self.open.contains(&used.gate))
    }
}
