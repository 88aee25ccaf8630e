//! The headline cases' speed-ups over upstream, as bars on a logarithmic axis.

use crate::builds::{CC, CLANG_LTO, CUDA};
use crate::results::{Case, Clock, Results};
use crate::tables::{figure, title};

/// Build, legend and colour.
const SERIES: [(&str, &str, &str); 3] = [
    (CLANG_LTO, "devicertl with --no-pass", "#7fb2e5"),
    (CC, "devicertl cc", "#1b5fa8"),
    (CUDA, "handwritten CUDA", "#9a9a9a"),
];

const WIDTH: f64 = 760.0;
const LEFT: f64 = 170.0;
const RIGHT: f64 = WIDTH - 60.0;
const TOP: f64 = 64.0;
const BAR: f64 = 11.0;
const GAP: f64 = 9.0;

struct Row<'a> {
    name: &'a str,
    /// Colour and speed-up.
    bars: Vec<(&'static str, f64)>,
}

impl<'a> Row<'a> {
    fn of(case: &'a Case, clock: Clock) -> Self {
        let bar = |(build, _, colour)| Some((colour, case.speedup(build, clock)?));
        Self {
            name: &case.name,
            bars: SERIES.into_iter().filter_map(bar).collect(),
        }
    }

    fn fastest(&self) -> f64 {
        self.bars.iter().map(|bar| bar.1).fold(1.0, f64::max)
    }
}

pub fn draw(results: &Results) -> String {
    let clock = Clock::Call;
    let headline = results.groups().remove("").unwrap_or_default();
    let mut rows: Vec<_> = headline.iter().map(|case| Row::of(case, clock)).collect();
    rows.retain(|row| !row.bars.is_empty());
    rows.sort_by(|a, b| b.fastest().total_cmp(&a.fastest()));

    // Bars grow from 1×: to the right for a gain, to the left for a loss.
    let speedups = || rows.iter().flat_map(|row| &row.bars).map(|bar| bar.1);
    let low = speedups().fold(0.9, f64::min).log10();
    let high = speedups().fold(10.0, f64::max).log10();
    let x = |speedup: f64| LEFT + (speedup.log10() - low) / (high - low) * (RIGHT - LEFT);

    let (mut marks, mut y) = (String::new(), TOP);
    for row in &rows {
        let middle = y + BAR * row.bars.len() as f64 / 2.0;
        marks += &text(LEFT - 8.0, middle + 4.0, r#"text-anchor="end""#, row.name);
        for &(colour, speedup) in &row.bars {
            let (from, to) = (x(speedup.min(1.0)), x(speedup.max(1.0)));
            marks += &rectangle(from, y, (to - from).max(1.0), BAR - 1.0, colour);
            marks += &text(
                to + 4.0,
                y + 9.0,
                r#"font-size="10""#,
                &(figure(speedup) + "×"),
            );
            y += BAR;
        }
        y += GAP;
    }

    let height = y + 24.0;
    let mut frame = rectangle(0.0, 0.0, WIDTH, height, "#fff");
    let device = results.device.as_deref().unwrap_or("this GPU");
    let heading = format!("{}: speed-up over LLVM's runtime on {device}", title(clock));
    frame += &text(12.0, 22.0, r#"font-size="15" font-weight="bold""#, &heading);
    for (place, (_, legend, colour)) in (0..).zip(SERIES) {
        let left = LEFT + 190.0 * f64::from(place);
        frame += &rectangle(left, 37.0, BAR, BAR, colour);
        frame += &text(left + 16.0, 47.0, "", legend);
    }
    for tick in (0..=high as i32).map(|power| 10f64.powi(power)) {
        frame += &rectangle(x(tick), TOP - 4.0, 1.0, y - TOP, "#ddd");
        frame += &text(
            x(tick),
            y + 12.0,
            r#"text-anchor="middle""#,
            &format!("{tick}×"),
        );
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\" font-family=\"sans-serif\" font-size=\"12\" \
         fill=\"#222\">\n{frame}{marks}</svg>\n"
    )
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, colour: &str) -> String {
    format!(
        "<rect x=\"{x:.1}\" y=\"{y}\" width=\"{width:.1}\" height=\"{height}\" fill=\"{colour}\"/>\n"
    )
}

fn text(x: f64, y: f64, style: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x=\"{x:.1}\" y=\"{y}\" {style}>{words}</text>\n")
}
