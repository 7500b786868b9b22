//! The kinds of value that options take. Each is read from JSON, and as well from text as it is typed.

use anim_math::{FrameRate, Vec3};
use anim_scene::{SourceKind, When};
use body_fit::Pin;
use clip_edit::RootParts;
use contact_detect::ContactMethod;
use foot_clean::CleanMethod;
use muscle_space::{ArtDirection, DirectionError, Placement};
use rig_detect::Direction;
use serde_json::Value;

/// One word that an option takes, with what it does.
pub type Word = (&'static str, &'static str);

/// A type that an option can have.
pub(crate) trait OptionValue: Sized {
    /// What stands for it in a usage line. A switch has nothing.
    const PLACEHOLDER: &'static str;
    /// Its words, if it is a choice.
    const WORDS: &'static [Word] = &[];

    /// The error says what was expected, to follow "to be".
    fn read(value: &Value) -> Result<Self, String>;
}

/// Letter case and punctuation don't count in a word or a name.
pub(super) fn is_same_word(a: &str, b: &str) -> bool {
    let letters = |word: &str| word.replace(['-', '_', ' '], "").to_lowercase().replace("center", "centre");
    letters(a) == letters(b)
}

/// The one of `choices` whose word `value` is.
pub(crate) fn chosen<T>(value: &Value, choices: impl IntoIterator<Item = (&'static str, T)>) -> Result<T, String> {
    // A switch stands for its word.
    let word = value.as_bool().map(|is_on| if is_on { "on" } else { "off" }).or(value.as_str()).unwrap_or("");
    let mut words = Vec::new();
    for (own, choice) in choices {
        if is_same_word(own, word) {
            return Ok(choice);
        }
        words.push(format!("{own:?}"));
    }
    Err(format!("one of {}", words.join(", ")))
}

fn number(value: &Value, least: f64, most: f64) -> Result<f64, String> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| (least..=most).contains(number)).ok_or(format!("a number from {least} to {most}"))
}

/// The items of a list, or of text with commas.
fn items(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items.clone(),
        Value::String(text) => text.split(',').map(Value::from).collect(),
        other => vec![other.clone()],
    }
}

impl<T: OptionValue> OptionValue for Option<T> {
    const PLACEHOLDER: &'static str = T::PLACEHOLDER;
    const WORDS: &'static [Word] = T::WORDS;

    fn read(value: &Value) -> Result<Self, String> {
        T::read(value).map(Some)
    }
}

impl OptionValue for bool {
    const PLACEHOLDER: &'static str = "";

    fn read(value: &Value) -> Result<Self, String> {
        value.as_bool().ok_or("true or false".into())
    }
}

impl OptionValue for String {
    const PLACEHOLDER: &'static str = "NAME";

    fn read(value: &Value) -> Result<Self, String> {
        value.as_str().map(Self::from).ok_or("text".into())
    }
}

impl OptionValue for FrameRate {
    const PLACEHOLDER: &'static str = "RATE";

    fn read(value: &Value) -> Result<Self, String> {
        Ok(Self::new(number(value, 1.0, 2000.0)?).unwrap_or(Self::THIRTY))
    }
}

impl OptionValue for Vec3 {
    const PLACEHOLDER: &'static str = "X,Y,Z";

    fn read(value: &Value) -> Result<Self, String> {
        match Vec::from_iter(items(value).iter().map(|item| number(item, -1e6, 1e6)))[..] {
            [Ok(x), Ok(y), Ok(z)] => Ok(Self::new(x as f32, y as f32, z as f32)),
            _ => Err("three numbers, as in 0,1.6,3".into()),
        }
    }
}

impl OptionValue for Direction {
    const PLACEHOLDER: &'static str = "AXIS";

    fn read(value: &Value) -> Result<Self, String> {
        value.as_str().and_then(Self::from_name).ok_or("an axis such as \"+Z\" or \"-Y\"".into())
    }
}

impl OptionValue for RootParts {
    const PLACEHOLDER: &'static str = "PARTS";

    fn read(value: &Value) -> Result<Self, String> {
        let mut parts = Self::default();
        parts.travel = false;
        parts.heading = false;
        for item in items(value) {
            let all = [("height", &mut parts.height), ("travel", &mut parts.travel), ("heading", &mut parts.heading)];
            *chosen(&item, all)? = true;
        }
        Ok(parts)
    }
}

impl OptionValue for ArtDirection {
    const PLACEHOLDER: &'static str = "SETTINGS";

    fn read(value: &Value) -> Result<Self, String> {
        let typed = |item: Value| item.as_str()?.split_once('=').map(|(name, amount)| (name.into(), amount.into()));
        let settings: Option<Vec<(String, Value)>> = match value {
            Value::Object(all) => Some(all.clone().into_iter().collect()),
            other => items(other).into_iter().map(typed).collect(),
        };
        let mut direction = Self::default();
        for (name, amount) in settings.ok_or("settings such as arms_out=10,stride=1.1")? {
            let amount = number(&amount, f64::MIN, f64::MAX)
                .map_err(|_| format!("a number for {name}, and commas between settings"))?;
            direction.add(&name, amount as f32).map_err(|error| match error {
                DirectionError::Unknown => {
                    format!("known settings, such as {:?}", saved_text::toml::nearest(&name, Self::names()))
                }
                other => format!("settings in their ranges ({name}: {other})"),
            })?;
        }
        Ok(direction)
    }
}

