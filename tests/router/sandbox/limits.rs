//! What a sandboxed server, and what it starts, can and cannot reach.

use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::path::Path;

use mcp_router_testkit::{Mock, Quirk, Signal, json, procfs, wait_until};

use super::{HINT, in_each_way, run, shell};

fn connect(target: &str) -> String {
    format!(r#"node -e 'net.connect({target}, () => process.exit(0))'"#)
}

#[test]
fn it_reaches_its_folders_and_no_other_file_of_the_home() {
    in_each_way(|home| {
        home.write(".ssh/id_made_up", "made-up key");
        home.write(".gitconfig", "[user]\nname = Made Up\n");
        home.write("manuals/a.txt", "manual");
        let project = home.make_folder("my \"project\" $x");
        let sandbox = json!({"write": ["${workspaceFolder}"], "read": ["~/manuals"]});
        home.add(shell("boxed", sandbox).with("inWorkspace", json!(true)));
        let host = home.host_in(&project);
        let run = |script| run(&host, "boxed", script);

        run("git init -q && mkdir a && cp ~/manuals/a.txt a && mv a/a.txt b.txt").result();
        assert_eq!(home.read(project.join("b.txt")), "manual");
        for script in [
            "cat ~/.ssh/id_made_up",
            "ls ~/.ssh",
            "cat ~/.config/mcp-router/router.json",
            "ln -s ~/.ssh/id_made_up link && cat link",
            "touch ~/new",
            "echo more >> ~/manuals/a.txt",
            "truncate -s 0 ~/manuals/a.txt",
            "touch $XDG_CACHE_HOME/../../beside",
        ] {
            let failure = run(script).failure();
            assert!(failure.contains(HINT), "{script}: {failure}");
        }
        assert!(!run("ln ~/.ssh/id_made_up hard").is_ok());
        assert!(!run("exit 1").failure().contains(HINT));
        assert_eq!(home.read("manuals/a.txt"), "manual");

        let scratch = run("touch $TMPDIR/a && printf %s $TMPDIR").text();
        assert!(Path::new(&scratch).join("a").exists());
        host.close();
        wait_until("its temporary folder is gone", || {
            !Path::new(&scratch).exists()
        });
    });
}

#[test]
fn it_reaches_neither_the_keyring_nor_the_router() {
    in_each_way(|home| {
        let _keyring = home.keyring();
        let mut store = home.command("secret-tool");
        store.args(["store", "--label=test", "made", "up"]);
        home.finish(&mut store, "made-up token").success();
        let name = home.path().display().to_string();
        let address = SocketAddr::from_abstract_name(&name).unwrap();
        let _abstract_listener = UnixListener::bind_addr(&address).unwrap();
        home.add(shell("boxed", json!({})));
        home.add(Mock::new("free").probes(&["run"]));
        let engine = home.serve();
        let (pid, host) = (engine.pid(), home.host());

        for script in [
            "secret-tool lookup made up".to_owned(),
            connect(&json!(procfs::listening_socket(pid)).to_string()),
            format!(
                r#"/usr/bin/python3 -c 'import socket; socket.socket(socket.AF_UNIX).connect("\0{name}")'"#
            ),
            format!("cat /proc/{pid}/environ"),
            format!(": < /proc/{pid}/mem"),
            format!("cat /proc/{pid}/root$HOME/.config/mcp-router/router.json"),
            format!("kill -0 {pid}"),
        ] {
            run(&host, "free", &script).result();
            let boxed = run(&host, "boxed", &script);
            assert!(!boxed.is_ok(), "{script}: {boxed}");
        }
    });
}

#[test]
fn without_the_network_it_reaches_no_port() {
    in_each_way(|home| {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        home.add(shell("online", json!({})));
        home.add(shell("offline", json!({"network": false})));
        let host = home.host();
        for (protocol, address) in [("tcp", tcp.local_addr()), ("udp", udp.local_addr())] {
            let port = address.unwrap().port();
            let script = format!("bash -c 'echo hello > /dev/{protocol}/127.0.0.1/{port}'");
            run(&host, "online", &script).result();
            assert!(run(&host, "offline", &script).failure().contains(HINT));
        }
    });
}

#[test]
fn its_whole_tree_ends_when_the_router_is_killed() {
    in_each_way(|home| {
        let clingy = shell("boxed", json!({})).quirk(Quirk::Stubborn);
        home.add(clingy.quirk(Quirk::LeavesChild));
        let host = home.host();
        let scratch = run(
            &host,
            "boxed",
            "setsid sleep 299 >&- 2>&- & printf %s $TMPDIR",
        )
        .text();
        let is_detached = |pid| procfs::command_line(pid).starts_with("sleep 299");
        wait_until("it has detached", || {
            home.processes().into_iter().any(is_detached)
        });
        host.process.signal(Signal::KILL);
        wait_until("every process has ended", || home.processes().is_empty());
        std::fs::remove_dir(scratch).unwrap();
    });
}

#[test]
fn a_projects_server_is_confined_too() {
    let home = super::home_with_landlock("99");
    home.write("diary.txt", "made up");
    let entry = home.entry(shell("boxed", json!({"write": ["."]})));
    let file = home.write(
        "shop/.mcp-router.json",
        json!({"backends": [entry]}).to_string(),
    );
    let project = file.parent().unwrap();
    home.run(&["allow", "--yes", project.to_str().unwrap()])
        .success();
    let host = home.host_in(project);
    host.call_until_ok("boxed__run", json!({"script": "touch made"}));
    assert!(project.join("made").exists());
    assert!(
        run(&host, "boxed", "cat ~/diary.txt")
            .failure()
            .contains(HINT)
    );
}
