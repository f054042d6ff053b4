//! A regular expression that an agent wrote. A search can cost the pattern's size times the text's, and the
//! `regex` crate cannot be interrupted, so it is given only what it is sure to finish soon.

mod stepwise;

use std::ops::Range;
use std::time::Instant;

use regex::bytes::{Regex, RegexBuilder};
use regex_automata::nfa::thompson::{self, NFA, WhichCaptures};
use regex_automata::util::{pool::Pool, syntax};
use regex_automata::{Input, hybrid};

/// States times bytes. At worst, it is about a second's work.
const MAX_UNWATCHED_STEPS: usize = 100_000_000;

#[derive(Debug, PartialEq, Eq)]
pub struct OutOfTime;

pub struct Pattern {
    regex: Regex,
    automaton: NFA,
    /// Takes one step a byte, or gives up. A large pattern has none.
    linear: Option<hybrid::regex::Regex>,
    caches: Pool<Option<hybrid::regex::Cache>>,
}

impl Pattern {
    /// `^` and `$` match at each line, whatever its end.
    pub fn new(source: &str, ignore_case: bool) -> Result<Self, regex::Error> {
        let regex =
            RegexBuilder::new(source).case_insensitive(ignore_case).multi_line(true).crlf(true).build()?;
        let syntax =
            syntax::Config::new().case_insensitive(ignore_case).multi_line(true).crlf(true).utf8(false);
        let config = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
        let automaton = NFA::compiler().syntax(syntax).configure(config.clone()).build(source);
        let giving_up =
            hybrid::dfa::Config::new().unicode_word_boundary(true).minimum_cache_clear_count(Some(0));
        Ok(Self {
            regex,
            automaton: automaton.map_err(|error| regex::Error::Syntax(error.to_string()))?,
            linear: hybrid::regex::Builder::new()
                .syntax(syntax)
                .thompson(config)
                .dfa(giving_up)
                .build(source)
                .ok(),
            caches: Pool::new(|| None),
        })
    }

    pub fn is_match(&self, text: &[u8], deadline: Instant) -> Result<bool, OutOfTime> {
        match self.is_quick(text.len()) {
            true => check(deadline).map(|()| self.regex.is_match(text)),
            false => self.find_at(text, 0, deadline).map(|found| found.is_some()),
        }
    }

    /// The first match that starts at `from` or later.
    pub fn find_at(
        &self,
        text: &[u8],
        from: usize,
        deadline: Instant,
    ) -> Result<Option<Range<usize>>, OutOfTime> {
        check(deadline)?;
        if self.is_quick(text.len() - from) {
            return Ok(self.regex.find_at(text, from).map(|found| found.range()));
        }
        if let Some(linear) = &self.linear {
            let mut cache = self.caches.get();
            let input = Input::new(text).range(from..);
            if let Ok(found) = linear.try_search(cache.get_or_insert_with(|| linear.create_cache()), &input) {
                return Ok(found.map(|found| found.range()));
            }
        }
        stepwise::find_at(&self.automaton, text, from, deadline)
    }

    fn is_quick(&self, bytes: usize) -> bool {
        bytes.saturating_mul(self.automaton.states().len()) <= MAX_UNWATCHED_STEPS
    }
}

fn check(deadline: Instant) -> Result<(), OutOfTime> {
    if Instant::now() > deadline { Err(OutOfTime) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;

    use super::*;

    const PIECES: &str =
        r"(a|b|é|\.|\\b|\\B|\^|\$|\\w|\[ab\]|\(a\|ab\)|\(\|b\)|\(a\*\))(\*|\+|\?|\*\?|\{1,2\})?\|?";

    fn after(seconds: f64) -> Instant {
        Instant::now() + Duration::from_secs_f64(seconds)
    }

    proptest! {
        #[test]
        fn a_stepwise_search_finds_what_the_library_does(
            pieces in prop::collection::vec(PIECES, 1..5),
            text in "[abAé \r\n]{0,12}",
            ignore_case: bool,
        ) {
            let pattern = Pattern::new(&pieces.concat(), ignore_case).unwrap();
            for from in 0..=text.len() {
                let expected = pattern.regex.find_at(text.as_bytes(), from).map(|found| found.range());
                prop_assert_eq!(stepwise::find_at(&pattern.automaton, text.as_bytes(), from, after(600.0)), Ok(expected));
            }
        }
    }

    #[test]
    fn a_long_text_is_searched_to_its_end() {
        for (source, filler) in [(r"x\w{9}", "a"), (r"\bx\w{9}\b", "é")] {
            let text = format!("{} X123456789 ", filler.repeat(100_000));
            let pattern = Pattern::new(source, true).unwrap();
            assert!(!pattern.is_quick(text.len()));
            assert_eq!(
                pattern.find_at(text.as_bytes(), 0, after(600.0)),
                Ok(Some(text.len() - 11..text.len() - 1))
            );
        }
    }

    #[test]
    fn a_search_that_would_take_minutes_ends_at_its_deadline() {
        let tosses = (0..4u32 << 20).map(|index| b'a' + (index.wrapping_mul(index).count_ones() & 1) as u8);
        let pattern = Pattern::new("a[ab]{2000}[^ab]", false).unwrap();
        assert_eq!(pattern.is_match(&Vec::from_iter(tosses), after(0.2)), Err(OutOfTime));
    }
}