impl OptionValue for Vec<Pin> {
    const PLACEHOLDER: &'static str = "PINS";

    fn read(value: &Value) -> Result<Self, String> {
        let pin = |given: &Value| {
            let [joint, start, end, place] = match (given, &items(given)[..]) {
                (Value::Object(_), _) => ["joint", "start", "end", "at"].map(|key| given[key].clone()),
                (_, [joint, start, end, place @ ..]) => [joint.clone(), start.clone(), end.clone(), place.into()],
                _ => return None,
            };
            let limb = crate::labels::pinned_limb(joint.as_str()?)?;
            let start_s = number(&start, 0.0, 1e9).ok()?;
            let end_s = number(&end, start_s, 1e9).ok()?;
            Some(Pin { limb, place: Vec3::read(&place).ok()?, start_s: start_s as f32, end_s: end_s as f32 })
        };
        let all = value.as_str().map_or_else(|| items(value), |text| text.split(';').map(Value::from).collect());
        let expected = "a hand or a foot with a start, a later end and a point, as in LeftHand,1,2.5,0.3,0.9,0.4";
        all.iter().map(pin).collect::<Option<_>>().ok_or(expected.into())
    }
}

/// Declares a number with its unit and its bounds.
macro_rules! amount {
    ($(#[$doc:meta])* $name:ident($number:ty), $placeholder:literal, $least:literal, $most:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
        pub struct $name(pub $number);

        impl OptionValue for $name {
            const PLACEHOLDER: &'static str = $placeholder;

            fn read(value: &Value) -> Result<Self, String> {
                number(value, $least, $most).map(|number| Self(number as $number))
            }
        }
    };
}

amount!(
    /// A time in seconds.
    Seconds(f64), "SECONDS", 0.0, 1e9
);
amount!(
    /// A length in millimetres, at human size.
    Millimetres(f32), "MM", 0.0, 1000.0
);
amount!(
    /// A share in percent.
    Percent(f32), "PERCENT", 0.0, 100.0
);

amount!(
    /// A length in the character's own metres.
    Metres(f32), "METRES", 0.0, 100.0
);
amount!(
    /// A ratio.
    Factor(f64), "FACTOR", 0.05, 20.0
);

/// Gives a type its words. With `enum`, it declares the type too.
macro_rules! choice {
    ($(#[$doc:meta])* enum $name:ident, $placeholder:literal { $($variant:ident $word:literal: $help:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name { $(#[doc = $help] $variant,)* }

        choice!($name, $placeholder { $(Self::$variant => $word: $help,)* });
    };
    ($name:ty, $placeholder:literal { $($value:expr => $word:literal: $help:literal,)* }) => {
        impl OptionValue for $name {
            const PLACEHOLDER: &'static str = $placeholder;
            const WORDS: &'static [Word] = &[$(($word, $help)),*];

            fn read(value: &Value) -> Result<Self, String> {
                chosen(value, [$(($word, $value)),*])
            }
        }
    };
}

choice!(
    /// What is done for the feet.
    enum FeetMethod, "METHOD" {
        Clean "clean": "Plant them by a solve over the whole clip",
        Lock "lock": "Plant them with the run-time lock",
        Goals "goals": "Bring them to the source's places, scaled, as Unity's foot IK does",
        Off "off": "Nothing, not even standing on the floor",
    }
);
choice!(
    /// What is done for the rest of the body.
    enum BodyMethod, "METHOD" {
        Fit "fit": "Keep it above the floor and out of itself, and keep its touches",
        Off "off": "Keep the source's angles",
    }
);
choice!(
    /// What is done for the hands.
    enum HandsMethod, "METHOD" {
        Off "off": "Keep the arms' angles",
        Goals "goals": "Bring them to the source's places, scaled",
    }
);
choice!(
    /// Where the body's travel goes.
    enum RootMotion, "PLACE" {
        Source "source": "It goes on the character's root joint as the source keys its own, or as the body travels",
        Hips "hips": "It stays on the hips",
        Root "root": "It goes on the joint above the hips",
        InPlace "in-place": "It is taken out, and its speed is reported",
    }
);
choice!(SourceKind, "KIND" {
    Self::Authored => "authored": "Keyed by an animator: nothing is repaired",
    Self::Captured => "captured": "From markers or a suit: noise, spikes, tilt and drift are repaired",
    Self::Estimated => "estimated": "From video or a generator: travel and gliding feet are too",
});
choice!(When, "WHEN" {
    Self::Needed => "auto": "If the kind of source allows it, and it is plainly needed",
    Self::Always => "on": "Always",
    Self::Never => "off": "Never",
});
choice!(Placement, "BY" {
    Self::Pelvis => "pelvis": "By the hips, scaled by leg length",
    Self::CentreOfMass => "centre-of-mass": "As Unity does; it overshoots on short legs",
});
choice!(CleanMethod, "METHOD" {
    Self::Direct => "direct": "One least-squares solve",
    Self::Sweeps => "pbd": "The published 25,000 sweeps",
    Self::Lock => "lock": "The run-time lock",
});
choice!(ContactMethod, "METHOD" {
    Self::Adaptive => "adaptive": "Finds the floor, and copes with sliding and in-place clips",
    Self::Published(Default::default()) => "published": "Under 0.3 m/s and under 0.1 m",
});
