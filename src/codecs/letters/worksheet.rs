//! The letters worksheet: a ciphertext, white space, a key, and a message.

use super::{
    Key,
    decode::{DIGIT, Pairs},
    encode::{Encoder, Unit},
    key::KEY_LEN,
};
use crate::{
    Error,
    codecs::white_space_len,
    stream::{Chunk, Output, Transform},
};

pub(super) struct Worksheet {
    stage: Stage,
}

enum Stage {
    FirstKey,
    Digits(Pairs),
    SecondKey,
    Message(Box<Encoder>),
}

impl Worksheet {
    pub(super) fn new() -> Worksheet {
        Worksheet { stage: Stage::FirstKey }
    }
}

impl Transform for Worksheet {
    fn step(&mut self, chunk: Chunk<'_>, out: &mut Output<'_>) -> Result<usize, Error> {
        let mut at = 0;
        loop {
            self.stage = match &mut self.stage {
                Stage::FirstKey | Stage::SecondKey => {
                    while let Some(len) = white_space_len(&chunk.bytes[at..]) {
                        at += len;
                    }
                    let Some(key) = Key::read(&chunk, at)? else { return Ok(at) };
                    at += KEY_LEN;
                    match self.stage {
                        Stage::FirstKey => Stage::Digits(Pairs::new(key)),
                        _ => Stage::Message(Box::new(Encoder::new(key, Unit::Input))),
                    }
                }
                Stage::Digits(pairs) => {
                    if !pairs.decode(&chunk, &mut at, out)? {
                        return Ok(at);
                    }
                    if at < chunk.bytes.len() && white_space_len(&chunk.bytes[at..]).is_none() {
                        return Err(chunk.unexpected(at, DIGIT));
                    }
                    out.put(b"\n")?;
                    Stage::SecondKey
                }
                Stage::Message(encoder) => {
                    encoder.encode(chunk.backend, &mut chunk.bytes[at..], chunk.last, out)?;
                    return Ok(chunk.bytes.len());
                }
            };
        }
    }

    fn can_fail(&self) -> bool {
        !matches!(self.stage, Stage::Message(_))
    }
}
