//! What to do about the findings.

use super::{
    command_line::Commands,
    likeness::Likeness,
    summary::Summary,
    trouble::{LINE_BREAKS, Trouble},
};
use crate::{text::Encoding, unicode::special};

pub(super) enum Advice {
    Say(String),
    /// A command, ready to paste.
    Run(String),
}

/// An option that mends something, but may break something else.
struct Offer {
    option: String,
    effect_and_risk: &'static str,
}

pub(super) fn advise(summary: &Summary<'_>, commands: &Commands) -> Vec<Advice> {
    let mut advisor = Advisor { summary, commands, advice: Vec::new() };
    match (summary.report.format(), Likeness::of(summary)) {
        (Some(format), _) => advisor.unpack(format),
        (None, Some(Likeness::UnmarkedUtf16(encoding))) => {
            advisor.say(
                "About every second byte is a control, as in UTF-16 without a byte order mark. \
                 If they are only padding, --controls deletes them. If not, scan it again:",
            );
            advisor.scan_again(encoding);
        }
        (None, Some(Likeness::Ebcdic)) => {
            advisor.say(
                "The invalid bytes are those of letters in EBCDIC. If that is what it is, \
                 scan it again with its code page, such as ibm037:",
            );
            advisor.scan_again("ibm037");
        }
        (None, Some(Likeness::Binary)) => advisor.say(
            "This looks like binary data, which a clean-up would damage. If it is text, \
             scan it again with --from and its encoding, such as utf-16le or ibm037.",
        ),
        (None, None) => advisor.clean_up(),
    }
    advisor.advice
}

/// Things worth knowing, which are left out if the screen has no room for them.
pub(super) fn remarks(summary: &Summary<'_>) -> Vec<&'static str> {
    if summary.report.format().is_some() || Likeness::of(summary).is_some() {
        return Vec::new();
    }
    let stays = |c| Trouble::of(c) == Some(Trouble::Invisible) && !special::is_invisible(c);
    let is_c1 = |c| matches!(c, '\u{80}'..='\u{9F}') && !LINE_BREAKS.contains(&c);
    let remarks = [
        (
            summary.has_char(is_c1),
            "U+0080 to U+009F are often Windows-1252 that was read as Latin-1.",
        ),
        (
            summary.has_char(stays),
            "Joiners, selectors and the like stay: emoji and some scripts need them.",
        ),
        (
            summary.has(Trouble::Lost),
            "U+FFFD is where an earlier conversion lost a character for good.",
        ),
    ];
    remarks.into_iter().filter(|&(holds, _)| holds).map(|(_, remark)| remark).collect()
}

struct Advisor<'a> {
    summary: &'a Summary<'a>,
    commands: &'a Commands,
    advice: Vec<Advice>,
}

