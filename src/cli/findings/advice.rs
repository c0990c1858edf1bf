//! What to do about the findings in one input.

use std::path::Path;

use super::{
    commands::{Commands, has_extension},
    repairs::{line_end_repairs, lone_crs_may_be_data, nuls_may_delimit, repairs},
    summary::{LINE_BREAKS, Summary, Trouble},
};
use crate::{
    cli::{
        auto::unsure::{option_for, shown_words},
        files::{converted::would_garble, input::Input},
    },
    encoding::Encoding,
    fields,
    probe::{Content, Format, Opening, guess::Reading, signature::Container},
    scan::misreading::Misreading,
    unicode::special,
};

pub(super) enum Advice {
    Say(String),
    /// A command, ready to paste.
    Run(String),
}

/// The extensions of the formats in which entities are at home.
const MARKUP: &[&str] = &["htm", "html", "markdown", "md", "rss", "svg", "xhtml", "xml"];

/// An option that mends something, but may break something else.
struct Offer {
    option: String,
    effect_and_risk: &'static str,
}

pub(super) fn advise(summary: &Summary<'_>, commands: &Commands) -> Vec<Advice> {
    let mut advisor = Advisor { summary, commands, advice: Vec::new() };
    match summary.misread {
        _ if !summary.open_choice().is_empty() => advisor.choose_encoding(),
        Some(Content::Format(format)) => advisor.unpack(format),
        Some(Content::Wide(encoding)) => {
            let bits = 8 * encoding.unit_len();
            advisor.say(format!(
                "This looks like UTF-{bits} without a byte order mark. To scan it so:"
            ));
            advisor.scan_again(&encoding.to_string());
        }
        Some(Content::Iso2022Jp) => {
            advisor.say("Its escape sequences are those of ISO-2022-JP. To scan it so:");
            advisor.scan_again("iso-2022-jp");
        }
        Some(Content::Iso2022Kr) => {
            advisor.say("This looks like ISO-2022-KR, which xlat does not decode. To scan it:");
            advisor.scan_output_of("iconv -f ISO-2022-KR -t UTF-8");
        }
        Some(Content::Ebcdic) => {
            advisor.say(
                "The invalid bytes are those of letters in EBCDIC. If that is what it is, \
                 scan it again with its code page, such as ibm037:",
            );
            advisor.scan_again("ibm037");
        }
        Some(Content::Binary) => advisor.say(
            "This looks like binary data, which a clean-up would damage. If it is text, \
             scan it again with --from and its encoding, such as utf-16le or ibm037.",
        ),
        Some(Content::Text) | None => advisor.clean_up(),
    }
    advisor.advice
}

