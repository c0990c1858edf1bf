//! What the program adds to the library's messages, which name no option or command.

use crate::{
    map::TableRemedy,
    stream::DataRemedy,
    text::Conflict,
    tr::{SetDoubt, SetRemedy},
};

pub(super) fn for_data(remedy: DataRemedy) -> &'static str {
    match remedy {
        DataRemedy::DropUnknown => "; --drop-unknown skips the rest",
        DataRemedy::UseKeypadEncoder => "; `xlat keypad encode` types spaces too",
        DataRemedy::ConvertFromWide => "; convert the input with `xlat text`",
        DataRemedy::Unpack => "; unpack it first, or read it as text with --force",
        DataRemedy::ChooseForInvalid => {
            "; name the input's encoding with --from, or use --invalid drop or replace"
        }
        DataRemedy::ChooseForInvalidUtf8 => {
            "; name the input's encoding with --from, read only such bytes in one with --stray, \
             or use --invalid drop, replace or keep"
        }
        DataRemedy::ChooseForUnmappable => {
            "; in `xlat text`, use --unmappable drop, replace or ascii"
        }
    }
}

pub(super) fn for_set(remedy: SetRemedy) -> &'static str {
    match remedy {
        SetRemedy::Delete => "; use -d to delete",
        SetRemedy::Truncate => ", or use -t",
        SetRemedy::DoNotTruncate => ", without -t",
    }
}

pub(crate) fn set_doubt(doubt: &SetDoubt) -> String {
    let advice = if doubt.needs_characters { "; --utf8 works on characters" } else { "" };
    format!("{}{advice}", doubt.message)
}

pub(super) fn for_table(remedy: TableRemedy) -> &'static str {
    match remedy {
        TableRemedy::SkipTitle => "; --header skips a title",
        TableRemedy::SkipTitleOrNameDelimiter => {
            "; --header skips a title, and --delimiter names another delimiter"
        }
        TableRemedy::KeepFirstRow => "; --trim drops blanks, and --no-header takes it as a pair",
        TableRemedy::SkipOrKeepFirstRow => "; --header skips it, and --no-header says it is meant",
        TableRemedy::NameDelimiter => ", and --delimiter names another delimiter",
        TableRemedy::ConfirmDelimiter => ", or give --delimiter if this is meant",
        TableRemedy::ChooseColumns => "; --columns chooses two",
        TableRemedy::NameColumns => {
            "; --header and its names in --columns skip it, and --no-header says it is meant"
        }
        TableRemedy::TrimOrConfirmDelimiter => {
            "; --trim drops it, and --delimiter says it is meant"
        }
        TableRemedy::ChooseDelimiter => "; choose with --delimiter",
        TableRemedy::ConvertToUtf8 => ", or convert it, as with `xlat text --from windows-1252`",
        TableRemedy::MatchWords => "; with `xlat map --words` it may have 1 GiB",
        TableRemedy::KeepCase => "; --keep-case allows each spelling its own value",
    }
}

/// The message, with the option at fault.
pub(super) fn for_conflict(conflict: Conflict) -> String {
    let option = match conflict {
        Conflict::KeepOutsideUtf8 => "--invalid keep",
        Conflict::MarkOutsideUnicode => "--bom",
        Conflict::StrayOutsideUtf8 | Conflict::StrayNotSingleByte => "--stray",
        Conflict::TooManySteps => return format!("{conflict}; pipe one `xlat text` into another"),
    };
    format!("{option}: {conflict}")
}
