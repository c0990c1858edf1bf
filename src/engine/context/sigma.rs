//! The lower case of a capital sigma: `ς` at the end of a word, and `σ` elsewhere.
//!
//! The table for lower case leaves `Σ` as it is, and this stage follows it. That is sound because
//! lower case changes no character's [`CaseRole`].

use std::{num::NonZeroU64, sync::Arc};

use memchr::{memchr, memmem::Finder};

use crate::{
    engine::cache::SymbolTable,
    stream::{Chunk, Cost, Cuts, Error, Fence, Output, Plan, Properties, Stage},
    unicode::case::CaseRole,
};

const CAPITAL: &[u8] = "Σ".as_bytes();
const SMALL: &[u8] = "σ".as_bytes();
const FINAL: &[u8] = "ς".as_bytes();

/// How far a cased letter may be after a sigma, in characters. Before it there is no limit.
const MAX_LOOK_AHEAD: usize = 128;

pub(crate) struct SigmaPlan {
    finder: Finder<'static>,
    roles: SymbolTable,
}

impl SigmaPlan {
    pub(crate) fn new() -> SigmaPlan {
        SigmaPlan { finder: Finder::new(CAPITAL), roles: SymbolTable::new() }
    }

    /// Most texts have little Greek, and one byte is found in half the time of two.
    fn find_capital(&self, text: &[u8]) -> Option<usize> {
        const STRETCH: usize = 1024;
        let mut at = 0;
        while at < text.len() {
            at += memchr(CAPITAL[0], &text[at..])?;
            // The stretches overlap by one byte, so that no sigma is cut.
            let stretch = &text[at..text.len().min(at + STRETCH + 1)];
            if let Some(distance) = self.finder.find(stretch) {
                return Some(at + distance);
            }
            at += STRETCH;
        }
        None
    }

    /// `None` is bytes that are not valid.
    fn role(&self, character: Option<char>) -> CaseRole {
        const ROLES: [CaseRole; 3] = [CaseRole::Cased, CaseRole::Ignorable, CaseRole::Other];
        let Some(character) = character else { return CaseRole::Other };
        let work_out = || NonZeroU64::MIN.saturating_add(CaseRole::of(character) as u64);
        ROLES[self.roles.get(character.into(), work_out) as usize - 1]
    }

    /// Whether the last character that is not ignorable is cased, if `text` has one.
    fn ends_in_cased(&self, mut text: &[u8]) -> Option<bool> {
        while !text.is_empty() {
            let (character, len) = bstr::decode_last_utf8(text);
            match self.role(character) {
                CaseRole::Ignorable => text = &text[..text.len() - len],
                role => return Some(role == CaseRole::Cased),
            }
        }
        None
    }

    /// Whether the first character that is not ignorable is cased, if `text` is enough to tell.
    fn starts_with_cased(&self, mut text: &[u8]) -> Option<bool> {
        for _ in 0..MAX_LOOK_AHEAD {
            if text.is_empty() {
                return None;
            }
            let (character, len) = bstr::decode_utf8(text);
            match self.role(character) {
                CaseRole::Ignorable => text = &text[len..],
                role => return Some(role == CaseRole::Cased),
            }
        }
        Some(false)
    }
}

impl Plan for SigmaPlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(SigmaStage { plan: self, is_after_cased: false })
    }

    fn properties(&self) -> Properties {
        Properties {
            max_held: CAPITAL.len() + 4 * MAX_LOOK_AHEAD,
            cuts: Cuts::BetweenChars,
            ..Properties::new(1, Cost::Light)
        }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        let ends_word = byte.is_ascii() && CaseRole::of(byte.into()) == CaseRole::Other;
        ends_word.then_some(Fence::OutputEndsWith(byte))
    }
}

#[derive(Clone)]
struct SigmaStage {
    plan: Arc<SigmaPlan>,
    /// What [`SigmaPlan::ends_in_cased`] says of the text before the chunk.
    is_after_cased: bool,
}

impl Stage for SigmaStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let plan = &*self.plan;
        let mut len = chunk.bytes.len();
        let mut at = 0;
        while let Some(distance) = plan.find_capital(&chunk.bytes[at..]) {
            let start = at + distance;
            at = start + CAPITAL.len();
            let mut is_final =
                plan.ends_in_cased(&chunk.bytes[..start]).unwrap_or(self.is_after_cased);
            if is_final {
                let is_before_cased = plan.starts_with_cased(&chunk.bytes[at..]);
                if is_before_cased.is_none() && chunk.may_continue() {
                    len = start;
                    break;
                }
                is_final = is_before_cased != Some(true);
            }
            chunk.bytes[start..at].copy_from_slice(if is_final { FINAL } else { SMALL });
        }
        self.is_after_cased =
            plan.ends_in_cased(&chunk.bytes[..len]).unwrap_or(self.is_after_cased);
        out.forward(&mut chunk.bytes[..len])?;
        Ok(len)
    }

    fn reset(&mut self) {
        self.is_after_cased = false;
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(self.clone()))
    }
}
