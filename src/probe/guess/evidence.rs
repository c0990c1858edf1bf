//! What has been learnt of an input so far, and the guess that follows from it.

use std::cmp::Reverse;

use super::{
    answer::{Candidate, Guess},
    ebcdic,
    model::Language,
    picker::Picker,
    priors::Priors,
    ranking::Judge,
    reading::{Decoder, Reading},
    verdict,
    words::{Seen, Word},
};
use crate::{
    encoding::Encoding,
    kernels::Backend,
    probe::{Content, Probe, SAMPLE_LEN, declaration, iso_2022},
    stream::keep_last,
};

const MAX_CANDIDATES: usize = 3;
const SHOWN_WORDS: usize = 4;
const MAX_SHOWN_CHARS: usize = 14;

/// The length of the longest escape sequence that names a form of ISO-2022.
const ESCAPE_LEN: usize = 4;

/// It takes an input in pieces of any size, in constant memory.
pub(crate) struct Evidence {
    backend: Backend,
    hint: Option<Language>,
    presumed: Option<Encoding>,
    sample: Vec<u8>,
    probe: Probe,
    is_ebcdic: bool,
    picker: Picker,
    /// The form of ISO-2022 that an escape sequence has named, anywhere in ASCII.
    iso_2022: Option<Content>,
    /// The last bytes, which may start such a sequence.
    tail: Vec<u8>,
    /// A piece of EBCDIC, as if it were ASCII.
    translated: Vec<u8>,
}

impl Evidence {
    pub(crate) fn new(
        backend: Backend,
        hint: Option<Language>,
        presumed: Option<Encoding>,
    ) -> Evidence {
        Evidence {
            backend,
            hint,
            presumed,
            sample: Vec::new(),
            probe: Probe::of(b"", Encoding::UTF_8),
            is_ebcdic: false,
            picker: Picker::new(backend, true),
            iso_2022: None,
            tail: Vec::new(),
            translated: Vec::new(),
        }
    }

