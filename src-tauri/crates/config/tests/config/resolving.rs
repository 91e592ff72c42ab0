//! From an entry to the process that is started.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use mcp_router_config::*;
use serde_json::{Value, json};

use crate::Scratch;

impl Scratch {
    fn program(&self, path: &str) -> PathBuf {
        let path = self.folder.path().join(path);
        write_atomically(&path, "").unwrap();
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
        path
    }

    fn environment(&self, variables: &[(&str, &str)]) -> Environment {
        let path = (
            "PATH".to_owned(),
            self.program("bin/tool")
                .parent()
                .unwrap()
                .display()
                .to_string(),
        );
        let variables = variables
            .iter()
            .map(|&(name, value)| (name.to_owned(), value.to_owned()));
        Environment::new(self.folder.path(), variables.chain([path]))
    }

    fn resolve(
        &self,
        entry: Value,
        environment: &Environment,
        workspace: Option<&str>,
    ) -> Result<Launch, ResolveError> {
        Backend::from_entry("a", &entry).unwrap().resolve(
            environment,
            workspace.map(Path::new),
            &self.keyring,
        )
    }
}

fn process(launch: Result<Launch, ResolveError>) -> Process {
    match launch.unwrap().target {
        Target::Process(process) => process,
        Target::Remote(_) => panic!("expected a process"),
    }
}

#[test]
fn a_command_line_is_split_before_its_variables_are_filled_in() {
    let scratch = Scratch::with("");
    let environment = scratch.environment(&[("ODD", "a 'b ${userHome}")]);
    let entry = json!({
        "command": "MODE=fast tool 'x y' ${env:ODD} ~/n ${workspaceFolder}",
        "args": ["${workspaceFolderBasename}${/}", "${env:UNSET:-else}", "${FOR_THE_SHELL}"],
    });
    let started = process(scratch.resolve(entry, &environment, Some("/my work")));
    let notes = format!("{}/n", scratch.folder.path().display());
    assert_eq!(
        started.args,
        [
            "x y",
            "a 'b ${userHome}",
            &notes,
            "/my work",
            "my work/",
            "else",
            "${FOR_THE_SHELL}"
        ]
    );
    assert_eq!(
        (started.env["MODE"].as_str(), started.cwd.as_path()),
        ("fast", scratch.folder.path())
    );
}

#[test]
fn an_existing_path_with_spaces_is_one_program() {
    let scratch = Scratch::with("");
    let program = scratch.program("My Apps/it's a server");
    let started = process(scratch.resolve(
        json!({"command": "~/My Apps/it's a server"}),
        &scratch.environment(&[]),
        None,
    ));
    assert_eq!((started.program, started.args.len()), (program, 0));
}

#[test]
fn a_server_gets_its_own_secrets_and_nobody_elses() {
    let scratch = Scratch::with(
        r#"{"mcpServers": {
            "owner": {"command": "tool", "args": ["-e", "HUB_TOKEN"], "env": {"X": "${env:TEAM_CODE}", "P": "${env:PATH}"}},
            "other": {"command": "tool"}}}"#,
    );
    let variables = [
        ("TEAM_CODE", "1"),
        ("HUB_TOKEN", "abcd"),
        ("DB", "mysql://u:pw@h/d"),
        ("EDITOR", "vi"),
    ];
    let config = scratch.config();
    let environment = scratch.environment(&variables).withholding(&config);
    let names = |index: usize| {
        Vec::from_iter(
            process(config.backends[index].resolve(&environment, None, &scratch.keyring))
                .env
                .into_keys(),
        )
    };
    assert_eq!(names(0), ["EDITOR", "HUB_TOKEN", "P", "PATH", "X"]);
    assert_eq!(names(1), ["EDITOR", "PATH"]);
}

#[test]
fn the_folders_of_windows_reach_a_server_though_another_entry_names_them() {
    let names = [
        "PROGRAMDATA",
        "PROGRAMFILES(X86)",
        "PROGRAMW6432",
        "USERDOMAIN",
        "WINDIR",
    ];
    let args = names.map(|name| format!("${{env:{name}}}"));
    let file = json!({"backends": [
        {"name": "naming", "command": "tool", "args": args},
        {"name": "other", "command": "tool"},
    ]});
    let scratch = Scratch::with(&file.to_string());
    let config = scratch.config();
    let environment = scratch.environment(&names.map(|name| (name, "set")));
    let environment = environment.withholding(&config);
    let other = process(config.backends[1].resolve(&environment, None, &scratch.keyring));
    for name in names {
        assert_eq!(
            other.env.get(name).map(String::as_str),
            Some("set"),
            "{name}"
        );
    }
}

