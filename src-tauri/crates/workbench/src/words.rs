//! Small phrases for messages.

/// "1 file", "3 focuses".
pub fn count(number: usize, noun: &str) -> String {
    let ending = match noun {
        _ if number == 1 => "",
        _ if noun.ends_with(['s', 'h']) => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// "a, b, c and 4 more".
pub fn some_of<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(3).map(|name| name.as_ref().to_owned()).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// At most `characters` of `text`, and then an ellipsis.
pub fn shorten(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// The candidates that a mistyped `name` probably meant, as a sentence that starts with a space.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let mut candidates: Vec<&str> = candidates.into_iter().collect();
    candidates.sort_unstable();
    candidates.dedup();
    let same = candidates.iter().find(|candidate| candidate.eq_ignore_ascii_case(name));
    let close = same.map_or_else(
        || similar::get_close_matches(&*shorten(name, 200), &candidates, 3, 0.7),
        |same| vec![same],
    );
    if close.is_empty() { String::new() } else { format!(" Did you mean {}?", close.join(" or ")) }
}
