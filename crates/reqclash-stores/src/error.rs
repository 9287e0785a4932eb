//! Why the settings of the stores cannot be used.

/// No message repeats a URL, since it may hold a password.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingsError {
    /// A URL cannot be used.
    #[error("{flag} must look like {example}")]
    Malformed {
        /// Which one.
        flag: &'static str,
        /// What would do.
        example: &'static str,
    },
    /// A URL holds a user's name, a password or a query.
    #[error("{flag} must not hold a name, a password or a query; put the login in {variables}")]
    Credentials {
        /// Which one.
        flag: &'static str,
        /// Where they belong.
        variables: &'static str,
    },
    /// Something is missing, out of range, or of no use with the rest.
    #[error("{0}")]
    Demand(&'static str),
    /// The clients were left out of the build.
    #[error(
        "this reqclash was built without the cargo feature `stores`; install it with `--features stores`"
    )]
    NotBuilt,
}
