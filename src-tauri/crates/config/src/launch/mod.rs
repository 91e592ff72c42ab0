//! From an entry to what is started or connected to: variables, environment and program.

mod app_image;
mod command_line;
mod confinement;
mod entry;
mod env_file;
mod environment;
mod error;
mod likeness;
#[cfg(unix)]
mod login_shell;
mod resolve;
mod variables;

pub use app_image::AppImage;
pub use confinement::{Confinement, SandboxError, SandboxFolder};
pub use environment::Environment;
pub use error::ResolveError;
pub use resolve::{Launch, Process, Remote, Target};

pub(crate) use command_line::CommandLine;
pub(crate) use environment::expand_tilde;
pub(crate) use resolve::find_program;
pub(crate) use variables::{Variable, substitute, variables_in};
