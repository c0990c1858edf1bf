//! Judging one line: which page has garbled it, if any, and which of its runs are damage.
//!
//! Each page gives two readings. In one, the line is garbled *wholly*: its sequences must then
//! cover all that is beyond ASCII. In the other, some runs are garbled among right text, which is
//! rarer and needs stronger proof. The best reading peels one layer off.

use std::mem;

use bstr::ByteSlice;
use memchr::memchr_iter;

use super::{
    cost::cost,
    edits::{self, Edit},
    gain::{MAX_RUN, gain, space_parts_words},
    pages::{Page, PageSet, Pages},
    sequence::{Sequence, first_char, is_damaged_control},
};
use crate::{
    encoding::windows_1252_for_control,
    probe::guess::{Cost, nats},
};

/// What a wholly garbled line must gain, on top of its page's rarity.
const PROOF: Cost = nats(7.0);

/// How much rarer a line is that has right text beside its damage.
const MIXED: Cost = nats(6.0);

/// In a line that is proven to be mixed, each run that gains this much is repaired.
const PROOF_BESIDE_DAMAGE: Cost = nats(2.0);

/// A run that loses this much is right text, even if all the rest of its line is garbled.
const SURELY_RIGHT: Cost = nats(8.0);

/// A run that gains this much leaves no doubt.
const CLEAR: Cost = nats(10.0);

/// The bytes of a line that decide between two pages which both explain it.
const EXCERPT: usize = 160;

/// What one pass over a line finds.
#[derive(Clone, Copy)]
struct Survey {
    /// The pages in which a sequence may start somewhere.
    possible: PageSet,
    /// The pages in which every character beyond ASCII may be part of a sequence.
    may_be_whole: PageSet,
    /// The pages that read every character as Windows-1252 does, and those that do so at each start.
    all_as_in_1252: PageSet,
    starts_as_in_1252: PageSet,
    bytes_beyond_ascii: usize,
    has_controls: bool,
}

/// How one page would repair a line.
#[derive(Clone, Copy)]
struct Verdict {
    page: Page,
    /// How much likelier the line is then.
    gain: Cost,
    is_whole: bool,
    /// The least gain of a run that is repaired.
    least_gain: Cost,
}

#[derive(Default)]
pub(super) struct Judge {
    /// Where a sequence may start, and in which pages.
    starts: Vec<(usize, PageSet)>,
    /// The sequences of the page that is being tried, and the gain of each of their runs.
    sequences: Vec<Sequence>,
    gains: Vec<Cost>,
    /// The edits of the best page, and those of the one that is being tried.
    layer: Vec<Edit>,
    rival: Vec<Edit>,
}

impl Judge {
    /// The edits that take the outermost layer of damage from `line`, in order. Right text gets none.
    pub(super) fn peel(&mut self, pages: &Pages, line: &[u8]) -> &[Edit] {
        let survey = self.survey(pages, line);
        self.choose_page(pages, line, survey);
        if survey.has_controls {
            self.add_controls(line);
        }
        &self.layer
    }

    /// The C1 controls that are part of no sequence are Windows-1252 that was read as Latin-1.
    fn add_controls(&mut self, line: &[u8]) {
        let of_sequences = self.layer.len();
        for start in memchr_iter(0xC2, line) {
            let (control, len) = first_char(&line[start..]);
            let Some(character) = windows_1252_for_control(control) else { continue };
            let edits = &self.layer[..of_sequences];
            let next = edits.get(edits.partition_point(|edit| edit.end <= start));
            if next.is_none_or(|edit| edit.start > start) {
                self.layer.push(Edit { start, end: start + len, character });
            }
        }
        self.layer.sort_unstable_by_key(|edit| edit.start);
    }

    fn survey(&mut self, pages: &Pages, text: &[u8]) -> Survey {
        self.starts.clear();
        let mut survey = Survey {
            possible: PageSet::default(),
            may_be_whole: PageSet::ALL,
            all_as_in_1252: PageSet::ALL,
            starts_as_in_1252: PageSet::ALL,
            bytes_beyond_ascii: 0,
            has_controls: false,
        };
        let mut at = 0;
        while let Some(gap) = text[at..].find_non_ascii_byte() {
            at += gap;
            let (mut character, mut len) = first_char(&text[at..]);
            loop {
                let roles = pages.roles(character);
                let (next, next_len) = first_char(&text[at + len..]);
                let possible = roles.as_lead.and(pages.roles(next).as_continuation);
                if !possible.is_empty() {
                    self.starts.push((at, possible));
                    if possible.contains(Page::WINDOWS_1252) {
                        survey.starts_as_in_1252 = survey.starts_as_in_1252.and(roles.as_in_1252);
                    }
                }
                survey.possible = survey.possible.or(possible);
                survey.may_be_whole = survey.may_be_whole.and(possible.or(roles.as_continuation));
                survey.all_as_in_1252 = survey.all_as_in_1252.and(roles.as_in_1252);
                survey.bytes_beyond_ascii += len;
                survey.has_controls |= is_damaged_control(character);
                at += len;
                if next.is_ascii() {
                    break;
                }
                (character, len) = (next, next_len);
            }
        }
        survey
    }

