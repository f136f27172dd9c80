//! The known words that are nearest to one that was not found.

use std::collections::BTreeSet;

const MOST_SUGGESTED: usize = 3;
/// Longer text is no name, and would be slow to compare.
const MOST_CHARACTERS: usize = 80;

/// A question that offers the nearest of `known`, if any is near.
pub fn did_you_mean(wanted: &str, known: impl Iterator<Item: AsRef<str>>) -> Option<String> {
    let wanted = letters(wanted)?;
    let distinct: BTreeSet<_> = known.map(|word| word.as_ref().to_owned()).collect();
    let near: BTreeSet<_> =
        distinct.iter().filter_map(|word| Some((nearness(&wanted, &letters(word)?)?, word))).collect();
    let quoted: Vec<_> = near.iter().take(MOST_SUGGESTED).map(|(_, word)| format!("{word:?}")).collect();
    (!quoted.is_empty()).then(|| format!("did you mean {}?", quoted.join(" or ")))
}

fn letters(word: &str) -> Option<Vec<char>> {
    let letters: Vec<_> = word.chars().flat_map(char::to_lowercase).take(MOST_CHARACTERS + 1).collect();
    (1..=MOST_CHARACTERS).contains(&letters.len()).then_some(letters)
}

/// The edits between two words, if they differ as by a slip or one is part of the other, as "Save" is of "Save as…".
fn nearness(a: &[char], b: &[char]) -> Option<usize> {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let is_part = short.len() >= 3 && long.windows(short.len()).any(|part| part == short);
    Some(strsim::generic_damerau_levenshtein(a, b)).filter(|&edits| is_part || edits * 3 <= long.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_other_cases_and_parts_are_offered_nearest_first_and_strangers_are_not() {
        let known = ["Save as…", "Save", "Save", "Größe", "Quit", "", "a"];
        let offer = |wanted| did_you_mean(wanted, known.into_iter().map(str::to_owned));
        assert_eq!(offer("save").unwrap(), "did you mean \"Save\" or \"Save as…\"?");
        assert_eq!(offer("Qiut").unwrap(), "did you mean \"Quit\"?");
        assert_eq!(offer("GRÖSE").unwrap(), "did you mean \"Größe\"?");
        assert_eq!([offer("Open"), offer(""), offer(&"Save".repeat(99))], [None, None, None]);
    }
}
