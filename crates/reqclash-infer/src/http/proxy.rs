//! Chooses a proxy as curl and Python do. ureq would take the first that is set for any scheme, and so send plain text
//! through a proxy that was meant for downloads.

use std::env;

use ureq::Proxy;

/// The proxy that the environment names for the scheme of this URL.
pub(crate) fn for_url(url: &str) -> Option<Proxy> {
    from_variables(url, |name| env::var(name).ok())
}

fn from_variables(url: &str, variable: impl Fn(&str) -> Option<String>) -> Option<Proxy> {
    let variable = |name: &str| {
        [name.to_owned(), name.to_uppercase()]
            .iter()
            .find_map(|it| variable(it).filter(|value| !value.is_empty()))
    };
    let own = if url.starts_with("https:") { "https_proxy" } else { "http_proxy" };
    let named = Proxy::new(variable(own).or_else(|| variable("all_proxy"))?.trim()).ok()?;
    let mut proxy = Proxy::builder(named.protocol()).host(named.host()).port(named.port());
    proxy = named.username().into_iter().fold(proxy, |proxy, name| proxy.username(name));
    proxy = named.password().into_iter().fold(proxy, |proxy, password| proxy.password(password));
    for entry in variable("no_proxy").unwrap_or_default().split([',', ' ']).filter(|it| !it.is_empty()) {
        let host = entry.trim_start_matches("*.").trim_start_matches('.');
        proxy = proxy.no_proxy(host).no_proxy(&format!(".{host}"));
    }
    proxy.build().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The host of the proxy that a request goes through.
    fn route(url: &str, variables: &[(&str, &str)]) -> Option<String> {
        let lookup = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
        let proxy = from_variables(url, lookup).filter(|it| !it.is_no_proxy(&url.parse().unwrap()));
        proxy.map(|it| it.host().to_owned())
    }

    #[test]
    fn each_scheme_has_its_own_variable() {
        let secure = [("HTTPS_PROXY", "http://secure.example:3128")];
        assert_eq!(route("http://gpu-box:8000", &secure), None);
        assert_eq!(route("https://gpu-box", &secure).unwrap(), "secure.example");
        let both = [("ALL_PROXY", "all.example"), ("http_proxy", "plain.example")];
        assert_eq!(
            ["http://a", "https://a"].map(|url| route(url, &both).unwrap()),
            ["plain.example", "all.example"]
        );
    }

    #[test]
    fn an_exception_may_follow_a_space_and_covers_its_subdomains() {
        let variables = [("ALL_PROXY", "all.example"), ("NO_PROXY", "localhost, corp.example,.lab.example")];
        let hosts = ["corp.example", "gpu.corp.example", "lab.example", "notcorp.example"];
        assert_eq!(
            hosts.map(|host| route(&format!("http://{host}:1"), &variables).is_some()),
            [false, false, false, true]
        );
    }

    #[test]
    fn a_login_is_kept() {
        let proxy = from_variables("https://a", |name| {
            (name == "https_proxy").then(|| "http://me:p%40ss@proxy.example:1".into())
        });
        assert_eq!(
            proxy.map(|it| (it.username().map(str::to_owned), it.password().map(str::to_owned))),
            Some((Some("me".into()), Some("p@ss".into())))
        );
    }
}
