//! Catalogs to output trees.

use std::fs;

use kindsmith_tests::{files_below, workspace, yaml};
use platform::setup::DEFAULT_BOOTSTRAP_CATALOG;

use super::{assert_mentions, legacy, places};
use crate::Sandbox;

const RENDER: &str = "setup render config.yaml --out out";

/// A copy of `fixtures/setup`.
fn platform() -> Sandbox {
    let sandbox = Sandbox::new();
    let root = workspace().join("fixtures/setup");
    for file in files_below(&root) {
        sandbox.file(
            file.strip_prefix(&root).unwrap().to_str().unwrap(),
            fs::read(&file).unwrap(),
        );
    }
    sandbox
}

fn read(sandbox: &Sandbox, path: &str) -> String {
    fs::read_to_string(sandbox.path().join(path)).unwrap()
}

fn edit(sandbox: &Sandbox, path: &str, from: &str, to: &str) {
    sandbox.file(path, read(sandbox, path).replace(from, to));
}

/// The rendered files, without `.generated-files`, which sorts first.
fn outputs(sandbox: &Sandbox) -> Vec<String> {
    let files = files_below(&sandbox.path().join("out")).into_iter().skip(1);
    files
        .map(|path| {
            path.strip_prefix(sandbox.path())
                .unwrap()
                .display()
                .to_string()
        })
        .collect()
}

#[track_caller]
fn refusal(sandbox: &Sandbox, flags: &str) -> String {
    let errors = sandbox.run(&format!("{RENDER} {flags}")).refusal(1);
    assert!(!sandbox.path().join("out").exists());
    errors
}

#[test]
fn a_hub_and_two_spokes() {
    let sandbox = platform();
    assert_eq!(sandbox.run(RENDER).stderr, "");
    for folder in ["components", "configs/hub", "configs/shop", "configs/lab"] {
        let mut files = outputs(&sandbox);
        files.retain(|path| path.starts_with(&format!("out/platform-{folder}/")));
        let files: Vec<_> = files
            .iter()
            .map(|path| format!("==> {path}\n{}", read(&sandbox, path)))
            .collect();
        insta::assert_snapshot!(folder.replace('/', "_"), files.join("\n"));
    }
}

#[test]
fn the_context_of_a_spoke() {
    let sandbox = platform();
    sandbox.file("extra/platform-configs/context.tplt", "{{ toYaml . }}");
    sandbox.run(&format!("{RENDER} --catalog extra")).output();
    insta::assert_snapshot!(read(&sandbox, "out/platform-configs/lab/context"));
}

#[test]
fn check_finds_stale_output_and_render_updates_it() {
    let sandbox = platform();
    let check = format!("{RENDER} --check");
    assert_eq!(sandbox.run(&check).status, 1);
    assert!(!sandbox.path().join("out").exists());
    sandbox.run(RENDER).output();
    assert_eq!(sandbox.run(&check).output(), "out is up to date\n");

    edit(&sandbox, "config.yaml", "name: lab", "name: test");
    let stale = sandbox.run(&check);
    assert_eq!(stale.status, 1);
    assert_mentions(
        &stale.stdout,
        &[
            "+- {name: test",
            "unexpected: out/platform-configs/lab",
            "missing: ",
        ],
    );
    assert_eq!(
        sandbox.run(RENDER).output(),
        "out: 2 written, 9 unchanged, 1 removed\n"
    );
    sandbox.run(&check).output();
}

#[test]
fn every_template_error_is_reported_once() {
    let sandbox = platform();
    sandbox.file(
        "general/platform-configs/a.tplt",
        "a\nb: {{ .cluster.dnsNmae }}",
    );
    sandbox.file(
        "general/platform-configs/b.tplt",
        "{{ range .spokes }}{{ end }}",
    );
    sandbox.file("general/platform-configs/c.tplt", "{{ .env.HOME }}");
    sandbox.file("general/platform-configs/d.tplt", [0xff]);
    insta::assert_snapshot!(refusal(&sandbox, ""));
}

