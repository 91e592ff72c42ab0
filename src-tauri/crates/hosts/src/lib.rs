//! The MCP hosts on this computer: detect, connect, import, disconnect, prompt hooks.