    /// Takes the next bytes of the input.
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        let earlier_len = self.sample.len();
        if earlier_len < SAMPLE_LEN {
            self.sample.extend(&bytes[..bytes.len().min(SAMPLE_LEN - earlier_len)]);
            self.probe = Probe::of(&self.sample, Encoding::UTF_8);
            let may_be_ebcdic = matches!(self.probe.content, Content::Text | Content::Ebcdic);
            let is_ebcdic = may_be_ebcdic && ebcdic::is_likely(&self.sample, self.probe.content);
            if is_ebcdic != self.is_ebcdic {
                self.is_ebcdic = is_ebcdic;
                self.picker = Picker::new(self.backend, !is_ebcdic);
                let earlier = self.sample[..earlier_len].to_vec();
                self.add_words(&earlier);
            }
        }
        if !self.is_settled() {
            self.add_words(bytes);
            if self.picker.seen.is_ascii() && self.iso_2022.is_none() {
                self.find_escape(bytes);
            }
        }
    }

    fn add_words(&mut self, bytes: &[u8]) {
        if !self.is_ebcdic {
            return self.picker.add(bytes);
        }
        self.translated.resize(bytes.len(), 0);
        ebcdic::AS_IF_ASCII.apply_into(self.backend, bytes, &mut self.translated);
        self.picker.add(&self.translated);
    }

    fn find_escape(&mut self, bytes: &[u8]) {
        let earlier_len = self.tail.len();
        self.tail.extend(bytes.iter().take(ESCAPE_LEN - 1));
        self.iso_2022 = iso_2022(&self.tail).or_else(|| iso_2022(bytes));
        self.tail.truncate(earlier_len);
        keep_last(&mut self.tail, bytes, ESCAPE_LEN - 1);
    }

    /// Takes the last line as it stands, at the end of the input or in a pause.
    pub(crate) fn end_line(&mut self) {
        self.picker.end_line();
    }

    /// Whether no later byte can change the guess.
    pub(crate) fn is_settled(&self) -> bool {
        let is_plain =
            matches!(self.content(), Content::Text | Content::Ebcdic | Content::Iso2022Jp);
        self.sample.len() == SAMPLE_LEN && (self.probe.bom.is_some() || !is_plain)
    }

    fn content(&self) -> Content {
        match self.probe.content {
            _ if self.is_ebcdic => Content::Ebcdic,
            Content::Text | Content::Iso2022Jp if !self.picker.seen.is_ascii() => Content::Text,
            Content::Text => self.iso_2022.unwrap_or(Content::Text),
            content => content,
        }
    }

    pub(crate) fn guess(&self) -> Guess {
        let (content, bom) = (self.content(), self.probe.bom);
        let seen = Seen { has_escapes: self.iso_2022.is_some(), ..self.picker.seen };
        let only = |encoding, is_sure| {
            let candidates = self.with_words(&[Reading::of(encoding)], is_sure);
            Guess { content, candidates, is_sure, seen, bom }
        };
        match (content, bom) {
            (Content::Format(_) | Content::Binary, _) => {
                Guess { content, candidates: Vec::new(), is_sure: false, seen, bom }
            }
            (_, Some(bom)) => only(bom.encoding(), true),
            (Content::Wide(encoding), _) => only(encoding, true),
            (Content::Iso2022Jp, _) => only(Encoding::ISO_2022_JP, true),
            (Content::Iso2022Kr, _) => only(Encoding::UTF_8, false),
            (Content::Text, _) if seen.in_legacy_lines == 0 => only(Encoding::UTF_8, true),
            (Content::Text, _) if self.is_cesu_8() => only(Encoding::CESU_8, true),
            (Content::Text | Content::Ebcdic, _) => {
                if let Some(encoding) = verdict::east_asian_utf16(&self.sample) {
                    return Guess { content: Content::Wide(encoding), ..only(encoding, true) };
                }
                let (readings, is_sure) = self.rank(seen);
                Guess {
                    content,
                    candidates: self.with_words(&readings, is_sure),
                    is_sure,
                    seen,
                    bom,
                }
            }
        }
    }

    fn is_cesu_8(&self) -> bool {
        let mut text = String::new();
        self.picker.kept.iter().filter(|word| word.has_strays()).all(|word| {
            Decoder::Cesu8.decode(word, &mut text);
            !text.contains(char::REPLACEMENT_CHARACTER)
        })
    }

    /// The likeliest readings, and whether the first is sure.
    fn rank(&self, seen: Seen) -> (Vec<Reading>, bool) {
        let words = &self.picker.kept[..];
        let declared = self.presumed.or_else(|| declaration::declared_encoding(&self.sample));
        let priors = Priors::new(self.is_ebcdic, self.hint, declared);
        let mut judge = Judge::new(&priors, seen, words);
        let mut ranked = judge.rank();

        let is_sure =
            verdict::prefer_cut_utf8(&judge, &mut ranked) || verdict::is_sure(&mut judge, &ranked);
        let named = |reading: Reading| match reading.encoding {
            Encoding::GBK if words.iter().any(has_four_byte_code) => Reading::of(Encoding::GB18030),
            page if self.is_ebcdic => Reading::of(ebcdic::for_line_ends(page, &self.sample)),
            _ => reading,
        };
        (ranked.iter().take(MAX_CANDIDATES).map(|it| named(it.reading)).collect(), is_sure)
    }

    /// Gives each reading the same words. If none is sure, those come first on which the most
    /// readings differ.
    fn with_words(&self, readings: &[Reading], is_sure: bool) -> Vec<Candidate> {
        let decoders = Vec::from_iter(readings.iter().copied().map(Decoder::of));
        let spellings = |word: &Word| {
            Vec::from_iter(decoders.iter().map(|decoder| {
                let mut text = String::new();
                decoder.decode(word, &mut text);
                String::from_iter(text.chars().take(MAX_SHOWN_CHARS))
            }))
        };
        let is_narrow = !readings[0].encoding.is_wide();
        let is_telling =
            |word: &&Word| !is_sure || word.has_strays() || self.picker.seen.strays == 0;
        let words = self.picker.kept.iter().filter(|_| is_narrow).filter(is_telling);
        let mut shown = Vec::from_iter(
            words.take(if is_sure { 4 * SHOWN_WORDS } else { usize::MAX }).map(spellings),
        );
        shown.sort_by_cached_key(|texts| {
            let different =
                (0..texts.len()).filter(|&at| !texts[..at].contains(&texts[at])).count();
            let letters = texts[0].chars().filter(|c| c.is_alphabetic()).count();
            let parts_best_two = texts.get(1).is_some_and(|second| *second != texts[0]);
            (Reverse((!is_sure).then_some((parts_best_two, different))), letters < 3)
        });
        shown.truncate(SHOWN_WORDS);
        let words_of = |index: usize| shown.iter().map(|texts| texts[index].clone()).collect();
        let candidate = |(index, &reading)| Candidate { reading, words: words_of(index) };
        readings.iter().enumerate().map(candidate).collect()
    }
}

/// For a reader that hands on each part of a stream as soon as it has been judged.
#[cfg(feature = "cli")]
impl Evidence {
    /// How many of the last bytes may yet prove to be more than ASCII, and no guess has weighed.
    pub(crate) fn unjudged_len(&self) -> usize {
        if self.picker.pending.is_ascii() {
            self.cut_escape_len()
        } else {
            self.picker.pending.len()
        }
    }

    /// How many of the last bytes may start the first escape sequence of ISO-2022.
    pub(crate) fn cut_escape_len(&self) -> usize {
        let starts_escape = |&len: &usize| self.tail.ends_with(&b"\x1B$)"[..len]);
        (1..ESCAPE_LEN)
            .rfind(starts_escape)
            .filter(|_| self.picker.seen.is_ascii() && self.iso_2022.is_none())
            .unwrap_or(0)
    }

    /// While this stays the same, so does the guess.
    pub(crate) fn revision(&self) -> Revision {
        (self.content(), self.probe.bom, self.picker.seen, self.picker.kept.len())
    }
}

#[cfg(feature = "cli")]
pub(crate) type Revision = (Content, Option<crate::encoding::Bom>, Seen, usize);

/// Whether a word has one of the codes that GB 18030 adds to GBK.
fn has_four_byte_code(word: &Word) -> bool {
    let mut rest = &word.bytes[..];
    loop {
        rest = match rest {
            [0x81..=0xFE, b'0'..=b'9', ..] => return true,
            [0x81..=0xFE, _, rest @ ..] | [_, rest @ ..] => rest,
            [] => return false,
        }
    }
}