#[test]
fn service_configs_are_validated_at_their_lines() {
    let sandbox = platform();
    edit(
        &sandbox,
        "config.yaml",
        "renewDays: 10",
        "renewDays: 0\n          isuer: {}",
    );
    edit(
        &sandbox,
        "config.yaml",
        "status: disabled",
        "status: enabled",
    );
    edit(&sandbox, "config.yaml", "portal:", "portl:");
    insta::assert_snapshot!(refusal(&sandbox, ""));
}

#[test]
fn a_legacy_file_needs_kubaras_default_catalogs_mapped() {
    let sandbox = platform();
    let catalogs = format!(
        "--catalog {DEFAULT_BOOTSTRAP_CATALOG}=bootstrap \
         oci://ghcr.io/kubara-io/catalogs/general:2.0.0=general"
    );
    let config = |email| {
        legacy(
            "",
            &format!("services:\n  certificates:\n    config: {{email: {email}}}"),
        )
    };
    sandbox.file("config.yaml", config("1"));
    assert_eq!(places(&refusal(&sandbox, &catalogs)), ["config.yaml:7:25"]);
    let report = sandbox.run(&format!("setup validate config.yaml {catalogs}"));
    assert_eq!(
        (report.status, places(&report.stdout)),
        (1, vec!["config.yaml:7:25"])
    );

    sandbox.file("config.yaml", config("a@example.com"));
    let mistyped = sandbox.run("setup validate config.yaml --catalog mistyped");
    assert_eq!(mistyped.status, 2, "{mistyped:?}");
    assert_mentions(
        &sandbox.run(RENDER).refusal(2),
        &[
            "the default bootstrap catalog is not at hand",
            "general:2.0.0=DIR",
        ],
    );
    sandbox.run(&format!("{RENDER} {catalogs}")).output();
    assert!(
        outputs(&sandbox).contains(&"out/platform-configs/hub/helm/argo-cd/values.yaml".into())
    );
}

#[test]
fn a_catalog_that_is_gone_or_forgotten_removes_nothing() {
    let sandbox = platform();
    sandbox.file("extra/platform-components/mine", "a");
    sandbox.run(&format!("{RENDER} --catalog extra")).output();
    let before = outputs(&sandbox);
    assert_mentions(
        &sandbox.run(RENDER).refusal(2),
        &["lacks: extra", "--prune"],
    );

    let (general, moved) = (sandbox.path().join("general"), sandbox.path().join("moved"));
    fs::rename(&general, &moved).unwrap();
    let errors = sandbox
        .run(&format!("{RENDER} --catalog extra --prune"))
        .refusal(2);
    assert_mentions(&errors, &["general does not exist"]);
    assert_eq!(outputs(&sandbox), before);

    fs::rename(moved, general).unwrap();
    assert_mentions(
        &sandbox.run(&format!("{RENDER} --prune")).output(),
        &["1 removed"],
    );
}

#[test]
fn files_that_kubara_wrote_are_all_listed_and_can_be_adopted() {
    let sandbox = platform();
    let theirs =
        ["argo-cd", "certs"].map(|it| format!("out/platform-configs/hub/helm/{it}/values.yaml"));
    for path in &theirs {
        sandbox.file(path, "theirs");
    }
    assert_mentions(
        &sandbox.run(RENDER).refusal(2),
        &[&theirs[0], &theirs[1], "--adopt"],
    );
    sandbox.run(&format!("{RENDER} --adopt")).output();

    sandbox.file(
        "out/platform-configs/hub/helm/certs/values-mine.yaml",
        "mine",
    );
    assert_eq!(
        sandbox.run(&format!("{RENDER} --check")).output(),
        "out is up to date\n"
    );
}

