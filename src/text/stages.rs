//! From steps to stages. The tables of neighbouring steps become one.

use super::{
    change::{Change, ChangeMap},
    step::Step,
};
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

pub(super) struct Stages<'a> {
    filter: Filter,
    /// The maps after `filter`, which later ones may still join.
    maps: Composed,
    kept: &'a SymbolSet,
    invalid: OnInvalid,
}

impl<'a> Stages<'a> {
    pub(super) fn new(decoder: Filter, kept: &'a SymbolSet, invalid: OnInvalid) -> Stages<'a> {
        Stages { filter: decoder, maps: Composed::default(), kept, invalid }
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

    pub(super) fn table(self, table: &Table) -> Self {
        match table.as_char_map() {
            Some(map) => self.map(map).after_deletion(),
            None => self.then(table.compile()),
        }
    }

    pub(super) fn finish(self) -> Filter {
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
