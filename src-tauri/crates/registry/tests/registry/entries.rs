//! From a server.json to an entry of router.json.

use crate::*;

#[track_caller]
fn command(offer: &Offer) -> &str {
    assert_eq!(offer.obstacles, [""; 0]);
    &offer.ways[0].command
}

fn required(way: &Way) -> Vec<&str> {
    let required = way.inputs.iter().filter(|input| input.required);
    required.map(|input| input.name.as_str()).collect()
}

#[test]
fn each_kind_of_package_is_pinned() {
    let index = |url: &str| json!({ "registryBaseUrl": url });
    for (kind, identifier, more, expected) in [
        (
            "npm",
            "@acme/notes",
            index("https://registry.npmjs.org"),
            "npx -y @acme/notes@1.2.3",
        ),
        (
            "npm",
            "notes",
            json!({"version": "latest"}),
            "npx -y notes@2.0.1",
        ),
        (
            "npm",
            "notes",
            index("https://npm.example/"),
            "npx -y '--registry=https://npm.example' notes@1.2.3",
        ),
        (
            "pypi",
            "notes_mcp",
            json!({"packageArguments": null}),
            "uvx notes_mcp@1.2.3",
        ),
        (
            "pypi",
            "notes",
            index("https://py.example"),
            "uvx '--index=https://py.example/simple' notes@1.2.3",
        ),
        (
            "oci",
            "ghcr.io/acme/notes:4",
            json!({}),
            "docker run -i --rm ghcr.io/acme/notes:4",
        ),
        (
            "oci",
            "acme/notes",
            index("https://ghcr.io"),
            "docker run -i --rm ghcr.io/acme/notes:1.2.3",
        ),
        (
            "oci",
            "host:5000/notes:latest",
            json!({}),
            "docker run -i --rm host:5000/notes:1.2.3",
        ),
        (
            "oci",
            "notes@sha256:ab12",
            json!({}),
            "docker run -i --rm notes@sha256:ab12",
        ),
    ] {
        let offer = package(kind, identifier, more);
        assert_eq!(command(&offer), expected);
        assert!(!offer.ways[0].unpinned);
    }
    assert!(package("oci", "notes:latest", json!({"version": null})).ways[0].unpinned);
}

#[test]
fn an_offer_names_its_publisher_and_its_entry() {
    for (id, publisher, name) in [
        (
            "io.github.Acme/notes-mcp-server",
            "github.com/Acme",
            "notes",
        ),
        ("com.acme.eu/mcp", "eu.acme.com", "acme"),
    ] {
        let offer = Offer::from_row(json!({"server": {"name": id}})).unwrap();
        assert_eq!([&offer.publisher, &offer.name], [publisher, name]);
        assert_eq!(offer.obstacles, ["it lists no package and no address"]);
    }
}

#[test]
fn only_what_is_required_is_asked_for_and_an_answer_replaces_a_default() {
    let more = json!({
        "environmentVariables": [
            {"name": "KEY", "isRequired": true, "isSecret": true, "default": "example"},
            {"name": "REGION", "isRequired": true, "default": "eu", "choices": ["eu", "us"]},
            {"name": "PROXY"},
            {"name": "", "isRequired": true},
        ],
        "packageArguments": [
            positional("serve"),
            {"type": "named", "name": "--port", "default": 80},
            {"type": "named", "name": "--safe", "format": "boolean", "default": false},
            {"type": "positional", "valueHint": "root folder", "isRequired": true},
        ],
    });
    let way = &package("npm", "notes", more).ways[0];
    assert_eq!(required(way), ["KEY", "root_folder"]);
    assert_eq!(
        way.command,
        "KEY='<KEY>' REGION=eu npx -y notes@1.2.3 serve --port 80 '<root_folder>'"
    );
    let refusal = |given| saved(way, given).unwrap_err().to_string();
    assert_eq!(
        refusal(&[("KEY", "")]),
        "the server needs a value for KEY, root_folder"
    );
    assert_eq!(
        refusal(&[("REGION", "mars")]),
        "REGION must be one of eu, us"
    );

    let given = [
        ("KEY", "plain words"),
        ("root_folder", "/a b"),
        ("port", "81"),
        ("safe", "true"),
    ];
    assert_eq!(
        saved(way, &given).unwrap(),
        json!({
            "command": "npx",
            "args": ["-y", "notes@1.2.3", "serve", "--port", "81", "--safe", "/a b"],
            "env": {"KEY": "${keyring:notes.KEY}", "REGION": "eu"},
        })
    );
    assert!(!way.preview(&answers(&given)).unwrap().contains("plain"));
    let by_reference = saved(way, &[("KEY", "${env:MINE}"), ("root_folder", "/")]);
    assert_eq!(by_reference.unwrap()["env"]["KEY"], "${env:MINE}");
}

