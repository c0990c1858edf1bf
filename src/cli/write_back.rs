//! Writing text back in the encoding that its input has.

use std::sync::{Arc, OnceLock};

use crate::{
    Filter,
    encoding::{Bom, Encoding, Unmappable, encoder, with_bom},
    stream::{
        Chunk, Cost, Error, Output, Plan, Position, Properties, Stage, chain::Chain, stage::Sink,
    },
};

/// Writes the output of `to_utf8` in `encoding`, with no BOM.
pub(super) fn encoded(to_utf8: Filter, encoding: Encoding) -> Filter {
    encoder(encoding, Unmappable::Error).into_iter().fold(to_utf8, Filter::then)
}

/// Writes the output of `to_utf8` after `bom`, and in the encoding of that BOM.
fn with_bom_kept(to_utf8: Filter, bom: Bom) -> Filter {
    with_bom(encoded(to_utf8, bom.encoding()), bom)
}

/// The encoding and the BOM in which `map` writes one input back. The first choice holds.
#[derive(Clone, Default)]
pub(crate) struct WriteBack(Arc<OnceLock<(Encoding, Option<Bom>)>>);

impl WriteBack {
    /// Returns whether text that is read as `encoding` can still be written as it came.
    pub(crate) fn choose(&self, encoding: Encoding, bom: Option<Bom>) -> bool {
        let encoding = if encoding == Encoding::CESU_8 { Encoding::UTF_8 } else { encoding };
        self.0.get_or_init(|| (encoding, bom)).0 == encoding
    }

    /// Writes the output of `to_utf8` so.
    pub(crate) fn after(self, to_utf8: Filter) -> Filter {
        match self.0.get() {
            Some(&(_, Some(bom))) => with_bom_kept(to_utf8, bom),
            Some(&(encoding, None)) => encoded(to_utf8, encoding),
            None => to_utf8.then(Filter::new(self)),
        }
    }
}

impl Plan for WriteBack {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        Box::new(LateEncoder { choice: WriteBack::clone(&self), state: Late::Waiting })
    }

    fn properties(&self) -> Properties {
        Properties::new(4, Cost::Medium)
    }
}

/// Passes ASCII until the encoding is chosen. If a value beyond ASCII comes first, it chooses
/// UTF-8.
struct LateEncoder {
    choice: WriteBack,
    state: Late,
}

enum Late {
    Waiting,
    Utf8,
    /// The encoder counts its lines from the position at which it has started.
    Encoding(Chain, Position),
}

impl Stage for LateEncoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        if let Late::Waiting = self.state {
            if !chunk.bytes.is_ascii() {
                self.choice.choose(Encoding::UTF_8, None);
            }
            if let Some(&(encoding, _)) = self.choice.0.get() {
                let started = |filter: Filter| filter.with_backend(chunk.backend).start();
                let chain = encoder(encoding, Unmappable::Error).map(started);
                self.state = chain.map_or(Late::Utf8, |it| Late::Encoding(it, chunk.position(0)));
            }
        }
        let Late::Encoding(chain, start) = &mut self.state else {
            // Nothing follows this stage that could overwrite the lines that are yet to be counted.
            return out.forward(chunk.bytes).map(|()| chunk.bytes.len());
        };
        let pushed = chain.push(chunk.bytes, out);
        match pushed.and_then(|()| chunk.end.map_or(Ok(()), |end| chain.end(end, out))) {
            Ok(()) => Ok(chunk.bytes.len()),
            Err(Error::Data(mut fault)) => {
                fault.position = start.advanced_by(fault.position);
                Err(fault.into())
            }
            Err(error) => Err(error),
        }
    }

    fn reset(&mut self) {
        self.state = Late::Waiting;
    }

    fn needs_positions(&self) -> bool {
        matches!(self.state, Late::Waiting)
    }
}

impl Sink for Output<'_> {
    fn push(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.forward(bytes)
    }
}
