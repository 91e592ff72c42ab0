//! A server's tools in the window, and what a page may not do.

use mcp_router_testkit::{Home, Mock, json, npm_server, tool, wait_until};

use crate::rig::{Desktop, keys};

#[test]
fn a_tool_is_tried_marked_and_switched_off() {
    let home = Home::new();
    home.add_entry(npm_server("everything", &[]));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("everything");
    window.click("get-sum");
    window.click("Always include");
    window.sees_checked("Always include", true);
    window.click("Schema");
    window.sees("\"properties\"");
    window.click("Try it");
    window.fill("a", "two");
    window.fill("b", "40");
    window.click("Run");
    window.sees("must be a number");
    window.fill("a", "2");
    window.press(&[keys::ENTER]);
    window.sees("is 42");
    window.press(&[keys::ESCAPE]);
    window.sees("Always included");

    window.click("Use echo");
    window.sees_checked("Use echo", false);
    assert_eq!(
        home.config()["alwaysInclude"],
        json!(["everything__get-sum"])
    );
    assert!(
        !home
            .host()
            .call("everything__echo", json!({"message": "hi"}))
            .is_ok()
    );
}

#[test]
fn a_description_stays_text_and_a_page_gets_only_its_own_commands() {
    let home = Home::new();
    let markup = "<img id=planted src=x onerror=\"document.title='run'\"><b>bold</b>";
    home.add(Mock::new("notes").tools([tool("markup", markup)]));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("notes");
    window.click("markup");
    window.sees(markup);
    assert_eq!(
        window.run("return document.getElementById('planted')"),
        json!(null)
    );

    let inline_script = "const script = document.createElement('script');
        script.textContent = 'window.ran = true';
        document.body.append(script);
        return window.ran ?? false";
    assert_eq!(window.run(inline_script), false);
    let dialogs_command = "return __TAURI_INTERNALS__.invoke('confirmations').catch(String)";
    let refusal = window.run(dialogs_command).to_string();
    assert!(refusal.contains("not allowed"), "{refusal}");
}

#[test]
fn two_thousand_tools_are_drawn_as_needed_and_all_are_searched() {
    let home = Home::new();
    let tools = (0..2000).map(|number| tool(&format!("tool_{number}"), "Does one thing"));
    home.add(Mock::new("big").only_tools(tools));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    let rows = || {
        window
            .run("return document.querySelectorAll('[role=switch]').length")
            .as_u64()
    };

    window.click("big");
    window.sees("tool_0");
    let at_first = rows();
    assert!(at_first < Some(200));
    window.run("document.querySelector('.scroller').scrollTo(0, 1e6)");
    wait_until("scrolling adds rows", || rows() > at_first);

    window.press(&[keys::CONTROL, 'f']);
    window.paste("1999");
    window.sees("tool_1999");
}

#[test]
fn a_servers_page_tells_of_its_folder_its_profiles_and_its_variables() {
    let home = Home::new();
    let mut entry = home.entry(Mock::new("notes").tools([tool("erase", "Erase a note")]));
    entry["inWorkspace"] = true.into();
    entry["env"] = json!({"SEARCH": "{env:PATH}"});
    home.add_entry(entry);
    let profiles = json!({
        "codex": {"hosts": ["codex"], "disabledTools": ["notes__erase"], "confirmTools": ["*"]},
        "shop": {"workspaces": ["~/shop"], "backends": ["*", "!notes"]},
        "unrelated": {"disabledTools": ["mail__*"]},
    });
    home.set("profiles", profiles);
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    // A server that starts in the workspace lists its tools for the first host.
    let _host = home.host().settled();
    window.click("notes");
    window.sees("The profile “shop” hides this server in ~/shop.");
    window.sees("“codex” hides 1 tool and asks before 1 tool in Codex.");
    assert!(!window.text().contains("unrelated"));
    window.click("erase");
    window.sees("The profile “codex” hides it in Codex.");
    window.press(&[keys::ESCAPE]);

    window.click("Edit");
    window.fill("Name", "memo");
    window.click("Save");
    window.sees_no("Edit notes");
    window.click("Convert");
    window.sees_no("spelt as in another host");
    let entry = &home.config()["backends"][0];
    assert_eq!(
        json!([entry["name"], entry["env"]["SEARCH"], entry["inWorkspace"]]),
        json!(["memo", "${env:PATH}", true])
    );

    window.click("Share one copy");
    window.sees_no("one copy for each project");
    assert_eq!(home.config()["backends"][0].get("inWorkspace"), None);
    window.sees("The profile “shop” hides this server");
}
