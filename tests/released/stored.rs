//! Restores the home folder and the keyring that the released program left behind.
//!
//! `home/` is from a user who connected all seven hosts, imported `notes` from Cursor, `db` from
//! Claude Code and `tracker` from Codex, signed in to `wiki`, ran `serve --http` and called tools.
//! The clock stood in 2025, so whatever ages is old already. Only the paths were changed.
//! `keyring.json` is that keyring's items, and `events.jsonl` is what `telemetry --json` printed.

use std::fs;
use std::path::{Path, PathBuf};

use mcp_router_testkit::{Home, Keyring, Mock, Value, binary, files_under};

use crate::authority::Authority;
use crate::http::client;

const HOME: &str = "/home/user";
const PROGRAM: &str = "/usr/bin/mcp-router";
const WIKI: &str = "http://127.0.0.1:38604";

pub struct Stored {
    pub home: Home,
    pub wiki: Authority,
    /// Each text that differs on this machine, and what takes its place.
    moves: [(String, String); 4],
}

impl Stored {
    pub fn restore() -> Self {
        let mut home = Home::new();
        let mocks = binary("mock-server").with_file_name("");
        let path = std::env::var("PATH").unwrap();
        home.set_env("PATH", format!("{}:{path}", mocks.display()));
        for name in ["notes", "db", "tracker"] {
            home.entry(Mock::new(name).probes(&["whoami", "fail"]));
        }

        // The stored sign-in holds the first tokens that this server issues.
        let wiki = Authority::start();
        let origin = wiki.server.origin.clone();
        let issue = client().post(format!("{origin}/token"));
        issue.body("grant_type=authorization_code").send().unwrap();

        let moves = [
            (HOME.into(), home.path().display().to_string()),
            (PROGRAM.into(), binary("mcp-router").display().to_string()),
            (sign_in_key(&home, WIKI), sign_in_key(&home, &origin)),
            (WIKI.into(), origin),
        ];
        let stored = Self { home, wiki, moves };
        for file in files_under(&path_of("home")) {
            let place = file.strip_prefix(path_of("home")).unwrap();
            let content = match String::from_utf8(fs::read(&file).unwrap()) {
                Ok(text) => stored.moved(&text).into_bytes(),
                Err(database) => database.into_bytes(),
            };
            stored
                .home
                .write(stored.moved(place.to_str().unwrap()), content);
        }
        stored
    }

    /// Starts a real keyring that holds the stored items.
    pub fn keyring(&self) -> Keyring<'_> {
        let keyring = self.home.keyring();
        let items: Vec<Value> = serde_json::from_str(&self.text("keyring.json")).unwrap();
        for item in items {
            let mut store = self.home.command("secret-tool");
            store.args(["store", "--label", item["label"].as_str().unwrap()]);
            for (name, value) in item["attributes"].as_object().unwrap() {
                store.args([name, value.as_str().unwrap()]);
            }
            let secret = item["secret"].as_str().unwrap();
            self.home.finish(&mut store, secret).success();
        }
        keyring
    }

    /// A stored file, as it reads on this machine.
    pub fn text(&self, file: &str) -> String {
        self.moved(&fs::read_to_string(path_of(file)).unwrap())
    }

    #[track_caller]
    pub fn json(&self, file: &str) -> Value {
        self.home.read(file).parse().unwrap()
    }

    fn moved(&self, text: &str) -> String {
        let moves = self.moves.iter();
        moves.fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
    }
}

fn path_of(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/released")
        .join(file)
}

/// The release files a sign-in under a hash of the server's name and address.
fn sign_in_key(home: &Home, origin: &str) -> String {
    let hash = home.finish(
        &mut home.command("sha256sum"),
        format!("wiki\n{origin}/mcp"),
    );
    format!("oauth-{}", &hash.stdout[..32])
}
