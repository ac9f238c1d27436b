//! Tells the reference which fields, values and rules only some channels have.

use kindsmith::model::{Definition, Node};
use kindsmith_contract::words::code;

use crate::checked::{CheckedApi, KindVersion};

/// The schema of `version` with every gate open. The doc comment of each gated field and value,
/// and the message of each gated rule, starts with its gate and channels.
pub(super) fn marked_schema(api: &CheckedApi, version: &KindVersion) -> Node {
    let mut whole = root_in(api.with_all_gates.iter(), version)
        .unwrap_or(version.root)
        .clone();
    let in_channels = api.channels().map(|channel| {
        let definitions = channel.api.kinds().map(|kind| kind.definition);
        (channel.name, root_in(definitions, version))
    });
    let counterparts = Counterparts {
        standard: version.root,
        channels: in_channels.collect(),
    };
    if api.channels().next().is_some() {
        mark(&mut whole, &counterparts);
    }
    whole
}

fn root_in<'a>(
    mut kinds: impl Iterator<Item = &'a Definition>,
    version: &KindVersion,
) -> Option<&'a Node> {
    let kind = kinds.find(|kind| kind.metadata.name == version.definition.metadata.name)?;
    kind.version(&version.version.name)?.schema.as_ref()
}

/// One place of a schema as the standard definition and each channel have it.
struct Counterparts<'a> {
    standard: &'a Node,
    channels: Vec<(&'a str, Option<&'a Node>)>,
}

impl<'a> Counterparts<'a> {
    /// The same for a place inside this one, unless the standard definition lacks it.
    fn inside(&self, step: impl Fn(&'a Node) -> Option<&'a Node>) -> Option<Self> {
        let channels = self.channels.iter();
        Some(Self {
            standard: step(self.standard)?,
            channels: Vec::from_iter(channels.map(|&(name, node)| (name, node.and_then(&step)))),
        })
    }

    /// Such as "**Gate `Spot`, only in `experimental`.**", for what a node `has`.
    fn label(&self, gate: Option<&str>, has: impl Fn(&Node) -> bool) -> String {
        let having = self.channels.iter().filter(|(_, it)| it.is_some_and(&has));
        let names: Vec<_> = having.map(|(name, _)| code(name)).collect();
        let gate = gate.map_or("Gated".to_owned(), |gate| format!("Gate {}", code(gate)));
        match names[..] {
            [] => format!("**{gate}, in no channel.**"),
            _ => format!("**{gate}, only in {}.**", names.join(", ")),
        }
    }
}

fn mark(node: &mut Node, counterparts: &Counterparts) {
    mark_rules(node, counterparts);
    for note in &mut node.notes.values {
        let has_value = |node: &Node| node.allowed.iter().any(|value| *value == note.value);
        if !has_value(counterparts.standard) {
            let label = counterparts.label(note.gate.as_deref(), has_value);
            prepend(&label, &mut note.doc);
        }
    }
    for (name, field) in &mut node.properties {
        match counterparts.inside(|node| node.properties.get(name)) {
            Some(inner) => mark(field, &inner),
            None => {
                let has_field = |node: &Node| node.properties.contains_key(name);
                let label = counterparts.label(field.notes.gate.as_deref(), has_field);
                prepend(&label, &mut field.notes.doc);
            }
        }
    }
    if let Some(element) = node.element_mut()
        && let Some(inner) = counterparts.inside(Node::element)
    {
        mark(element, &inner);
    }
}

/// The derive writes the rules of enums and choices anew for each channel, so both forms are shown.
fn mark_rules(node: &mut Node, counterparts: &Counterparts) {
    let standard = &counterparts.standard.rules;
    let mut gated = std::mem::replace(&mut node.rules, standard.clone());
    gated.retain(|rule| !standard.contains(rule));
    for mut rule in gated {
        let has_rule = |node: &Node| node.rules.contains(&rule);
        let label = counterparts.label(rule.notes.gate.as_deref(), has_rule);
        prepend(&label, &mut rule.message);
        node.rules.push(rule);
    }
}

fn prepend(label: &str, text: &mut Option<String>) {
    let whole = format!("{label} {}", text.as_deref().unwrap_or_default());
    *text = Some(whole.trim_end().to_owned());
}
