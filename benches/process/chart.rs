//! The README's chart.

use crate::{figure::Figure, throughput::Row};

const LEFT: f64 = 190.0;
const TOP: f64 = 64.0;
const PLOT_WIDTH: f64 = 520.0;
const ROW_HEIGHT: f64 = 27.0;
const OURS: &str = "#1f6feb";
const THEIRS: &str = "#a0a8b0";

pub fn draw(rows: &[Row]) -> String {
    let mut floors: Vec<f64> = rows.iter().map(|row| row.floor).collect();
    floors.sort_by(f64::total_cmp);
    let floor = floors[floors.len() / 2];
    let scale = PLOT_WIDTH / rows.iter().map(|row| row.default).fold(floor, f64::max);
    let (width, bottom) = (LEFT + PLOT_WIDTH + 50.0, TOP + ROW_HEIGHT * rows.len() as f64);
    let (height, floor_x) = (bottom + 8.0, LEFT + floor * scale);

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="12">"#
        ),
        rect(0.0, 0.0, width, height, "white"),
        text(
            12.0,
            22.0,
            r#"font-size="14" font-weight="bold""#,
            "Whole processes, GB/s of input (longer is better)",
        ),
        rect(12.0, 33.0, 10.0, 10.0, OURS),
        text(27.0, 42.0, "", "xlat, on up to two threads"),
        rect(196.0, 33.0, 10.0, 10.0, THEIRS),
        text(
            211.0,
            42.0,
            "",
            "the faster of GNU and uutils tr, or GNU tr a-z A-Z where tr cannot do the job",
        ),
        format!(
            r#"<path d="M{floor_x:.0} {}V{bottom}" stroke="{THEIRS}" stroke-dasharray="4 3"/>"#,
            TOP - 14.0
        ),
        text(
            floor_x - 5.0,
            TOP - 5.0,
            r#"font-size="11" text-anchor="end""#,
            &format!("dd, on one thread, only reading: {}", Figure(floor)),
        ),
    ];
    for (index, row) in rows.iter().enumerate() {
        let y = TOP + ROW_HEIGHT * index as f64;
        parts.push(text(LEFT - 8.0, y + 15.0, r#"text-anchor="end""#, row.job.name));
        for (y, speed, colour) in [(y, row.default, OURS), (y + 11.0, row.rival, THEIRS)] {
            parts.push(rect(LEFT, y, speed * scale, 10.0, colour));
            parts.push(text(
                LEFT + speed * scale + 4.0,
                y + 9.0,
                r#"font-size="10""#,
                &Figure(speed).to_string(),
            ));
        }
    }
    parts.join("\n") + "\n</svg>\n"
}

fn rect(x: f64, y: f64, width: f64, height: f64, colour: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{width:.1}" height="{height}" fill="{colour}"/>"#)
}

fn text(x: f64, y: f64, style: &str, content: &str) -> String {
    format!(r#"<text x="{x:.0}" y="{y}" {style}>{content}</text>"#)
}
