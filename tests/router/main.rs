//! What the router promises a host, checked on the real binary from outside.

mod backends;
mod calls;
mod catalogue;
mod command_line;
mod config_file;
mod confirmation;
mod differential;
mod eval;
mod hook;
mod launch_context;
mod listed_set;
mod meta_tools;
mod names;
mod orphans;
mod profiles;
mod prompts;
mod real_servers;
mod reload;
mod resources;
mod revisions;
mod server_requests;
mod shared_engine;
mod stale_lists;
mod subscriptions;
mod tasks;
mod workspaces;
