//! A throw-away etcd and kube-apiserver on 127.0.0.1.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use kindsmith_console::Error;
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(120);

const HOW_TO_INSTALL: &str = "\
put kube-apiserver, etcd and kubectl on PATH or in $KUBEBUILDER_ASSETS. With micromamba: \
`micromamba create -p ./k8s -c conda-forge kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd`, \
then set KUBEBUILDER_ASSETS to the full path of ./k8s/bin";

/// Dropping it stops the servers and removes their files.
pub(crate) struct Cluster {
    servers: Vec<(&'static str, Child)>,
    directory: TempDir,
    kubectl: PathBuf,
    proxy_port: u16,
}

impl Cluster {
    pub(crate) fn start() -> Result<Self, Error> {
        let [apiserver, etcd, kubectl] = ["kube-apiserver", "etcd", "kubectl"].map(find_program);
        let (apiserver, etcd, kubectl) = (apiserver?, etcd?, kubectl?);
        Self::launch(&apiserver, &etcd, kubectl)
            .map_err(|error| Error::new(format_args!("cannot start the API server: {error}")))
    }

    /// What the tests need to reach it. `KUBECONFIG` is set too, so that no child process finds the user's own.
    pub(crate) fn environment(&self) -> [(&'static str, OsString); 4] {
        [
            (
                "KINDSMITH_E2E_URL",
                format!("http://127.0.0.1:{}", self.proxy_port).into(),
            ),
            ("KINDSMITH_E2E_KUBECONFIG", self.file("kubeconfig").into()),
            ("KINDSMITH_E2E_KUBECTL", self.kubectl.clone().into()),
            ("KUBECONFIG", self.file("kubeconfig").into()),
        ]
    }

    fn launch(apiserver: &Path, etcd: &Path, kubectl: PathBuf) -> io::Result<Self> {
        let [client_port, peer_port, api_port, proxy_port] = free_ports()?;
        let (client_url, peer_url) = (
            format!("http://127.0.0.1:{client_port}"),
            format!("http://127.0.0.1:{peer_port}"),
        );
        let mut cluster = Self {
            servers: Vec::new(),
            directory: TempDir::new()?,
            kubectl,
            proxy_port,
        };
        cluster.write_credentials(api_port)?;
        cluster.spawn(
            "etcd",
            Command::new(etcd).args([
                "--data-dir=etcd",
                "--unsafe-no-fsync",
                &format!("--listen-client-urls={client_url}"),
                &format!("--advertise-client-urls={client_url}"),
                &format!("--listen-peer-urls={peer_url}"),
                &format!("--initial-advertise-peer-urls={peer_url}"),
                &format!("--initial-cluster=default={peer_url}"),
            ]),
        )?;
        cluster.spawn(
            "kube-apiserver",
            Command::new(apiserver).args([
                &format!("--etcd-servers={client_url}"),
                &format!("--secure-port={api_port}"),
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--cert-dir=certs",
                // The server makes its serving key before it needs this one, so no other tool is needed.
                "--service-account-key-file=certs/apiserver.key",
                "--service-account-signing-key-file=certs/apiserver.key",
                "--service-account-issuer=https://localhost",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--service-cluster-ip-range=10.96.0.0/16",
                "--endpoint-reconciler-type=none",
                "--disable-admission-plugins=ServiceAccount",
            ]),
        )?;
        cluster.wait_until(|it| {
            Ok(it.answers("/readyz")? && it.answers("/api/v1/namespaces/default")?)
        })?;
        // Plain HTTP for the tests, which then need no TLS library.
        cluster.spawn(
            "kubectl-proxy",
            cluster.kubectl().args([
                "proxy",
                "--address=127.0.0.1",
                &format!("--port={proxy_port}"),
            ]),
        )?;
        cluster
            .wait_until(|_| Ok(std::net::TcpStream::connect(("127.0.0.1", proxy_port)).is_ok()))?;
        Ok(cluster)
    }

    fn write_credentials(&self, port: u16) -> io::Result<()> {
        let token = [0, 1]
            .map(|half| format!("{:016x}", RandomState::new().hash_one(half)))
            .concat();
        fs::write(
            self.file("tokens.csv"),
            format!("{token},admin,admin,system:masters\n"),
        )?;
        let kubeconfig = format!(
            "apiVersion: v1\nkind: Config\ncurrent-context: e2e\n\
             clusters: [{{name: e2e, cluster: {{server: 'https://127.0.0.1:{port}', certificate-authority: certs/apiserver.crt}}}}]\n\
             users: [{{name: admin, user: {{token: '{token}'}}}}]\n\
             contexts: [{{name: e2e, context: {{cluster: e2e, user: admin}}}}]\n"
        );
        fs::write(self.file("kubeconfig"), kubeconfig)
    }

    fn spawn(&mut self, name: &'static str, command: &mut Command) -> io::Result<()> {
        let log = fs::File::create(self.file(&format!("{name}.log")))?;
        let server = command
            .current_dir(&self.directory)
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .spawn()?;
        self.servers.push((name, server));
        Ok(())
    }

    fn wait_until(&mut self, is_ready: impl Fn(&Self) -> io::Result<bool>) -> io::Result<()> {
        let start = Instant::now();
        while !is_ready(self)? {
            let stopped = self
                .servers
                .iter_mut()
                .find_map(|(name, server)| server.try_wait().ok()?.map(|_| *name));
            if let Some(name) = stopped.or((start.elapsed() > PATIENCE).then_some("kube-apiserver"))
            {
                let log = fs::read_to_string(self.file(&format!("{name}.log")))?;
                return Err(io::Error::other(format!(
                    "{name} did not come up; its log ends: {}",
                    log.lines().last().unwrap_or_default()
                )));
            }
            thread::sleep(Duration::from_millis(250));
        }
        Ok(())
    }

    fn answers(&self, path: &str) -> io::Result<bool> {
        Ok(self
            .kubectl()
            .args(["get", "--request-timeout=5s", "--raw", path])
            .output()?
            .status
            .success())
    }

    fn kubectl(&self) -> Command {
        let mut command = Command::new(&self.kubectl);
        command
            .current_dir(&self.directory)
            .args(["--kubeconfig=kubeconfig", "--cache-dir=cache"]);
        command
    }

    fn file(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for (_, server) in self.servers.iter_mut().rev() {
            // It fails only if the server has stopped already.
            let _ = server.kill().and_then(|()| server.wait());
        }
    }
}

fn find_program(name: &str) -> Result<PathBuf, Error> {
    let path = env::var_os("PATH").unwrap_or_default();
    let directories = env::var_os("KUBEBUILDER_ASSETS")
        .map(PathBuf::from)
        .into_iter()
        .chain(env::split_paths(&path));
    let found = directories
        .map(|it| it.join(format!("{name}{}", env::consts::EXE_SUFFIX)))
        .find(|it| it.is_file());
    found
        .and_then(|it| std::path::absolute(it).ok())
        .ok_or_else(|| Error::new(format_args!("{name} is missing: {HOW_TO_INSTALL}")))
}

/// All are held until each is known, so that they differ.
fn free_ports<const N: usize>() -> io::Result<[u16; N]> {
    let listeners = (0..N)
        .map(|_| TcpListener::bind("127.0.0.1:0"))
        .collect::<io::Result<Vec<_>>>()?;
    let mut ports = [0; N];
    for (port, listener) in ports.iter_mut().zip(&listeners) {
        *port = listener.local_addr()?.port();
    }
    Ok(ports)
}
