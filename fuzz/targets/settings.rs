//! Reads a text as settings, as acknowledgements, and each of its words as the value of a flag.
#![no_main]

use kindsmith::diagnostic::{Level, Levels};
use kindsmith_config::Layers;
use kindsmith_settings::{SettingsFile, Skip};
use kindsmith_validate::Kubernetes;
use kindsmith_validate::compat::Acknowledgements;
use libfuzzer_sys::fuzz_target;

fuzz_target!(|text: &str| {
    let (first, second) = text.split_once("---\n").unwrap_or((text, ""));
    let layers = Layers::new()
        .text("first.yaml", first)
        .text("second.yaml", second);
    _ = layers.read::<SettingsFile>();
    _ = Acknowledgements::read("acknowledged.yaml", text);

    for word in text
        .split(|c: char| c.is_whitespace() || "[],\"".contains(c))
        .take(32)
    {
        _ = (
            word.parse::<Skip>(),
            Levels::default().set(word, Level::Deny),
        );
        if let Ok(releases) = word.parse::<Kubernetes>() {
            assert_eq!(releases.to_string().parse().ok(), Some(releases));
        }
    }
});
