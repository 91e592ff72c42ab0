//! The stdio shim and the subcommands.
