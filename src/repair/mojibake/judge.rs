//! Judging one line: which page has garbled it, if any, and which of its runs are damage.
//!
//! Each page gives two readings. In one, the line is garbled *wholly*: its sequences must then
//! cover all that is beyond ASCII. In the other, some runs are garbled among right text, which is
//! rarer and needs stronger proof. The best reading peels one layer off.

use std::mem;

use memchr::memchr_iter;

use super::{
    cost::cost,
    edits::{self, Edit},
    gain::{MAX_RUN, gain},
    lost_space::sequence_at,
    pages::{Page, PageSet, Pages},
    sequence::{Sequence, first_char},
    survey::{Start, Survey},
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
    starts: Vec<Start>,
    /// The sequences of the page that is being tried, and the gain of each of their runs.
    sequences: Vec<Sequence>,
    gains: Vec<Cost>,
    /// The edits of the best page, and those of the one that is being tried.
    layer: Vec<Edit>,
    rival: Vec<Edit>,
}

impl Judge {
    /// The edits that take the outermost layer of damage from `line`, in order. Right text gets
    /// none.
    pub(super) fn peel(&mut self, pages: &Pages, line: &[u8]) -> &[Edit] {
        let survey = Survey::of(pages, line, &mut self.starts);
        let best = self.choose_page(pages, line, survey);
        if survey.has_controls && !best.is_some_and(|best| best.is_whole) {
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

    /// Leaves the edits of the best reading in `layer`, if one is proven.
    fn choose_page(&mut self, pages: &Pages, text: &[u8], survey: Survey) -> Option<Verdict> {
        self.layer.clear();
        let mut best: Option<Verdict> = None;
        let mut untried = survey.possible;
        // The pages that may explain the whole line come first. One that does rules out the rest,
        // but for Windows-1252: the end of a line that has been cut off may fit another page by
        // chance.
        while let Some(page) = untried.and(survey.may_be_whole).chain(untried).next() {
            untried.remove(page);
            self.find_sequences(pages, page, text);
            self.find_gains(page, text);
            let Some(verdict) = self.weigh(page, text, survey) else { continue };
            self.fill_rival(verdict);
            if best.is_none_or(|best| self.beats(verdict, best, text)) {
                best = Some(verdict);
                mem::swap(&mut self.layer, &mut self.rival);
            }
            if verdict.is_whole {
                untried = untried.and(survey.may_be_whole.or(PageSet::ONLY_1252));
            }
            // Other pages make something of `Ã©` too, but only a close relative makes something
            // better.
            if verdict.is_whole && page == Page::WINDOWS_1252 && verdict.least_gain >= CLEAR {
                untried = untried.and(survey.close_to_1252);
            }
        }
        best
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

    fn find_gains(&mut self, page: Page, text: &[u8]) {
        self.gains.clear();
        // Long runs are the words of other scripts. Once one is surely damage, so are the others,
        // and scoring each would take most of the time.
        let mut of_long_runs = None;
        for run in runs(&self.sequences) {
            let is_long = run.len() >= MAX_RUN;
            let gain = of_long_runs.filter(|_| is_long).unwrap_or_else(|| gain(text, run));
            if is_long && gain >= PROOF + MIXED + page.rarity() {
                of_long_runs = Some(gain);
            }
            self.gains.push(gain);
        }
    }

    /// Whether the sequences cover what is beyond ASCII. A long line, or a piece of one, may have
    /// been cut off inside a sequence, so one byte in a hundred may be left.
    fn cover(&self, text: &[u8], survey: Survey) -> bool {
        let beyond_ascii = |sequence: &Sequence| {
            let bytes = &text[sequence.start..sequence.end];
            if sequence.is_flawless() {
                bytes.len()
            } else {
                bytes.iter().filter(|byte| !byte.is_ascii()).count()
            }
        };
        let covered: usize = self.sequences.iter().map(beyond_ascii).sum();
        100 * covered >= 99 * survey.bytes_beyond_ascii
    }

    /// The verdict on the sequences of `page`, if their gains prove damage.
    fn weigh(&self, page: Page, text: &[u8], survey: Survey) -> Option<Verdict> {
        let gains = || self.gains.iter().copied();
        let (least, most) = (gains().min()?, gains().max()?);
        let is_whole = least > -SURELY_RIGHT && self.cover(text, survey);
        let (least_gain, proof, penalty) = if is_whole {
            // The model's errors repeat within a line, so the runs but the best count for less.
            let support = |gain: Cost| gain.min(0).max(gain - PROOF_BESIDE_DAMAGE);
            (least, most + (gains().map(support).sum::<Cost>() - support(most)) / 2, page.rarity())
        } else {
            (PROOF_BESIDE_DAMAGE, most, MIXED + page.rarity())
        };
        let gain = gains().filter(|&gain| gain >= least_gain).sum::<Cost>() - penalty;
        (proof - penalty >= PROOF).then_some(Verdict { page, gain, is_whole, least_gain })
    }

    /// Whether the verdict for `rival` is better than that for `layer`.
    fn beats(&self, verdict: Verdict, best: Verdict, text: &[u8]) -> bool {
        match (verdict.is_whole, best.is_whole) {
            (true, true) if (verdict.gain - best.gain).abs() < CLEAR => {
                self.lead_of_rival(text) > verdict.page.rarity() - best.page.rarity()
            }
            (false, true) => verdict.gain > 2 * best.gain,
            _ => verdict.gain > best.gain,
        }
    }

    /// How much likelier a text `rival` gives than `layer`, around the first place where they
    /// differ.
    ///
    /// `Ă¤` is `ä` by two pages, but `ĂĽ` is `ü` by one and `å` by the other. Only the language of
    /// the words around it can tell.
    fn lead_of_rival(&self, text: &[u8]) -> Cost {
        let mut pairs = self.layer.iter().zip(&self.rival);
        let Some((first_to_differ, _)) = pairs.find(|(ours, theirs)| ours != theirs) else {
            return 0;
        };
        let start = first_to_differ.start.saturating_sub(EXCERPT / 2);
        let cost_with = |edits| {
            cost(edits::repaired_chars(text, edits, start..text.len().min(start + EXCERPT)))
        };
        cost_with(&self.layer) - cost_with(&self.rival)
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
