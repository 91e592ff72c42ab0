//! The command line of `npx`, `uvx` or `docker` for a package.
//!
//! Publishers often write a whole command as `runtimeArguments`, with the package again and no
//! version. So these are read as the runner would read them, and the line is built anew.

use crate::WayKind;
use crate::error::Obstacle;
use crate::manifest::{Field, Package, is_word, shown};
use crate::package::Pinned;
use crate::recipe::Recipe;

/// The options that a publisher may give. Others could start a shell, or another package.
struct Options {
    /// Always given.
    opening: &'static [&'static str],
    /// Said by the opening already, or in the way of a server that speaks through pipes.
    needless: &'static [&'static str],
    switches: &'static [&'static str],
    with_value: &'static [&'static str],
    /// Name the package when its program has another name.
    source: &'static [&'static str],
}

const NPX: Options = Options {
    opening: &["-y"],
    needless: &["-y", "--yes", "--"],
    switches: &[
        "-q",
        "--quiet",
        "--silent",
        "--prefer-offline",
        "--prefer-online",
        "--ignore-scripts",
    ],
    with_value: &[],
    source: &["-p", "--package"],
};
const UVX: Options = Options {
    opening: &[],
    needless: &["--"],
    switches: &[
        "-q",
        "--quiet",
        "--isolated",
        "--native-tls",
        "--no-cache",
        "--refresh",
    ],
    with_value: &["-p", "--python", "--prerelease", "--with"],
    source: &["--from"],
};
const DOCKER: Options = Options {
    opening: &["run", "-i", "--rm"],
    needless: &["run", "-i", "--interactive", "--rm", "-t", "--tty", "-it"],
    switches: &["--init", "--read-only"],
    with_value: &[
        "-e",
        "--env",
        "-v",
        "--volume",
        "--mount",
        "--tmpfs",
        "-p",
        "--publish",
        "--network",
        "--add-host",
        "-u",
        "--user",
        "-w",
        "--workdir",
        "--name",
        "--platform",
        "--pull",
        "-m",
        "--memory",
        "--cpus",
        "--shm-size",
        "--cap-drop",
    ],
    source: &[],
};

/// Fills in the recipe's arguments and variables.
pub(crate) fn arrange(
    recipe: &mut Recipe,
    kind: WayKind,
    package: &Package,
    pinned: &mut Pinned,
) -> Result<(), Obstacle> {
    let options = match kind {
        WayKind::Npm => NPX,
        WayKind::Pypi => UVX,
        _ => DOCKER,
    };
    for variable in &package.environment_variables {
        recipe.add_variable(variable)?;
    }
    let opening = options.opening.iter().copied();
    recipe.add_words(opening.chain(pinned.index_option.as_deref()));

    let mut rest = package.runtime_arguments.as_slice();
    // A bare `--from` takes the package as its value, so the program is among the package's arguments.
    let (mut has_source, mut is_bare) = (false, false);
    while let [argument, after @ ..] = rest {
        let Some((flag, mut value)) = as_option(argument) else {
            let word = argument.written().unwrap_or_default();
            if !options.needless.contains(&word) && !pinned.absorb(word) {
                break;
            }
            (rest, has_source, is_bare) = (after, false, false);
            continue;
        };
        rest = after;
        let names_source = options.source.contains(&flag);
        if options.switches.contains(&flag) {
            recipe.add_words(
                [flag]
                    .into_iter()
                    .filter(|_| value.written() != Some("false")),
            );
        } else if names_source || options.with_value.contains(&flag) {
            if let [next, after @ ..] = rest
                && value.written().is_none()
                && as_option(next).is_none()
                && (names_source || !pinned.absorb(next.written().unwrap_or_default()))
            {
                (value, rest) = (next.clone(), after);
            }
            has_source |= names_source;
            is_bare |= names_source && value.written().is_none();
            match flag {
                "-e" | "--env" => add_passed_variable(recipe, value)?,
                _ if !names_source => recipe.add_option(flag, &value)?,
                _ if value.written().is_none_or(|source| pinned.absorb(source)) => {}
                _ => return Err(Obstacle("it runs another package than it names".to_owned())),
            }
        } else if !options.needless.contains(&flag)
            && (argument.is_required || argument.written().is_some())
        {
            let flag = shown(flag);
            let reason = format!("it gives its runner {flag}, which the router does not pass on");
            return Err(Obstacle(reason));
        }
    }

    recipe.end_options();
    let mut arguments = rest.iter().chain(&package.package_arguments).peekable();
    let is_program =
        |it: &&Field| it.flag().is_none() && it.written().is_some_and(is_servers_program);
    let names_program = is_bare || (has_source && !rest.is_empty());
    match names_program.then(|| arguments.next_if(is_program)) {
        Some(Some(program)) => {
            let source = pinned.source();
            recipe.add_words(source.iter().map(String::as_str).chain(program.written()));
        }
        Some(None) if !rest.is_empty() => {
            let reason = format!("it may run another program than {}'s", pinned.short_name());
            return Err(Obstacle(reason));
        }
        _ => recipe.add_words([pinned.target().as_str()]),
    }
    arguments.try_for_each(|argument| recipe.add_argument(argument))
}

/// The flag and its value, whether it is named, or written as `--flag` or `--flag=value`.
fn as_option(argument: &Field) -> Option<(&str, Field)> {
    let mut value = argument.clone();
    let flag = argument.flag().or_else(|| {
        (value.value, value.default, value.is_required) = (None, None, false);
        argument.written().filter(|word| word.starts_with('-'))
    })?;
    let Some((flag, attached)) = flag.split_once('=') else {
        return Some((flag, value));
    };
    value.value = Some(attached.to_owned());
    Some((flag, value))
}

/// Docker's `-e NAME=value` becomes a variable, which keeps a secret off the command line. A bare
/// `-e NAME` would hand over the user's own variable, so its value is asked for instead.
fn add_passed_variable(recipe: &mut Recipe, option: Field) -> Result<(), Obstacle> {
    let Some(written) = option.written() else {
        return Ok(());
    };
    let (name, value) = match written.split_once('=') {
        Some((name, value)) => (name, Some(value.to_owned())),
        None => (written, None),
    };
    recipe.add_variable(&Field {
        name: name.to_owned(),
        value,
        default: None,
        ..option.clone()
    })
}

/// A runner falls back on `PATH` for a program that the package lacks, and `sh` is there.
fn is_servers_program(name: &str) -> bool {
    is_word(name, "._-") && (name.contains("mcp") || name.contains("server"))
}
