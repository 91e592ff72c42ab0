//! What a sandbox has to know of `npx` and `uvx`: which package they run, and where they get it.

use std::fs;
use std::path::Path;

use mcp_router_config::Process;
use url::Url;

use super::grants::Grants;
use super::refused;
use crate::BackendError;
use crate::config_path::real_path;

#[rustfmt::skip]
const NPX_OPTIONS_WITH_A_VALUE: &[&str] = &[
    "--before", "--cache", "--loglevel", "--node-options", "--package", "--prefix", "--registry",
    "--userconfig", "-p",
];
#[rustfmt::skip]
const UVX_OPTIONS_WITH_A_VALUE: &[&str] = &[
    "--allow-insecure-host", "--build-constraints", "--cache-dir", "--color", "--config-file",
    "--config-setting", "--constraints", "--default-index", "--directory", "--env-file",
    "--exclude-newer", "--extra-index-url", "--find-links", "--from", "--index", "--index-strategy",
    "--index-url", "--keyring-provider", "--link-mode", "--overrides", "--prerelease", "--project",
    "--python", "--python-platform", "--python-preference", "--refresh-package", "--reinstall-package",
    "--resolution", "--upgrade-package", "--with", "--with-editable", "--with-requirements",
    "-C", "-P", "-b", "-c", "-f", "-i", "-p", "-w",
];

/// The arguments with which the same runner installs the server's package and does not run it.
/// `None` for another program, or a package that is on the disk.
pub(super) fn fetch_arguments(process: &Process) -> Option<Vec<String>> {
    let is_npx = runner(process) == "npx";
    let (with_a_value, naming, do_nothing): (_, &[&str], &[&str]) = match runner(process) {
        "npx" => (
            NPX_OPTIONS_WITH_A_VALUE,
            &["--package", "-p"],
            &["--yes", "--call=true"],
        ),
        "uvx" => (UVX_OPTIONS_WITH_A_VALUE, &["--from"], &["python", "-c", ""]),
        _ => return None,
    };
    let (mut words, mut arguments) = (process.args.iter().cloned(), Vec::new());
    let mut package = None;
    let command = loop {
        let word = words.next()?;
        if word == "--" {
            break words.next()?;
        } else if !word.starts_with('-') {
            break word;
        }
        let (option, value) = match word.split_once('=') {
            Some((option, value)) => (option, Some(value.to_owned())),
            None if with_a_value.contains(&&*word) => (&*word, words.next()),
            None => (&*word, None),
        };
        if naming.contains(&option) {
            package.clone_from(&value);
        }
        arguments.push(word.clone());
        arguments.extend(value.filter(|_| option == word));
    };
    let is_path = |package: &str| package.starts_with(['.', '/']);
    let is_installed = |folder: &Path| {
        let packages = folder.join("node_modules");
        packages.join(".bin").join(&command).exists() || packages.join(&command).exists()
    };
    let in_project = package.is_none() && is_npx && is_installed(&process.cwd);
    if in_project || is_path(package.as_ref().unwrap_or(&command)) {
        return None;
    }
    if package.is_none() {
        arguments.extend([naming[0].to_owned(), command]);
    }
    arguments.extend(do_nothing.iter().map(|word| (*word).to_owned()));
    Some(arguments)
}

fn runner(process: &Process) -> &str {
    let name = process.program.file_name().and_then(|name| name.to_str());
    name.unwrap_or_default()
}

/// Without the user's settings, a runner would fetch a private package's namesake from the public index.
pub(super) fn keep_indexes(
    process: &mut Process,
    grants: &mut Grants,
    home: &Path,
) -> Result<(), BackendError> {
    let npmrc = home.join(".npmrc");
    if !grants.may_read(&real_path(&npmrc)) {
        for (key, address) in registries(&fs::read_to_string(npmrc).unwrap_or_default()) {
            let name = format!("npm_config_{key}");
            if !process.env.keys().any(|it| it.eq_ignore_ascii_case(&name)) {
                process.env.insert(name, address.into());
            }
        }
    }
    let folder = process.env.get("XDG_CONFIG_HOME").map(Into::into);
    let file = (folder.unwrap_or_else(|| home.join(".config"))).join("uv/uv.toml");
    if matches!(runner(process), "uv" | "uvx") && !grants.may_read(&real_path(&file)) {
        if fs::read_to_string(&file).is_ok_and(|text| text.contains('@')) {
            return Err(refused(format!(
                "{} seems to hold a password, which its \"sandbox\" would keep from uv; list that file in \"read\"",
                file.display()
            )));
        }
        grants.add_software(&file);
    }
    Ok(())
}

/// The registries that an .npmrc names, without their passwords.
fn registries(npmrc: &str) -> impl Iterator<Item = (&str, Url)> {
    npmrc.lines().filter_map(|line| {
        let (key, value) = line.split_once('=')?;
        let mut address = Url::parse(value.trim().trim_matches(['"', '\''])).ok()?;
        address.set_username("").ok()?;
        address.set_password(None).ok()?;
        let key = key.trim();
        let names_one = key == "registry" || (key.starts_with('@') && key.ends_with(":registry"));
        names_one.then_some((key, address))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_runners_own_arguments_go_into_a_fetch() {
        let fetch = |line: &str| {
            let mut words = line.split(' ').map(str::to_owned);
            let process = Process {
                program: words.next().unwrap().into(),
                args: words.collect(),
                env: Default::default(),
                cwd: "/".into(),
            };
            fetch_arguments(&process).map(|words| words.join(" "))
        };
        for (line, expected) in [
            ("npx -y a@1 --token t", "-y --package a@1 --yes --call=true"),
            ("npx -p a -- b c", "-p a --yes --call=true"),
            ("npx --package=a b", "--package=a --yes --call=true"),
            ("uvx -p 3.12 a -r .", "-p 3.12 --from a python -c "),
            ("uvx --from a==1 b c", "--from a==1 python -c "),
        ] {
            assert_eq!(fetch(line).as_deref(), Some(expected), "{line}");
        }
        for line in ["node a", "npx -y", "npx ./a", "uvx --from . a"] {
            assert_eq!(fetch(line), None, "{line}");
        }
    }
}
