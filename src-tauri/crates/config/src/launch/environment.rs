//! The user's environment variables, and the part of them that a server inherits.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use secrecy::SecretString;

use super::AppImage;
use super::variables::{Expander, Variable, variables_in};
use crate::secrets::holds_a_secret;
use crate::{Config, Keyring, Redactor, ResolveError, Settings};

/// Variables that programs need in order to work at all, inherited whoever else names them.
const ALWAYS_INHERITED: &[&str] = &[
    "ALL_PROXY",
    "APPDATA",
    "COMSPEC",
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "DOCKER_HOST",
    "HOME",
    "HOMEDRIVE",
    "HOMEPATH",
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "JAVA_HOME",
    "LANG",
    "LOCALAPPDATA",
    "LOGNAME",
    "NODE_EXTRA_CA_CERTS",
    "NO_PROXY",
    "PATH",
    "PATHEXT",
    "POWERSHELL",
    "PROCESSOR_ARCHITECTURE",
    "PROGRAMDATA",
    "PROGRAMFILES",
    "PROGRAMFILES(X86)",
    "PROGRAMW6432",
    "PWSH",
    "SHELL",
    "SSH_AUTH_SOCK",
    "SSL_CERT_FILE",
    "SYSTEMDRIVE",
    "SYSTEMROOT",
    "TEMP",
    "TERM",
    "TMP",
    "TMPDIR",
    "USER",
    "USERDOMAIN",
    "USERNAME",
    "USERPROFILE",
    "WAYLAND_DISPLAY",
    "WINDIR",
    "XAUTHORITY",
];

/// Inherited even with a password in them: without them, `npx` and `uvx` would fetch a private
/// package's namesake from the public index.
const PACKAGE_INDEXES: &[&str] = &[
    "NPM_CONFIG_REGISTRY",
    "PIP_EXTRA_INDEX_URL",
    "PIP_INDEX_URL",
    "UV_DEFAULT_INDEX",
    "UV_EXTRA_INDEX_URL",
    "UV_INDEX",
    "UV_INDEX_URL",
];

/// Variables that describe the router's own process, or the window that happened to start it.
const NEVER_INHERITED: &[&str] = &["_", "OLDPWD", "PWD", "SHLVL", "WORKSPACE_FOLDER_PATHS"];

#[derive(Clone, PartialEq, Eq)]
pub struct Environment {
    variables: BTreeMap<String, String>,
    home: PathBuf,
    withheld: BTreeSet<String>,
}

impl std::fmt::Debug for Environment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Environment")
            .field("home", &self.home)
            .finish_non_exhaustive()
    }
}

