//! Words that say nothing about which tool is wanted.

use std::sync::LazyLock;

use foldhash::HashSet;

static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("stop-words.txt").split_whitespace().collect());

/// Whether a lower-case English or Chinese word is too common to search for. `tool` and `mcp` are among them.
pub fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.contains(word)
}

/// Whether a word is one for tools in general.
pub fn means_tools(word: &str) -> bool {
    matches!(word, "tool" | "tools" | "capabilities" | "工具" | "功能" | "能力")
}

/// Whether a word can be part of a question about what tools there are, and so narrows nothing down.
pub fn is_vague(word: &str) -> bool {
    const VAGUE: &str = "access all available capabilities else every exist find get give list load more search see show \
        tell use 哪些 全部 所有 可用 列出 列表 显示 查看 看看 告诉 支持 使用 用 其他 更多 现在 当前 加载 功能 能力";
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| VAGUE.split_whitespace().collect());
    WORDS.contains(word)
}
