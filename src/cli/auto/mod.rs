//! `--from auto`: guessing each input as it is opened, and having the job's filter follow.
//!
//! A regular file is judged as a whole before it is read again. Any other input is judged as it
//! comes, by a [`stream`]. Either tells the [`switch`], from which the filter takes its decoder.

pub(crate) mod stream;
pub(crate) mod switch;
pub(super) mod unsure;

use std::sync::Arc;

use anyhow::Result;

use self::{
    stream::{GuessedStream, Role},
    switch::Switch,
    unsure::Unsure,
};
use super::{
    driver::Source,
    files::{input::Input, lookahead::Lookahead},
    run::filters::{Filters, Route},
    write_back::WriteBack,
};
use crate::{
    Filter,
    decode::Decoding,
    encoding::Encoding,
    probe::{
        Content, Probe,
        guess::{Guesser, Reading},
    },
};

/// What a job needs to read its inputs by their guesses.
pub(crate) struct Auto {
    pub(super) guesser: Guesser,
    switch: Arc<Switch>,
    /// Whether the switch is another than that of the job's filters.
    is_apart: bool,
    /// Whether the job's filter gives UTF-8 that is to be written as each input came.
    writes_back: bool,
}

/// An input that is ready to be transformed.
pub(super) struct Routed {
    pub(super) route: Route,
    pub(super) source: Source<'static>,
    /// How a file is read, if that has been guessed. A stream announces its own.
    pub(super) guessed: Option<Reading>,
}

impl Auto {
    /// `decoding` has all settings but the encoding.
    pub(super) fn new(guesser: Guesser, decoding: Decoding, writes_back: bool) -> Auto {
        Auto { guesser, switch: Arc::new(Switch::new(decoding)), is_apart: false, writes_back }
    }

    /// The same with a switch of its own, for an input that may be read at the same time as others.
    pub(super) fn apart(&self) -> Auto {
        let switch = Arc::new(Switch::new(self.switch.decoding));
        Auto { guesser: self.guesser.clone(), switch, is_apart: true, ..*self }
    }

    /// What the job's filter must start with.
    pub(super) fn decoder(&self) -> Filter {
        self.switch.decoder()
    }

    /// Sets the job's `filters` to read `input`. The input before must have been read.
    pub(super) fn route(
        &self,
        input: &Input,
        mut lookahead: Lookahead,
        filters: &Filters,
    ) -> Result<Routed> {
        let write_back = self.writes_back.then(WriteBack::default);
        let (routes, source, guessed) = match lookahead.guess_whole_file(&self.guesser)? {
            Some(guess) => {
                let reading = guess.sure().ok_or_else(|| Unsure::new(&guess))?.reading;
                self.switch.settle(reading);
                write_back.iter().for_each(|it| _ = it.choose(reading.encoding, guess.bom));
                let routes = filters.routes(input, &mut lookahead, reading.encoding)?;
                (routes, lookahead.into_source(), Some(reading))
            }
            None => {
                let encoding =
                    match Probe::of(lookahead.sample(|_| false)?, Encoding::UTF_8).content {
                        Content::Wide(encoding) => encoding,
                        Content::Ebcdic => Encoding::IBM037,
                        _ => Encoding::UTF_8,
                    };
                let routes = filters.routes(input, &mut lookahead, encoding)?;
                // Of the files in a folder, only an empty one is taken for a stream.
                let name = (!matches!(input, Input::Found(_))).then(|| input.name());
                let role = Role::Decide { name, write_back: write_back.clone() };
                let switch = Arc::clone(&self.switch);
                let stream =
                    GuessedStream::start(Box::new(lookahead), &self.guesser, switch, role)?;
                (routes, Source::Pipe(Box::new(stream)), None)
            }
        };
        let mut route = routes.usual.clone();
        if self.is_apart {
            route.filter = route.filter.with_plan_replaced(0, Arc::clone(&self.decoder().plans[0]));
        }
        if let Some(write_back) = write_back {
            route.filter = write_back.after(route.filter);
        }
        Ok(Routed { route, source, guessed })
    }
}
