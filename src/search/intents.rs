//! Cuts a query that asks for several things into one part for each.

use super::text::{Joiner, Key, Role, Shape, split};

/// Each costs a pass over the catalog. The last holds the rest of the query.
const MAX_INTENTS: usize = 5;

/// One word is seldom a request: "find and replace text" has one intent.
const FEWEST_WORDS: usize = 2;

/// The parts of `query`; none if it has only one.
pub fn of(query: &str) -> Vec<&str> {
    let mut intents = Vec::new();
    let (mut start, mut words, mut follows_and) = (0, 0, false);
    let mut read = |at: usize, role: Role| {
        let starts_intent = role.joiner == Some(Joiner::Then) || (follows_and && role.verb.is_some());
        if starts_intent && words >= FEWEST_WORDS && intents.len() + 1 < MAX_INTENTS {
            intents.push(&query[start..at]);
            (start, words) = (at, 0);
        }
        words += usize::from(!role.is_stop && role.joiner.is_none());
        follows_and = role.joiner == Some(Joiner::And);
    };
    for piece in split(query) {
        let at = piece.text.as_ptr().addr() - query.as_ptr().addr();
        match piece.shape {
            Shape::Word(key) | Shape::Hump(key) => read(at, Role::of(key)),
            Shape::Run => roles_in_run(piece.text).for_each(|(within, role)| read(at + within, role)),
        }
    }
    if words >= FEWEST_WORDS && !intents.is_empty() {
        intents.push(&query[start..]);
    }
    if intents.len() > 1 { intents } else { Vec::new() }
}

/// Chinese words with a role have one or two characters, so they are found without segmenting.
fn roles_in_run(run: &str) -> impl Iterator<Item = (usize, Role)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let mut ends = run[at..].char_indices().map(|(start, c)| at + start + c.len_utf8());
        let (one, two) = (ends.next()?, ends.next());
        let role_to = |end| Role::of(Key::within(run, at..end));
        let pair = two.map(|end| (end, role_to(end))).filter(|(_, role)| *role != Role::default());
        let (end, role) = pair.unwrap_or_else(|| (one, role_to(one)));
        Some((std::mem::replace(&mut at, end), role))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_is_cut_before_each_further_request() {
        for (query, intents) in [
            ("list open issues and send an email", "list open issues and |send an email"),
            (
                "Get the weather. Then book a table; also, pay the bill",
                "Get the weather. |Then book a table; |also, pay the bill",
            ),
            ("查询天气并发送邮件，然后创建日程", "查询天气并|发送邮件，|然后创建日程"),
            ("find and replace text", ""),
            ("list issues and labels", ""),
            ("合并提交记录", ""),
        ] {
            assert_eq!(of(query).join("|"), intents);
        }
    }
}