#[test]
fn secrets_from_every_source_are_masked_and_hidden_from_debug() {
    let scratch = Scratch::with("");
    scratch.keyring.set("K", &"from-keyring".into()).unwrap();
    std::fs::write(
        scratch.folder.path().join(".env"),
        "API_KEY=from-file\nPORT=1\n",
    )
    .unwrap();
    let entry = json!({"command": "tool", "args": ["${keyring:K}", "--token", "from-args"], "envFile": ".env", "env": {"PORT": 8080}});
    let launch = scratch
        .resolve(entry, &scratch.environment(&[]), None)
        .unwrap();
    let redactor = Redactor::default();
    redactor.add_all(&launch.secrets);
    assert_eq!(
        redactor.mask("from-keyring from-file from-args 8080"),
        "[secret] [secret] [secret] 8080"
    );
    assert!(!format!("{launch:?}").contains("from-"));
    assert_eq!(process(Ok(launch)).env["PORT"], "8080");
}

#[test]
fn each_obstacle_has_its_code_and_next_step() {
    let scratch = Scratch::with("");
    let environment = scratch.environment(&[("HOST", "nonsense")]);
    for (entry, code, advice) in [
        (
            json!({"command": "npx -y x --key hunter2"}),
            "missing_program",
            "install Node.js",
        ),
        (json!({"command": "uvx"}), "missing_program", "install uv"),
        (
            json!({"command": "tool 'hunter2"}),
            "bad_command",
            "never closed",
        ),
        (
            json!({"command": "tool", "args": ["${keyring:GH}"]}),
            "missing_secret",
            "secret set GH",
        ),
        (
            json!({"command": "tool", "args": ["${env:GH}"]}),
            "missing_variable",
            "GH is not set",
        ),
        (
            json!({"command": "tool", "args": ["${workspaceFolder}"]}),
            "needs_workspace",
            "no folder is open",
        ),
        (
            json!({"command": "tool", "cwd": "gone"}),
            "missing_folder",
            "gone",
        ),
        (
            json!({"command": "tool", "envFile": "gone"}),
            "bad_env_file",
            "does not exist",
        ),
        (json!({"url": "${env:HOST}"}), "bad_url", "http://"),
    ] {
        let error = scratch.resolve(entry, &environment, None).unwrap_err();
        assert_eq!(error.code(), code);
        assert!(
            error.to_string().contains(advice) && !error.to_string().contains("hunter2"),
            "{error}"
        );
    }
}

#[test]
fn an_entry_in_the_workspace_starts_there_or_at_home() {
    let scratch = Scratch::with("");
    let (home, environment) = (scratch.folder.path(), scratch.environment(&[]));
    let (own, shop) = (scratch.program("shop/api/run"), home.join("shop"));
    let start = |mut entry: Value, workspace: Option<&Path>| {
        entry["inWorkspace"] = true.into();
        let entry = Entry::from_json("a", &entry).unwrap();
        entry.resolve(&environment, workspace, &scratch.keyring)
    };
    let plain = || json!({"command": "tool"});
    assert_eq!(process(start(plain(), Some(&shop))).cwd, shop);
    assert_eq!(process(start(plain(), None)).cwd, home);
    let gone = start(plain(), Some(&home.join("gone")));
    assert_eq!(gone.unwrap_err().code(), "missing_folder");
    let started = process(start(
        json!({"command": "./run", "cwd": "api"}),
        Some(&shop),
    ));
    assert_eq!((started.program, started.cwd), (own, shop.join("api")));
}

#[test]
fn an_optional_variable_is_left_out_unless_it_or_the_host_sets_it() {
    let scratch = Scratch::with("");
    let environment = scratch.environment(&[("EMPTY", ""), ("OURS", "1"), ("BOTH", "ours")]);
    let environment = environment.with_variables([("BOTH".into(), "the host's".into())]);
    let members = json!({
        "A": "${env:UNSET?}", "B": "${env:EMPTY?}", "C": "${env:OURS?}", "D": "${env:BOTH?}", "E": "<${env:UNSET?}>",
    });
    let expected = [None, Some(""), Some("1"), Some("the host's"), Some("<>")];
    let local = json!({"command": "tool", "env": members});
    let remote = json!({"url": "https://a.example", "headers": members});
    for entry in [local, remote] {
        let given = match scratch.resolve(entry, &environment, None).unwrap().target {
            Target::Process(process) => process.env,
            Target::Remote(remote) => remote.headers,
        };
        assert_eq!(
            ["A", "B", "C", "D", "E"].map(|name| given.get(name).map(String::as_str)),
            expected
        );
    }
}