#[test]
fn a_whole_docker_command_is_built_anew_with_its_secret_off_the_command_line() {
    let mut token = named("-e", "TOKEN={token}");
    token["variables"] = json!({"token": {"isRequired": true, "isSecret": true}});
    let mut volume = named("-v", "{folder}:/data");
    volume["variables"] = json!({"folder": {}});
    let more = json!({
        "runtimeArguments": [
            positional("run"), named("-i", "true"), named("--rm", ""), token, volume,
            named("-e", ""), positional("LEVEL"), positional("acme/notes"), positional("stdio"),
        ],
        "environmentVariables": [{"name": "MODE", "value": "quiet"}],
    });
    let way = &package("oci", "docker.io/acme/notes:4", more).ways[0];
    assert_eq!(required(way), ["token"]);
    let entry = saved(way, &[("token", "t")]).unwrap();
    let args = "run -i --rm -e MODE -e TOKEN docker.io/acme/notes:4 stdio";
    assert_eq!(entry["args"], json!(args.split(' ').collect::<Vec<_>>()));
    assert_eq!(
        entry["env"],
        json!({"MODE": "quiet", "TOKEN": "${keyring:notes.token}"})
    );
    let all = way
        .preview(&answers(&[("folder", "/a"), ("LEVEL", "2")]))
        .unwrap();
    assert!(
        all.contains("--rm -v /a:/data -e MODE -e TOKEN -e LEVEL docker.io"),
        "{all}"
    );
}

#[test]
fn a_package_that_its_runners_arguments_repeat_stays_pinned() {
    let words = |text: &str| text.split_whitespace().map(positional).collect::<Vec<_>>();
    for (kind, runtime, own, expected) in [
        ("npm", "-y notes@latest", "mcp", "npx -y notes@1.2.3 mcp"),
        ("npm", "--quiet mcp", "", "npx -y --quiet notes@1.2.3 mcp"),
        (
            "npm",
            "--package=notes notes-mcp",
            "",
            "npx -y --package notes@1.2.3 notes-mcp",
        ),
        (
            "pypi",
            "--from notes[ai]==0.9 notes-mcp",
            "",
            "uvx --from 'notes[ai]==1.2.3' notes-mcp",
        ),
        (
            "pypi",
            "--python 3.12 --from notes notes",
            "mcp",
            "uvx --python 3.12 notes@1.2.3 mcp",
        ),
        (
            "pypi",
            "--from",
            "notes-mcp go",
            "uvx --from 'notes==1.2.3' notes-mcp go",
        ),
    ] {
        let more = json!({"runtimeArguments": words(runtime), "packageArguments": words(own)});
        assert_eq!(command(&package(kind, "notes", more)), expected);
    }
}

#[test]
fn a_hosted_server_gets_its_address_and_headers_filled_in() {
    let remote = json!({
        "type": "streamable-http", "url": "https://{team}.example/mcp", "variables": {"team": {}},
        "headers": [
            {"name": "Authorization", "value": "Bearer {key}", "isSecret": true},
            {"name": "X-Shape", "value": "{unknown}"},
        ],
    });
    let way = &offer("remotes", remote).ways[0];
    assert_eq!(
        way.command,
        "https://<team>.example/mcp\nX-Shape: {unknown}"
    );
    assert_eq!(
        saved(way, &[("team", "red"), ("key", "k")]).unwrap(),
        json!({
            "type": "http", "url": "https://red.example/mcp",
            "headers": {"Authorization": "Bearer ${keyring:notes.key}", "X-Shape": "{unknown}"},
        })
    );
}

#[test]
fn inputs_of_one_name_are_kept_apart() {
    let folder = json!({"type": "positional", "valueHint": "folder", "isRequired": true});
    let more = json!({"packageArguments": [folder, folder, folder]});
    let way = &package("npm", "notes", more).ways[0];
    assert_eq!(required(way), ["folder", "folder-2", "folder-3"]);
}

#[test]
fn what_cannot_run_says_why() {
    for (kind, more, reason) in [
        (
            "nuget",
            json!({}),
            "its nuget package: the router runs only npm, PyPI and OCI",
        ),
        (
            "npm",
            json!({"transport": {"type": "sse"}}),
            "start it yourself",
        ),
        ("npm", json!({"fileSha256": "ab"}), "cannot check"),
        ("npm", json!({"version": "^1.2.3"}), "not one exact version"),
        ("npm", json!({"version": "1.2"}), "not one exact version"),
        ("pypi", json!({"version": "1.*"}), "not one exact version"),
    ] {
        let offer = package(kind, "notes", more);
        assert!(
            offer.ways.is_empty() && offer.obstacles[0].contains(reason),
            "{offer:?}"
        );
    }
}
