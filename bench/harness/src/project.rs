//! A user's project: its first build, its edit loop, and how generating scales.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::measure::{command, once, pair};
use crate::table::{self, Target};
use crate::{Result, cargo, checkout, release, write};

/// Workload's Score mapping reads the platform's config.
const WORKLOAD_FILES: [&str; 3] = [
    "schema/src/workload",
    "schema/src/platform_config.rs",
    "schema/manifests/workload",
];

/// The config's part for the cloud kinds is empty, since those are left out.
const WORKLOAD_ONLY: &str = "pub mod platform_config;
pub mod workload;

pub mod cloud {
    pub mod config {
        #[derive(Clone, Debug, Default, PartialEq)]
        #[derive(serde::Serialize, serde::Deserialize, kindsmith::Schema)]
        pub struct CloudConfig {}
    }
}

pub fn registry() -> kindsmith::Registry {
    kindsmith::Registry::new()
        .resource::<workload::v1alpha1::WorkloadSpec>()
        .resource::<workload::v1beta1::WorkloadSpec>()
}
";

/// Without the shared library, so that a copy of the program runs on its own.
const STANDALONE_MAIN: &str = "fn main() -> std::process::ExitCode {
    kindsmith_generate::main(schema::registry())
}
";

pub(crate) fn run(directory: &Path) -> Result {
    let ours = directory.join("ours");
    let peer = directory.join("peer");

    let mut init = command(
        directory,
        release(".", "kindsmith-cli", "kindsmith")?,
        &["init", "ours", "--path"],
    );
    init.arg(checkout("."));
    once(init)?;
    for path in WORKLOAD_FILES {
        copy(&checkout(path), &ours.join(path))?;
    }
    write(&ours.join("schema/src/lib.rs"), WORKLOAD_ONLY)?;
    copy(&checkout("bench/kube-rs"), &peer)?;

    first_build(&ours, &peer)?;
    edit_loop(&ours, &peer)?;
    scaling(&ours)
}

fn first_build(ours: &Path, peer: &Path) -> Result {
    once(cargo(ours, &["fetch"]))?;
    once(cargo(peer, &["fetch"]))?;
    let ours = once(generate(ours))?;
    let peer = once(cargo(peer, &["run"]))?;
    table::row(
        "First build of a project, CPU",
        ours.cpu,
        "kube-rs",
        peer.cpu,
        Target::Within(1.0),
    );
    Ok(())
}

fn edit_loop(ours: &Path, peer: &Path) -> Result {
    let mut edit_ours = editor(&ours.join("schema/src/workload/v1beta1.rs"), "10..=")?;
    let mut edit_peer = editor(&peer.join("src/v1beta1.rs"), "min = 10, max = ")?;
    let [ours, peer] = pair(
        9,
        || edit_ours().map(|()| generate(ours)),
        || edit_peer().map(|()| cargo(peer, &["run"])),
    )?;
    let work = "Change a bound, then generate, CPU";
    table::row(work, ours.cpu, "kube-rs", peer.cpu, Target::Within(2.0));
    Ok(())
}

/// Gives a function that lowers the bound of 95 after `lead` in the file by one more on each call.
fn editor(path: &Path, lead: &'static str) -> Result<impl FnMut() -> Result + use<>> {
    let path = path.to_owned();
    let text = fs::read_to_string(&path)?;
    let original = format!("{lead}95");
    if !text.contains(&original) {
        return Err("the bound to edit is gone".into());
    }

    let mut bound = 95;
    Ok(move || {
        bound -= 1;
        write(
            &path,
            &text.replacen(&original, &format!("{lead}{bound}"), 1),
        )
    })
}

/// Each run of the generator writes all its files anew. Compiling it is not timed.
fn scaling(project: &Path) -> Result {
    write(&project.join("xtask/src/main.rs"), STANDALONE_MAIN)?;
    for count in [20, 200] {
        write(&project.join("schema/src/lib.rs"), &kinds(count))?;
        once(cargo(project, &["build", "-p", "xtask"]))?;
        fs::copy(
            project.join("target/debug/xtask"),
            project.join(format!("xtask-{count}")),
        )?;
    }
    let generate = |program| {
        // This fails if the run before wrote somewhere else.
        fs::remove_dir_all(project.join("generated"))?;
        let mut xtask = command(project, project.join(program), &["generate"]);
        // Otherwise it inherits the harness's, and takes that workspace for its own.
        xtask.env("CARGO_MANIFEST_DIR", project.join("xtask"));
        Ok(xtask)
    };
    let [large, small] = pair(3, || generate("xtask-200"), || generate("xtask-20"))?;
    table::row(
        "Generate 200 kinds, CPU",
        large.cpu,
        "20",
        small.cpu,
        Target::Within(12.0),
    );
    Ok(())
}

/// The source of a schema crate with `count` kinds.
fn kinds(count: usize) -> String {
    let kind = |n| {
        format!(
            r#"
/// A kind.
#[derive(serde::Serialize, serde::Deserialize, kindsmith::Schema, kindsmith::Resource)]
#[resource(group = "example.com", version = "v1", kind = "Kind{n}", plural = "kind{n}s")]
pub struct Kind{n}Spec {{
    /// A name.
    #[schema(length = ..=63, pattern = "^[a-z]{{1,{n}}}$", example = "a")]
    pub name: String,
    /// A number.
    #[rule("self <= {n}", message = "too many")]
    pub replicas: u8,
}}
"#
        )
    };
    let registered: String = (1..=count)
        .map(|n| format!(".resource::<Kind{n}Spec>()"))
        .collect();
    let registry = format!(
        "pub fn registry() -> kindsmith::Registry {{ kindsmith::Registry::new(){registered} }}"
    );
    (1..=count).map(kind).chain([registry]).collect()
}

fn generate(project: &Path) -> Command {
    cargo(project, &["xtask", "generate"])
}

fn copy(from: &Path, to: &Path) -> Result {
    if from.is_file() {
        return write(to, &fs::read_to_string(from)?);
    }
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        if name != "target" {
            copy(&from.join(&name), &to.join(&name))?;
        }
    }
    Ok(())
}
