//! Guessing an input that can be read only once, as it comes.
//!
//! ASCII passes at once. When bytes come that the current reading may not fit, they are held, with
//! what follows, until the guess is sure. All later bytes are watched in the same way. The reading
//! may change, as from Windows-1252 to 1250 at the first `ő`, if that leaves what has passed as it
//! is.

use std::{
    io::{self, Read},
    sync::{Arc, atomic::AtomicU64},
    time::{Duration, Instant},
};

use super::{switch::Switch, unsure::Unsure};
use crate::{
    cli::{driver::Pipe, report, write_back::WriteBack},
    encoding::Encoding,
    probe::{
        SAMPLE_LEN,
        guess::{Evidence, Guess, Guesser, Reading, evidence::Revision, words::Seen},
    },
    stream::io::{CHUNK, ReadBuffer},
    unicode::utf8,
};

const MAX_HELD_LEN: usize = 4 * 1024 * 1024;

/// If nothing comes for so long, the guess is made from what is there.
const PAUSE: Duration = Duration::from_secs(1);

/// More words make a guess safer. So before the first is made, bytes are gathered while they come
/// without a gap, but not for long.
const GAP: Duration = Duration::from_millis(20);
const MAX_GATHERING: Duration = Duration::from_millis(200);

pub(crate) enum Role {
    /// It fails once the guess is not sure. Under `name`, it announces each reading.
    Decide { name: Option<String>, write_back: Option<WriteBack> },
    /// It waits as long as it takes, and goes over to watching once the guess is not sure.
    Advise,
    /// It only gathers evidence.
    Watch,
}

pub(crate) struct GuessedStream {
    input: Box<dyn Pipe>,
    buffer: ReadBuffer,
    has_ended: bool,
    evidence: Evidence,
    /// The evidence on which the last guess was made.
    revision: Revision,
    switch: Arc<Switch>,
    role: Role,
    /// `None` while all has been ASCII.
    reading: Option<Reading>,
    /// What the bytes that have been released hold, if there are any.
    released: Option<Seen>,
    /// The same for all that the reading has been made to fit.
    judged: Seen,
    /// What has been read. Of that, the first bytes are released, and the first of those given out.
    held: Vec<u8>,
    released_len: usize,
    given_len: usize,
}

impl GuessedStream {
    /// Waits for the first bytes, and judges them.
    pub(crate) fn start(
        input: Box<dyn Pipe>,
        guesser: &Guesser,
        switch: Arc<Switch>,
        role: Role,
    ) -> io::Result<GuessedStream> {
        switch.open();
        let evidence = guesser.evidence();
        let mut stream = GuessedStream {
            input,
            buffer: ReadBuffer::new(CHUNK),
            has_ended: false,
            revision: evidence.revision(),
            evidence,
            switch,
            role,
            reading: None,
            released: None,
            judged: Seen::NOTHING,
            held: Vec::new(),
            released_len: 0,
            given_len: 0,
        };
        stream.read_more()?;
        // Wide text and binary data may start as ASCII does, and do not show in a few bytes.
        stream.gather(SAMPLE_LEN, |it| !it.holds_short_lines())?;
        stream.release()?;
        if stream.has_ended && stream.reading.is_none() {
            stream.switch.settle(Reading::UTF_8);
        }
        Ok(stream)
    }

    /// How it has been read, and the guess for all of it.
    pub(crate) fn finish(self) -> (Reading, Guess) {
        (self.reading.unwrap_or(Reading::UTF_8), self.evidence.guess())
    }

