//! The sizes and counts past which the engine refuses input.

#[cfg(unix)]
pub(crate) mod open_files;

/// One JSON-RPC message, in either direction.
pub const MAX_MESSAGE_BYTES: usize = 64 << 20;
/// Arrays and objects inside one another, in one message.
pub const MAX_NESTING: usize = 512;
/// Messages in one JSON-RPC batch.
pub const MAX_BATCH_LENGTH: usize = 1_024;
/// Tools of one server. The same holds for its prompts, resources and templates.
pub const MAX_LIST_ITEMS: usize = 5_000;
/// Pages of one list.
pub const MAX_LIST_PAGES: usize = 5_000;
/// Characters of a query that are ranked; the rest is cut.
pub const MAX_QUERY_CHARS: usize = 8_000;
/// Unanswered requests of one host, and of one backend.
pub const MAX_REQUESTS_IN_FLIGHT: usize = 1_024;
/// Bytes of one host's unanswered requests, small ones aside.
pub const MAX_REQUEST_BYTES_IN_FLIGHT: usize = 80 << 20;
/// Bytes of the answers that wait for one host to read them, small ones aside.
pub const MAX_UNREAD_BYTES: usize = 80 << 20;
/// Up to this size, the limits on their number bound messages well enough.
pub(crate) const SMALL_MESSAGE_BYTES: usize = 16 << 10;
/// Resources that one host follows.
pub const MAX_SUBSCRIPTIONS: usize = 1_024;
/// Messages waiting to be written to, or read from, one peer.
pub const QUEUE_LENGTH: usize = 256;
/// Bytes of those messages, within a factor of seven. A larger message waits until the queue is empty.
pub const QUEUE_BYTES: usize = 1 << 20;
/// Times that one call may come back with `input_required`.
pub const MAX_INPUT_ROUNDS: usize = 32;

/// Raises this process's soft limit on open files, which on macOS is too low for 40 servers.
/// The servers get the limit that it had.
pub fn raise_open_file_limit() {
    #[cfg(unix)]
    open_files::raise();
}