impl Environment {
    pub fn new(
        home: impl Into<PathBuf>,
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> Self {
        Self {
            variables: variables
                .into_iter()
                .map(|(name, value)| (fold_case(&name), value))
                .collect(),
            home: home.into(),
            withheld: BTreeSet::new(),
        }
    }

    pub fn from_process() -> Self {
        let image = AppImage::running();
        let variables = std::env::vars_os().filter_map(|(name, value)| {
            let variable = (name.into_string().ok()?, value.into_string().ok()?);
            match &image {
                Some(image) => image.take_out_of(variable),
                None => Some(variable),
            }
        });
        Self::new(std::env::home_dir().unwrap_or_default(), variables)
    }

    /// This process's variables, plus those that the user's login shell sets. An app started at
    /// login or from the Dock has none of the latter. Blocks for a few seconds at most.
    pub fn from_login_shell() -> Self {
        Self::from_process().with_login_shell()
    }

    pub(crate) fn with_login_shell(&self) -> Self {
        Self {
            #[cfg(unix)]
            variables: super::login_shell::extend(self.variables.clone()),
            ..self.clone()
        }
    }

    /// A copy without these variables.
    pub(crate) fn without(&self, names: &BTreeSet<String>) -> Self {
        let mut rest = self.clone();
        for name in names {
            rest.variables.remove(&fold_case(name));
        }
        rest
    }

    /// All of them, secrets included.
    pub fn variables(&self) -> &BTreeMap<String, String> {
        &self.variables
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.variables.get(&fold_case(name)).map(String::as_str)
    }

    /// A copy in which a host's variables win. One that the host lacks keeps its value from here,
    /// since hosts strip the environment of what they start.
    pub fn with_variables(&self, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut overlaid = self.clone();
        let folded = (variables.into_iter()).map(|(name, value)| (fold_case(&name), value));
        overlaid.variables.extend(folded);
        overlaid
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// A copy from which no server inherits a variable that `config` hands out with `${env:…}`,
    /// so that each gets only those that its own entry names.
    pub fn withholding(&self, config: &Config) -> Self {
        let texts = config
            .backends
            .iter()
            .flat_map(|backend| backend.transport.texts());
        self.withholding_named_in(texts.chain(config.api_keys().map(|(_, key)| key)))
    }

    /// The same, also for the variables that the later keys name.
    pub fn withholding_all(&self, settings: &Settings) -> Self {
        let keys = settings.api_keys().map(|(_, key)| key);
        self.withholding_named_in(keys).also_withholding(settings)
    }

    fn withholding_named_in<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Self {
        let named = texts.flat_map(variables_in);
        let withheld = named.filter_map(|(_, variable)| match variable {
            Variable::Env { name, .. } => Some(fold_case(name)),
            _ => None,
        });
        Self {
            withheld: withheld.collect(),
            ..self.clone()
        }
    }

    fn also_withholding(mut self, config: &Config) -> Self {
        let more = self.withholding(config).withheld;
        self.withheld.extend(more);
        self
    }

    /// Expands an API key or address. Blocks while the keyring answers.
    pub fn expand(&self, text: &str, keyring: &Keyring) -> Result<SecretString, ResolveError> {
        Expander::new(self, None, Some(keyring))
            .expand(text)
            .map(SecretString::from)
    }

    /// Like [`expand`](Self::expand), and has each secret within the text masked from now on.
    pub fn expand_masking(
        &self,
        text: &str,
        keyring: &Keyring,
        redactor: &Redactor,
    ) -> Result<SecretString, ResolveError> {
        let mut expander = Expander::new(self, None, Some(keyring));
        let expanded = expander.expand(text)?;
        redactor.add_all(&expander.secrets);
        Ok(expanded.into())
    }

    /// Expands `~`, `${userHome}` and `${env:…}` in a path. A relative one starts at home.
    pub fn expand_path(&self, text: &str) -> PathBuf {
        let expanded = Expander::new(self, None, None).expand(text);
        self.home.join(expand_tilde(
            Path::new(expanded.as_deref().unwrap_or(text)),
            &self.home,
        ))
    }

    /// What every server starts from: nothing that looks like a token or is meant for another.
    pub(super) fn inherited(&self) -> BTreeMap<String, String> {
        let passes = |name: &String, value: &String| {
            let upper = name.to_uppercase();
            ALWAYS_INHERITED.contains(&upper.as_str())
                || PACKAGE_INDEXES.contains(&upper.as_str())
                || !(NEVER_INHERITED.contains(&name.as_str())
                    || self.withheld.contains(name)
                    || holds_a_secret(name, value))
        };
        let mut inherited = self.variables.clone();
        inherited.retain(|name, value| passes(name, value));
        inherited
    }
}

/// Windows does not tell `Path` from `PATH`.
pub(super) fn fold_case(name: &str) -> String {
    if cfg!(windows) {
        name.to_uppercase()
    } else {
        name.to_owned()
    }
}

pub(crate) fn expand_tilde(path: &Path, home: &Path) -> PathBuf {
    match path.strip_prefix("~") {
        Ok(rest) if rest.as_os_str().is_empty() => home.to_owned(),
        Ok(rest) => home.join(rest),
        Err(_) => path.to_owned(),
    }
}
