//! The traits of the public types. Losing one would break programs, so this must go on compiling.

use std::{
    fmt::{Debug, Display},
    hash::Hash,
    io::{self, BufRead, Write},
    panic::{RefUnwindSafe, UnwindSafe},
    str::FromStr,
};

use xlat::{
    Applier, Backend, BackendError, DataError, DataErrorKind, Error, Filter, Reader, Writer,
    digits, fields, keypad, letters,
    map::{
        Builtin, Counter, CsvOptions, Delimiter, Map, ParseNameError, Table, TableError,
        TableErrorKind,
    },
    scan::{LineEnds, Occurrences, Report, Scanner},
    text::{
        Encoding, Invalid, Step, Text, TextError, TextErrorKind, UnknownEncodingError, Unmappable,
    },
    tr::{SetError, SetErrorKind, SetWarning, Tr},
};

const fn shared<T: Send + Sync + Debug + 'static>() {}
const fn value<T: Send + Sync + Debug + Clone + UnwindSafe + RefUnwindSafe + 'static>() {}
const fn kind<T: Copy + Eq + Hash + Debug>() {}
const fn named<T: Eq + Hash + Display + FromStr>() {}
const fn error<T: std::error::Error + Send + Sync + 'static>() {}

const _: () = {
    shared::<Filter>();
    shared::<Applier>();
    shared::<Counter>();
    shared::<Reader<io::Empty>>();
    shared::<Writer<io::Sink>>();

    value::<Scanner>();
    value::<Report>();
    value::<Tr>();
    value::<Text>();
    value::<TextError>();
    value::<Table>();
    value::<fields::Fields>();
    value::<Map>();
    value::<CsvOptions>();
    value::<keypad::Options>();
    value::<DataError>();
    value::<SetError>();
    value::<SetWarning>();
    value::<TableError>();

    kind::<DataErrorKind>();
    kind::<Encoding>();
    kind::<fields::Format>();
    kind::<Invalid>();
    kind::<LineEnds>();
    kind::<Occurrences>();
    kind::<Step>();
    kind::<TextErrorKind>();
    kind::<Unmappable>();
    kind::<SetErrorKind>();
    kind::<TableErrorKind>();

    named::<Backend>();
    named::<Builtin>();
    named::<Delimiter>();
    named::<Encoding>();
    named::<digits::Key>();
    named::<keypad::Key>();
    named::<letters::Key>();

    error::<BackendError>();
    error::<DataError>();
    error::<Error>();
    error::<fields::DelimiterError>();
    error::<ParseNameError>();
    error::<SetError>();
    error::<TableError>();
    error::<TextError>();
    error::<UnknownEncodingError>();
};

const _: fn(&mut Reader<io::Empty>) -> &mut dyn BufRead = |reader| reader;
const _: fn(&mut Writer<io::Sink>) -> &mut dyn Write = |writer| writer;
