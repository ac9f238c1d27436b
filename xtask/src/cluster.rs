//! A throw-away etcd, kube-apiserver and kube-controller-manager on 127.0.0.1.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use kindsmith_console::Error;
use serde_json::{Value, json};
use tempfile::TempDir;

const START_TIMEOUT: Duration = Duration::from_secs(120);

const HOW_TO_INSTALL: &str = "\
put kube-apiserver, kube-controller-manager, etcd and kubectl on PATH or in $KUBEBUILDER_ASSETS. \
With micromamba: \
`micromamba create -p ./k8s -c conda-forge kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd`, \
then set KUBEBUILDER_ASSETS to the full path of ./k8s/bin";

/// Where the programs of a cluster are.
pub(crate) enum Programs {
    /// In `$KUBEBUILDER_ASSETS`, or on `PATH`.
    Installed,
    In(PathBuf),
}

impl Programs {
    fn find(&self, name: &str) -> Result<PathBuf, Error> {
        match self {
            Self::Installed => find_program(name),
            Self::In(directory) => Ok(directory.join(name)),
        }
    }
}

/// Dropping it stops the servers and removes their files.
pub(crate) struct Cluster {
    servers: Vec<(&'static str, Child)>,
    directory: TempDir,
    kubectl: PathBuf,
    proxy_port: u16,
}

impl Cluster {
    /// A cluster that also collects garbage and aggregates roles. No other controller runs, so a
    /// Deployment gets no pods, and its status is a test's to write.
    pub(crate) fn start() -> Result<Self, Error> {
        let mut manager = Command::new(find_program("kube-controller-manager")?);
        manager.args([
            "--kubeconfig=kubeconfig",
            "--controllers=garbage-collector-controller,clusterrole-aggregation-controller",
            "--leader-elect=false",
            "--secure-port=0",
        ]);
        let mut cluster = Self::start_with(&Programs::Installed, &[])?;
        cluster
            .spawn("kube-controller-manager", &mut manager)
            .and_then(|()| cluster.wait_until("kube-controller-manager", Self::aggregates_roles))
            .map_err(|error| Error::new(format_args!("cannot start the controllers: {error}")))?;
        Ok(cluster)
    }

    /// The API server alone, with these further `flags`.
    pub(crate) fn start_with(programs: &Programs, flags: &[&str]) -> Result<Self, Error> {
        let mut apiserver = Command::new(programs.find("kube-apiserver")?);
        apiserver.args(flags);
        let etcd = Command::new(programs.find("etcd")?);
        Self::launch(apiserver, etcd, programs.find("kubectl")?)
            .map_err(|error| Error::new(format_args!("cannot start the API server: {error}")))
    }

    /// The body of the server's answer to a GET request.
    pub(crate) fn get(&self, path: &str) -> io::Result<Vec<u8>> {
        let output = self
            .kubectl()
            .args(["get", "--request-timeout=30s", "--raw", path])
            .output()?;
        if !output.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&output.stderr)));
        }
        Ok(output.stdout)
    }

    /// What the tests need to reach it. `KUBECONFIG` keeps child processes from the user's own.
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

    fn launch(mut apiserver: Command, mut etcd: Command, kubectl: PathBuf) -> io::Result<Self> {
        let [client_port, peer_port, api_port, proxy_port] = free_ports()?;
        let client_url = format!("http://127.0.0.1:{client_port}");
        let peer_url = format!("http://127.0.0.1:{peer_port}");
        let mut cluster = Self {
            servers: Vec::new(),
            directory: TempDir::new()?,
            kubectl,
            proxy_port,
        };
        cluster.write_credentials(api_port)?;
        cluster.spawn(
            "etcd",
            etcd.args([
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
            apiserver.args([
                &format!("--etcd-servers={client_url}"),
                &format!("--secure-port={api_port}"),
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--cert-dir=certs",
                // The server's own serving key doubles as this one, so no tool has to make a key.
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
        cluster.wait_until("kube-apiserver", |cluster| {
            cluster.get("/readyz").is_ok() && cluster.get("/api/v1/namespaces/default").is_ok()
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
        cluster.wait_until("kubectl-proxy", |_| {
            TcpStream::connect(("127.0.0.1", proxy_port)).is_ok()
        })?;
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
        let server = json!({
            "server": format!("https://127.0.0.1:{port}"),
            "certificate-authority": "certs/apiserver.crt",
        });
        let kubeconfig = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "e2e",
            "clusters": [{ "name": "e2e", "cluster": server }],
            "users": [{ "name": "admin", "user": { "token": token } }],
            "contexts": [{ "name": "e2e", "context": { "cluster": "e2e", "user": "admin" } }],
        });
        fs::write(self.file("kubeconfig"), kubeconfig.to_string())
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

    /// The role `view` has no rules until the controller manager has filled it.
    fn aggregates_roles(&self) -> bool {
        let role = self.get("/apis/rbac.authorization.k8s.io/v1/clusterroles/view");
        let role: Value = serde_json::from_slice(&role.unwrap_or_default()).unwrap_or_default();
        role["rules"][0].is_object()
    }

    fn wait_until(&mut self, server: &str, is_ready: impl Fn(&Self) -> bool) -> io::Result<()> {
        let start = Instant::now();
        while !is_ready(self) {
            if let Some(name) = self.stopped_server()? {
                return Err(self.failure_of(name));
            }
            if start.elapsed() > START_TIMEOUT {
                return Err(self.failure_of(server));
            }
            thread::sleep(Duration::from_millis(250));
        }
        Ok(())
    }

    fn stopped_server(&mut self) -> io::Result<Option<&'static str>> {
        for (name, server) in &mut self.servers {
            if server.try_wait()?.is_some() {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    fn failure_of(&self, server: &str) -> io::Error {
        let log = fs::read_to_string(self.file(&format!("{server}.log"))).unwrap_or_default();
        let last_line = log.lines().last().unwrap_or_default();
        io::Error::other(format!(
            "{server} did not come up; its log ends: {last_line}"
        ))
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
        .map(|directory| directory.join(format!("{name}{}", env::consts::EXE_SUFFIX)))
        .find(|path| path.is_file());
    found
        .and_then(|path| std::path::absolute(path).ok())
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
