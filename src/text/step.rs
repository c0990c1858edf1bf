//! The steps of a conversion: what each makes of one character, and the stages that it needs. The
//! maps of neighbouring steps become one table.

use icu_casemap::CaseMapper;
use icu_locale_core::LanguageIdentifier;

use crate::{
    decode::OnInvalid,
    engine::{
        chars::{CharMap, CharPlan, Composed},
        context::{LooseAccentsPlan, NormalizePlan, QuantityPlan, SigmaPlan},
        strings,
    },
    map::{Builtin, Table},
    repair::{AnsiCodes, Entities, Syntax, UnescapePlan, UnicodeEscapes, mojibake::MojibakePlan},
    stream::{Filter, Problem},
    unicode::{
        ascii,
        normal::{self, Form},
        special::{is_dash, is_invisible, is_space, is_unwanted_control},
        symbol::{self, Symbol, SymbolSet},
    },
};

listed_enum! {
    /// One change to a text. Newer Unicode data may change a result.
    ///
    /// ```
    /// use xlat::text::{Step, Text};
    ///
    /// let filter = Text::new().step(Step::Nfkc).step(Step::Unaccent).step(Step::Lower).compile()?;
    /// assert_eq!(filter.apply("Ｃafé".as_bytes())?, b"cafe");
    /// assert!(Step::ALL.contains(&Step::Nfkc));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Step {
        /// Makes every line end LF. A lone CR is a line end too, and up to four CRs before an LF
        /// are one line end with it.
        Lf,
        /// Makes every line end CRLF. The line ends are those of `Lf`.
        Crlf,
        /// Makes the quotation marks U+2018 to U+201F straight.
        Quotes,
        /// Makes each space separator, such as the no-break space, one plain space.
        Spaces,
        /// Makes each hyphen, dash and minus sign a `-`.
        Dashes,
        /// Deletes soft hyphens, zero-width spaces, marks of direction and the like. Joiners,
        /// variation selectors and tags stay.
        Invisible,
        /// Does what `AnsiCodes` does, and then deletes the control characters, but for tab, LF, CR
        /// and U+0085.
        Controls,
        /// Unicode's full mapping to lower case, for no particular language.
        Lower,
        /// Unicode's full mapping to upper case, for no particular language.
        Upper,
        /// Unicode's full case folding, for comparing.
        Fold,
        /// Normalisation form C: letters and their accents are composed.
        Nfc,
        /// Normalisation form D: letters and their accents are taken apart.
        Nfd,
        /// As `Nfc`, and ligatures, wide forms and the like become plain.
        Nfkc,
        /// As `Nfd`, and ligatures, wide forms and the like become plain.
        Nfkd,
        /// Takes the accents and strokes from Latin and Greek letters.
        Unaccent,
        /// Spells every character in ASCII. After a digit, a fraction gets a space before it and an
        /// exponent a `^`, as in `1 1/2` and `10^3`.
        Ascii,
        /// Repairs UTF-8 that was read in a code page and saved again, so `Ã©` becomes `é`. Each
        /// line is judged on its own, and right text such as `NESTLÉ®` stays.
        Mojibake,
        /// Deletes a terminal's escape sequences, such as those for colours, titles and links. One
        /// that is not finished within its line, or within 4 KiB, stays.
        AnsiCodes,
        /// Decodes HTML's character references, once. A name needs its semicolon.
        Entities,
        /// Decodes escapes such as `\u6771`, from U+00A0 up. JSON stays valid.
        UnicodeEscapes,
    }
}

impl Step {
    /// Whether it acts on a file's own text, and not on what its fields say.
    pub(crate) fn is_for_line_ends(self) -> bool {
        matches!(self, Step::Lf | Step::Crlf)
    }

    pub(super) fn changes_case(self) -> bool {
        matches!(self, Step::Lower | Step::Upper | Step::Fold)
    }

    /// Whether it gives each stretch between two quotes or line ends its own result, and writes no
    /// quote, backslash or control.
    pub(super) fn ignores_quotes(self) -> bool {
        use Step::*;
        matches!(self, Spaces | Dashes | Invisible | Lower | Upper | Fold | Nfc | Nfd | Unaccent)
    }

    /// Whether it may write this control or punctuation of ASCII for some other character.
    #[cfg(any(test, feature = "cli"))]
    pub(crate) fn may_write(self, byte: u8) -> bool {
        use Step::*;
        match self {
            Lf | Crlf => b"\r\n".contains(&byte),
            Quotes => b"'\"".contains(&byte),
            Dashes => byte == b'-',
            Nfc => b";`".contains(&byte),
            Nfd => b";`<=>".contains(&byte),
            Nfkc | Nfkd | Ascii | Entities => true,
            Spaces | Invisible | Controls | Lower | Upper | Fold | Unaccent | Mojibake
            | AnsiCodes | UnicodeEscapes => false,
        }
    }
}

