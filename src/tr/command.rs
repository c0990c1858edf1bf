//! An operation and its sets, and the rules that they come to.

use super::{
    error::{Operand, SetError, SetWarning},
    pairing::{self, Set1Kind, ShortSet2},
    parse::Construct,
    sequence::Sequence,
};
use crate::{
    engine::chars::{self, Rules},
    stream::Filter,
    unicode::symbol::{SymbolSet, Unit},
};

const MISPLACED_FILL: &str = "[c*] fills only SET2, and only when translating; give it a count";

/// One command line of `tr`.
///
/// ```
/// let shout = xlat::tr::Tr::translate("a-z", "A-Z").compile()?;
/// assert_eq!(shout.apply(b"hello")?, b"HELLO");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Tr {
    operation: Operation,
    pub(crate) set1: Operand,
    pub(crate) set2: Operand,
    complement: bool,
    truncate: bool,
    pub(crate) unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Operation {
    Translate,
    TranslateAndSqueeze,
    /// A plain delete is this with an empty SET2.
    DeleteAndSqueeze,
    Squeeze,
}

impl Tr {
    /// `tr SET1 SET2`: each member of `set1` becomes the one at its place in `set2`.
    ///
    /// ```
    /// assert_eq!(xlat::tr::Tr::translate("abc", "12").compile()?.apply(b"cab")?, b"212");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn translate(set1: impl AsRef<[u8]>, set2: impl AsRef<[u8]>) -> Tr {
        Tr::new(Operation::Translate, set1.as_ref(), set2.as_ref())
    }

    /// `tr -s SET1 SET2`: translates, and then squeezes the members of `set2`.
    ///
    /// ```
    /// let filter = xlat::tr::Tr::translate_and_squeeze(r" \t", "_").compile()?;
    /// assert_eq!(filter.apply(b"a \t b")?, b"a_b");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn translate_and_squeeze(set1: impl AsRef<[u8]>, set2: impl AsRef<[u8]>) -> Tr {
        Tr::new(Operation::TranslateAndSqueeze, set1.as_ref(), set2.as_ref())
    }

    /// `tr -d SET`: removes the members of `set`.
    ///
    /// ```
    /// assert_eq!(xlat::tr::Tr::delete(r"\r").compile()?.apply(b"a\r\n")?, b"a\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn delete(set: impl AsRef<[u8]>) -> Tr {
        Tr::delete_and_squeeze(set, "")
    }

    /// `tr -ds SET1 SET2`: removes the members of `set1`, and then squeezes those of `set2`.
    ///
    /// ```
    /// let filter = xlat::tr::Tr::delete_and_squeeze("0-9", " ").compile()?;
    /// assert_eq!(filter.apply(b"a 1 b")?, b"a b");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn delete_and_squeeze(set1: impl AsRef<[u8]>, set2: impl AsRef<[u8]>) -> Tr {
        Tr::new(Operation::DeleteAndSqueeze, set1.as_ref(), set2.as_ref())
    }

    /// `tr -s SET`: shortens each run of one member of `set` to a single one.
    ///
    /// ```
    /// assert_eq!(xlat::tr::Tr::squeeze("a-c").compile()?.apply(b"aabbdd")?, b"abdd");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn squeeze(set: impl AsRef<[u8]>) -> Tr {
        Tr::new(Operation::Squeeze, set.as_ref(), b"")
    }

    fn new(operation: Operation, set1: &[u8], set2: &[u8]) -> Tr {
        let set1 = Operand { number: 1, text: set1.to_vec() };
        let set2 = Operand { number: 2, text: set2.to_vec() };
        Tr { operation, set1, set2, complement: false, truncate: false, unit: Unit::Byte }
    }

    /// `-c`: the first set stands for all that is not in it, in ascending order.
    ///
    /// ```
    /// let digits = xlat::tr::Tr::delete("0-9").complement(true).compile()?;
    /// assert_eq!(digits.apply(b"+44 20")?, b"4420");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn complement(self, complement: bool) -> Tr {
        Tr { complement, ..self }
    }

    /// `-t`: when translating, a short second set cuts the first one, and is not padded.
    ///
    /// ```
    /// let filter = xlat::tr::Tr::translate("abc", "12").truncate(true).compile()?;
    /// assert_eq!(filter.apply(b"cab")?, b"c12");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn truncate(self, truncate: bool) -> Tr {
        Tr { truncate, ..self }
    }

    /// `--utf8`: the sets and the input hold characters, and the classes are Unicode's. A byte
    /// that is part of no character passes unchanged, unless a set names it. A set may also hold
    /// `\x1B`, `\u200B`, `\u{1F600}`, `\p{Greek}` and `\P{Greek}`.
    ///
    /// ```
    /// let filter = xlat::tr::Tr::translate("[:lower:]", "[:upper:]").utf8(true).compile()?;
    /// assert_eq!(filter.apply("été".as_bytes())?, "ÉTÉ".as_bytes());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn utf8(self, utf8: bool) -> Tr {
        Tr { unit: if utf8 { Unit::Char } else { Unit::Byte }, ..self }
    }

    /// What the sets hold that is accepted but doubtful.
    ///
    /// ```
    /// assert_eq!(xlat::tr::Tr::delete(r"\400").warnings().len(), 1);
    /// ```
    pub fn warnings(&self) -> Vec<SetWarning> {
        self.set1.warnings(self.unit).chain(self.set2.warnings(self.unit)).collect()
    }

    /// Checks the sets, and builds the tables. A large repeat count costs nothing.
    ///
    /// ```
    /// assert!(xlat::tr::Tr::translate("a-z", "[x*1000000000000]").compile().is_ok());
    /// assert!(xlat::tr::Tr::delete("[:vowel:]").compile().is_err());
    /// ```
    ///
    /// # Errors
    ///
    /// If a set is not valid, or the two do not fit each other.
    pub fn compile(&self) -> Result<Filter, SetError> {
        let mut set1 = Sequence::parse(&self.set1, self.unit)?;
        let mut set2 = Sequence::parse(&self.set2, self.unit)?;
        set1.refuse(Construct::is_fill, MISPLACED_FILL)?;
        let set1_kind = self.kind_of(&set1);
        if self.complement {
            set1 = set1.complement();
        }
        let mut rules = Rules::default();
        match self.operation {
            Operation::Squeeze => rules.squeeze = set1.members(),
            Operation::DeleteAndSqueeze => {
                set2.refuse(Construct::is_fill, MISPLACED_FILL)?;
                rules.delete = set1.members();
                rules.squeeze = set2.members();
            }
            Operation::Translate | Operation::TranslateAndSqueeze => {
                let short_set2 =
                    if self.truncate { ShortSet2::CutsSet1 } else { ShortSet2::IsPadded };
                rules.mapping = pairing::pair(&set1, &mut set2, set1_kind, short_set2)?;
                if self.operation == Operation::TranslateAndSqueeze {
                    rules.squeeze = set2.members();
                }
            }
        }
        Ok(chars::compile(rules, self.unit))
    }

    /// `set1` is as it was written.
    fn kind_of(&self, set1: &Sequence<'_>) -> Set1Kind {
        if !self.complement {
            return Set1Kind::AsWritten;
        }
        let has_class = set1.items.iter().any(|item| item.construct.is_class());
        if has_class { Set1Kind::ComplementOfClass } else { Set1Kind::Complement }
    }
}

/// The members of one set of characters.
pub(crate) fn characters_of(set: &[u8]) -> Result<SymbolSet, SetError> {
    let operand = Operand { number: 1, text: set.to_vec() };
    let set = Sequence::parse(&operand, Unit::Char)?;
    set.refuse(Construct::is_fill, MISPLACED_FILL)?;
    Ok(set.members())
}
