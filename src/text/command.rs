//! The encodings and steps of one conversion.

use super::{
    error::{Cause, Conflict, MAX_STEPS, TextError},
    stages::Stages,
    step::Step,
};
use crate::{
    decode::Decoding,
    encoding::{self, Encoding, Invalid, OnInvalid, Unmappable},
    map::Table,
    stream::Filter,
    tr,
    unicode::symbol::SymbolSet,
};

/// One command line of `xlat text`.
///
/// A byte order mark of UTF-8, UTF-16 or UTF-32 at the start of the input is obeyed, whatever encoding is
/// named, and dropped.
///
/// ```
/// let filter = xlat::text::Text::new().compile()?;
/// assert_eq!(filter.apply(b"\xFF\xFEh\0i\0")?, b"hi");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Text {
    decoding: Decoding,
    actions: Vec<Action>,
    kept_sets: Vec<Vec<u8>>,
    output: Encoding,
    unmappable: Unmappable,
    writes_bom: bool,
}

#[derive(Clone, Debug)]
enum Action {
    Step(Step),
    Table(Box<Table>),
}

impl Default for Text {
    fn default() -> Text {
        Text::new()
    }
}

impl Text {
    /// From UTF-8 to UTF-8 with no step, which only validates.
    ///
    /// ```
    /// assert!(xlat::text::Text::new().compile()?.apply(b"caf\xE9").is_err());
    /// # Ok::<(), xlat::text::TextError>(())
    /// ```
    pub fn new() -> Text {
        Text {
            decoding: Decoding::STRICT,
            actions: Vec::new(),
            kept_sets: Vec::new(),
            output: Encoding::UTF_8,
            unmappable: Unmappable::Error,
            writes_bom: false,
        }
    }