#[test]
fn templates_can_be_read_as_kubara_reads_them() {
    let sandbox = platform();
    let template = r#"{{ if .cluster.argocd.helmRepo.url }}a{{ end }}{{ .cluster.absent | default "b" }}
{{ .env.DockerconfigBase64 }} [{{ .env.ArgocdGitUsername }}] {{ hasKey .cluster.services "argo-cd" }}
{{ toYaml (dict "a" (dict "b" (list 1))) }}"#;
    sandbox.file("extra/platform-components/seen.tplt", template);
    let flags = "--catalog extra --env DOCKERCONFIG_BASE64=e30=";
    assert_mentions(&refusal(&sandbox, flags), &["--missing-key zero"]);
    sandbox
        .run(&format!("{RENDER} {flags} --missing-key zero"))
        .output();
    assert_eq!(
        read(&sandbox, "out/platform-components/seen"),
        "b\ne30= [] false\na:\n    b:\n        - 1"
    );
}

#[test]
fn a_helm_registry_without_a_scheme_is_migrated_and_shown_as_it_was() {
    let sandbox = platform();
    let repo = "repo: {git: {configs: {url: a}, components: {url: b}}}";
    let cluster =
        format!("argocd: {{helmRepo: {{url: example.com/charts}}, {repo}}}\ncatalogs: [extra]");
    sandbox
        .file(
            "config.yaml",
            legacy("v1alpha5", &cluster) + "bootstrapCatalog: extra\n",
        )
        .file(
            "extra/platform-components/url.tplt",
            "{{ .cluster.argocd.helmRepo.url }}",
        );
    let migrated = sandbox.run("setup migrate config.yaml").output();
    assert_mentions(&migrated, &["url: oci://example.com/charts"]);
    for config in [read(&sandbox, "config.yaml"), migrated] {
        sandbox.file("config.yaml", config).run(RENDER).output();
        assert_eq!(
            read(&sandbox, "out/platform-components/url"),
            "example.com/charts"
        );
    }
}

#[test]
fn faults_of_service_definitions_have_their_lines() {
    let sandbox = platform();
    let file = "general/services/certificates.yaml";
    edit(&sandbox, file, "minimum", "minimun");
    edit(&sandbox, "general/services/portal.yaml", "[hub]", "[hob]");
    let errors = refusal(&sandbox, "");
    assert_eq!(
        places(&errors),
        [
            format!("{file}:14:34"),
            "general/services/portal.yaml:8:18".into()
        ]
    );
}

#[test]
fn a_later_catalog_wins_only_on_request() {
    let sandbox = platform();
    let values = "platform-configs/helm/portal/values.yaml";
    sandbox.file(&format!("extra/{values}"), "mine");
    assert_mentions(
        &refusal(&sandbox, "--catalog extra"),
        &[
            &format!("general/{values}.tplt"),
            &format!("extra/{values}"),
        ],
    );
    sandbox.file(
        "extra/services/portal.yaml",
        read(&sandbox, "general/services/portal.yaml"),
    );
    assert_mentions(
        &refusal(&sandbox, "--catalog extra"),
        &["the service portal comes from both"],
    );
    sandbox
        .run(&format!("{RENDER} --catalog extra ./general/ --overwrite"))
        .output();
    assert_eq!(
        read(&sandbox, "out/platform-configs/hub/helm/portal/values.yaml"),
        "mine"
    );
}

#[test]
fn a_shared_file_must_be_the_same_for_all() {
    let sandbox = platform();
    sandbox.file(
        "general/platform-components/stage.tplt",
        "{{ .cluster.stage }}",
    );
    assert_mentions(
        &refusal(&sandbox, ""),
        &["platform-components/stage is shared, but differs between hub and shop"],
    );
}

#[test]
fn one_part_can_be_rendered_alone() {
    let sandbox = platform();
    assert_mentions(
        &refusal(&sandbox, "--only terraform"),
        &["lab has no provider"],
    );
    sandbox.run(&format!("{RENDER} --only helm")).output();
    assert!(outputs(&sandbox).iter().all(|path| path.contains("/helm/")));
    sandbox.run(RENDER).output();
    sandbox.run(&format!("{RENDER} --only helm")).output();
    sandbox.run(&format!("{RENDER} --check")).output();

    let sandbox = platform();
    let config = read(&sandbox, "config.yaml");
    sandbox.file(
        "config.yaml",
        config.split("  - name: shop").next().unwrap(),
    );
    sandbox.file("general/platform-configs/terraform/StackIT/a", "");
    sandbox.run(&format!("{RENDER} --only terraform")).output();
    let expected = [
        "components/terraform/stackit/variables.tf",
        "configs/hub/terraform/a",
        "configs/hub/terraform/cluster.tfvars",
    ];
    assert_eq!(
        outputs(&sandbox),
        expected.map(|path| format!("out/platform-{path}"))
    );
}

