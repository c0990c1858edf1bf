//! `xlat scan`.

use crate::{
    cli::{
        files::Input,
        findings::{Detail, Format},
        options::ScanArgs,
        run::{Action, ScanJob},
    },
    scan::Scanner,
    text::Encoding,
};

pub(super) fn action(args: ScanArgs) -> Action {
    let encoding = args.from.unwrap_or(Encoding::UTF_8);
    let detail = match (args.all, args.check) {
        (true, _) => Detail::Every,
        (false, true) => Detail::FaultsOnly,
        (false, false) => Detail::OneScreen,
    };
    Action::Scan(ScanJob {
        scanner: Scanner::new().decode_from(encoding).all(args.all),
        encoding,
        inputs: Input::list(args.files),
        format: if args.json { Format::Json } else { Format::ForPeople(detail) },
        is_raw: args.raw,
        checks: args.check,
        progress: args.progress,
        threads: args.threads,
    })
}
