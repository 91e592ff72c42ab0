//! The router among backends and hosts that misbehave.

mod backend_lists;
mod backend_output;
mod bystander;
mod engine_loss;
mod hosts;
mod limits;
mod upgrade;