pub(super) struct Stages<'a> {
    filter: Option<Filter>,
    /// The maps after `filter`, which later ones may still join.
    maps: Composed,
    pub(super) kept: &'a SymbolSet,
    pub(super) invalid: OnInvalid,
}

impl<'a> Stages<'a> {
    /// `first` is what the steps follow.
    pub(super) fn new(
        first: Option<Filter>,
        kept: &'a SymbolSet,
        invalid: OnInvalid,
    ) -> Stages<'a> {
        Stages { filter: first, maps: Composed::default(), kept, invalid }
    }

    pub(super) fn step(self, step: Step) -> Self {
        let kept = self.kept;
        let normalize = |form| Filter::new(NormalizePlan::new(form));
        let compatible = Change::Compatible;
        match step {
            Step::Lf => self.then(strings::compile_lf()),
            Step::Crlf => self.then(strings::compile_crlf()),
            Step::Quotes => self.change(Change::Quotes),
            Step::Spaces => self.change(Change::Spaces),
            Step::Dashes => self.change(Change::Dashes),
            Step::Invisible => self.change(Change::Invisible).after_deletion(),
            Step::Controls => {
                let keeps_codes = kept.contains(&AnsiCodes::INTRODUCER.into());
                let stages = if keeps_codes { self } else { self.step(Step::AnsiCodes) };
                stages.change(Change::Controls).after_deletion()
            }
            Step::Lower => self.change(Change::Lower).then(Filter::new(SigmaPlan::new())),
            Step::Upper => self.change(Change::Upper),
            Step::Fold => self.change(Change::Fold),
            Step::Nfc => self.then(normalize(Form::Composed)),
            Step::Nfd => self.change(Change::Decompose).then(normalize(Form::Decomposed)),
            Step::Nfkc => self.change(compatible(Form::Composed)).then(normalize(Form::Composed)),
            Step::Nfkd => {
                self.change(compatible(Form::Decomposed)).then(normalize(Form::Decomposed))
            }
            Step::Unaccent => {
                self.then(Filter::new(LooseAccentsPlan::new(kept.clone()))).change(Change::Unaccent)
            }
            Step::Ascii => {
                let quantities = QuantityPlan::new(|character| !kept.contains(&character.into()));
                self.then(Filter::new(quantities)).change(Change::Ascii).after_deletion()
            }
            Step::Mojibake => self.then(Filter::new(MojibakePlan)),
            Step::AnsiCodes => self.then(Filter::new(UnescapePlan::<AnsiCodes>::new())),
            Step::Entities => self.then(Filter::new(UnescapePlan::<Entities>::new())),
            Step::UnicodeEscapes => self.then(Filter::new(UnescapePlan::<UnicodeEscapes>::new())),
        }
    }

    pub(super) fn table(self, table: &Table) -> Self {
        match table.as_char_map() {
            Some(map) => self.map(map).after_deletion(),
            None => self.then(table.compile()),
        }
    }

    pub(super) fn finish(self) -> Filter {
        self.without_open_maps().filter.unwrap_or_else(|| Table::new().compile())
    }

    fn change(self, change: Change) -> Self {
        let map = ChangeMap::new(change, self.kept);
        self.map(map)
    }

    /// A deletion may join kept bytes into a character, which only a later stage would see.
    fn after_deletion(self) -> Self {
        if self.invalid == OnInvalid::Keep { self.without_open_maps() } else { self }
    }

    fn map(mut self, map: impl CharMap + 'static) -> Self {
        if !self.maps.has_room_for(&map) {
            self = self.without_open_maps();
        }
        self.maps.push(Box::new(map));
        self
    }

    pub(super) fn then(self, next: Filter) -> Self {
        let closed = self.without_open_maps();
        Stages { filter: Some(next.after(closed.filter)), ..closed }
    }

    fn without_open_maps(self) -> Self {
        if self.maps.is_empty() {
            return self;
        }
        let filter = Some(Filter::new(CharPlan::new(self.maps)).after(self.filter));
        Stages { filter, maps: Composed::default(), ..self }
    }
}

#[derive(Clone, Copy)]
enum Change {
    Quotes,
    Spaces,
    Dashes,
    Invisible,
    Controls,
    Unaccent,
    Ascii,
    /// Lower case, except for a capital sigma, whose lower case depends on its neighbours.
    Lower,
    Upper,
    Fold,
    /// NFD, except that the combining marks of different characters are not put in order.
    Decompose,
    /// NFKC or NFKD, but for what neighbours do to each other.
    Compatible(Form),
}

/// A change, and the characters that are shielded from it.
struct ChangeMap {
    change: Change,
    kept: SymbolSet,
}

