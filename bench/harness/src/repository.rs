//! A real repository from a cold start, beside kubeconform.

use std::fs;
use std::path::{Path, PathBuf};

use crate::go::{Kubeconform, write_schemas};
use crate::measure::{command, pair};
use crate::table::{self, Target};
use crate::{Checkouts, Result, kindsmith};

const WORK: &str = "kube-prometheus's manifests, CPU";

pub(crate) fn run(directory: &Path, checkouts: &Checkouts) -> Result {
    let (Some(repository), Some(flux_schema)) =
        (&checkouts.kube_prometheus, &checkouts.flux_schema)
    else {
        table::unmeasured(WORK, "it needs `--kube-prometheus` and `--flux-schema`");
        return Ok(());
    };
    let setup = repository.join("manifests/setup");
    let is_crd = |path: &PathBuf| path.to_string_lossy().ends_with("Definition.yaml");
    let (crds, mut manifests): (Vec<_>, _) = files_in(&setup)?.into_iter().partition(is_crd);
    manifests.extend(files_in(&repository.join("manifests"))?);
    for crd in crds {
        write_schemas(&crd, directory)?;
    }

    let (kindsmith, kubeconform) = (kindsmith()?, Kubeconform::install()?);
    let catalog = flux_schema.join("catalog/latest");
    let ours = || {
        let arguments = ["validate", "--kubernetes=1.34", "--deny=skipped-kind"];
        let mut ours = command(directory, &kindsmith, &arguments);
        ours.arg("--crd").arg(&setup).args(&manifests);
        Ok(ours)
    };
    let peer = || {
        let mut peer = kubeconform.command(directory, &[directory, &catalog]);
        peer.args(&manifests);
        Ok(peer)
    };
    let [ours, peer] = pair(21, ours, peer)?;
    table::row(WORK, ours.cpu, "kubeconform", peer.cpu, Target::Faster(4.0));
    Ok(())
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        files.push(entry?.path());
    }
    files.retain(|path| path.is_file());
    files.sort();
    Ok(files)
}
