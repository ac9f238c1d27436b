//! Between `v1alpha1` and the hub. What does not survive the trip is saved by the toolchain.

use kindsmith::convert::Spoke;

use super::Name;
use super::v1alpha1::{self, Database};
use super::v1beta1::{
    self, Container, Dependency, DependencyType, EnvVar, MAX_DEPENDENCIES, Scaling,
};

/// The name that `database` has among the dependencies.
const DB: &str = "db";

impl Spoke for v1alpha1::WorkloadSpec {
    type Hub = v1beta1::WorkloadSpec;

    const SAVED_ORDERS: &'static [(&'static str, &'static str)] = &[("envOrder", "container.env")];

    fn to_hub(&self) -> Self::Hub {
        let Self {
            team,
            image,
            port,
            command,
            args,
            health_path,
            env,
            size,
            replicas,
            public,
            database,
            calls,
        } = self.clone();
        let env = env
            .into_iter()
            .map(|(name, value)| EnvVar { name, value })
            .collect();
        let mut dependencies = Vec::new();
        if database.is_some() {
            dependencies.push(db());
        }
        dependencies.extend(calls.into_iter().map(call));

        v1beta1::WorkloadSpec {
            owner: team,
            container: Container {
                image,
                port,
                command,
                args,
                health_path,
                liveness: None,
                readiness: None,
                env,
            },
            size,
            scaling: replicas.map(|replicas| Scaling {
                replicas: Some(replicas),
                ..Scaling::default()
            }),
            route: public,
            extra_service_port: None,
            dependencies,
            overrides: Vec::new(),
        }
    }

    fn from_hub(hub: &Self::Hub) -> Self {
        let Container {
            image,
            port,
            command,
            args,
            health_path,
            env,
            ..
        } = hub.container.clone();
        let calls: Vec<_> = hub
            .dependencies
            .iter()
            .filter(|dependency| is_call(dependency))
            .map(|dependency| dependency.name.clone())
            .collect();
        // `database` comes back as a dependency called `db`, which needs a free slot and name.
        let has_room_for_db =
            calls.len() < MAX_DEPENDENCIES && calls.iter().all(|name| name.0 != DB);
        let shows_database = has_room_for_db && hub.dependencies.iter().any(is_postgres);

        Self {
            team: hub.owner.clone(),
            image,
            port,
            command,
            args,
            health_path,
            env: env
                .into_iter()
                .map(|EnvVar { name, value }| (name, value))
                .collect(),
            size: hub.size,
            replicas: hub
                .scaling
                .and_then(|scaling| scaling.replicas.or(scaling.min)),
            public: hub.route.clone(),
            database: shows_database.then_some(Database::Postgres),
            calls,
        }
    }

    /// `database` and `calls` each show a part of `dependencies`, so editing one keeps the rest.
    fn keep_unedited(&self, saved: &Self::Hub, hub: &mut Self::Hub) {
        let shown = Self::from_hub(saved);
        let mut dependencies = saved.dependencies.clone();
        if self.calls != shown.calls {
            dependencies.retain(|dependency| {
                !is_call(dependency) && !self.calls.contains(&dependency.name)
            });
            dependencies.extend(self.calls.iter().cloned().map(call));
        }
        match (shown.database, self.database) {
            (Some(_), None) => dependencies.retain(|dependency| !is_postgres(dependency)),
            (Some(_), Some(_)) if dependencies.iter().any(is_postgres) => {}
            (_, Some(_)) => {
                dependencies.retain(|dependency| dependency.name.0 != DB);
                dependencies.insert(0, db());
            }
            (None, None) => {}
        }
        self.make_room(&mut dependencies);
        hub.dependencies = dependencies;
    }
}

impl v1alpha1::WorkloadSpec {
    /// While there are too many `dependencies`, drops the last that this version does not show.
    fn make_room(&self, dependencies: &mut Vec<Dependency>) {
        let shown_database = self
            .database
            .and_then(|_| dependencies.iter().position(is_postgres));
        for position in (0..dependencies.len()).rev() {
            if dependencies.len() > MAX_DEPENDENCIES
                && !is_call(&dependencies[position])
                && Some(position) != shown_database
            {
                dependencies.remove(position);
            }
        }
    }
}

fn db() -> Dependency {
    Dependency {
        name: Name(DB.to_owned()),
        r#type: DependencyType::Postgres,
    }
}

fn call(name: Name) -> Dependency {
    Dependency {
        name,
        r#type: DependencyType::Workload,
    }
}

fn is_call(dependency: &Dependency) -> bool {
    dependency.r#type == DependencyType::Workload
}

fn is_postgres(dependency: &Dependency) -> bool {
    dependency.r#type == DependencyType::Postgres
}
