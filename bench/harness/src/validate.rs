//! `kindsmith validate`: throughput, use of cores, scaling and start-up.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::go::{Kubeconform, write_schemas};
use crate::manifests::{Manifests, Style};
use crate::measure::{command, median, on_cores, once, pair};
use crate::table::{self, Target};
use crate::{Checkouts, Result, kindsmith, release, server};

const MANY: usize = 20_000;

pub(crate) fn run(directory: &Path, checkouts: &Checkouts) -> Result {
    let bench = Bench::new(directory)?;
    for (file, count) in [
        ("one.yaml", 1),
        ("many.yaml", MANY),
        ("tenfold.yaml", 10 * MANY),
    ] {
        bench
            .manifests
            .write_stream(&directory.join(file), count, Style::Block)?;
    }
    bench.manifests.write_tree(&directory.join("tree"), MANY)?;
    bench.throughput()?;
    bench.beside_go(checkouts)?;
    bench.styles()?;
    bench.cores("one file", "many.yaml")?;
    bench.cores("20,000 files", "tree")?;
    bench.scaling()?;
    bench.cold_start()
}

pub(crate) fn beside_a_server(directory: &Path) -> Result {
    let bench = Bench::new(directory)?;
    let manifests = &bench.manifests;
    manifests.write_stream(&directory.join("many.yaml"), MANY, Style::Block)?;
    let server = server::dry_run(&env::var("KINDSMITH_E2E_URL")?, manifests)?;
    let runs = (0..7).map(|_| once(bench.ours("many.yaml", "text")));
    let each = median(&runs.collect::<Result<Vec<_>>>()?).cpu / MANY as f64;
    let work = format!("Validate one {} of 20,000, CPU", manifests.kind);
    table::row(&work, each, "a dry run", server, Target::Faster(45.0));
    Ok(())
}

struct Bench<'a> {
    directory: &'a Path,
    manifests: Manifests,
    kindsmith: PathBuf,
    peer: PathBuf,
}

impl<'a> Bench<'a> {
    fn new(directory: &'a Path) -> Result<Self> {
        Ok(Self {
            directory,
            manifests: Manifests::find()?,
            kindsmith: kindsmith()?,
            peer: release("bench", "peer-validator", "peer-validator")?,
        })
    }

    fn throughput(&self) -> Result {
        let [ours, peer] = pair(
            7,
            || Ok(self.ours("many.yaml", "text")),
            || Ok(self.peer("many.yaml")),
        )?;
        let work = format!("Validate 20,000 {}s, CPU", self.manifests.kind);
        table::row(
            &work,
            ours.cpu,
            "Rust crates",
            peer.cpu,
            Target::Faster(6.0),
        );
        Ok(())
    }

    fn beside_go(&self, checkouts: &Checkouts) -> Result {
        let schemas = self.directory.join("schemas");
        write_schemas(&self.manifests.crd, &schemas)?;
        let ours = || Ok(self.ours("many.yaml", "text"));
        let work = "The same 20,000, CPU";

        let kubeconform = Kubeconform::install()?;
        let [own, peer] = pair(7, ours, || {
            let mut peer = kubeconform.command(self.directory, &[&schemas]);
            peer.arg("many.yaml");
            Ok(peer)
        })?;
        table::row(work, own.cpu, "kubeconform", peer.cpu, Target::Faster(10.0));

        if checkouts.flux_schema.is_none() {
            table::unmeasured(work, "flux-schema needs `--flux-schema`");
            return Ok(());
        }
        let arguments = ["validate", "--schema-location=schemas", "many.yaml"];
        let [own, peer] = pair(3, ours, || {
            Ok(command(self.directory, "flux-schema", &arguments))
        })?;
        table::row(work, own.cpu, "flux-schema", peer.cpu, Target::Faster(60.0));
        Ok(())
    }

    fn styles(&self) -> Result {
        for (name, style) in [
            ("with CRLF", Style::Crlf),
            ("with flow collections", Style::Flow),
            ("as JSON", Style::Json),
        ] {
            let file = self.directory.join("styled.yaml");
            self.manifests.write_stream(&file, MANY, style)?;
            let [styled, block] = pair(
                7,
                || Ok(self.ours("styled.yaml", "text")),
                || Ok(self.ours("many.yaml", "text")),
            )?;
            let work = format!("The same {name}, CPU");
            table::row(
                &work,
                styled.cpu,
                "block YAML",
                block.cpu,
                Target::Within(1.3),
            );
        }
        Ok(())
    }

    fn cores(&self, layout: &str, input: &str) -> Result {
        let pinned = |cores, format| on_cores(cores, &self.ours(input, format));
        let [two, one] = pair(9, || Ok(pinned(2, "text")), || Ok(pinned(1, "text")))?;
        if pinned(2, "json").output()?.stdout != pinned(1, "json").output()?.stdout {
            return Err("the output depends on the number of cores".into());
        }
        let work = format!("Two cores, {layout}, wall");
        table::row(&work, two.wall, "one core", one.wall, Target::Faster(1.7));
        Ok(())
    }

    fn scaling(&self) -> Result {
        let mut peak = 0.0_f64;
        for format in ["text", "json", "github", "sarif"] {
            let [large, small] = pair(
                3,
                || Ok(self.ours("tenfold.yaml", format)),
                || Ok(self.ours("many.yaml", format)),
            )?;
            let work = format!("200,000 with `-o {format}`, CPU");
            table::row(&work, large.cpu, "20,000", small.cpu, Target::Within(12.0));
            peak = peak.max(large.peak_megabytes);
        }
        table::memory("200,000, peak memory of any format", peak, 200.0);
        Ok(())
    }

    fn cold_start(&self) -> Result {
        let [ours, peer] = pair(
            51,
            || Ok(self.ours("one.yaml", "text")),
            || Ok(self.peer("one.yaml")),
        )?;
        let work = "One document with all CRDs, wall";
        let beside = "Rust crates with one CRD";
        table::row(work, ours.wall, beside, peer.wall, Target::Within(1.0));
        Ok(())
    }

    fn ours(&self, input: &str, format: &str) -> Command {
        let mut ours = command(
            self.directory,
            &self.kindsmith,
            &["validate", "-o", format, input],
        );
        ours.arg("--crd").arg(&self.manifests.crds);
        ours
    }

    fn peer(&self, input: &str) -> Command {
        let mut peer = command(self.directory, &self.peer, &[]);
        peer.arg(&self.manifests.crd).arg(input);
        peer
    }
}
