//! Repairing *mojibake*: UTF-8 that was read in a code page and saved again, as `Ã©` for `é`.
//!
//! | file | job |
//! |---|---|
//! | `finder` | Cuts a stream into blocks, and gives the edits of each. |
//! | `suspects` | Picks the few lines that may be garbled. |
//! | `survey`, `judge` | Decide which page has garbled such a line, and where. |
//! | `gain`, `cost` | Say how much likelier one word is after its repair. |
//! | `pages`, `sequence`, `lost_space` | Turn characters back into UTF-8. |
//! | `edits` | Joins the layers of a repair, and applies them. |

mod cost;
mod edits;
mod finder;
mod gain;
mod judge;
mod lost_space;
mod pages;
mod sequence;
mod survey;
mod suspects;

use std::sync::Arc;

pub(crate) use self::{
    edits::{Edit, repaired_chars},
    finder::{BLOCK, Block, Finder},
    suspects::{PATTERNS, is_suspect_near},
};
use crate::stream::{Chunk, Cost, Cuts, Error, Fence, Output, Plan, Properties, Stage};

pub(crate) struct MojibakePlan;

impl Plan for MojibakePlan {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(MojibakeStage::default())
    }

    fn properties(&self) -> Properties {
        Properties {
            max_held: BLOCK,
            cuts: Cuts::BetweenChars,
            ..Properties::new(edits::MAX_GROWTH, Cost::Medium)
        }
    }

    fn fence(&self, byte: u8) -> Option<Fence> {
        matches!(byte, b'\n' | b'\r').then_some(Fence::OutputEndsWith(byte))
    }
}

#[derive(Default)]
struct MojibakeStage {
    finder: Finder,
}

impl Stage for MojibakeStage {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let (text, may_continue) = (&*chunk.bytes, chunk.may_continue());
        let (mut written, mut consumed) = (0, 0);
        while let Some(block) =
            self.finder.first_block(chunk.backend, &text[consumed..], may_continue)
        {
            if !block.edits.is_empty() {
                out.put_all(&text[written..consumed])?;
                written = consumed + block.len;
                out.put(block.repaired)?;
            }
            consumed += block.len;
        }
        out.forward(&mut chunk.bytes[written..consumed])?;
        Ok(consumed)
    }

    fn reset(&mut self) {}

    fn fork(&self) -> Option<Box<dyn Stage>> {
        Some(Box::new(MojibakeStage::default()))
    }
}
