//! Carrying out the choice for a character that an encoding lacks.

use crate::{
    encoding::{name::Encoding, policy::Unmappable},
    stream::{DataErrorKind, DataRemedy, Problem},
    unicode::{ascii, display::Quoted},
};

impl Unmappable {
    /// The ASCII that stands for `character`. Every encoding has it.
    pub(super) fn substitute(
        self,
        character: char,
        encoding: Encoding,
    ) -> Result<&'static str, Problem> {
        match self {
            Unmappable::Drop => Ok(""),
            Unmappable::Ascii if !character.is_ascii() => Ok(ascii::spell(character)),
            // ISO-2022-JP lacks the three controls of ASCII that would change its state.
            Unmappable::Ascii | Unmappable::Replace => Ok("?"),
            Unmappable::Error => {
                let code = u32::from(character);
                let text = character.to_string();
                let message = format!("{encoding} has no U+{code:04X} {}", Quoted(text.as_bytes()));
                let problem = Problem::new(DataErrorKind::Unmappable, message);
                Err(problem.with_remedy(DataRemedy::ChooseForUnmappable))
            }
        }
    }
}
