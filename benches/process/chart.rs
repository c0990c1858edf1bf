//! The README's chart.

use crate::figure::Figure;

const LEFT: f64 = 240.0;
const TOP: f64 = 56.0;
const PLOT_WIDTH: f64 = 480.0;
const WIDTH: f64 = LEFT + PLOT_WIDTH + 40.0;
const HEADING_HEIGHT: f64 = 28.0;
const ROW_HEIGHT: f64 = 26.0;
const OURS: &str = "#1f6feb";
const THEIRS: &str = "#a0a8b0";

/// A job's speeds in GB/s of input.
pub struct Bars {
    job: String,
    ours: f64,
    /// Of the fastest other program that does the job.
    theirs: f64,
    their_name: String,
}

impl Bars {
    /// `others` are names with their speeds.
    pub fn new<'a>(
        job: String,
        ours: f64,
        others: impl IntoIterator<Item = (&'a str, f64)>,
    ) -> Bars {
        let (name, theirs) = others.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        Bars { job, ours, theirs, their_name: name.to_owned() }
    }
}

/// `sections` have a heading each. `reading` is the speed at which dd only reads.
pub fn draw(sections: &[(&str, Vec<Bars>)], reading: f64) -> String {
    let all = || sections.iter().flat_map(|(_, bars)| bars);
    let scale = PLOT_WIDTH / all().map(|bars| bars.ours).fold(reading, f64::max);
    let bottom = TOP + HEADING_HEIGHT * sections.len() as f64 + ROW_HEIGHT * all().count() as f64;
    let height = bottom + 8.0;
    let reading_x = LEFT + reading * scale;
    let title = "Whole processes, GB/s of input (longer is better)";
    let reading_label = format!("dd, on one thread, only reading: {}", Figure(reading));

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="12">"#
        ),
        rect(0.0, 0.0, WIDTH, height, "white"),
        text(12.0, 22.0, r#"font-size="14" font-weight="bold""#, title),
        rect(12.0, 33.0, 10.0, 10.0, OURS),
        text(27.0, 42.0, "", "xlat, on two cores"),
        rect(156.0, 33.0, 10.0, 10.0, THEIRS),
        text(171.0, 42.0, "", "the fastest other program measured, which has one thread"),
        format!(
            r#"<path d="M{reading_x:.0} {}V{bottom}" stroke="{THEIRS}" stroke-dasharray="4 3"/>"#,
            TOP + 4.0
        ),
        text(reading_x - 5.0, TOP + 16.0, r#"font-size="11" text-anchor="end""#, &reading_label),
    ];
    let mut y = TOP;
    for (heading, rows) in sections {
        parts.push(text(12.0, y + 20.0, r#"font-size="13" font-weight="bold""#, heading));
        y += HEADING_HEIGHT;
        for Bars { job, ours, theirs, their_name } in rows {
            parts.push(text(LEFT - 8.0, y + 15.0, r#"text-anchor="end""#, job));
            parts.extend(bar(y, ours * scale, OURS, &Figure(*ours).to_string()));
            let label = format!("{} {their_name}", Figure(*theirs));
            parts.extend(bar(y + 11.0, theirs * scale, THEIRS, &label));
            y += ROW_HEIGHT;
        }
    }
    parts.join("\n") + "\n</svg>\n"
}

fn bar(y: f64, width: f64, colour: &str, label: &str) -> [String; 2] {
    [
        rect(LEFT, y, width, 10.0, colour),
        text(LEFT + width + 4.0, y + 9.0, r#"font-size="10""#, label),
    ]
}

fn rect(x: f64, y: f64, width: f64, height: f64, colour: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{width:.1}" height="{height}" fill="{colour}"/>"#)
}

fn text(x: f64, y: f64, style: &str, content: &str) -> String {
    format!(r#"<text x="{x:.0}" y="{y}" {style}>{content}</text>"#)
}
