//! Deleting the accents that follow a Latin or Greek letter as characters of their own.

use std::{num::NonZeroU64, sync::Arc};

use memchr::memchr2;

use crate::{
    engine::cache::SymbolTable,
    kernels::{Advance, ByteSet, Offsets, Splicer},
    stream::{Chunk, Cost, Cuts, Error, Fence, Output, Plan, Properties, Stage},
    unicode::{normal, symbol::SymbolSet, utf8},
};

/// The first bytes of the accents.
const LEADS: [u8; 2] = [0xCC, 0xCD];

pub(crate) struct LooseAccentsPlan {
    /// The letters that keep their accents, and the accents that always stay.
    kept: SymbolSet,
    leads: ByteSet,
    /// For each character, whether it loses the accents after it.
    loses_accents: SymbolTable,
}

impl LooseAccentsPlan {
    pub(crate) fn new(kept: SymbolSet) -> LooseAccentsPlan {
        let leads = ByteSet::new(|byte| LEADS.contains(&byte));
        LooseAccentsPlan { kept, leads, loses_accents: SymbolTable::new() }
    }

    /// Whether the last character of `text` loses the accents after it.
    fn ends_in_letter(&self, text: &[u8]) -> bool {
        const NO: NonZeroU64 = NonZeroU64::MIN;
        const YES: NonZeroU64 = NonZeroU64::MAX;
        let (Some(last), _) = bstr::decode_last_utf8(text) else { return false };
        let work_out = || {
            let is_kept = self.kept.contains(&last.into());
            if normal::is_latin_or_greek_letter(last) && !is_kept { YES } else { NO }
        };
        self.loses_accents.get(last.into(), work_out) == YES.get()
    }
}

impl Plan for LooseAccentsPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(LooseAccentsStage { plan: self, offsets: Offsets::default(), is_deleting: false })
    }

    fn properties(&self) -> Properties {
        Properties { cuts: Cuts::BetweenChars, ..Properties::new(1, Cost::Medium) }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        (byte.is_ascii() && !byte.is_ascii_alphabetic()).then_some(Fence::OutputEndsWith(byte))
    }
}

#[derive(Clone)]
struct LooseAccentsStage {
    plan: Arc<LooseAccentsPlan>,
    offsets: Offsets,
    /// Whether an accent that came next would be deleted.
    is_deleting: bool,
}

impl Stage for LooseAccentsStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let plan = &*self.plan;
        if !chunk.bytes.is_empty() && memchr2(LEADS[0], LEADS[1], chunk.bytes).is_none() {
            self.is_deleting = plan.ends_in_letter(chunk.bytes);
            out.forward(chunk.bytes)?;
            return Ok(chunk.bytes.len());
        }
        for block in utf8::blocks(chunk.bytes, Offsets::BLOCK) {
            let starts = self.offsets.find(chunk.backend, &plan.leads, block);
            let room = out.room(block.len())?;
            let written = delete_accents(plan, &mut self.is_deleting, block, starts, room);
            out.commit(written);
        }
        Ok(chunk.bytes.len())
    }

    fn reset(&mut self) {
        self.is_deleting = false;
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}

/// Copies `block` without the accents to delete, and returns the new length.
fn delete_accents(
    plan: &LooseAccentsPlan,
    is_deleting: &mut bool,
    block: &[u8],
    starts: &[u16],
    out: &mut [u8],
) -> usize {
    let mut splicer = Splicer::<32>::new(block, out, Advance::default());
    // `is_deleting` holds for this offset.
    let mut run_end = 0;
    for start in starts.iter().copied().map(usize::from) {
        let (character, len) = bstr::decode_utf8(&block[start..]);
        let Some(accent) = character.filter(|c| normal::ACCENTS.contains(c)) else { continue };
        if start > run_end {
            *is_deleting = plan.ends_in_letter(&block[..start]);
        }
        run_end = start + len;
        if *is_deleting && !plan.kept.contains(&accent.into()) {
            splicer.copy_gap(start);
            splicer.replace_by_word(len, [], 0);
        }
    }
    if block.len() > run_end {
        *is_deleting = plan.ends_in_letter(block);
    }
    splicer.finish(block.len());
    splicer.done().written
}
