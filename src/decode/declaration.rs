//! Rewriting the encoding that XML or HTML declares, where a conversion would make that false.
//! Parsers believe the declaration, and would garble the converted text.

use bstr::ByteSlice;

use crate::{
    encoding::Encoding,
    probe::{
        declaration::{HEAD_LEN, declared_names, may_be_markup},
        guess::Reading,
    },
    stream::{
        Chunk, Error, Output, Stage,
        stage::{OutputBuffer, Sink},
    },
    unicode::utf8,
};

/// What the decoded text is written in, and so what its declaration must name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeclarationRule {
    /// No declaration is changed.
    Keep,
    WrittenIn(Encoding),
    /// Each source is written as it came, unless that cannot be done. Then it is UTF-8.
    #[cfg_attr(
        not(feature = "cli"),
        expect(dead_code, reason = "the library has one output encoding")
    )]
    WrittenBack,
}

impl DeclarationRule {
    /// The encoding to declare, if a source is converted that is read in this way.
    pub(crate) fn to_declare(self, reading: Reading) -> Option<Encoding> {
        let Reading { encoding: read, stray } = reading;
        let is_mended = read == Encoding::CESU_8 || read.is_utf8() && stray.is_some();
        match self {
            DeclarationRule::Keep => None,
            DeclarationRule::WrittenBack => is_mended.then_some(Encoding::UTF_8),
            DeclarationRule::WrittenIn(written) => {
                (is_mended || !is_true_name(read, written)).then_some(written)
            }
        }
    }
}

/// Whether `name` is right for text that is `written` so.
fn is_true_name(name: Encoding, written: Encoding) -> bool {
    name == written || name.bom().is_some() && name.bom() == written.bom()
}

/// Runs a decoder, and rewrites the *head* of its output, where a declaration may be.
#[derive(Default)]
pub(crate) struct Redeclarer {
    head: Head,
    /// What the decoder writes into, while the head lasts.
    buffer: OutputBuffer,
}

#[derive(Default)]
struct Head {
    /// `None` once all text passes as it is.
    to_declare: Option<Encoding>,
    text: Vec<u8>,
    /// What follows this is a tag that has not ended, and is held back.
    written_len: usize,
}

impl Redeclarer {
    pub(crate) fn start_source(&mut self, to_declare: Option<Encoding>) {
        self.head.to_declare = to_declare;
        self.head.text.clear();
        self.head.written_len = 0;
    }

    pub(crate) fn is_done(&self) -> bool {
        self.head.to_declare.is_none()
    }

    /// As [`Stage::transform`] of `decoder`.
    pub(crate) fn run(
        &mut self,
        decoder: &mut dyn Stage,
        chunk: Chunk<'_>,
        out: &mut Output<'_>,
    ) -> Result<usize, Error> {
        if self.is_done() {
            return decoder.transform(chunk, out);
        }
        let may_continue = chunk.may_continue();
        let mut sink = HeadSink { head: &mut self.head, out };
        let mut decoded = Output::new(&mut self.buffer, &mut sink);
        let result = decoder.transform(chunk, &mut decoded);
        decoded.drain()?;
        if result.is_err() || !may_continue {
            self.head.finish(out)?;
        }
        result
    }
}

struct HeadSink<'a, 'o> {
    head: &'a mut Head,
    out: &'a mut Output<'o>,
}

impl Sink for HeadSink<'_, '_> {
    fn push(&mut self, text: &mut [u8]) -> Result<(), Error> {
        let len = self.head.take(text, self.out)?;
        self.out.forward(&mut text[len..])
    }
}

impl Head {
    /// Takes as much of `text` as belongs to the head, and returns that length.
    fn take(&mut self, text: &[u8], out: &mut Output<'_>) -> Result<usize, Error> {
        let Some(written) = self.to_declare else { return Ok(0) };
        let room = HEAD_LEN - bytecount::num_chars(&self.text);
        let is_start = |&at: &usize| !utf8::is_continuation(text[at]);
        let max_len = text.len().min(HEAD_LEN * char::MAX_LEN_UTF8 - self.text.len());
        let len = (0..max_len).filter(is_start).nth(room).unwrap_or(max_len);
        self.text.extend(&text[..len]);

        let is_false = |name: &[u8]| match name.to_str_lossy().parse() {
            Ok(named) => !is_true_name(named, written),
            Err(_) => true,
        };
        for name in declared_names(&self.text) {
            if name.start >= self.written_len && is_false(&self.text[name.clone()]) {
                out.put(&self.text[self.written_len..name.start])?;
                out.put(written.registered_name().as_bytes())?;
                self.written_len = name.end;
            }
        }
        let after_tags = self.text.rfind_byte(b'>').map_or(0, |at| at + 1);
        let open_tag = self.text[after_tags..].find_byte(b'<').map(|at| after_tags + at);
        self.write_up_to(open_tag.unwrap_or(self.text.len()), out)?;
        if len < text.len() || !may_be_markup(&self.text) {
            self.finish(out)?;
        }
        Ok(len)
    }

    fn finish(&mut self, out: &mut Output<'_>) -> Result<(), Error> {
        self.to_declare = None;
        self.write_up_to(self.text.len(), out)
    }

    fn write_up_to(&mut self, end: usize, out: &mut Output<'_>) -> Result<(), Error> {
        let start = std::mem::replace(&mut self.written_len, end);
        out.put(&self.text[start..end])
    }
}