/// Things worth knowing, which are left out if the screen has no room for them.
pub(super) fn remarks(summary: &Summary<'_>) -> Vec<&'static str> {
    if summary.misread.is_some() {
        return Vec::new();
    }
    let stays = |c| summary.needs.contains(c) && !special::is_invisible(c);
    let is_c1 = |c| matches!(c, '\u{80}'..='\u{9F}') && !LINE_BREAKS.contains(&c);
    let remarks = [
        (
            summary.has_char(is_c1),
            "U+0080 to U+009F are often Windows-1252 that was read as Latin-1.",
        ),
        (
            summary.has_char(stays),
            "Joiners, selectors and the like stay: its emoji or scripts need them.",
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

    /// `xlat text` with `options`, and then the repairs.
    fn run_text(&mut self, options: &[&str]) {
        let summary = self.summary;
        let is_named = summary.report.bom().is_none()
            && (!summary.encoding.is_utf8() || summary.stray.is_some());
        let from = is_named.then(|| option_for(summary.reading()));
        let repairs = repairs(summary);
        let format = self.commands.format(summary);
        let format_option = match format {
            Some(_) if needs_text_format(summary, self.commands) => {
                Some("--format text".to_owned())
            }
            // The second command of a pipe has no name to go by.
            Some(format) if summary.misreading().is_some() => Some(format!("--format {format}")),
            _ => None,
        };
        let others = repairs.iter().chain(&format_option).map(String::as_str);
        let steps = Vec::from_iter(options.iter().copied().chain(others));
        let command = if let Some(Misreading { wrong, right, .. }) = summary.misreading() {
            let unescape = summary.report.is_json.then_some("--unicode-escapes");
            let there = [
                &["xlat text"],
                from.as_deref().as_slice(),
                unescape.as_slice(),
                &[&format!("--to {wrong}")],
            ]
            .concat()
            .join(" ");
            let back =
                self.commands.text_of_stdin(&[&[&*format!("--from {right}")], &steps[..]].concat());
            format!("{} | {back}", self.commands.reading(&there))
        } else {
            // Without `--to`, `--in-place` would keep the BOM.
            let to = summary.report.bom().map(|_| "--to utf-8");
            self.commands.text(&[from.as_deref().as_slice(), to.as_slice(), &steps].concat())
        };
        self.advice.push(Advice::Run(command));
    }

    /// A pipe that unpacks the input, runs `program` on it, and scans the result.
    fn scan_output_of(&mut self, program: &str) {
        let first = match self.summary.packer {
            Some(packer) => {
                format!("{} | {program}", self.commands.reading(&format!("{packer} -dc")))
            }
            None => self.commands.reading(program),
        };
        self.advice.push(Advice::Run(format!("{first} | xlat scan")));
    }

    fn unpack(&mut self, format: Format) {
        match format.container {
            Some(Container::Compressed) => {
                self.say("It is compressed. To scan what is inside:");
                self.scan_output_of(&format!("{format} -dc"));
            }
            Some(Container::Archive) => self.say("Unpack it, or save it as text, and scan that."),
            None => self.say("It is binary data, with no text to clean up."),
        }
    }

    fn clean_up(&mut self) {
        let summary = self.summary;
        if let Some(sure) = summary
            .followed()
            .filter(|sure| !sure.words().is_empty() && sure.reading != Reading::UTF_8)
        {
            self.say(format!("Some of its words: {}", shown_words(sure)));
        }
        if summary.guess.is_none()
            && summary.encoding.reads_ascii()
            && self.has_utf8_lines(summary.encoding)
        {
            self.say(format!(
                "It has UTF-8, which {} garbles. Scan it without --from:",
                summary.encoding
            ));
            return self.advice.push(Advice::Run(self.commands.reading("xlat scan")));
        }
        let has_invalid = summary.has(Trouble::Invalid);
        let has_repairs = summary.needs_conversion() || !repairs(summary).is_empty();
        let is_damaged = summary.has(Trouble::Garbled) || summary.has(Trouble::EscapeCodes);
        if !has_invalid && !is_damaged && (!has_repairs || nuls_may_delimit(summary)) {
            return self.offer_commands();
        }
        if let Some(Misreading { wrong, right, .. }) = summary.misreading() {
            self.say(format!("It is {right} that was once read as {wrong}."));
        }
        for Offer { option, effect_and_risk } in offers(summary, self.commands) {
            self.say(format!("Adding {option} {effect_and_risk}."));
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

    /// Whether `xlat text --from` would refuse to replace the input. That takes a second reading.
    fn has_utf8_lines(&self, named: Encoding) -> bool {
        let probe = self.summary.report.probe;
        let is_packed = self.summary.packer.is_some();
        let would_garble = |path: &Path| {
            would_garble(|| Input::Path(path.to_owned()).open_text(is_packed, None), probe, named)
                .unwrap_or(false)
        };
        self.summary.chars_beyond_ascii() > 0 && self.commands.path().is_some_and(would_garble)
    }

    /// Offers each risky option as a command of its own, where the input needs no repair.
    fn offer_commands(&mut self) {
        for Offer { option, effect_and_risk } in offers(self.summary, self.commands) {
            self.say(format!("{option} {effect_and_risk}:"));
            self.run_text(&[&option]);
        }
        if self.advice.is_empty() && !self.summary.is_clean() {
            self.say("No step of `xlat text` changes these.");
        }
    }

    fn choose_for_invalid(&mut self) {
        let summary = self.summary;
        if summary.report.bom().is_some() && summary.encoding.is_utf8() {
            self.say("If the invalid bytes are text in a code page, name that with --stray.");
        } else if summary.report.bom().is_none() && summary.guess.is_none() {
            self.say(format!("If it is not {}, scan it without --from.", summary.encoding));
        }
        self.say("If the invalid bytes are junk, this gives them up, and leaves U+FFFD there:");
        self.run_text(&["--invalid replace"]);
    }

    /// Each candidate gets its words and its command. Only codes and line ends are mended, since
    /// the other findings depend on the encoding.
    fn choose_encoding(&mut self) {
        let again = if self.commands.read_stdin() { ", and give it the same input" } else { "" };
        self.say(format!(
            "Take the command whose words look right{again}. \
             If none do, name the language, as with --from auto:pl."
        ));
        let mut steps = line_end_repairs(self.summary);
        if self.summary.has(Trouble::EscapeCodes) {
            steps.insert(0, "--ansi-codes".to_owned());
            steps.extend(
                needs_text_format(self.summary, self.commands).then(|| "--format text".to_owned()),
            );
        }
        for candidate in self.summary.open_choice() {
            let option = match candidate.reading {
                Reading::UTF_8 => "--invalid replace".to_owned(),
                reading => option_for(reading),
            };
            let options = Vec::from_iter([&option].into_iter().chain(&steps).map(String::as_str));
            self.say(format!("As {}: {}", candidate.reading, shown_words(candidate)));
            self.advice.push(Advice::Run(self.commands.text(&options)));
        }
    }
}

/// Whether the repairs of CSV have pairs for its line ends, which are about its syntax.
fn needs_text_format(summary: &Summary<'_>, commands: &Commands) -> bool {
    commands.format(summary) == Some(fields::Format::Csv)
        && lone_crs_may_be_data(summary)
        && summary.report.line_ends().crlf > 0
}

fn offers(summary: &Summary<'_>, commands: &Commands) -> Vec<Offer> {
    let mut offers = Vec::new();
    let mut offer = |option: &str, effect_and_risk| {
        offers.push(Offer { option: option.to_owned(), effect_and_risk });
    };
    let followed = commands.format(summary).filter(|_| !needs_text_format(summary, commands));
    if summary.has(Trouble::Quote) {
        let effect = match followed {
            Some(_) => "straightens the quotes",
            None => "straightens the quotes, but can break quoted fields",
        };
        offer("--quotes", effect);
    }
    if summary.has(Trouble::Dash) {
        offer("--dashes", "makes each dash a hyphen, but prose is right to have them");
    }
    if lone_crs_may_be_data(summary) {
        offer("--lf", "ends a line at each lone CR too, but those may be data");
    }
    if summary.has_char(special::is_invisible) && summary.needs.are_at_risk() {
        offer("--invisible", "deletes the invisible marks, but its script may need them");
    }
    let is_not_repaired = |c| c != '\0' || nuls_may_delimit(summary);
    if summary.has_char(|c| special::is_unwanted_control(c) && is_not_repaired(c)) {
        offer("--controls", "deletes the controls, but some may be delimiters");
    }
    let opening = summary.report.probe.opening;
    if summary.report.has_entities
        && opening != Opening::Markup
        && !commands.path().is_some_and(|path| has_extension(path, MARKUP))
    {
        offer("--entities", "decodes references such as &amp;, but markup needs them");
    }
    if summary.report.has_unicode_escapes && followed != Some(fields::Format::Json) {
        offer("--unicode-escapes", r"decodes escapes such as \u00e9, but code may need them");
    }
    let is_left_over = |&c: &char| {
        let is_invisible = Trouble::of(c) == Some(Trouble::Invisible);
        is_invisible && !special::is_invisible(c) && !summary.needs.contains(c)
    };
    if let Some(left_over) = summary.troubling_chars().find(is_left_over) {
        let pair = format!(r"--pair '\u{{{:X}}}' ''", u32::from(left_over));
        offer(&pair, "deletes a character that --invisible leaves");
    }
    let breaks = LINE_BREAKS.into_iter().filter(|&found| summary.has_char(|c| c == found));
    let pairs = Vec::from_iter(breaks.map(|c| format!(r"--pair '\u{:04X}' '\n'", u32::from(c))));
    if !pairs.is_empty() {
        match followed {
            Some(format) => {
                offer(&format!("{} --format {format}", pairs.join(" ")), "ends lines there")
            }
            None => offer(&pairs.join(" "), "ends lines there, but can split a record"),
        }
    }
    offers
}
