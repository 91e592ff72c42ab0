//! The stdio entry that hosts launch, and the command line. It links no GUI library.

fn main() -> std::process::ExitCode {
    mcp_router_cli::main()
}