impl ChangeMap {
    /// `kept` shields from the changes that lose something, not from those of case and form.
    fn new(change: Change, kept: &SymbolSet) -> ChangeMap {
        use Change::*;
        let kept = match change {
            Quotes | Spaces | Dashes | Invisible | Controls | Unaccent | Ascii => kept.clone(),
            Lower | Upper | Fold | Decompose | Compatible(_) => SymbolSet::new(),
        };
        ChangeMap { change, kept }
    }

    fn write_character(&self, character: char, out: &mut Vec<u8>) {
        const NO_LANGUAGE: &LanguageIdentifier = &LanguageIdentifier::UNKNOWN;
        let mut buffer = [0; 4];
        let text = &*character.encode_utf8(&mut buffer);
        let case = CaseMapper::new();
        let mut put = |result: &str| out.extend_from_slice(result.as_bytes());
        match self.change {
            Change::Quotes => put(Builtin::straight_quote(character).unwrap_or(text)),
            Change::Spaces => put(if is_space(character) { " " } else { text }),
            Change::Dashes => put(if is_dash(character) { "-" } else { text }),
            Change::Invisible => put(if is_invisible(character) { "" } else { text }),
            Change::Controls => put(if is_unwanted_control(character) { "" } else { text }),
            Change::Unaccent => symbol::push(self.unaccented(character).into(), out),
            Change::Ascii => put(ascii::spell(character)),
            Change::Lower if character == 'Σ' => put(text),
            Change::Lower => put(&case.lowercase_to_string(text, NO_LANGUAGE)),
            Change::Upper => put(&case.uppercase_to_string(text, NO_LANGUAGE)),
            Change::Fold => put(&case.fold_string(text)),
            Change::Decompose => Form::Decomposed.write(text, out),
            Change::Compatible(form) => form.write_compatible(text, out),
        }
    }

    fn unaccented(&self, character: char) -> char {
        let letter = normal::without_accents(character);
        if self.kept.contains(&letter.into()) { letter } else { normal::without_stroke(letter) }
    }
}

impl CharMap for ChangeMap {
    fn write(&self, symbol: Symbol, out: &mut Vec<u8>) -> Result<(), Problem> {
        match char::from_u32(symbol) {
            Some(character) if !self.kept.contains(&symbol) => self.write_character(character, out),
            _ => symbol::push(symbol, out),
        }
        Ok(())
    }

    fn max_growth(&self) -> usize {
        use Change::*;
        match self.change {
            Quotes | Spaces | Dashes | Invisible | Controls | Unaccent => 1,
            Ascii => ascii::MAX_GROWTH,
            Lower => 2,
            Upper | Fold => 3,
            Decompose => Form::MAX_GROWTH,
            Compatible(_) => Form::MAX_COMPATIBLE_GROWTH,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::unicode::case::CaseRole;

    fn result(map: &ChangeMap, character: char) -> String {
        let mut result = Vec::new();
        map.write_character(character, &mut result);
        String::from_utf8(result).unwrap()
    }

    #[test]
    fn no_character_grows_more_than_its_change_says() {
        use Change::*;
        let forms = [Decompose, Compatible(Form::Composed), Compatible(Form::Decomposed)];
        for change in [Unaccent, Ascii, Lower, Upper, Fold].into_iter().chain(forms) {
            let map = ChangeMap::new(change, &SymbolSet::new());
            let growth = |c: char| result(&map, c).len().div_ceil(c.len_utf8());
            assert_eq!(('\0'..=char::MAX).map(growth).max(), Some(map.max_growth()));
        }
    }

    #[test]
    fn each_step_knows_the_syntax_that_it_may_write() {
        let text =
            String::from_iter(('\u{80}'..'\u{20000}').flat_map(|character| [character, ' ']));
        for &step in Step::ALL {
            let none_kept = SymbolSet::new();
            let filter = Stages::new(None, &none_kept, OnInvalid::Error).step(step).finish();
            for byte in filter.apply(text.as_bytes()).unwrap() {
                let is_syntax = byte.is_ascii_punctuation() || byte.is_ascii_control();
                assert!(!is_syntax || step.may_write(byte), "{step:?} writes {byte:#X}");
            }
        }
    }

    /// The stage for sigmas relies on this, since it follows the table.
    #[test]
    fn lower_case_keeps_the_role_of_every_character() {
        let map = ChangeMap::new(Change::Lower, &SymbolSet::new());
        for character in '\0'..=char::MAX {
            let lower = result(&map, character);
            let mut roles = lower.chars().map(CaseRole::of);
            assert_eq!(roles.next(), Some(CaseRole::of(character)), "{character:?}");
            assert!(roles.all(|role| role == CaseRole::Ignorable), "{character:?}");
        }
    }
}
