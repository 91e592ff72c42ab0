//! The ways in which other hosts spell a variable, and what each is in the router's spelling.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    Braces,
    Dollar,
    Dotted,
    NoDollar,
    Percent,
}

impl Spelling {
    pub fn form(self) -> &'static str {
        match self {
            Self::Braces => "${NAME}",
            Self::Dollar => "$NAME",
            Self::Dotted => "${env.NAME}",
            Self::NoDollar => "{env:NAME}",
            Self::Percent => "%NAME%",
        }
    }

    pub fn is_a_shells(self) -> bool {
        matches!(self, Self::Braces | Self::Dollar | Self::Percent)
    }
}

struct Reference<'a> {
    spelling: Spelling,
    name: &'a str,
    /// Empty, or `:-text`.
    default: &'a str,
    /// The text that follows it.
    rest: &'a str,
}

/// The first spelling in the text, and the text in the router's, but for what `keep` spares.
pub(super) fn converted(
    text: &str,
    keep: impl Fn(Spelling, &str) -> bool,
) -> Option<(Spelling, String)> {
    let (mut first, mut result, mut rest) = (None, String::new(), text);
    while let Some(start) = rest.find(['$', '{', '%']) {
        result.push_str(&rest[..start]);
        rest = &rest[start..];
        match reference_at(result.chars().next_back(), rest)
            .filter(|it| !keep(it.spelling, it.name))
        {
            Some(found) => {
                first.get_or_insert(found.spelling);
                result.push_str(&match (found.name, found.default) {
                    ("HOME" | "USERPROFILE", "") => "${userHome}".to_owned(),
                    ("PWD" | "CLAUDE_PROJECT_DIR", "") => "${workspaceFolder}".to_owned(),
                    (name, default) => format!("${{env:{name}{default}}}"),
                });
                rest = found.rest;
            }
            None => {
                result.push_str(&rest[..1]);
                rest = &rest[1..];
            }
        }
    }
    Some((first?, result + rest))
}

fn reference_at(before: Option<char>, text: &str) -> Option<Reference<'_>> {
    let openings = [
        ("${env.", Spelling::Dotted),
        ("${", Spelling::Braces),
        ("$", Spelling::Dollar),
        ("{env:", Spelling::NoDollar),
        ("%", Spelling::Percent),
    ];
    let (inside, spelling) = (openings.into_iter())
        .find_map(|(opening, spelling)| Some((text.strip_prefix(opening)?, spelling)))?;
    let end = inside.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let (name, after) = inside.split_at(end.unwrap_or(inside.len()));
    // In lower case it is more likely a placeholder in a template of the server's.
    let is_upper_case = !name.contains(|c: char| c.is_ascii_lowercase());
    let (default, rest, is_likely) = match spelling {
        Spelling::Braces if after.starts_with(":-") => {
            let (default, rest) = after.split_at(after[2..].find(['$', '{', '}'])? + 2);
            (default, rest.strip_prefix('}')?, is_upper_case)
        }
        Spelling::Braces => ("", after.strip_prefix('}')?, is_upper_case),
        Spelling::Dotted => ("", after.strip_prefix('}')?, true),
        Spelling::NoDollar => ("", after.strip_prefix('}')?, before != Some('$')),
        // Within a word it is more likely part of a password.
        Spelling::Dollar => {
            let stands_alone = before.is_none_or(|c| " =:/\"".contains(c))
                && after.chars().next().is_none_or(|c| " :/@&\"".contains(c));
            ("", after, is_upper_case && stands_alone && name.len() > 2)
        }
        // `%C3%A9TE%20` is percent-encoding, and `'%ERROR%'` is SQL.
        Spelling::Percent => {
            let rest = after.strip_prefix('%')?;
            let is_other =
                (starts_with_byte(name) && starts_with_byte(rest)) || before == Some('\'');
            ("", rest, is_upper_case && !is_other && name.len() > 2)
        }
    };
    (is_likely && name.starts_with(|c: char| c.is_ascii_alphabetic())).then_some(Reference {
        spelling,
        name,
        default,
        rest,
    })
}

fn starts_with_byte(text: &str) -> bool {
    (text.get(..2)).is_some_and(|digits| digits.chars().all(|c| c.is_ascii_hexdigit()))
}
