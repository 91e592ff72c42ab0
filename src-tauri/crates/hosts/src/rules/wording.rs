//! A server's rules in words, for the preview.

use super::ServerRules;
use super::limits::ToolList;

impl ServerRules {
    /// One line for each thing that is carried over, or is not.
    pub fn describe(&self, host: &str) -> Vec<String> {
        let place = |project: Option<&str>| match project {
            Some(project) => format!("{host} in {project}"),
            None => host.to_owned(),
        };
        let mut lines = Vec::new();
        for limits in self.limits(&[]) {
            let place = place(limits.project.as_deref());
            if limits.is_off {
                lines.push(format!("Off for {place}."));
            }
            for (verb, list) in [("Denied", &limits.denied), ("Asked about", &limits.asked)] {
                if !list.0.is_empty() {
                    lines.push(format!("{verb} for {place}: {}.", in_words(list)));
                }
            }
        }
        if !self.entry_needs.is_empty() {
            lines.push(format!(
                "{host} asks before its tools that write, and so before all such tools of the router."
            ));
        }
        for project in [None]
            .into_iter()
            .chain(self.scopes().into_iter().filter(Option::is_some))
        {
            let mut approved = ToolList::default();
            for (rule, approval) in self.approving().filter(|it| it.0.project() == project) {
                if approval.template.is_some() {
                    rule.tools.iter().for_each(|it| approved.push(true, it));
                    continue;
                }
                let file = rule.rule.scope.file.display();
                let line = format!(
                    "Its approvals in {file} do not carry over: that file is never written."
                );
                if !lines.contains(&line) {
                    lines.push(line);
                }
            }
            if !approved.0.is_empty() {
                let is_open = approved.0.iter().any(|(_, pattern)| pattern.contains('*'));
                lines.push(format!(
                    "Approved for {}: {}{}.",
                    place(project),
                    in_words(&approved),
                    if is_open {
                        ", but none that it adds later"
                    } else {
                        ""
                    }
                ));
            }
        }
        lines
    }
}

fn in_words(list: &ToolList) -> String {
    let mut words = String::new();
    for run in list.0.chunk_by(|one, next| one.0 == next.0) {
        words += match (words.is_empty(), run[0].0) {
            (true, _) => "",
            (false, true) => "; and ",
            (false, false) => " except ",
        };
        let names = run.iter().map(|(_, pattern)| match pattern.as_str() {
            "*" => "every tool",
            other => other,
        });
        words += &names.collect::<Vec<_>>().join(", ");
    }
    words
}
