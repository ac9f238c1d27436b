//! What a registry declares.
#![expect(deprecated, reason = "the methods that replace two fields read them")]

use crate::diagnostic::Diagnostic;
use crate::model::{Definition, Node};
use crate::operator::Declarations;

/// What a [`Registry`](crate::Registry) declares.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Api {
    /// A definition for each kind, by group and kind, without what has a gate. Versions are in the
    /// order of registration.
    pub kinds: Vec<Definition>,
    /// The schema of each settings file, with its name.
    #[deprecated(note = "use the method `settings`")]
    pub settings: Vec<(&'static str, Node)>,
    /// Each environment's name, with all of `kinds` as they are there.
    #[deprecated(note = "use the method `environments`")]
    pub environments: Vec<(&'static str, Vec<Definition>)>,
    /// The roles, admission webhooks and packages.
    pub operator: Declarations,
    /// What is wrong with the declarations. With an error, the schemas are incomplete.
    pub diagnostics: Vec<Diagnostic>,
    channels: Vec<(String, Vec<Definition>)>,
    /// `None` if nothing has a gate.
    with_all_gates: Option<Vec<Definition>>,
}

/// The kinds of one [`Channel`](crate::Channel).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ChannelKinds<'a> {
    /// The channel's name.
    pub name: &'a str,
    /// Every kind as it is there, in the order of [`Api::kinds`].
    pub kinds: &'a [Definition],
}

/// A registered settings file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SettingsSchema<'a> {
    /// The name that it was registered under.
    pub name: &'a str,
    /// Its schema.
    pub root: &'a Node,
}

/// The kinds of one [`Environment`](crate::Environment).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NarrowedKinds<'a> {
    /// The environment's name.
    pub name: &'a str,
    /// Every kind as it is there, in the order of [`Api::kinds`].
    pub kinds: &'a [Definition],
}

impl Api {
    /// The settings files, in the order of registration.
    pub fn settings(&self) -> impl Iterator<Item = SettingsSchema<'_>> {
        let settings = self.settings.iter();
        settings.map(|(name, root)| SettingsSchema { name, root })
    }

    /// The environments, in the order of registration.
    pub fn environments(&self) -> impl Iterator<Item = NarrowedKinds<'_>> {
        let environments = self.environments.iter();
        environments.map(|(name, kinds)| NarrowedKinds { name, kinds })
    }

    /// The channels, in the order of registration.
    pub fn channels(&self) -> impl Iterator<Item = ChannelKinds<'_>> {
        let channels = self.channels.iter();
        channels.map(|(name, kinds)| ChannelKinds { name, kinds })
    }

    /// The [`kinds`](Self::kinds) as their Rust types have them, with every gate open.
    pub fn kinds_with_all_gates(&self) -> &[Definition] {
        self.with_all_gates.as_deref().unwrap_or(&self.kinds)
    }

    pub(super) fn add_channel(&mut self, name: &str, kinds: Vec<Definition>) {
        self.channels.push((name.to_owned(), kinds));
    }

    pub(super) fn set_kinds_with_all_gates(&mut self, kinds: Vec<Definition>) {
        self.with_all_gates = Some(kinds);
    }

    pub(super) fn add_settings(&mut self, name: &'static str, root: Node) {
        self.settings.push((name, root));
    }

    pub(super) fn add_environment(&mut self, name: &'static str, kinds: Vec<Definition>) {
        self.environments.push((name, kinds));
    }
}
