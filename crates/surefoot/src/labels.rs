//! Contacts and touches as CSV that a person can correct in a spreadsheet.

use anim_math::Side;
use body_fit::Pin;
use clip_format::{BodyPart, Rest, Touch};
use contact_detect::{Contact, Contacts, Part};
use csv::StringRecord;
use muscle_space::Limb;

use crate::Cause;

const COLUMNS: [&str; 3] = ["joint", "start_s", "end_s"];
/// A file with this column speaks for the touches too.
const RESTS_ON: &str = "rests_on";
/// A row that has these is a pin.
const PLACE: [&str; 3] = ["x", "y", "z"];
/// A last contact may be rounded up past the end by this much. Frames that are typed for seconds pass it by far.
const OVERHANG_S: f64 = 2.0;

/// What a label file says.
#[derive(Debug)]
pub(crate) struct LabelFile {
    pub contacts: Option<Contacts>,
    /// `None` if it has no column for them.
    pub touches: Option<Vec<Touch>>,
    pub pins: Vec<Pin>,
}

enum Label {
    Foot(Contact),
    Touch(Touch),
    Pin(Pin),
}

pub(crate) fn write(LabelFile { contacts, touches, .. }: &LabelFile) -> String {
    let (column, empty) = if touches.is_some() { (format!(",{RESTS_ON}"), ",") } else { Default::default() };
    let of_feet = contacts.iter().flat_map(Contacts::intervals).map(|Contact { side, part, start_s, end_s }| {
        format!("{}{},{start_s:.4},{end_s:.4}{empty}\n", side.name(), part.name())
    });
    let of_body = touches
        .iter()
        .flatten()
        .map(|Touch { part, on, start_s, end_s, .. }| format!("{part},{start_s:.4},{end_s:.4},{on}\n"));
    COLUMNS.join(",") + &column + "\n" + &of_feet.chain(of_body).collect::<String>()
}

/// Reads labels for a motion that lasts `duration_s`.
///
/// The header may follow a title, have its columns in any order and letter case, and have others beside them. It
/// shows which of comma, semicolon, tab or bar parts the fields.
pub(crate) fn read(bytes: &[u8], duration_s: f64) -> Result<LabelFile, Cause> {
    let text = saved_text::decode(bytes);
    let (rows, header, columns) = [b',', b';', b'\t', b'|']
        .into_iter()
        .map(|delimiter| records(&text, delimiter))
        .find_map(|rows| {
            let (header, columns) =
                rows.iter().enumerate().find_map(|(index, (_, row))| Some((index, columns_of(row)?)))?;
            Some((rows, header, columns))
        })
        .ok_or_else(|| Cause::Label {
            line: 1,
            cause: format!("there is no header with the columns {}", COLUMNS.join(", ")),
        })?;

    let width = rows[header].1.len();
    let is_data = |row: &StringRecord| {
        row.iter().any(|field| !field.is_empty()) && !row[0].starts_with('#') && columns_of(row).is_none()
    };
    let rests_on = rows[header].1.iter().position(|field| plain(field) == plain(RESTS_ON));
    let place = PLACE.map(|axis| rows[header].1.iter().position(|field| plain(field) == axis));
    let (mut contacts, mut touches, mut pins) = (Vec::new(), Vec::new(), Vec::new());
    for (line, row) in rows[header + 1..].iter().filter(|(_, row)| is_data(row)) {
        match label(row, columns, rests_on, place, width, duration_s)
            .map_err(|cause| Cause::Label { line: *line, cause })?
        {
            Label::Foot(contact) => contacts.push(contact),
            Label::Touch(touch) => touches.push(touch),
            Label::Pin(pin) => pins.push(pin),
        }
    }
    // A file of pins alone says nothing of the feet.
    let contacts = Some(Contacts::new(contacts)?).filter(|own| pins.is_empty() || !own.intervals().is_empty());
    Ok(LabelFile { contacts, touches: rests_on.map(|_| touches), pins })
}

