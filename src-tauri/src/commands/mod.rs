//! What the windows may ask for. `permissions/` says which window may ask for what.

pub mod app;
mod changes;
mod config;
mod hosts;
mod profiles;
mod projects;
mod registry;
pub mod routing;
pub mod servers;

use tauri::ipc::Invoke;

use crate::{calls, charts};

type Shell<'a> = tauri::State<'a, crate::shell::Shell>;
type Result<T = ()> = std::result::Result<T, crate::failure::Failure>;

pub fn handler() -> impl Fn(Invoke) -> bool {
    tauri::generate_handler![
        app::snapshot,
        app::has_tray,
        app::set_start_at_login,
        app::clear_history,
        app::open_place,
        app::show_page,
        app::show_charts,
        app::close_window,
        app::quit,
        app::set_unsaved,
        app::confirmations,
        app::answer_confirmation,
        calls::record_calls,
        calls::recent_calls,
        calls::call_command,
        changes::waiting_changes,
        changes::accept_changes,
        charts::activity,
        charts::apply_remedy,
        config::edit,
        config::undo,
        config::restore_file,
        config::check_text,
        config::merge_text,
        config::save_router_model,
        config::switch_feature,
        config::save_text,
        config::entry,
        config::parse_pasted,
        config::find_tokens,
        config::fill_token,
        config::save_entry,
        config::move_to_keyring,
        config::convert_variables,
        config::set_secret,
        config::remove_secret,
        hosts::hosts,
        hosts::connect_host,
        hosts::disconnect_host,
        hosts::set_hook,
        hosts::set_listing,
        hosts::plan_import,
        hosts::import,
        hosts::leave_servers,
        hosts::rule_gaps,
        hosts::mend_rules,
        profiles::save_profile,
        profiles::remove_profile,
        profiles::covered_tools,
        projects::allow_project,
        projects::deny_project,
        projects::sign_out_in_project,
        registry::search_registry,
        registry::preview_listed,
        registry::test_listed,
        registry::add_listed,
        routing::routing_reach,
        routing::explain,
        routing::test_router_model,
        routing::retry_encoder,
        routing::lessons,
        routing::forget_lesson,
        servers::restart,
        servers::server_log,
        servers::test_entry,
        servers::sign_in,
        servers::sign_out,
        servers::tools,
        servers::profile_effects,
        servers::tool_definition,
        servers::fixed_arguments,
        servers::save_tool,
        servers::try_tool,
    ]
}
