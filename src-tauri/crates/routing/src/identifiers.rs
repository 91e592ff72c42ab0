//! Replaces identifiers by what they are: `WEB-12` says "ticket", and nothing about the web.

const EXTENSIONS: &str = "c cfg conf cpp cs css csv env go h html ini java json jsx kt lock log md php \
                          py rb rs sh sql svelte swift toml ts tsx txt vue xml yaml yml";
const DOCUMENTS: [(&str, &str); 7] = [
    ("doc docx odt", "Word document"),
    ("ppt pptx", "PowerPoint presentation"),
    ("xls xlsx ods", "Excel workbook"),
    ("pdf", "PDF"),
    ("gif jpeg jpg png webp", "image"),
    ("mkv mov mp4", "video"),
    ("flac m4a mp3 wav", "audio"),
];
const DOMAINS: &str = "ai app co com dev io net org";
/// These look like an issue key when a number follows.
const STANDARDS: &str = "AES COVID CVE GMT GPT HTTP ISO RFC SHA TLS UTC UTF";

/// A word of a request, or what it stands for if it is an identifier.
pub(crate) fn generalise(word: &str) -> Option<String> {
    let is_in = |list: &str, item: &str| list.split(' ').any(|known| known == item);
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if let Some((key, number)) = word.split_once('-')
        && is_number(number)
        && (2..=8).contains(&key.len())
        && key.bytes().all(|byte| byte.is_ascii_uppercase())
    {
        return (!is_in(STANDARDS, key)).then(|| "issue ticket".into());
    }
    if let Some(name) = word
        .strip_prefix('#')
        .filter(|name| name.starts_with(char::is_alphanumeric))
    {
        let is_colour = name.len() == 6 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let noun = if is_number(name) {
            "issue PR"
        } else if is_colour {
            "colour"
        } else {
            "chat channel"
        };
        return Some(noun.into());
    }
    if let Some(address) = word
        .strip_prefix("https://")
        .or_else(|| word.strip_prefix("http://"))
    {
        // The host may name a product; the path is noise.
        let host = address
            .split('/')
            .next()
            .unwrap_or_default()
            .split(['.', ':']);
        let names = host.filter(|part| !is_in(DOMAINS, part) && !is_in("www example", part));
        return Some(names.chain(["URL"]).collect::<Vec<_>>().join(" "));
    }
    let (_, ending) = word.rsplit_once('.')?;
    if let Some((_, noun)) = DOCUMENTS.iter().find(|(endings, _)| is_in(endings, ending)) {
        return Some(format!("{noun} file"));
    }
    if is_in(DOMAINS, ending) {
        return Some(
            if word.contains('@') {
                "email address"
            } else {
                "site domain"
            }
            .into(),
        );
    }
    // Next.js is no file.
    let is_file =
        is_in(EXTENSIONS, ending) || ending == "js" && word.starts_with(char::is_lowercase);
    is_file.then(|| format!("file {word}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::replace_words;

    #[test]
    fn identifiers_become_nouns_and_punctuation_stays() {
        let request = "Close (WEB-12), tell #ops about https://www.figma.com/file/x9 and ana@acme.io's a.toml";
        assert_eq!(
            replace_words(request, generalise),
            "Close (issue ticket), tell chat channel about figma URL and email address's file a.toml"
        );
    }

    #[test]
    fn lookalikes_stay() {
        for word in ["UTF-8", "Next.js", "e-2", "1.5", "#"] {
            assert_eq!(generalise(word), None, "{word}");
        }
    }
}
