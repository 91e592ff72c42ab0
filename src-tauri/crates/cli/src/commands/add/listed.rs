//! Adding a server that the Registry lists. It is shown first, and saved only once it has answered.

use std::io::{self, IsTerminal};

use mcp_router_registry::{Answers, Input, Offer, Registry, Way};

use super::{Args, Setup, report, values};
use crate::failure::Failure;
use crate::output::{line, table};
use crate::question::yes_or_no;

pub async fn add(
    setup: &Setup<'_>,
    id: &str,
    args: &Args,
    variables: Vec<(String, String)>,
) -> Result<(), Failure> {
    let registry = Registry::new(&setup.settings, &setup.environment, &setup.keyring)?;
    let offer = registry.offer(id).await?;
    let name = args.name.as_deref().unwrap_or(&offer.name);
    let again = setup
        .context
        .command_line(&["add", "NAME", "--registry", id]);
    let taken = |cause| Failure::new(format!("{cause}: {again}"));
    setup.check_name(name).map_err(taken)?;
    let mut way = choose(&offer, args.via.as_deref())?.clone();
    let mut answers = Answers::new();
    for (name, value) in variables {
        way.accept(&name, false)?;
        answers.insert(name, value.into());
    }
    for name in &args.secret {
        way.accept(name, true)?;
        let named = way.inputs.iter_mut().filter(|input| input.name == *name);
        named.for_each(|input| input.required = true);
    }
    show(&offer, &way, &way.preview(&answers)?);
    if let Some(runner) = way.missing_runner.as_ref().filter(|_| !args.no_test) {
        let source = source_of(runner);
        return Err(Failure::new(format!(
            "{id} needs {runner}, which was not found; install {source}"
        )));
    }
    if !args.yes && yes_or_no("Add it?") == Some(false) {
        return Err(Failure::new("nothing was added"));
    }
    ask(&way, &args.secret, &mut answers, setup)?;
    let new = way.fill(name, &answers)?;
    if args.no_test {
        return setup.save(&new);
    }
    let outcome = setup.test(&new).await?;
    if let Some(error) = outcome.as_ref().err().filter(|it| !it.needs_sign_in) {
        return Err(Failure::new(format!(
            "{name} did not answer, so nothing was added (--no-test adds it anyway): {}",
            error.message
        )));
    }
    setup.save(&new)?;
    report(setup.context, &new.name, outcome);
    Ok(())
}

fn choose<'a>(offer: &'a Offer, via: Option<&str>) -> Result<&'a Way, Failure> {
    let is_wanted = |way: &&Way| via.is_none_or(|via| via == way.kind.name());
    let ways = offer.ways.iter().filter(is_wanted);
    let best = ways.min_by_key(|way| way.missing_runner.is_some());
    best.ok_or_else(|| {
        let others = offer
            .ways
            .iter()
            .map(|way| format!("it has --via {}", way.kind.name()));
        let reasons: Vec<_> = offer.obstacles.iter().cloned().chain(others).collect();
        let via = via.map(|via| format!(" via {via}")).unwrap_or_default();
        Failure::new(format!(
            "{} cannot be added{via}: {}",
            offer.id,
            reasons.join("; ")
        ))
    })
}

fn show(offer: &Offer, way: &Way, command: &str) {
    line!("{} {}: {}", offer.id, offer.version, offer.description);
    let row = |label: &str, text: &str| [label.to_owned(), text.to_owned()];
    let mut rows = vec![
        row("Publisher", &offer.publisher),
        row(
            "Repository",
            offer.repository.as_deref().unwrap_or("none given"),
        ),
    ];
    let first = way.kind.runner().map_or("Address", |_| "Command");
    let labels = [first].into_iter().chain(std::iter::repeat("Header"));
    rows.extend(
        labels
            .zip(command.lines())
            .map(|(label, line)| row(label, line)),
    );
    rows.extend(way.inputs.iter().map(|input| {
        let label = if input.required { "Needs" } else { "Takes" };
        row(label, &described(input))
    }));
    for other in offer.ways.iter().filter(|other| other.kind != way.kind) {
        let missing = other.missing_runner.as_ref();
        let missing = missing.map(|runner| format!(", if you install {runner}"));
        let flag = format!("--via {}{}", other.kind.name(), missing.unwrap_or_default());
        rows.push(row("Or", &flag));
    }
    table(rows);
    if offer.deprecated {
        line!("Its publisher has deprecated it.");
    }
    if way.unpinned {
        line!("Its image is tagged latest, so what runs can change.");
    }
    line!("Anyone can list a server, and the Registry reviews none.");
}

fn described(input: &Input) -> String {
    let mut text = input.name.clone();
    if input.secret {
        text += " (secret)";
    } else if !input.choices.is_empty() {
        text += &format!(" ({})", input.choices.join(", "));
    }
    match input.description.as_str() {
        "" => text,
        description => format!("{text}: {description}"),
    }
}

/// Gets the secrets that were `named`, and whatever else is required.
fn ask(way: &Way, named: &[String], answers: &mut Answers, setup: &Setup) -> Result<(), Failure> {
    let is_open = |input: &&Input| input.required && !answers.contains_key(&input.name);
    let open = way.inputs.iter().filter(is_open);
    let (secret, plain): (Vec<_>, Vec<_>) = open.partition(|input| input.secret);
    if !plain.is_empty() && !io::stdin().is_terminal() {
        let flags: Vec<_> = plain
            .iter()
            .map(|it| format!("--env {}=…", it.name))
            .collect();
        return Err(Failure::new(format!(
            "the server needs {}",
            flags.join(" ")
        )));
    }
    for input in plain {
        answers.insert(input.name.clone(), values::ask(&input.name)?);
    }
    let others = secret
        .iter()
        .map(|it| &it.name)
        .filter(|it| !named.contains(it));
    let names: Vec<_> = named.iter().chain(others).cloned().collect();
    answers.extend(values::secrets(&names, &setup.keyring)?);
    Ok(())
}

fn source_of(runner: &str) -> &'static str {
    match runner {
        "npx" => "Node.js from https://nodejs.org",
        "uvx" => "uv from https://docs.astral.sh/uv",
        _ => "Docker from https://docs.docker.com/get-docker",
    }
}
