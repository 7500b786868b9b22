//! Toe speed and height as an SVG, with the contacts shaded.

use std::fmt::{self, Write};

use anim_math::{Side, Vec3};
use contact_detect::{Contacts, Feet, Part};

pub(crate) const LEGEND: &str = "Shaded: toes in contact. Bar: heel in contact. Times in seconds.";
const MARGIN: f64 = 70.0;
const PANEL_HEIGHT: f64 = 130.0;
const PANEL_PITCH: f64 = 175.0;
const COLOURS: [&str; 2] = ["#c2410c", "#1d4ed8"];

/// `start_s` is the time in the file of the tracks' first frame. `contacts` are in the file's time.
pub(crate) fn svg(title: &str, feet: &Feet, contacts: &Contacts, start_s: f64) -> String {
    let end_s = (start_s + feet.rate().time_s(feet.frame_count() - 1)).max(0.1);
    let mut plot =
        Plot { text: String::new(), width: (120.0 * end_s).clamp(800.0, 12_000.0), start_s, end_s, feet, contacts };
    // Writing to a string can't fail.
    let _ = plot.draw(title);
    plot.text
}

struct Plot<'a> {
    text: String,
    width: f64,
    start_s: f64,
    end_s: f64,
    feet: &'a Feet,
    contacts: &'a Contacts,
}

/// 1, 2 or 5 times a power of ten, and at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powi(least.log10().floor() as i32);
    [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|&step| step >= least).unwrap_or(10.0 * power)
}

fn escaped(text: &str) -> String {
    saved_text::printable(text)
        .replace(['\u{fffe}', '\u{ffff}'], "?")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

impl Plot<'_> {
    fn x(&self, time_s: f64) -> f64 {
        MARGIN + self.width * time_s.min(self.end_s) / self.end_s
    }

    fn draw(&mut self, title: &str) -> fmt::Result {
        let (width, height) = (self.width + MARGIN + 30.0, 70.0 + 4.0 * PANEL_PITCH);
        writeln!(
            self.text,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height}" font-family="sans-serif" font-size="12">"#
        )?;
        writeln!(self.text, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
        writeln!(self.text, r#"<text x="{MARGIN}" y="24" font-size="16">{}</text>"#, escaped(title))?;
        writeln!(self.text, r#"<text x="{MARGIN}" y="42">{LEGEND}</text>"#)?;
        for side in Side::BOTH {
            let toes = self.feet.track(side, Part::Toes);
            let speed = |frame: usize| {
                let (before, after) = (frame.saturating_sub(1), (frame + 1).min(toes.len() - 1));
                f64::from((toes[after] - toes[before]).norm()) / self.feet.rate().time_s((after - before).max(1))
            };
            let speeds: Vec<f64> = (0..toes.len()).map(speed).collect();
            let heights: Vec<f64> = toes.iter().map(|toe: &Vec3| 100.0 * f64::from(toe.y)).collect();
            let top = 75.0 + 2.0 * PANEL_PITCH * side.index() as f64;
            self.panel(side, "speed, m/s", &speeds, top)?;
            self.panel(side, "height, cm", &heights, top + PANEL_PITCH)?;
        }
        writeln!(self.text, "</svg>")
    }

    fn panel(&mut self, side: Side, label: &str, values: &[f64], top: f64) -> fmt::Result {
        let (colour, bottom) = (COLOURS[side.index()], top + PANEL_HEIGHT);
        writeln!(
            self.text,
            r#"<text x="{MARGIN}" y="{}" fill="{colour}">{} toe {label}</text>"#,
            top - 6.0,
            side.name()
        )?;
        for contact in self.contacts.intervals().iter().filter(|contact| contact.side == side) {
            let (x, width) = (self.x(contact.start_s), self.x(contact.end_s) - self.x(contact.start_s));
            let (y, height, opacity) =
                if contact.part == Part::Toes { (top, PANEL_HEIGHT, 0.15) } else { (bottom + 1.0, 4.0, 0.7) };
            writeln!(
                self.text,
                r#"<rect x="{x:.1}" y="{y}" width="{width:.1}" height="{height}" fill="{colour}" opacity="{opacity}"/>"#
            )?;
        }

        let (least, greatest) =
            values.iter().fold((0.0f64, 0.1f64), |(least, greatest), &value| (least.min(value), greatest.max(value)));
        let y = |value: f64| bottom - PANEL_HEIGHT * (value - least) / (greatest - least);
        let rounded = |value: f64| (value * 1e6).round() / 1e6;
        let step = round_step((greatest - least) / 5.0);
        for value in ((least / step).ceil() as i64..=(greatest / step) as i64).map(|tick| rounded(tick as f64 * step)) {
            writeln!(self.text, r##"<path d="M{MARGIN} {:.1}h{:.0}" stroke="#ddd"/>"##, y(value), self.width)?;
            writeln!(
                self.text,
                r#"<text x="{}" y="{:.1}" text-anchor="end">{value}</text>"#,
                MARGIN - 6.0,
                y(value) + 4.0
            )?;
        }
        let step = round_step(60.0 * self.end_s / self.width);
        for time in (0..=(self.end_s / step) as u32).map(|tick| rounded(f64::from(tick) * step)) {
            writeln!(
                self.text,
                r#"<text x="{:.1}" y="{}" text-anchor="middle">{time}</text>"#,
                self.x(time),
                bottom + 18.0
            )?;
        }

        write!(self.text, r#"<polyline fill="none" stroke="{colour}" stroke-width="1.3" points=""#)?;
        for (frame, &value) in values.iter().enumerate().step_by(values.len() / 24_000 + 1) {
            write!(self.text, "{:.1},{:.1} ", self.x(self.start_s + self.feet.rate().time_s(frame)), y(value))?;
        }
        writeln!(self.text, r#""/>"#)
    }
}
