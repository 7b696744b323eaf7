//! The names by which a setting can mean a tool: `TodoWrite`, `github`, `mcp__github` or `github/get_me`.

use foldhash::HashMap;

use crate::dsh;

/// What people write between a server and its tool.
const SERVER_SEPARATORS: [&str; 4] = ["__", "/", ".", ":"];

/// The position of each pattern, by the keys of the names that it spells.
#[derive(Debug, Default)]
pub(super) struct Spellings {
    /// Whole names.
    tools: Positions,
    /// A server, alone or followed by one of its tools.
    servers: Positions,
    /// An MCP tool without its server.
    short_names: Positions,
}

type Positions = HashMap<String, Vec<usize>>;

impl Spellings {
    pub fn add(&mut self, pattern: &str, position: usize, may_be_short: bool) {
        let add = |positions: &mut Positions, text: &str| positions.entry(key(text)).or_default().push(position);
        if !pattern.contains('*') {
            add(&mut self.tools, pattern);
            // `grep` is the host's tool, even beside a server or an MCP tool of that name.
            if is_core(pattern) {
                return;
            }
            if may_be_short {
                add(&mut self.short_names, pattern);
            }
        }
        if let Some(server) = as_server(&pattern.to_lowercase()) {
            add(&mut self.servers, &server);
        }
    }

    /// Calls `found` with the position of each pattern that spells `name` or its server.
    pub fn find(&self, name: &str, mut found: impl FnMut(usize)) {
        if self.tools.is_empty() && self.servers.is_empty() {
            return;
        }
        let mut look_up = |positions: &Positions, key: &str| {
            positions.get(key).into_iter().flatten().for_each(|&position| found(position));
        };
        let Some((server, short_name)) = dsh::mcp_parts(name) else { return look_up(&self.tools, &key(name)) };
        // One key holds the others as slices.
        let mut whole = String::with_capacity(name.len());
        let [server_start, short_start, _] = ["mcp", server, short_name].map(|part| {
            push_key(part, &mut whole);
            whole.len()
        });
        look_up(&self.tools, &whole);
        look_up(&self.servers, &whole[server_start..short_start]);
        look_up(&self.servers, &whole[server_start..]);
        look_up(&self.short_names, &whole[short_start..]);
    }
}

fn is_core(pattern: &str) -> bool {
    let typed = key(pattern);
    dsh::CORE.iter().any(|core| key(core) == typed)
}

/// `github` for `mcp__github` and `github/*`, and `githubget_me` for `github.get_me`.
fn as_server(pattern: &str) -> Option<String> {
    let without_prefix = |separator| pattern.strip_prefix("mcp")?.strip_prefix(separator);
    let rest = SERVER_SEPARATORS.into_iter().find_map(without_prefix).unwrap_or(pattern);
    let without_star = |separator| rest.strip_suffix('*')?.strip_suffix(separator);
    let rest = SERVER_SEPARATORS.into_iter().find_map(without_star).unwrap_or(rest);
    (!rest.contains('*')).then(|| SERVER_SEPARATORS.iter().fold(rest.to_owned(), |rest, mark| rest.replace(mark, "")))
}

/// Lower case, without `_` and `-`: what `todo_write`, `todo-write` and `TodoWrite` share.
fn key(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    push_key(name, &mut key);
    key
}

fn push_key(name: &str, key: &mut String) {
    for letter in name.chars() {
        match letter {
            '_' | '-' => {}
            letter if letter.is_ascii() => key.push(letter.to_ascii_lowercase()),
            letter => key.extend(letter.to_lowercase()),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::policy::Patterns;

    fn is_match(pattern: &str, name: &str) -> bool {
        Patterns::new(vec![pattern.to_owned()]).unwrap().is_match(name)
    }

    #[test]
    fn a_tool_is_matched_in_any_spelling() {
        for pattern in ["TodoWrite", "todo-write", "TODO_WRITE"] {
            assert!(is_match(pattern, "todo_write") && !is_match(pattern, "todo_write_all"), "{pattern}");
        }
        for pattern in ["mcp__GitHub__getMe", "mcp_github_get_me", "github__get_me", "github/get_me", "github.get-me"] {
            assert!(is_match(pattern, "mcp__github__get_me") && !is_match(pattern, "mcp__github__get"), "{pattern}");
        }
    }

    #[test]
    fn a_servers_name_matches_its_tools_and_no_others() {
        for pattern in ["github", "GitHub", "mcp__github", "mcp__github__", "mcp:github", "github__*", "github/*"] {
            assert!(is_match(pattern, "mcp__github__get_me"), "{pattern}");
            for other in ["mcp__github2__get_me", "mcp__git__hub_status", "mcp__hosts__github", "github_login"] {
                assert!(!is_match(pattern, other), "{pattern} {other}");
            }
        }
        assert!(is_match("mcp-atlassian", "mcp__mcp-atlassian__search"));
        assert!(is_match("飞书", "mcp__飞书__send"));
    }

    #[test]
    fn the_name_of_a_core_tool_means_that_tool_alone() {
        assert!(!is_match("grep", "mcp__grep__search") && !is_match("web_search", "mcp__web__search"));
        assert!(is_match("mcp__grep", "mcp__grep__search"));
    }

    #[test]
    fn a_wildcard_is_matched_against_the_whole_name() {
        assert!(!is_match("fetch_*", "mcp__fetch__fetch") && !is_match("git*", "mcp__github__get_me"));
    }
}
