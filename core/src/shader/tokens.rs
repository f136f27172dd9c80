//! As much of WGSL's grammar as it takes to find and rename what a shader declares. naga does the rest.

use rustc_hash::FxHashSet;

/// A word, a number or one other character, and the byte at which it starts.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

/// All but spaces and comments.
pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut tokens, mut start, mut comments) = (Vec::new(), 0, 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        start += if rest.starts_with("/*") {
            comments += 1;
            2
        } else if comments > 0 && rest.starts_with("*/") {
            comments -= 1;
            2
        } else if comments > 0 || first.is_whitespace() {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else {
            let word = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len());
            let length = word.max(first.len_utf8());
            tokens.push(Token { text: &rest[..length], start });
            length
        };
    }
    tokens
}

/// The first bracket that is never closed, if there is one.
pub(super) fn unclosed<'a>(tokens: &[Token<'a>]) -> Option<Token<'a>> {
    let mut open = Vec::new();
    for &token in tokens {
        match token.text {
            "{" | "(" | "[" => open.push(token),
            "}" | ")" | "]" => _ = open.pop(),
            _ => {}
        }
    }
    open.first().copied()
}

/// The names that are declared outside all braces, each with the keyword that does it.
pub(super) fn declarations<'a>(tokens: &[Token<'a>]) -> Vec<(&'a str, Token<'a>)> {
    let (mut found, mut depth) = (Vec::new(), 0);
    let mut rest = tokens.iter().copied();
    while let Some(token) = rest.next() {
        match token.text {
            "{" => depth += 1,
            "}" => depth -= 1,
            "fn" | "struct" | "const" | "alias" | "override" | "var" if depth == 0 => {
                let mut name = rest.next();
                if name.is_some_and(|name| name.text == "<") {
                    name = rest.find(|token| token.text == ">").and_then(|_| rest.next());
                }
                found.extend(name.map(|name| (token.text, name)));
            }
            _ => {}
        }
    }
    found
}

/// Whether a function of this name is called.
pub(super) fn calls(tokens: &[Token<'_>], function: &str) -> bool {
    tokens.windows(2).any(|pair| (pair[0].text, pair[1].text) == (function, "("))
}

/// The text with `prefix` before each name that it declares, so that none can clash with those of another text.
pub(super) fn prefixed(text: &str, prefix: &str) -> String {
    let tokens = tokens(text);
    let names: FxHashSet<_> = declarations(&tokens).into_iter().map(|(_, name)| name.text).collect();
    let (mut result, mut copied, mut is_in_struct) = (String::new(), 0, false);
    for (index, token) in tokens.iter().enumerate() {
        is_in_struct = token.text == "struct" || (is_in_struct && token.text != "}");
        let before = index.checked_sub(1).map(|index| tokens[index].text);
        let is_member = is_in_struct && tokens.get(index + 1).is_some_and(|next| next.text == ":");
        if names.contains(token.text) && !is_member && !matches!(before, Some("." | "@")) {
            result.extend([&text[copied..token.start], prefix]);
            copied = token.start;
        }
    }
    result + &text[copied..]
}