    /// Reads once, and may wait for that.
    fn read_more(&mut self) -> io::Result<()> {
        let room = self.buffer.as_mut_slice();
        let len = match self.input.read(room) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            result => result?,
        };
        self.held.extend_from_slice(&room[..len]);
        self.evidence.add(&room[..len]);
        self.has_ended = len == 0;
        if self.has_ended {
            self.evidence.end_line();
        }
        Ok(())
    }

    /// Holds up to `max_len` bytes, while they come without a gap and it `wants_more`.
    fn gather(&mut self, max_len: usize, wants_more: fn(&Self) -> bool) -> io::Result<()> {
        let start = Instant::now();
        while !self.has_ended
            && self.held.len() < max_len
            && wants_more(self)
            && (!self.is_live()
                || start.elapsed() < MAX_GATHERING && self.input.is_ready_within(GAP))
        {
            self.read_more()?;
        }
        Ok(())
    }

    /// Whether what is held looks like the first lines of a live stream, which should not lag.
    fn holds_short_lines(&self) -> bool {
        self.held.ends_with(b"\n") && self.held.len() < SAMPLE_LEN / 8 && !self.held.contains(&0)
    }

    /// Whether someone may be waiting for the output.
    fn is_live(&self) -> bool {
        matches!(self.role, Role::Decide { .. })
    }

    /// Reads once more, unless the input pauses. Then what is held is judged as it stands. A pause
    /// within a character or an escape sequence does not count.
    fn read_unless_paused(&mut self) -> io::Result<bool> {
        let may_be_utf8 = self.reading.is_none_or(|reading| reading.encoding.is_utf8());
        let is_in_character =
            may_be_utf8 && utf8::cut_char_len(&self.held) > 0 || self.evidence.cut_escape_len() > 0;
        let has_paused = self.is_live() && !is_in_character && !self.input.is_ready_within(PAUSE);
        if has_paused {
            self.evidence.end_line();
        } else {
            self.read_more()?;
        }
        Ok(!has_paused)
    }

    /// Releases some of what is held, or comes to the end of the input.
    fn release(&mut self) -> io::Result<()> {
        loop {
            if !matches!(self.role, Role::Watch) && self.evidence.revision() != self.revision {
                self.judge()?;
            }
            let is_passive = matches!(self.role, Role::Watch) || self.has_ended;
            let unjudged_len = if is_passive { 0 } else { self.evidence.unjudged_len() };
            self.released_len = self.held.len().saturating_sub(unjudged_len);
            if self.released_len > 0 || self.has_ended {
                break;
            }
            self.read_unless_paused()?;
        }
        self.released = Some(self.judged);
        if let Role::Decide { name: Some(name), .. } = &self.role
            && self.has_ended
            && self.reading.is_none()
        {
            report::announce(name, Reading::UTF_8);
            self.role = Role::Watch;
        }
        Ok(())
    }

    /// Makes the reading fit all the evidence.
    fn judge(&mut self) -> io::Result<()> {
        let mut guess = self.evidence.guess();
        if !self.fits(&guess) {
            let mut goes_on = true;
            loop {
                self.gather(MAX_HELD_LEN, |it| !it.evidence.is_settled())?;
                guess = self.evidence.guess();
                let is_hopeless =
                    self.has_ended || self.held.len() >= MAX_HELD_LEN || self.evidence.is_settled();
                if guess.sure().is_some() || is_hopeless || !goes_on {
                    break;
                }
                goes_on = self.read_unless_paused()?;
            }
        }
        self.revision = self.evidence.revision();
        match (self.follow(&guess), &self.role) {
            (Err(unsure), Role::Decide { .. }) => return Err(io::Error::other(unsure)),
            (Err(_), _) => self.role = Role::Watch,
            (Ok(()), _) => self.judged = guess.seen,
        }
        Ok(())
    }

    fn fits(&self, guess: &Guess) -> bool {
        guess.confirms_reading(self.reading.unwrap_or(Reading::UTF_8))
    }

    fn follow(&mut self, guess: &Guess) -> Result<(), Unsure> {
        let new = guess.sure().ok_or_else(|| Unsure::new(guess))?.reading;
        let is_plain = guess.seen.is_ascii() && guess.bom.is_none();
        if self.fits(guess) && (self.reading.is_some() || is_plain) {
            return Ok(());
        }
        let current = self.reading.unwrap_or(Reading::UTF_8);
        let mut can_change = self.released.is_none_or(|seen| new.agrees_with(current, seen));
        if let Role::Decide { write_back: Some(write_back), .. } = &self.role {
            can_change &= write_back.choose(new.encoding, guess.bom);
        }
        if !can_change {
            return Err(Unsure::too_late(guess, current));
        }
        if let Role::Decide { name: Some(name), .. } = &self.role {
            report::announce(name, new);
        }
        self.reading = Some(new);
        let is_final =
            guess.bom.is_some() || new.encoding.is_wide() || new.encoding == Encoding::ISO_2022_JP;
        if is_final {
            self.role = Role::Watch;
        }
        if is_final && self.released.is_none() {
            self.switch.settle(new)
        } else {
            self.switch.change(new)
        }
        Ok(())
    }
}

impl Read for GuessedStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given_len == self.released_len {
            self.held.drain(..self.given_len);
            self.held.shrink_to(2 * CHUNK);
            (self.given_len, self.released_len) = (0, 0);
            if self.held.is_empty() && !self.has_ended {
                self.read_more()?;
            }
            self.release()?;
        }
        let len = (&self.held[self.given_len..self.released_len]).read(buffer)?;
        self.given_len += len;
        Ok(len)
    }
}

impl Pipe for GuessedStream {
    fn is_ready_within(&mut self, time: Duration) -> bool {
        self.given_len < self.released_len || self.has_ended || self.input.is_ready_within(time)
    }

    fn packed_len(&self) -> Option<Arc<AtomicU64>> {
        self.input.packed_len()
    }

    fn check_ahead(&mut self) -> io::Result<()> {
        self.input.check_ahead()
    }
}
