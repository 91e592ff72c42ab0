//! router.json: its types, validation, edits, variables and secrets.
