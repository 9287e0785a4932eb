//! `--graph-url` and `--vector-url`. The retrievers' contract is tested in `reqclash-stores`.

#[cfg(feature = "stores")]
mod faults;
#[cfg(feature = "stores")]
mod on_servers;

use crate::{BRAKES, Project};

fn brakes() -> Project {
    Project::with(&[("spec.csv", BRAKES)])
}

#[test]
fn a_found_file_names_no_server_and_no_namespace() {
    for key in ["graph-url", "vector-url", "namespace"] {
        let project = Project::with(&[("spec.csv", BRAKES), ("reqclash.toml", &format!("{key} = \"a\""))]);
        project.run("check spec.csv").assert_refused(&[key, "a server", "--config"]);
    }
}

#[test]
#[cfg(not(feature = "stores"))]
fn a_build_without_the_feature_names_it() {
    brakes().run("check spec.csv --namespace a").assert_refused(&["feature `stores`"]);
}
