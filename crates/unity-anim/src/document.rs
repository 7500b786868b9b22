//! The parts of an AnimationClip that matter, picked from YAML's events. No tree is built and no alias is followed,
//! so memory stays in proportion to the file.

use yaml_rust2::parser::{Event, Parser};

use crate::UnityError;
use crate::curve::Key;
use crate::settings::Settings;

/// Far deeper than any AnimationClip.
const MOST_DEPTH: usize = 32;

#[derive(Default)]
pub(crate) struct FloatCurve {
    pub attribute: String,
    pub path: String,
    pub class: Option<u32>,
    pub keys: Vec<Key>,
}

#[derive(Default)]
pub(crate) struct Document {
    pub name: String,
    pub curves: Vec<FloatCurve>,
    pub events: Vec<clip_format::Event>,
    /// With the line that it is on.
    pub sample_rate: Option<(f32, usize)>,
    pub settings: Settings,
}

/// Where the parser is in a mapping or a list.
enum Level {
    AwaitingKey,
    Key(String),
    List,
}

pub(crate) fn parse(text: &str) -> Result<Document, UnityError> {
    // Unity's document headers are not quite YAML, so only the clip's own lines are parsed.
    let start = if text.starts_with("AnimationClip:") {
        0
    } else {
        1 + text.find("\nAnimationClip:").ok_or(UnityError::NoClip)?
    };
    let (lines_before, body) = (text[..start].matches('\n').count(), &text[start..]);
    let mut parser = Parser::new_from_str(body.find("\n---").map_or(body, |end| &body[..end]));
    let (mut document, mut levels) = (Document::default(), Vec::new());
    loop {
        let syntax =
            |line: usize, cause: &str| UnityError::Syntax { line: lines_before + line, cause: cause.to_owned() };
        let (event, mark) = parser.next_token().map_err(|error| syntax(error.marker().line(), error.info()))?;
        let depth = levels.len();
        match (event, levels.last_mut()) {
            (Event::StreamEnd, _) => return Ok(document),
            (Event::Scalar(key, ..), Some(level @ Level::AwaitingKey)) => *level = Level::Key(key),
            (Event::MappingStart(..) | Event::SequenceStart(..), _) if depth >= MOST_DEPTH => {
                return Err(syntax(mark.line(), "it is nested too deeply"));
            }
            (Event::SequenceStart(..), _) => levels.push(Level::List),
            (Event::MappingStart(..), _) => {
                with_path(&levels, |path| document.begin(path));
                levels.push(Level::AwaitingKey);
            }
            (event @ (Event::Scalar(..) | Event::Alias(_) | Event::MappingEnd | Event::SequenceEnd), _) => {
                match event {
                    Event::Scalar(value, ..) => {
                        with_path(&levels, |path| document.set(path, value, lines_before + mark.line()))
                            .map_err(|cause| syntax(mark.line(), &cause))?;
                    }
                    Event::Alias(_) => {}
                    _ => drop(levels.pop()),
                }
                if let Some(level @ Level::Key(_)) = levels.last_mut() {
                    *level = Level::AwaitingKey;
                }
            }
            _ => {}
        }
    }
}

/// The keys that lead here from the clip, with "-" for a list.
fn with_path<T>(levels: &[Level], visit: impl FnOnce(&[&str]) -> T) -> T {
    let mut path = [""; MOST_DEPTH];
    for (step, level) in path.iter_mut().zip(levels) {
        *step = if let Level::Key(key) = level { key } else { "-" };
    }
    visit(path.get(1..levels.len()).unwrap_or_default())
}

impl Document {
    fn begin(&mut self, path: &[&str]) {
        match path {
            ["m_FloatCurves", "-"] => self.curves.push(FloatCurve::default()),
            ["m_FloatCurves", "-", "curve", "m_Curve", "-"] => {
                self.curves.last_mut().into_iter().for_each(|curve| curve.keys.push(Key::default()))
            }
            ["m_Events", "-"] => self.events.push(clip_format::Event::new(String::new(), 0.0)),
            _ => {}
        }
    }

    fn set(&mut self, path: &[&str], value: String, line: usize) -> Result<(), String> {
        let wrong = |kind: &str| {
            format!("{} is {:?}, and must be {kind}", path.last().unwrap_or(&""), saved_text::excerpt(&value))
        };
        let slope = || {
            value
                .replace('∞', "inf")
                .replace(".inf", "inf")
                .parse::<f32>()
                .ok()
                .filter(|slope| !slope.is_nan())
                .ok_or_else(|| wrong("a number"))
        };
        let number = || slope().ok().filter(|number| number.is_finite()).ok_or_else(|| wrong("a finite number"));
        match (path, self.curves.last_mut(), self.events.last_mut()) {
            (["m_Name"], ..) => self.name = value,
            (["m_SampleRate"], ..) => self.sample_rate = Some((number()?, line)),
            (["m_AnimationClipSettings", field], ..) => self.settings.set(field, number)?,
            (["m_Events", "-", "time"], _, Some(event)) => event.time_s = number()?,
            (["m_Events", "-", "functionName"], _, Some(event)) => event.name = value,
            (["m_FloatCurves", "-", "attribute"], Some(curve), _) => curve.attribute = value,
            (["m_FloatCurves", "-", "path"], Some(curve), _) => curve.path = value,
            (["m_FloatCurves", "-", "classID"], Some(curve), _) => curve.class = Some(number()? as u32),
            (["m_FloatCurves", "-", "curve", "m_Curve", "-", field], Some(curve), _) => {
                match (*field, curve.keys.last_mut()) {
                    ("time", Some(key)) => key.time = number()?,
                    ("value", Some(key)) => key.value = number()?,
                    ("inSlope", Some(key)) => key.in_slope = slope()?,
                    ("outSlope", Some(key)) => key.out_slope = slope()?,
                    ("weightedMode", Some(key)) => key.weighted_mode = number()? as u8,
                    ("inWeight", Some(key)) => key.in_weight = number().unwrap_or(0.0),
                    ("outWeight", Some(key)) => key.out_weight = number().unwrap_or(0.0),
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }
}