#[test]
fn env_holds_only_what_is_passed() {
    let sandbox = platform();
    sandbox.file("general/platform-components/env.tplt", "{{ toYaml .env }}");
    sandbox.file(".env", "A=$HOME");
    let command = format!("{RENDER} --env-file .env --env C=flag");
    assert_mentions(
        &sandbox.run(&command).refusal(2),
        &[".env:1: nothing is expanded"],
    );
    sandbox.file(
        ".env",
        "\u{feff}# note\r\nexport A = a b # note\r\nB='$x # y'\r\nC=\"c\"\r\n",
    );
    sandbox.run(&command).output();
    let mut env = yaml(&read(&sandbox, "out/platform-components/env"));
    // kubara's optional variables are always there.
    env.as_object_mut().unwrap().retain(|_, value| value != "");
    assert_eq!(env, yaml("{A: a b, B: '$x # y', C: flag}"));
}

#[test]
fn the_output_stays_apart_from_the_catalogs() {
    for out in ["general", "general/platform-configs/new"] {
        let errors = platform()
            .run(&format!("setup render config.yaml --out {out}"))
            .refusal(2);
        assert_mentions(&errors, &["--out overlaps a catalog"]);
    }
}

#[cfg(unix)]
#[test]
fn links_stay_inside_their_catalog() {
    let sandbox = platform();
    let link = sandbox.path().join("general/platform-configs/link");
    for (target, cause) in [
        ("../../config.yaml", "leaves its catalog"),
        (".", "a folder that it is in"),
    ] {
        std::os::unix::fs::symlink(target, &link).unwrap();
        assert_mentions(&refusal(&sandbox, ""), &[cause]);
        fs::remove_file(&link).unwrap();
    }
    std::os::unix::fs::symlink("../Catalog.yaml", &link).unwrap();
    sandbox.run(RENDER).output();
    assert_eq!(
        read(&sandbox, "out/platform-configs/hub/link"),
        read(&sandbox, "general/Catalog.yaml")
    );
}

#[cfg(unix)]
#[test]
fn a_program_is_copied_with_its_bytes_and_stays_executable() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = platform();
    let bytes = b"\xff\0{{ .a }}\r\n";
    let [source, copy] =
        ["general", "out"].map(|path| sandbox.path().join(path).join("platform-components/run"));
    fs::write(&source, bytes).unwrap();
    sandbox.run(RENDER).output();
    fs::set_permissions(source, fs::Permissions::from_mode(0o755)).unwrap();
    assert_mentions(
        &sandbox.run(&format!("{RENDER} --check")).stdout,
        &["should be executable"],
    );
    sandbox.run(RENDER).output();
    assert_ne!(copy.metadata().unwrap().permissions().mode() & 0o100, 0);
    assert_eq!(fs::read(copy).unwrap(), bytes);
}

#[cfg(unix)]
#[test]
fn renders_at_once_take_turns_and_a_file_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = platform();
    sandbox.run(RENDER).output();
    let secret = sandbox.path().join(&outputs(&sandbox)[0]);
    fs::write(&secret, "stale").unwrap();
    fs::set_permissions(&secret, fs::Permissions::from_mode(0o600)).unwrap();
    fs::remove_dir_all(sandbox.path().join("out/platform-configs/hub")).unwrap();

    let outputs = std::thread::scope(|scope| {
        let runs = [(); 4].map(|()| scope.spawn(|| sandbox.run(RENDER).output()));
        runs.map(|run| run.join().unwrap())
    });
    let idle = outputs.iter().filter(|text| text.contains(": 0 written"));
    assert_eq!(idle.count(), 3, "{outputs:?}");
    sandbox.run(&format!("{RENDER} --check")).output();
    assert_eq!(
        secret.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
}
