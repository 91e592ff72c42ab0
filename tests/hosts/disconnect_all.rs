//! `mcp-router disconnect --all`.

use mcp_router_testkit::{Home, Mock, json};

use crate::{CURSOR, assert_says, cursor_servers, entry, give_cursor};

const GEMINI: &str = ".gemini/settings.json";
const HOOKS: &str = ".cursor/hooks.json";

#[test]
fn every_host_is_disconnected_or_none() {
    let home = Home::new();
    let servers = json!({"hub": entry(&home, Mock::new("hub"))});
    give_cursor(&home, servers.clone());
    (home.run(&["connect", "cursor", "--import", "--yes", "--hook"])).success();
    home.run(&["connect", "gemini-cli"]).success();
    home.write(
        ".codex/config.toml",
        "not [ toml, and none of the router's business",
    );
    let (gemini, disconnect) = (home.read(GEMINI), ["disconnect", "--all", "--put-back"]);

    home.write(GEMINI, format!("{gemini}}}"));
    let files = || [CURSOR, HOOKS, ".config/mcp-router/router.json"].map(|it| home.read(it));
    let before = files();
    assert_says(&home.run(&disconnect), 1, &[GEMINI]);
    assert_eq!(files(), before);

    home.write(GEMINI, gemini);
    let said = ["Disconnected Cursor", "Disconnected Gemini", "Put back"];
    assert_says(&home.run(&disconnect), 0, &said);
    assert_eq!(cursor_servers(&home), servers);
    assert!(!(home.read(GEMINI) + &home.read(HOOKS)).contains("mcp-router"));
    assert_says(
        &home.run(&["disconnect", "--all"]),
        0,
        &["No host is connected"],
    );
}
