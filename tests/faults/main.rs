//! The router among backends and hosts that misbehave.

mod backend_definitions;
mod backend_lists;
mod backend_output;
mod bystander;
mod cleaner;
mod engine_loss;
mod hosts;
mod limits;
mod open_files;
mod packages;
mod two_releases;
mod unread;
mod upgrade;
