//! Gates and channels.

use kindsmith::{Channel, Registry, Resource, Schema};
use kindsmith_tests::{generated, yaml};
use kindsmith_validate::Validator;
use kindsmith_validate::compat::{self, Grade};
use serde::{Deserialize, Serialize};

use crate::{file, thing};

/// A pool.
#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "example.com", version = "v1", kind = "Pool", plural = "pools")]
#[schema(exactly_one_of = [image, snapshot, clone], at("retry.jitter", range = ..=50))]
#[rule(
    "!has(self.spot) || self.spot < 9",
    message = "too many",
    gate = "Spot"
)]
struct Pool {
    /// From an image.
    image: Option<String>,
    /// From a snapshot.
    snapshot: Option<String>,
    /// From another pool.
    #[schema(gate = "Clone")]
    clone: Option<String>,
    /// How many may be taken away.
    #[schema(gate = "Spot")]
    #[column]
    spot: Option<u8>,
    /// Its disk.
    disk: Option<Disk>,
    /// How it retries.
    #[serde(default)]
    retry: Retry,
}

#[derive(Serialize, Deserialize, Schema)]
#[serde(tag = "type")]
enum Disk {
    /// On the machine.
    Local,
    /// Elsewhere.
    Remote {
        /// Its server.
        host: String,
    },
    /// Shared.
    #[schema(gate = "Clone")]
    Shared {
        /// Its owner.
        owner: String,
    },
}

#[derive(Default, Serialize, Deserialize, Schema)]
struct Retry {
    /// How often.
    count: u8,
    /// By how many percent the delay varies.
    #[serde(default)]
    #[schema(gate = "Spot")]
    jitter: u8,
}

fn registry() -> Registry {
    Registry::new()
        .resource::<Pool>()
        .channel(Channel::new("preview").gate("Spot"))
        .channel(Channel::new("experimental").gate("Spot").gate("Clone"))
}

#[test]
fn each_channel_accepts_what_its_gates_let_through() {
    let validators = ["", "channels/preview/", "channels/experimental/"]
        .map(|folder| file(&registry(), &format!("{folder}crds/")))
        .map(|crd| Validator::from_crd("crd.yaml", crd).unwrap());
    for (spec, expected) in [
        ("image: a", [true, true, true]),
        ("disk: {type: Local}", [false, false, false]),
        (
            "image: a, spot: 1, retry: {count: 1, jitter: 5}",
            [false, true, true],
        ),
        ("image: a, spot: 9", [false, false, false]),
        (
            "image: a, retry: {count: 1, jitter: 51}",
            [false, false, false],
        ),
        ("clone: a", [false, false, true]),
        ("clone: a, image: a", [false, false, false]),
        (
            "image: a, disk: {type: Shared, owner: a}",
            [false, false, true],
        ),
    ] {
        let head = "apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: a}";
        let object = yaml(&format!("{head}\nspec: {{{spec}}}"));
        let accepts = |it: &Validator| it.create(object.clone()).is_valid();
        assert_eq!(validators.each_ref().map(accepts), expected, "{spec}");
    }
    let own = Validator::of::<Pool>().unwrap();
    assert_eq!(
        own.definition().spec.versions,
        validators[0].definition().spec.versions
    );
}

#[test]
fn only_channels_and_the_reference_show_what_is_gated() {
    let files = generated(&registry(), "");
    let showing = files.iter().filter(|(_, text)| text.contains("Shared"));
    let paths: Vec<_> = showing.map(|(path, _)| path).collect();
    let expected = [
        "channels/experimental/crds/example.com_pools.yaml",
        "channels/experimental/jsonschema/all.json",
        "channels/experimental/jsonschema/example.com/pool_v1.json",
        "docs/example.com_pools.md",
    ];
    assert_eq!(paths, expected);

    let page = file(&registry(), "docs/example.com_pools.md");
    insta::assert_snapshot!(page[page.find("### Fields").unwrap()..]);
}

#[test]
fn a_promotion_is_safe() {
    let api = registry().build();
    for channel in api.channels() {
        let compared = compat::compare(&api.kinds, channel.kinds);
        let changes = &compared[0].changes;
        let others: Vec<_> = changes
            .iter()
            .filter(|it| it.grade != Grade::Safe)
            .collect();
        assert!(!changes.is_empty() && others.is_empty(), "{others:#?}");
    }
}

/// Each error with its hint, when the channel `next` opens the gate `New`.
fn errors(registry: Registry) -> Vec<String> {
    let registry = registry.channel(Channel::new("next").gate("New"));
    let generated = kindsmith_generate::generate(&registry);
    let errors = generated.diagnostics().filter(|found| found.is_error());
    let shown = errors.map(|it| format!("{} ({})", it.message, it.hint.as_ref().unwrap()));
    shown.collect()
}

#[test]
fn mistakes_with_gates_say_what_to_write() {
    let standard_rule = thing!(
        #[rule("!has(self.new)")]
        struct {
            #[schema(gate = "New")]
            new: Option<u8>,
        }
    );
    let required = thing!(struct {
        #[schema(gate = "New")]
        new: u8,
    });
    let misspelt = thing!(struct {
        #[schema(gate = "Nwe")]
        new: Option<u8>,
    });
    let no_variant = thing!(
        enum {
            #[schema(gate = "New")]
            New {},
        }
    );
    let all = [standard_rule, required, misspelt, no_variant].map(errors);
    insta::assert_snapshot!(all.map(|errors| errors.join("\n")).join("\n\n"));
}
