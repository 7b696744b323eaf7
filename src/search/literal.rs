//! Finds the values in a request: paths, URLs and addresses. They are arguments for a tool, and say little about which.

/// A part of a query.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Span<'a> {
    Prose(&'a str),
    /// A value, such as `~/notes/plan.md`.
    Literal(&'a str),
    /// What the value before says about the tool: `file`, or `md`.
    Implied(&'a str),
}

const EXTENSIONS: [&str; 40] = [
    "bib", "cpp", "css", "csv", "doc", "docx", "gif", "go", "gz", "html", "ipynb", "java", "jpeg", "jpg", "json",
    "log", "md", "mov", "mp3", "mp4", "pdf", "png", "ppt", "pptx", "py", "rs", "sh", "sql", "svg", "toml", "ts", "tsx",
    "txt", "wav", "xls", "xlsx", "xml", "yaml", "yml", "zip",
];

const TOP_LEVEL_DOMAINS: [&str; 8] = ["ai", "cn", "com", "dev", "edu", "io", "net", "org"];

/// Gives `read` the spans of `query`, in order.
pub fn for_each_span<'a>(query: &'a str, mut read: impl FnMut(Span<'a>)) {
    let bytes = query.as_bytes();
    let is_outside = |byte: &u8| !byte.is_ascii_graphic() || b"\"'`,;()[]{}<>".contains(byte);
    let (mut prose_start, mut at) = (0, 0);
    while let Some(mark) = bytes[at..].iter().position(|byte| matches!(byte, b'.' | b'/' | b'\\' | b':')) {
        let start = bytes[at..at + mark].iter().rposition(is_outside).map_or(at, |before| at + before + 1);
        at = bytes[start..].iter().position(is_outside).map_or(bytes.len(), |length| start + length);
        let value = query[start..at].trim_end_matches(['.', ':', '?', '!']);
        if let Some(implied) = implied_by(value) {
            read(Span::Prose(&query[prose_start..start]));
            implied.into_iter().for_each(|word| read(Span::Implied(word)));
            read(Span::Literal(value));
            prose_start = at;
        }
    }
    read(Span::Prose(&query[prose_start..]));
}

/// The kind of `value` and its format, if it is a literal.
fn implied_by(value: &str) -> Option<[&str; 2]> {
    let is_in = |list: &[&str], word: &str| list.iter().any(|listed| listed.eq_ignore_ascii_case(word));
    let ending = |text| str::rsplit_once(text, '.').map_or("", |(_, ending)| ending);
    let format = Some(ending(value)).filter(|ending| is_in(&EXTENSIONS, ending));
    let host = value.split('/').next().unwrap_or_default();
    let has_port = host.rsplit_once(':').is_some_and(|(name, port)| name.len() > 2 && port.parse::<u16>().is_ok());
    let is_path = value.starts_with(['/', '~']) || value.starts_with("./") || value.contains('\\');
    let kind = if value.contains("://") {
        "url"
    } else if is_in(&TOP_LEVEL_DOMAINS, ending(host)) || (has_port && !host.contains('-')) {
        if host.contains('@') { "email" } else { "url" }
    } else if format.is_some() || (is_path && value.len() > 1) {
        "file"
    } else {
        return None;
    };
    Some([kind, format.unwrap_or_default()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_is_told_from_prose() {
        for (query, marked) in [
            ("open ~/notes/plan.md.", "open +file+md[~/notes/plan.md]"),
            ("访问https://a.org/x?y=1的内容", "访问+url+[https://a.org/x?y=1]的内容"),
            (
                "ask ann@example.com, then db:5432 or cache:6379",
                "ask +email+[ann@example.com], then db:5432 or +url+[cache:6379]",
            ),
            ("Next.js and/or chat.post at 10:30. Done", "Next.js and/or chat.post at 10:30. Done"),
        ] {
            let mut read = String::new();
            for_each_span(query, |span| match span {
                Span::Prose(text) => read += text,
                Span::Literal(text) => read += &format!("[{text}]"),
                Span::Implied(text) => read += &format!("+{text}"),
            });
            assert_eq!(read, marked);
        }
    }
}
