//! The encodings and steps of one conversion, and why they may not compile.

use std::sync::Arc;

use super::{
    edits::{Edit, with_edits, with_edits_of_fields, with_substitutes},
    step::{Stages, Step},
};
use crate::{
    decode::{DeclarationRule, Decoding, Invalid, OnInvalid},
    encoding::{Bom, Encoding, Unmappable, encoder, with_bom},
    fields::Fields,
    map::{Table, TableError},
    probe::guess::{Candidate, Reach, Stray},
    stream::Filter,
    tr::{self, SetError},
    unicode::symbol::SymbolSet,
};

/// One command line of `xlat text`.
///
/// A byte order mark of UTF-8, UTF-16 or UTF-32 at the start of the input is obeyed, whatever
/// encoding is named, and dropped.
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
    edits: Vec<Edit>,
    kept_sets: Vec<Vec<u8>>,
    output: Encoding,
    unmappable: Unmappable,
    writes_bom: bool,
    fields: Option<Fields>,
    /// `None` is the rule for the output's encoding.
    pub(crate) declarations: Option<DeclarationRule>,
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
            edits: Vec::new(),
            kept_sets: Vec::new(),
            output: Encoding::UTF_8,
            unmappable: Unmappable::Error,
            writes_bom: false,
            fields: None,
            declarations: None,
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

    /// Reads an input as a candidate of its [guess](crate::guess) says: in its encoding, and if
    /// that is mixed, with [`stray`](Text::stray) or [`stray_lines`](Text::stray_lines).
    ///
    /// ```
    /// let input = b"Gr\xC3\xB6\xC3\x9Fe, Gr\xF6\xDFe";
    /// let guess = xlat::guess::Guesser::new().guess(input);
    /// let filter = xlat::text::Text::new().decode_as(&guess.candidates()[0]).compile()?;
    /// assert_eq!(filter.apply(input)?, "Größe, Größe".as_bytes());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn decode_as(self, candidate: &Candidate) -> Text {
        Text { decoding: self.decoding.with_reading(candidate.reading), ..self }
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
        self.edits.push(Edit::Step(step));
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
        self.edits.push(Edit::Table(Arc::new(table)));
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
        self.decoding.stray = Some(Stray { page: encoding, reach: Reach::Byte });
        self
    }

    /// `--stray-lines`: a line that is valid UTF-8 stays, and all of any other is read in this
    /// single-byte encoding. It takes the place of [`stray`](Text::stray).
    ///
    /// ```
    /// let filter = xlat::text::Text::new().stray_lines("cp1251".parse()?).compile()?;
    /// assert_eq!(filter.apply(b"\xC5\xB8 \xE4\xEE\xEC\n\xC5\xB8")?, "Её дом\nŸ".as_bytes());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn stray_lines(mut self, encoding: Encoding) -> Text {
        self.decoding.stray = Some(Stray { page: encoding, reach: Reach::Line });
        self
    }

    /// `--unmappable`: what becomes of a character that the output's encoding lacks.
    ///
    /// The line and the column of such an error are counted in the UTF-8 that the steps give. Its
    /// [offset](crate::DataError::offset) counts the bytes of the input, unless characters may have
    /// changed on the way: by a step, a table, [`stray`](Text::stray) or
    /// [`invalid`](Text::invalid), or by decoding an East Asian encoding or CESU-8. Then it counts
    /// that UTF-8 too, as it does if the output is Big5. A
    /// [declaration](Text::keep_declaration) counts as it is rewritten.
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

    /// `--bom`: the output starts with a byte order mark. In `utf-8-sig`, `utf-16` and `utf-32` it
    /// always does.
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

    /// Leaves the encoding that XML or HTML declares as it is, as `--raw` does. Without this, a
    /// name that the conversion would make false is rewritten.
    ///
    /// ```
    /// let text = xlat::text::Text::new().decode_from("latin1".parse()?);
    /// let page = "<meta charset=latin1>";
    /// assert_eq!(text.compile()?.apply_str(page)?, "<meta charset=UTF-8>");
    /// assert_eq!(text.keep_declaration(true).compile()?.apply_str(page)?, page);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn keep_declaration(self, keep: bool) -> Text {
        Text { declarations: keep.then_some(DeclarationRule::Keep), ..self }
    }

    /// `--format` and `--field`: the steps work on what each of these fields says.
    ///
    /// The encodings, `Lf` and `Crlf` still act on all of the input's own text, and last. What
    /// [`unmappable`](Text::unmappable) writes in any field is quoted or escaped. In JSON,
    /// `UnicodeEscapes` has the strings written without the escapes that it decodes, and a lone
    /// surrogate stays unless it is [dropped or replaced](Text::invalid).
    ///
    /// ```
    /// use xlat::{fields::{Fields, Format}, text::{Step, Text}};
    ///
    /// let filter = Text::new().step(Step::Quotes).fields(Fields::new(Format::Json)).compile()?;
    /// assert_eq!(filter.apply_str(r#"["a “b”"]"#)?, r#"["a \"b\""]"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fields(self, fields: Fields) -> Text {
        Text { fields: Some(fields), ..self }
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
        let (filter, bom) = self.compile_with(None)?;
        Ok(bom.into_iter().fold(filter, with_bom))
    }

    /// `decoder` takes the place of the one that [`Text::decoding`] would give. The byte order mark
    /// is left for the caller to write.
    pub(crate) fn compile_with(
        &self,
        decoder: Option<Filter>,
    ) -> Result<(Filter, Option<Bom>), TextError> {
        self.build(decoder).map_err(TextError)
    }

    pub(crate) fn decoding(&self) -> Decoding {
        let declarations = self.declarations.unwrap_or(DeclarationRule::WrittenIn(self.output));
        Decoding { declarations, ..self.decoding }
    }

    fn build(&self, decoder: Option<Filter>) -> Result<(Filter, Option<Bom>), Reason> {
        if self.edits.len() > MAX_STEPS {
            return Err(Conflict::TooManySteps.into());
        }
        check_decoding(self.decoding, self.output)?;
        if self.output == Encoding::CESU_8 {
            return Err(Conflict::WritesCesu8.into());
        }
        let mut kept = SymbolSet::new();
        for set in &self.kept_sets {
            kept.extend(tr::characters_of(set)?);
        }
        for edit in &self.edits {
            if let Edit::Table(table) = edit {
                table.check_utf8("so it cannot stand in a text")?;
            }
        }
        let writes_bom = self.writes_bom || self.output.needs_bom();
        let bom =
            writes_bom.then(|| self.output.bom().ok_or(Conflict::BomOutsideUnicode)).transpose()?;
        let encoder = match encoder(self.output, self.unmappable) {
            Some(encoder) if decoder.is_none() && self.can_trace_unmappable() => {
                return Ok((self.decoding().before(encoder), bom));
            }
            encoder => encoder,
        };
        let decoder = decoder.unwrap_or_else(|| self.decoding().compile());
        let stages = Stages::new(Some(decoder), &kept, self.decoding.invalid);
        let stages = match &self.fields {
            Some(fields) => {
                let stages = with_edits_of_fields(stages, &self.edits, fields);
                with_substitutes(stages, fields, self.output, self.unmappable)
            }
            None => with_edits(stages, &self.edits),
        };
        Ok((encoder.into_iter().fold(stages.finish(), Filter::then), bom))
    }

    /// Whether the encoder can fail, and gets one character for each character of the input.
    fn can_trace_unmappable(&self) -> bool {
        let Decoding { invalid, stray, .. } = self.decoding;
        let can_fail = self.unmappable == Unmappable::Error && !self.output.is_wide();
        let names_fields = self.fields.as_ref().is_some_and(|fields| !fields.names.is_empty());
        can_fail
            && self.edits.is_empty()
            && !names_fields
            && invalid == OnInvalid::Error
            && stray.is_none()
    }
}