/// Each record with the line that it starts on.
fn records(text: &str, delimiter: u8) -> Vec<(usize, StringRecord)> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    // A record's position is that of the empty lines before it.
    let line = |at: &csv::Position| {
        at.line() as usize + text.bytes().skip(at.byte() as usize).take_while(|&byte| byte == b'\n').count()
    };
    reader.into_records().flatten().map(|row| (row.position().map_or(1, line), row)).collect()
}

/// Only the letters of a word, in lower case.
fn plain(word: &str) -> String {
    word.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn columns_of(row: &StringRecord) -> Option<[usize; 3]> {
    let [joint, start, end] = COLUMNS.map(|column| row.iter().position(|field| plain(field) == plain(column)));
    Some([joint?, start?, end?])
}

fn label(
    row: &StringRecord,
    columns: [usize; 3],
    rests_on: Option<usize>,
    place: [Option<usize>; 3],
    width: usize,
    duration_s: f64,
) -> Result<Label, String> {
    if row.iter().skip(width).any(|field| !field.is_empty()) {
        return Err(format!(
            "the row has {} fields, and the header has {width}; with commas between fields, write times with a point",
            row.len()
        ));
    }
    let [joint, start, end] = columns.map(|column| row.get(column).unwrap_or(""));
    let place = place.map(|column| column.and_then(|column| row.get(column)).unwrap_or(""));
    if place != [""; 3] {
        let limb = pinned_limb(joint)
            .ok_or("a row with x, y and z is a pin, of LeftHand, RightHand, LeftFoot or RightFoot")?;
        let [Some(x), Some(y), Some(z)] = place.map(|field| number(field, 'm').filter(|own| own.abs() < 1e6)) else {
            return Err(format!("a pin needs x, y and z in metres, and has {:?}", place.map(saved_text::excerpt)));
        };
        let ((start_s, end_s), place) = (span(start, end, duration_s)?, [x, y, z].map(|own| own as f32).into());
        return Ok(Label::Pin(Pin { limb, place, start_s: start_s as f32, end_s: end_s as f32 }));
    }
    let mut points = Side::BOTH.into_iter().flat_map(|side| [(side, Part::Toes), (side, Part::Heel)]);
    if let Some((side, part)) = points.find(|(side, part)| plain(joint) == plain(&[side.name(), part.name()].concat()))
    {
        let (start_s, end_s) = span(start, end, duration_s)?;
        return Ok(Label::Foot(Contact { side, part, start_s, end_s }));
    }
    let kind = kind_of_touch(joint, rests_on.map(|column| row.get(column).unwrap_or("")))?;
    let (start_s, end_s) = span(start, end, duration_s)?;
    Ok(Label::Touch(Touch::new(kind, start_s as f32, end_s as f32)))
}

fn kind_of_touch(joint: &str, on: Option<&str>) -> Result<(BodyPart, Rest), String> {
    let mut kinds: Vec<(BodyPart, Rest)> =
        Touch::kinds().filter(|(part, _)| plain(&part.to_string()) == plain(joint)).collect();
    let Some(on) = on.filter(|_| !kinds.is_empty()) else {
        return Err(format!(
            "the joint {:?} is none of LeftToes, RightToes, LeftHeel and RightHeel; with a column {RESTS_ON}, it may also be \
             Body, Seat, or a Hand, an Elbow or a Knee with its side",
            saved_text::excerpt(joint)
        ));
    };
    // Two hands that meet are one touch, whichever is named first.
    let clasp = (BodyPart::Hand(Side::Left), Rest::Part(BodyPart::Hand(Side::Right)));
    if (plain(joint), plain(on)) == (plain(&clasp.1.to_string()), plain(&clasp.0.to_string())) {
        return Ok(clasp);
    }
    let choices: Vec<String> = kinds.iter().map(|(_, rest)| rest.to_string()).collect();
    kinds.retain(|(_, rest)| plain(&rest.to_string()) == plain(on));
    kinds.pop().ok_or_else(|| {
        format!("{RESTS_ON} is {:?}, and for {joint} it must be one of {}", saved_text::excerpt(on), choices.join(", "))
    })
}

fn span(start: &str, end: &str, duration_s: f64) -> Result<(f64, f64), String> {
    let (start_s, end_s) = (seconds(start, COLUMNS[1])?, seconds(end, COLUMNS[2])?);
    if end_s < start_s {
        return Err(format!("the contact ends at {end_s} s, before it starts at {start_s} s"));
    }
    if start_s > duration_s + 1e-3 {
        return Err(format!(
            "the contact starts at {start_s} s, and the motion ends at {duration_s:.3} s; times are in seconds"
        ));
    }
    if end_s > duration_s + OVERHANG_S {
        return Err(format!(
            "the contact ends at {end_s} s, and the motion at {duration_s:.3} s; times are in seconds, not in frames"
        ));
    }
    Ok((start_s, end_s))
}

pub(crate) fn pinned_limb(joint: &str) -> Option<Limb> {
    Limb::ALL.into_iter().find(|limb| plain(limb.bones()[2].name()) == plain(joint))
}

fn number(field: &str, unit: char) -> Option<f64> {
    field.trim_start_matches('\'').trim_end_matches(unit).trim().replace(',', ".").parse().ok()
}

fn seconds(field: &str, column: &str) -> Result<f64, String> {
    let time = number(field, 's').filter(|time: &f64| time.is_finite() && *time >= 0.0);
    time.ok_or_else(|| format!("{column} is {:?}, and must be a time in seconds from 0 up", saved_text::excerpt(field)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "joint,start_s,end_s\nLeftToes,0.0000,0.5000\nRightHeel,0.2500,1.2500\n";

    #[test]
    fn what_spreadsheets_save_reads_as_the_clean_file() {
        let forms = [
            CLEAN.to_owned(),
            "\u{feff}sep=;\r\nMy labels;;\r\n\r\nJoint;Start_S;End_S\r\nlefttoes;0;0,5\r\n;;\r\nRight Heel;0,25;1,25\r\n".into(),
            "note\tend_s\tjoint\tstart_s\n\"a\nb\"\t1.25\tRightHeel\t.25\n\t5E-1\tLEFTTOES\t0".into(),
            "\"joint\",\"start (s)\",\"end (s)\",\n LeftToes , 0 ,\"0,5\",\n# checked\nRightHeel,0.25,1.25 s,\n".into(),
        ];
        for form in forms {
            assert_eq!(write(&read(form.as_bytes(), 2.0).unwrap()), CLEAN);
        }
    }

    #[test]
    fn touches_come_back_as_they_were_written_and_a_wrong_one_lists_the_right() {
        let text = "joint,start_s,end_s,rests_on\nLeftToes,0.0000,0.5000,\nLeftHand,0.2500,1.0000,RightHand\n";
        let typed = "Rests on;joint;start_s;end_s\nFloor;LeftToes;0;0,5\nleft hand;Right Hand;0,25;1";
        assert_eq!(write(&read(typed.as_bytes(), 2.0).unwrap()), text);
        assert_eq!(read(CLEAN.as_bytes(), 2.0).unwrap().touches, None);
        let message = read(format!("{text}LeftKnee,0,1,Head").as_bytes(), 2.0).unwrap_err().to_string();
        assert!(message.starts_with("line 4: ") && message.ends_with("must be one of Floor"), "{message}");
    }

    #[test]
    fn a_bad_row_is_named_with_its_line() {
        let cases = [
            ("LeftHand,0,1", "the joint \"LeftHand\" is none of"),
            ("LeftToes,nan,1", "start_s is \"nan\""),
            ("LeftToes,0", "end_s is \"\""),
            ("LeftToes,1,0.5", "before it starts"),
            ("LeftToes,30,45", "times are in seconds"),
            ("LeftToes,0,33", "not in frames"),
            ("LeftToes,0,5,1,5", "write times with a point"),
        ];
        for (row, cause) in cases {
            let message = read(format!("{CLEAN}\n{row}\n").as_bytes(), 2.0).unwrap_err().to_string();
            assert!(message.starts_with("line 5: ") && message.contains(cause), "{message}");
        }
    }
}
