//! The steps that need no table of the user's.
//!
//! From steps to stages. The tables of neighbouring steps become one.

use super::change::{Change, ChangeMap};
use crate::{
    encoding::OnInvalid,
    engine::{
        chars::{CharMap, CharPlan, Composed},
        context::{LooseAccentsPlan, NormalizePlan, QuantityPlan, SigmaPlan},
        strings,
    },
    map::Table,
    stream::Filter,
    unicode::{normal::Form, symbol::SymbolSet},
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
        /// Makes every line end LF. A lone CR is a line end too, and up to four CRs before an LF are
        /// one line end with it.
        Lf,
        /// Makes every line end CRLF. The line ends are those of `Lf`.
        Crlf,
        /// Makes the quotation marks U+2018 to U+201F straight.
        Quotes,
        /// Makes each space separator, such as the no-break space, one plain space.
        Spaces,
        /// Makes each hyphen, dash and minus sign a `-`.
        Dashes,
        /// Deletes soft hyphens, zero-width spaces, marks of direction and the like. Joiners, variation
        /// selectors and tags stay.
        Invisible,
        /// Deletes the control characters, but for tab, LF, CR and U+0085.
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
    }
}

pub(crate) struct Stages<'a> {
    filter: Filter,
    /// The maps after `filter`, which later ones may still join.
    maps: Composed,
    kept: &'a SymbolSet,
    invalid: OnInvalid,
}

impl<'a> Stages<'a> {
    pub(crate) fn new(decoder: Filter, kept: &'a SymbolSet, invalid: OnInvalid) -> Stages<'a> {
        Stages { filter: decoder, maps: Composed::default(), kept, invalid }
    }

    pub(crate) fn step(self, step: Step) -> Self {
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
            Step::Controls => self.change(Change::Controls).after_deletion(),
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
        }
    }

    pub(crate) fn table(self, table: &Table) -> Self {
        match table.as_char_map() {
            Some(map) => self.map(map).after_deletion(),
            None => self.then(table.compile()),
        }
    }

    pub(crate) fn finish(self) -> Filter {
        self.without_open_maps().filter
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

    fn then(self, next: Filter) -> Self {
        let closed = self.without_open_maps();
        Stages { filter: closed.filter.then(next), ..closed }
    }

    fn without_open_maps(self) -> Self {
        if self.maps.is_empty() {
            return self;
        }
        let filter = self.filter.then(Filter::new(CharPlan::new(self.maps)));
        Stages { filter, maps: Composed::default(), ..self }
    }
}
