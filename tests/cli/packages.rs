//! The packages that `cargo package` makes hold all that the command needs.
#![allow(
    clippy::unwrap_used,
    reason = "a test's helper fails its test by panicking"
)]

use std::fs;
use std::process::Command;

use kindsmith_tests::{Scratch, workspace};

use crate::crd;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[test]
#[ignore = "builds a workspace: cargo xtask e2e"]
fn the_command_built_from_its_packages_works_outside_the_checkout() {
    let scratch = Scratch::wait_for_turn();
    let run = |program: &str, arguments: &[&str]| {
        let output = Command::new(program)
            .args(arguments)
            .current_dir(scratch.path())
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{program} {arguments:?}: {output:?}"
        );
        String::from_utf8(output.stdout).unwrap()
    };
    let manifest = workspace().join("Cargo.toml").display().to_string();
    let metadata = run(
        env!("CARGO"),
        &[
            "metadata",
            "--no-deps",
            "--format-version=1",
            "--manifest-path",
            &manifest,
        ],
    );
    let metadata: serde_json::Value = serde_json::from_str(&metadata).unwrap();
    let published = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|package| package["publish"].is_null());
    let names: Vec<_> = published
        .map(|package| package["name"].as_str().unwrap())
        .collect();

    let mut arguments = vec![
        "package",
        "--no-verify",
        "--allow-dirty",
        "--target-dir=out",
        "--manifest-path",
        &manifest,
    ];
    arguments.extend(names.iter().flat_map(|&name| ["--package", name]));
    run(env!("CARGO"), &arguments);
    let mut patches = String::new();
    for name in &names {
        // Without their packaged times, or Cargo would take an earlier build for fresh.
        run(
            "tar",
            &["-xmf", &format!("out/package/{name}-{VERSION}.crate")],
        );
        patches += &format!("{name} = {{ path = \"{name}-{VERSION}\" }}\n");
    }
    let root = format!(
        "[workspace]\nresolver = \"3\"\nmembers = [\"kindsmith-cli-{VERSION}\"]\n[patch.crates-io]\n{patches}"
    );
    fs::write(scratch.path().join("Cargo.toml"), root).unwrap();
    fs::write(scratch.path().join("kiln.yaml"), crd("type: object")).unwrap();

    let kindsmith = |arguments: &str| {
        scratch.cargo(&format!(
            "run --quiet --package kindsmith-cli -- {arguments}"
        ))
    };
    assert!(kindsmith("lint kiln.yaml").contains("1 valid"));
    kindsmith("init api");
    let made = fs::read_to_string(scratch.path().join("api/Cargo.toml")).unwrap();
    assert!(
        made.contains(&format!("kindsmith = \"{VERSION}\"")),
        "{made}"
    );
}
