//! What the program adds to the library's messages, which name no option or command.

use crate::{map::TableRemedy, stream::DataRemedy, tr::SetRemedy};

pub(super) fn for_data(remedy: DataRemedy) -> &'static str {
    match remedy {
        DataRemedy::DropUnknown => "; --drop-unknown skips the rest",
        DataRemedy::UseKeypadEncoder => "; `xlat keypad encode` types spaces too",
        DataRemedy::ConvertFromUtf16 => "; convert the input with `iconv -f UTF-16 -t UTF-8`",
    }
}

pub(super) fn for_set(remedy: SetRemedy) -> &'static str {
    match remedy {
        SetRemedy::Delete => "; use -d to delete",
        SetRemedy::Truncate => ", or use -t",
        SetRemedy::DoNotTruncate => ", without -t",
    }
}

pub(super) fn for_table(remedy: TableRemedy) -> &'static str {
    match remedy {
        TableRemedy::SkipTitle => "; --header skips a title",
        TableRemedy::ChooseDelimiter => "; choose with --delimiter",
        TableRemedy::ConvertToUtf8 => ", or convert it, as with `iconv -f WINDOWS-1252 -t UTF-8`",
    }
}