    /// `--from`: the encoding of an input that has no byte order mark.
    ///
    /// ```
    /// let filter = xlat::text::Text::new().decode_from("ibm037".parse()?).compile()?;
    /// assert_eq!(filter.apply(b"\xC8\x89")?, b"Hi");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn decode_from(mut self, encoding: Encoding) -> Text {
        self.decoding.encoding = encoding;
        self
    }

    /// `--to`: the encoding of the output.
    ///
    /// ```
    /// let filter = xlat::text::Text::new().encode_to("koi8-r".parse()?).compile()?;
    /// assert_eq!(filter.apply("да".as_bytes())?, b"\xC4\xC1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn encode_to(self, encoding: Encoding) -> Text {
        Text { output: encoding, ..self }
    }

    /// Adds a step after the earlier ones.
    ///
    /// ```
    /// use xlat::text::{Step, Text};
    ///
    /// let filter = Text::new().step(Step::Ascii).step(Step::Upper).compile()?;
    /// assert_eq!(filter.apply("щи".as_bytes())?, b"SHCHI");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn step(mut self, step: Step) -> Text {
        self.actions.push(Action::Step(step));
        self
    }

    /// Adds a table of replacements as a step. Its keys and values must be UTF-8.
    ///
    /// ```
    /// use xlat::text::{Step, Text};
    ///
    /// let mut table = xlat::map::Table::new();
    /// table.insert("ö", "oe")?;
    /// let filter = Text::new().table(table).step(Step::Ascii).compile()?;
    /// assert_eq!(filter.apply("schön café".as_bytes())?, b"schoen cafe");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn table(mut self, table: Table) -> Text {
        self.actions.push(Action::Table(Box::new(table)));
        self
    }

    /// `--keep`: shields the members of a set of [characters](crate::tr::Tr::utf8) from the steps
    /// `Quotes`, `Spaces`, `Dashes`, `Invisible`, `Controls`, `Unaccent` and `Ascii`, wherever they
    /// stand. Several sets add up.
    ///
    /// ```
    /// use xlat::text::{Step, Text};
    ///
    /// let filter = Text::new().step(Step::Unaccent).keep("ñÑ").compile()?;
    /// assert_eq!(filter.apply("añó".as_bytes())?, "año".as_bytes());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn keep(mut self, set: impl AsRef<[u8]>) -> Text {
        self.kept_sets.push(set.as_ref().to_vec());
        self
    }

    /// `--invalid`: what becomes of bytes that are not valid in the input's encoding.
    ///
    /// ```
    /// use xlat::text::{Invalid, Text};
    ///
    /// assert_eq!(Text::new().invalid(Invalid::Drop).compile()?.apply(b"a\xFFb")?, b"ab");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn invalid(mut self, invalid: Invalid) -> Text {
        self.decoding.invalid = invalid.into();
        self
    }

    /// `--stray`: valid UTF-8 stays, and each other byte is read in this single-byte encoding.
    ///
    /// ```
    /// let filter = xlat::text::Text::new().stray("cp1252".parse()?).compile()?;
    /// assert_eq!(filter.apply(b"\xC3\xA9 \xE9")?, "é é".as_bytes());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn stray(mut self, encoding: Encoding) -> Text {
        self.decoding.stray = Some(encoding);
        self
    }

    /// `--unmappable`: what becomes of a character that the output's encoding lacks. The place of
    /// such an error is counted in the UTF-8 that the steps give.
    ///
    /// ```
    /// use xlat::text::{Text, Unmappable};
    ///
    /// let text = Text::new().encode_to("ascii".parse()?).unmappable(Unmappable::Replace);
    /// assert_eq!(text.compile()?.apply("5 €".as_bytes())?, b"5 ?");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn unmappable(self, unmappable: Unmappable) -> Text {
        Text { unmappable, ..self }
    }

    /// `--bom`: the output starts with a byte order mark. In `utf-16` and `utf-32` it always does.
    ///
    /// ```
    /// assert_eq!(xlat::text::Text::new().bom(true).compile()?.apply(b"a")?, b"\xEF\xBB\xBFa");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bom(self, bom: bool) -> Text {
        Text { writes_bom: bom, ..self }
    }

    /// Reads an input as text even if it starts as gzip, zip, PNG or another packed format does.
    /// Without this, that is an error.
    ///
    /// ```
    /// let text = xlat::text::Text::new();
    /// assert!(text.compile()?.apply(b"PK\x03\x04").is_err());
    /// assert!(text.allow_packed(true).compile()?.apply(b"PK\x03\x04").is_ok());
    /// # Ok::<(), xlat::text::TextError>(())
    /// ```
    pub fn allow_packed(mut self, allow: bool) -> Text {
        self.decoding.allows_packed = allow;
        self
    }

    /// Checks the settings, and builds the filter.
    ///
    /// ```
    /// use xlat::text::{Invalid, Text};
    ///
    /// assert!(Text::new().encode_to("latin1".parse()?).invalid(Invalid::Keep).compile().is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If two settings do not go together, there are more than 100 steps, a set is not valid, or a
    /// table is not UTF-8.
    pub fn compile(&self) -> Result<Filter, TextError> {
        self.build().map_err(TextError)
    }

    fn build(&self) -> Result<Filter, Cause> {
        if self.actions.len() > MAX_STEPS {
            return Err(Conflict::TooManySteps.into());
        }
        check_decoding(self.decoding, self.output)?;
        let mut kept = SymbolSet::new();
        for set in &self.kept_sets {
            kept.extend(tr::characters_of(set)?);
        }
        let mut stages = Stages::new(self.decoding.compile(), &kept, self.decoding.invalid);
        for action in &self.actions {
            stages = match action {
                Action::Step(step) => stages.step(*step),
                Action::Table(table) => {
                    table.check_utf8("so it cannot stand in a text")?;
                    stages.table(table)
                }
            };
        }
        let mut filter = encoding::encode(stages.finish(), self.output, self.unmappable);
        if self.writes_bom || self.output.needs_bom() {
            let bom = self.output.bom().ok_or(Conflict::MarkOutsideUnicode)?;
            filter = encoding::with_bom(filter, bom);
        }
        Ok(filter)
    }
}

/// Whether the settings of `decoding` go together, for text that is then written in `output`.
pub(crate) fn check_decoding(decoding: Decoding, output: Encoding) -> Result<(), Conflict> {
    let reads_utf8 = decoding.encoding == Encoding::UTF_8;
    if decoding.invalid == OnInvalid::Keep && !(reads_utf8 && output == Encoding::UTF_8) {
        return Err(Conflict::KeepOutsideUtf8);
    }
    match decoding.stray {
        Some(_) if !reads_utf8 => Err(Conflict::StrayOutsideUtf8),
        Some(stray) if !stray.is_single_byte() => Err(Conflict::StrayNotSingleByte),
        _ => Ok(()),
    }
}