    /// Leaves the edits of the best reading in `layer`, if one is proven.
    fn choose_page(&mut self, pages: &Pages, text: &[u8], survey: Survey) {
        self.layer.clear();
        let mut best: Option<Verdict> = None;
        let twins = survey.all_as_in_1252.without(PageSet::ONLY_1252);
        let mut untried = survey.possible.without(twins);
        // The pages that may explain the whole line come first. One that does rules out the rest, but
        // for Windows-1252: the end of a line that has been cut off may fit another page by chance.
        while let Some(page) = untried.and(survey.may_be_whole).chain(untried).next() {
            untried.remove(page);
            self.find_sequences(pages, page, text);
            let Some(verdict) = self.weigh(page, text, survey) else { continue };
            self.fill_rival(verdict);
            let is_better = match best {
                Some(best)
                    if best.is_whole
                        && verdict.is_whole
                        && (best.gain - verdict.gain).abs() < CLEAR =>
                {
                    self.is_rival_likelier(text, verdict.page.rarity() - best.page.rarity())
                }
                Some(best) if best.is_whole && !verdict.is_whole => verdict.gain > 2 * best.gain,
                Some(best) => verdict.gain > best.gain,
                None => true,
            };
            if is_better {
                best = Some(verdict);
                mem::swap(&mut self.layer, &mut self.rival);
            }
            if verdict.is_whole {
                untried = untried.and(survey.may_be_whole.or(PageSet::ONLY_1252));
            }
            // Other pages make something of `Ã©` too, but only a close relative makes something better.
            if verdict.is_whole && page == Page::WINDOWS_1252 && verdict.least_gain >= CLEAR {
                untried = untried.and(survey.starts_as_in_1252);
            }
        }
    }

    fn find_sequences(&mut self, pages: &Pages, page: Page, text: &[u8]) {
        self.sequences.clear();
        let mut end = 0;
        for &(start, possible) in &self.starts {
            if possible.contains(page)
                && start >= end
                && let Some(sequence) = sequence_at(pages, page, text, start)
            {
                end = sequence.end;
                self.sequences.push(sequence);
            }
        }
    }

    fn weigh(&mut self, page: Page, text: &[u8], survey: Survey) -> Option<Verdict> {
        self.gains.clear();
        // Long runs are the words of other scripts. Scoring each would take most of the time.
        let mut of_long_runs = None;
        for run in runs(&self.sequences) {
            let is_long = run.len() >= MAX_RUN;
            let gain = of_long_runs.filter(|_| is_long).unwrap_or_else(|| gain(text, run));
            if is_long && gain >= PROOF + MIXED + page.rarity() {
                of_long_runs = Some(gain);
            }
            self.gains.push(gain);
        }
        let gains = || self.gains.iter().copied();
        let most = gains().max()?;
        let covered = |it: &Sequence| match it.is_flawless() {
            true => it.end - it.start,
            false => text[it.start..it.end].iter().filter(|byte| !byte.is_ascii()).count(),
        };
        let left_over =
            survey.bytes_beyond_ascii - self.sequences.iter().map(covered).sum::<usize>();
        // A long line, or a piece of one, may have been cut off inside a sequence.
        let is_covered = left_over * 100 <= survey.bytes_beyond_ascii;
        let all: Cost = gains().sum();
        let proven = || gains().filter(|&gain| gain >= PROOF_BESIDE_DAMAGE);
        let as_mixed = proven().sum::<Cost>() - MIXED;
        // The model's errors repeat within a line, so all runs but the best count by half.
        let least = gains().min()?;
        let is_whole = is_covered && least > -SURELY_RIGHT;
        let (gain, proof, least_gain) = if is_whole {
            let support =
                |gain: Cost| if gain > 0 { (gain - PROOF_BESIDE_DAMAGE).max(0) } else { gain };
            (all, most + (gains().map(support).sum::<Cost>() - support(most)) / 2, least)
        } else {
            (as_mixed, most - MIXED, PROOF_BESIDE_DAMAGE)
        };

        (proof >= PROOF + page.rarity()).then_some(Verdict {
            page,
            gain: gain - page.rarity(),
            is_whole,
            least_gain,
        })
    }

    /// Whether `rival` gives a likelier text than `layer`, by more than `handicap`.
    ///
    /// `Ă¤` is `ä` by two pages, but `ĂĽ` is `ü` by one and `å` by the other. Only the language of the
    /// words around it can tell.
    fn is_rival_likelier(&mut self, text: &[u8], handicap: Cost) -> bool {
        let mut pairs = self.layer.iter().zip(&self.rival);
        let Some((first_to_differ, _)) = pairs.find(|(ours, theirs)| ours != theirs) else {
            return false;
        };
        let around = first_to_differ.start.saturating_sub(EXCERPT / 2);
        let cost_with = |edits: &[Edit]| {
            cost(edits::repaired_chars(text, edits, around..text.len().min(around + EXCERPT)))
        };
        cost_with(&self.rival) + handicap < cost_with(&self.layer)
    }

    fn fill_rival(&mut self, verdict: Verdict) {
        self.rival.clear();
        for (run, &gain) in runs(&self.sequences).zip(&self.gains) {
            if gain >= verdict.least_gain {
                let edit = |&Sequence { start, end, character, .. }| Edit { start, end, character };
                self.rival.extend(run.iter().map(edit));
            }
        }
    }
}

fn runs(sequences: &[Sequence]) -> impl Iterator<Item = &[Sequence]> {
    sequences.chunk_by(|first, second| first.end == second.start)
}

/// As [`Sequence::at`], but a space that also parts two words is left out of the sequence.
#[inline(always)]
pub(super) fn sequence_at(
    pages: &Pages,
    page: Page,
    text: &[u8],
    start: usize,
) -> Option<Sequence> {
    let sequence = Sequence::at(pages, page, text, start)?;
    let keeps_space =
        sequence.has_space && sequence.character == 'à' && space_parts_words(text, &sequence);
    Some(Sequence { end: sequence.end - usize::from(keeps_space), ..sequence })
}
