//! Contacts as CSV that a person can correct in a spreadsheet.

use anim_math::Side;
use contact_detect::{Contact, Contacts, Part};
use csv::StringRecord;

use crate::Cause;

const COLUMNS: [&str; 3] = ["joint", "start_s", "end_s"];
/// A last contact may be rounded up past the end by this much. Frames that are typed for seconds pass it by far.
const OVERHANG_S: f64 = 2.0;

pub(crate) fn write(contacts: &Contacts) -> String {
    let row = |contact: &Contact| {
        format!("{}{},{:.4},{:.4}\n", contact.side.name(), contact.part.name(), contact.start_s, contact.end_s)
    };
    COLUMNS.join(",") + "\n" + &contacts.intervals().iter().map(row).collect::<String>()
}

/// Reads labels for a motion that lasts `duration_s`.
///
/// The header may follow a title, have its columns in any order and letter case, and have others beside them. It
/// shows which of comma, semicolon, tab or bar parts the fields.
pub(crate) fn read(bytes: &[u8], duration_s: f64) -> Result<Contacts, Cause> {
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
    let parse = |(line, row): &(usize, StringRecord)| {
        contact(row, columns, width, duration_s).map_err(|cause| Cause::Label { line: *line, cause })
    };
    Ok(Contacts::new(rows[header + 1..].iter().filter(|(_, row)| is_data(row)).map(parse).collect::<Result<_, _>>()?)?)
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

fn contact(row: &StringRecord, columns: [usize; 3], width: usize, duration_s: f64) -> Result<Contact, String> {
    if row.iter().skip(width).any(|field| !field.is_empty()) {
        return Err(format!(
            "the row has {} fields, and the header has {width}; with commas between fields, write times with a point",
            row.len()
        ));
    }
    let [joint, start, end] = columns.map(|column| row.get(column).unwrap_or(""));
    let mut points = Side::BOTH.into_iter().flat_map(|side| [(side, Part::Toes), (side, Part::Heel)]);
    let (side, part) =
        points.find(|(side, part)| plain(joint) == plain(&[side.name(), part.name()].concat())).ok_or_else(|| {
            format!("the joint {:?} is none of LeftToes, RightToes, LeftHeel and RightHeel", saved_text::excerpt(joint))
        })?;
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
    Ok(Contact { side, part, start_s, end_s })
}

fn seconds(field: &str, column: &str) -> Result<f64, String> {
    let number = field.trim_start_matches('\'').trim_end_matches('s').trim().replace(',', ".").parse().ok();
    let time = number.filter(|time: &f64| time.is_finite() && *time >= 0.0);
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
