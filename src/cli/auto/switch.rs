//! A decoder whose encoding is chosen after its filter has started.
//!
//! The reader of an input sets the switch before it hands on the bytes that need it. Within one
//! input it sets only readings that give the earlier bytes the same text. So it does no harm if a
//! thread sees the change early.

use std::{
    any::TypeId,
    sync::{Arc, Mutex, PoisonError},
};

use crate::{
    Filter,
    cli::report::GiveUpInvalid,
    decode::{
        BomRule, DeclarationRule, Decoding, declaration::Redeclarer, mixed, stage::MAX_GROWTH,
    },
    encoding::Encoding,
    probe::guess::Reading,
    stream::{Chunk, DataErrorKind, Error, Fence, Output, Plan, Properties, Stage},
};

pub(crate) struct Switch {
    pub(super) decoding: Decoding,
    setting: Mutex<Setting>,
}

#[derive(Clone)]
struct Setting {
    decoder: Arc<dyn Plan>,
    to_declare: Option<Encoding>,
    certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Certainty {
    /// The input has been ASCII so far.
    Open,
    /// Later bytes may show a relative of this encoding, or a mixture.
    SoFar,
    Settled,
}

impl Switch {
    pub(crate) fn new(decoding: Decoding) -> Switch {
        let decoding = Decoding { allows_packed: true, ..decoding };
        Switch { decoding, setting: Mutex::new(Setting::open(decoding)) }
    }

    pub(crate) fn decoder(self: &Arc<Self>) -> Filter {
        Filter::new(SwitchedDecoding(Arc::clone(self)))
    }

    /// Starts an input of which nothing is known.
    pub(super) fn open(&self) {
        self.set(Setting::open(self.decoding));
    }

    /// Starts an input that is read in one way to its end.
    pub(super) fn settle(&self, reading: Reading) {
        self.set(Setting::new(self.decoding.with_reading(reading), Certainty::Settled));
    }

    /// Reads the rest of an input in this way, for now.
    pub(super) fn change(&self, reading: Reading) {
        let decoding = Decoding { bom_rule: BomRule::Ignore, ..self.decoding };
        self.set(Setting::new(decoding.with_reading(reading), Certainty::SoFar));
    }

    fn set(&self, setting: Setting) {
        *self.setting.lock().unwrap_or_else(PoisonError::into_inner) = setting;
    }

    fn get(&self) -> Setting {
        self.setting.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Setting {
    /// The stage rewrites the declaration itself, since the decoder may change in the midst of it.
    fn new(decoding: Decoding, certainty: Certainty) -> Setting {
        let decoder = Decoding { declarations: DeclarationRule::Keep, ..decoding }.compile();
        let to_declare = decoding.declarations.to_declare(decoding.reading());
        Setting { decoder: Arc::clone(&decoder.plans[0]), to_declare, certainty }
    }

    /// A declaration is rewritten now, in case what follows is converted.
    fn open(decoding: Decoding) -> Setting {
        let to_declare = decoding.declarations.to_declare(Reading::of(Encoding::ASCII));
        Setting {
            to_declare,
            ..Setting::new(decoding.with_reading(Reading::UTF_8), Certainty::Open)
        }
    }
}

struct SwitchedDecoding(Arc<Switch>);

impl Plan for SwitchedDecoding {
    fn start(self: Arc<Self>) -> Box<dyn Stage> {
        let plan = self.0.get().decoder;
        let decoder = Arc::clone(&plan).start();
        Box::new(SwitchedDecoder::new(Arc::clone(&self.0), plan, decoder))
    }

    fn properties(&self) -> Properties {
        let of_current = self.0.get().decoder.properties();
        Properties { max_growth: MAX_GROWTH, max_held: mixed::MAX_HELD, ..of_current }
    }

    /// LF is a fence of every decoder that may follow, but for that of ISO-2022-JP after ASCII.
    fn fence(&self, byte: u8) -> Option<Fence> {
        let Setting { decoder, certainty, .. } = self.0.get();
        let holds =
            certainty == Certainty::Settled || certainty == Certainty::SoFar && byte == b'\n';
        decoder.fence(byte).filter(|_| holds)
    }
}

struct SwitchedDecoder {
    switch: Arc<Switch>,
    /// The plan that has started `decoder`.
    plan: Arc<dyn Plan>,
    decoder: Box<dyn Stage>,
    redeclarer: Redeclarer,
    is_at_start: bool,
}

impl SwitchedDecoder {
    fn new(switch: Arc<Switch>, plan: Arc<dyn Plan>, decoder: Box<dyn Stage>) -> SwitchedDecoder {
        SwitchedDecoder {
            switch,
            plan,
            decoder,
            redeclarer: Redeclarer::default(),
            is_at_start: true,
        }
    }
}

impl Stage for SwitchedDecoder {
    fn transform(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let Setting { decoder: plan, to_declare, .. } = self.switch.get();
        if !Arc::ptr_eq(&plan, &self.plan) {
            self.decoder = Arc::clone(&plan).start();
            self.plan = plan;
        }
        if self.is_at_start {
            self.redeclarer.start_source(to_declare);
        }
        self.is_at_start = chunk.end.is_some();
        let mut result = self.redeclarer.run(&mut *self.decoder, chunk, out);
        if let Err(Error::Data(fault)) = &mut result
            && fault.kind() == DataErrorKind::Encoding
        {
            fault.problem.remedy = Some(TypeId::of::<GiveUpInvalid>());
        }
        result
    }

    fn reset(&mut self) {
        self.decoder.reset();
        self.is_at_start = true;
    }

    fn needs_positions(&self) -> bool {
        self.decoder.needs_positions()
    }

    fn fork(&self) -> Option<Box<dyn Stage>> {
        let decoder = self.decoder.fork().filter(|_| self.redeclarer.is_done())?;
        let fork = SwitchedDecoder::new(Arc::clone(&self.switch), Arc::clone(&self.plan), decoder);
        Some(Box::new(SwitchedDecoder { is_at_start: false, ..fork }))
    }
}
