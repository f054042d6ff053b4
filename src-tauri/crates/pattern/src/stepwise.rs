//! Follows all ways through a pattern at once, as the library's slowest engine does, and looks at the clock.

use std::ops::Range;
use std::time::Instant;

use regex_automata::nfa::thompson::{NFA, State};
use regex_automata::util::primitives::StateID;

use crate::{OutOfTime, check};

const STEPS_BETWEEN_LOOKS: usize = 1 << 16;

pub fn find_at(
    automaton: &NFA,
    text: &[u8],
    from: usize,
    deadline: Instant,
) -> Result<Option<Range<usize>>, OutOfTime> {
    // Each way is a state and the start of its match. The preferred ones come first.
    let (mut ways, mut next_ways) = (Vec::<(StateID, usize)>::new(), Vec::new());
    let mut visited_at = vec![usize::MAX; automaton.states().len()];
    let (mut found, mut steps) = (None, 0);
    for at in from..=text.len() {
        if found.is_none() {
            ways.push((automaton.start_anchored(), at));
        } else if ways.is_empty() {
            break;
        }
        ways.reverse();
        while let Some((state, start)) = ways.pop() {
            steps += 1;
            if steps % STEPS_BETWEEN_LOOKS == 0 {
                check(deadline)?;
            }
            if std::mem::replace(&mut visited_at[state], at) == at {
                continue;
            }
            let way = |state| (state, start);
            match automaton.state(state) {
                State::ByteRange { trans } => {
                    next_ways.extend(trans.matches(text, at).then_some(way(trans.next)))
                }
                State::Sparse(sparse) => next_ways.extend(sparse.matches(text, at).map(way)),
                State::Dense(dense) => next_ways.extend(dense.matches(text, at).map(way)),
                State::Look { look, next } => {
                    ways.extend(automaton.look_matcher().matches(*look, text, at).then_some(way(*next)));
                }
                State::Union { alternates } => ways.extend(alternates.iter().rev().copied().map(way)),
                State::BinaryUnion { alt1, alt2 } => ways.extend([way(*alt2), way(*alt1)]),
                State::Capture { next, .. } => ways.push(way(*next)),
                State::Fail => {}
                State::Match { .. } => {
                    found = Some(start..at);
                    ways.clear();
                }
            }
        }
        std::mem::swap(&mut ways, &mut next_ways);
    }
    Ok(found)
}