impl Advisor<'_> {
    fn say(&mut self, text: impl Into<String>) {
        self.advice.push(Advice::Say(text.into()));
    }

    fn scan_again(&mut self, encoding: &str) {
        self.advice
            .push(Advice::Run(self.commands.reading(&format!("xlat scan --from {encoding}"))));
    }

    /// `xlat text` with `options`, and then the steps that risk nothing.
    fn run_text(&mut self, options: &[&str]) {
        let summary = self.summary;
        let is_named = summary.report.bom().is_none() && summary.encoding != Encoding::UTF_8;
        let from = is_named.then(|| format!("--from {}", summary.encoding));
        let all = [from.as_deref().as_slice(), options, &safe_steps(summary)].concat();
        self.advice.push(Advice::Run(self.commands.text(&all)));
    }

    fn unpack(&mut self, format: &str) {
        let (text, program) = match format {
            "gzip" | "bzip2" | "xz" | "zstd" | "lz4" => {
                ("It is compressed. To scan what is inside:", format!("{format} -dc"))
            }
            "UTF-32" => {
                ("xlat does not decode that. To scan it:", "iconv -f UTF-32 -t UTF-8".into())
            }
            "zip" | "7z" => return self.say("Unpack it, or save it as text, and scan that."),
            _ => return self.say("There is no text to clean up."),
        };
        self.say(text);
        self.advice.push(Advice::Run(format!("{} | xlat scan", self.commands.reading(&program))));
    }

    fn clean_up(&mut self) {
        let summary = self.summary;
        let has_invalid = summary.has(Trouble::Invalid);
        let has_safe_work = summary.needs_conversion() || !safe_steps(summary).is_empty();
        if !has_invalid && !has_safe_work {
            return self.offer_commands();
        }
        for Offer { option, effect_and_risk } in offers(summary) {
            self.say(format!("Adding {option} {effect_and_risk}."));
        }
        let ends = summary.report.line_ends();
        if ends.cr > 0 && ends.lf + ends.crlf > 0 {
            self.say("--lf also ends a line at each lone CR. Leave it out if those are data.");
        }
        if has_invalid {
            return self.choose_for_invalid();
        }
        let result =
            if summary.needs_conversion() { "a new file of plain UTF-8" } else { "a new file" };
        let again = if self.commands.read_stdin() { ", give this the same input" } else { "" };
        self.say(format!("To clean it up into {result}{again}:"));
        self.run_text(&[]);
    }

    /// For an input that needs nothing else.
    fn offer_commands(&mut self) {
        for Offer { option, effect_and_risk } in offers(self.summary) {
            self.say(format!("{option} {effect_and_risk}:"));
            self.run_text(&[&option]);
        }
        if self.advice.is_empty() {
            self.say("No step of `xlat text` changes these.");
        }
    }

    /// Only the user knows the encoding, so the command has one that is called an example.
    fn choose_for_invalid(&mut self) {
        let summary = self.summary;
        let is_marked = summary.report.bom().is_some();
        if summary.encoding != Encoding::UTF_8 {
            if !is_marked {
                self.say(format!(
                    "If it is not {}, scan it with another --from.",
                    summary.encoding
                ));
            }
            self.say("If the invalid bytes are junk, this gives them up, and leaves U+FFFD there:");
            return self.run_text(&["--invalid replace"]);
        }
        let valid = summary.chars_beyond_ascii();
        let invalid = summary.count(Trouble::Invalid);
        let choices = if is_marked || valid >= invalid {
            "--stray, as --from would garble the UTF-8 beside them"
        } else {
            "--from, or with --stray if the file has UTF-8 too"
        };
        // In a code page, a few neighbouring bytes are valid UTF-8 by chance.
        let has_utf8 = is_marked || valid > invalid / 20;
        let again = if self.commands.read_stdin() { "give it the same input, and " } else { "" };
        let example = if has_utf8 { "--stray cp1252" } else { "--from cp1252" };
        self.say(format!(
            "If the invalid bytes are junk, use --invalid drop or replace. If not, name their \
             encoding with {choices}. cp1252 is only an example, so {again}check the result:"
        ));
        self.run_text(&[example]);
    }
}

fn safe_steps(summary: &Summary<'_>) -> Vec<&'static str> {
    let steps = [
        (summary.has_cr(), "--lf"),
        (summary.has_char(special::is_invisible), "--invisible"),
        (summary.has(Trouble::Space), "--spaces"),
        (summary.has(Trouble::Dash), "--dashes"),
        (summary.has(Trouble::Combining), "--nfc"),
    ];
    steps.into_iter().filter(|&(is_needed, _)| is_needed).map(|(_, step)| step).collect()
}

fn offers(summary: &Summary<'_>) -> Vec<Offer> {
    let mut offers = Vec::new();
    let mut offer = |option: &str, effect_and_risk| {
        offers.push(Offer { option: option.to_owned(), effect_and_risk });
    };
    if summary.has(Trouble::Quote) {
        offer("--quotes", "straightens the quotes, but can break quoted fields");
    }
    if summary.has_char(special::is_unwanted_control) {
        offer("--controls", "deletes the controls, but some may be delimiters");
    }
    let breaks = LINE_BREAKS.into_iter().filter(|&found| summary.has_char(|c| c == found));
    let pairs = Vec::from_iter(breaks.map(|c| format!(r"--pair '\u{:04X}' '\n'", u32::from(c))));
    if !pairs.is_empty() {
        offer(&pairs.join(" "), "ends lines there, but can split a record");
    }
    offers
}