/// Whether the settings of `decoding` go together, for text that is then written in `output`.
pub(crate) fn check_decoding(decoding: Decoding, output: Encoding) -> Result<(), Conflict> {
    let reads_utf8 = decoding.encoding.is_utf8();
    if decoding.invalid == OnInvalid::Keep && !(reads_utf8 && output.is_utf8()) {
        return Err(Conflict::KeepOutsideUtf8);
    }
    match decoding.stray {
        Some(_) if !reads_utf8 => Err(Conflict::StrayOutsideUtf8),
        Some(stray) if !stray.page.is_single_byte() => Err(Conflict::StrayNotSingleByte),
        _ => Ok(()),
    }
}

/// Each step may be a stage, which takes memory and a frame of the stack.
const MAX_STEPS: usize = 100;

/// Why a [`Text`] does not compile.
///
/// ```
/// use xlat::text::{Text, TextErrorKind};
///
/// let error = Text::new().encode_to("cp1252".parse()?).bom(true).compile().unwrap_err();
/// assert_eq!(error.kind(), TextErrorKind::Conflict);
/// assert_eq!(error.to_string(), "only UTF-8, UTF-16 and UTF-32 have a byte order mark");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct TextError(pub(crate) Reason);

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Reason {
    #[error(transparent)]
    Conflict(#[from] Conflict),
    #[error(transparent)]
    Set(#[from] SetError),
    #[error(transparent)]
    Table(#[from] TableError),
}

/// Settings that do not go together.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Conflict {
    #[error("invalid bytes can be kept only from UTF-8 to UTF-8")]
    KeepOutsideUtf8,
    #[error("only UTF-8, UTF-16 and UTF-32 have a byte order mark")]
    BomOutsideUnicode,
    #[error("only input in UTF-8 can be mixed with a second encoding")]
    StrayOutsideUtf8,
    #[error("the encoding that is mixed with UTF-8 must have one byte for each character")]
    StrayNotSingleByte,
    #[error("CESU-8 is only read, since other programs take it for faulty UTF-8")]
    WritesCesu8,
    #[error("there are more than {MAX_STEPS} steps")]
    TooManySteps,
}

impl TextError {
    /// What sort of fault it is.
    ///
    /// ```
    /// use xlat::text::{Text, TextErrorKind};
    ///
    /// assert_eq!(Text::new().keep("z-a").compile().unwrap_err().kind(), TextErrorKind::Set);
    /// ```
    pub fn kind(&self) -> TextErrorKind {
        match self.0 {
            Reason::Conflict(_) => TextErrorKind::Conflict,
            Reason::Set(_) => TextErrorKind::Set,
            Reason::Table(_) => TextErrorKind::Table,
        }
    }
}

/// The sorts of [`TextError`].
///
/// ```
/// use xlat::text::{Text, TextErrorKind};
///
/// let mut table = xlat::map::Table::new();
/// table.insert("a", b"\xFF")?;
/// assert_eq!(Text::new().table(table).compile().unwrap_err().kind(), TextErrorKind::Table);
/// # Ok::<(), xlat::map::TableError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextErrorKind {
    /// Two settings do not go together, or there are more than 100 steps.
    Conflict,
    /// A set to keep is not valid.
    Set,
    /// A table has a key or a value that is not UTF-8.
    Table,
}
