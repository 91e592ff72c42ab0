//! Variables are expanded once, quoted words stay whole, and an env file gives its values literally.

use crate::fixtures::{Home, fields};
use mcp_router_config::{Backend, Environment, Process, Target};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

/// Nothing is started.
fn resolve(entry: Value, environment: &Environment, home: &Home) -> Option<Process> {
    let backend = Backend::from_entry("server", &entry).ok()?;
    match backend
        .resolve(environment, None, &home.keyring)
        .ok()?
        .target
    {
        Target::Process(process) => Some(process),
        Target::Remote(_) => None,
    }
}

pub fn check(input: &str) {
    let [text, value, env_file] = fields(input);
    let home = Home::default();
    let environment = Environment::new(&home.paths.home, [("V".into(), value.into())]);
    let expand = |text: &str| {
        let expanded = environment.expand(text, &home.keyring).ok()?;
        Some(expanded.expose_secret().to_owned())
    };
    let alone = expand(text);
    assert!(text.contains("${") || alone.as_deref() == Some(text));
    let followed = expand(&format!("{text}${{env:V}}"));
    assert_eq!(followed, alone.map(|alone| alone + value));

    resolve(
        json!({ "command": format!("/bin/sh {text}") }),
        &environment,
        &home,
    );
    if !text.contains(['~', '\0']) && !text.contains("${") {
        let words: Vec<_> = text.lines().collect();
        let line = format!(
            "/bin/sh {} ${{env:V}}",
            shlex::try_join(words.clone()).unwrap()
        );
        let process = resolve(json!({ "command": line }), &environment, &home).unwrap();
        assert_eq!(process.args, [words, vec![value]].concat());
    }

    let with_file = |text: &str| {
        home.write(".env", text);
        resolve(
            json!({ "command": "/bin/sh", "envFile": ".env" }),
            &environment,
            &home,
        )
    };
    if with_file(env_file).is_some() && !value.contains(['\'', '\r']) {
        let process = with_file(&format!("{env_file}\nLAST='{value}'")).unwrap();
        assert_eq!(process.env["LAST"], value);
    }
}
