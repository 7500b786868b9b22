//! `.npz`: a zip of arrays. Only the entries that are needed are unpacked.

use std::io::{Cursor, Read};

use anim_math::FrameRate;
use anim_scene::{Note, NoteCode};
use zip::ZipArchive;

use crate::array::Array;
use crate::{Content, PointError, layouts, smpl};

const RATES: [&str; 4] = ["mocap_framerate", "mocap_frame_rate", "fps", "frame_rate"];
/// The entries of SMPL's parameters, as AMASS names them and as the body model's own code does.
const TRANSLATIONS: [&str; 2] = ["trans", "transl"];
const ORIENTATIONS: [&str; 2] = ["root_orient", "global_orient"];
const BODY_POSES: [&str; 2] = ["pose_body", "body_pose"];
/// The entries that are surely points, each with the rate of the tool that writes it.
const POINTS: [(&str, Option<f64>); 3] = [("positions", None), ("posed_joints", Some(30.0)), ("joints", None)];
/// Motion hardly packs to a tenth, but for joints that never move.
const MOST_PACKING: u64 = 100;
const FREE_BYTES: u64 = 1 << 22;
/// So many entries are tried for an array of points.
const MOST_TRIED: usize = 16;

pub(crate) fn recognizes(bytes: &[u8]) -> bool {
    // The first entry's name follows a header of 30 bytes. PyTorch saves its pickles in a zip too.
    let [b'P', b'K', 3, 4, ..] = bytes else { return false };
    let length = bytes.get(26..28).map_or(0, |length| usize::from(u16::from_le_bytes([length[0], length[1]])));
    bytes.get(30..30 + length).is_some_and(|name| name.ends_with(b".npy") || name.ends_with(b".pkl"))
}

struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    most_bytes: u64,
}

impl Archive<'_> {
    fn entry(&mut self, name: &str) -> Result<Option<Vec<u8>>, PointError> {
        let damaged =
            |cause: &dyn ToString| PointError::Damaged(format!("{name:?} can't be unpacked: {}", cause.to_string()));
        let Some(index) = self.zip.index_for_name(&format!("{name}.npy")) else { return Ok(None) };
        let entry = self.zip.by_index(index).map_err(|error| damaged(&error))?;
        let (size, mut bytes) = (entry.size(), Vec::new());
        if size > self.most_bytes {
            return Err(PointError::TooLarge(name.into()));
        }
        // One byte more lets the reader come to its end, where it checks the sum.
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        Ok(Some(bytes))
    }

    fn array(&mut self, name: &str) -> Result<Option<Array>, PointError> {
        self.entry(name)?.map(|bytes| Array::read(&bytes)).transpose()
    }

    /// The first of these entries that it has.
    fn any_array(&mut self, names: &[&str]) -> Result<Option<Array>, PointError> {
        names.iter().find_map(|name| self.array(name).transpose()).transpose()
    }

    /// SMPL's rotations, whether they are in one entry or in one for each part of the body.
    fn poses(&mut self) -> Result<Option<Array>, PointError> {
        if let Some(poses) = self.array("poses")? {
            return Ok(Some(poses));
        }
        let (Some(root), Some(body)) = (self.any_array(&ORIENTATIONS)?, self.any_array(&BODY_POSES)?) else {
            return Ok(None);
        };
        let hands = match self.array("pose_hand")? {
            Some(both) => vec![both],
            None => self.array("left_hand_pose")?.into_iter().chain(self.array("right_hand_pose")?).collect(),
        };
        smpl::joined(&root, &body, &hands).map(Some)
    }

    fn rate(&mut self) -> Result<Option<FrameRate>, PointError> {
        for name in RATES {
            let Some(array) = self.array(name)? else { continue };
            let wrong = PointError::Entry { name, found: array.shape.clone(), wanted: "one number".into() };
            let [hertz] = array.into_values()[..] else { return Err(wrong) };
            return FrameRate::new(hertz.into()).map(Some).ok_or(PointError::Rate(hertz));
        }
        Ok(None)
    }
}

pub(crate) fn read(bytes: &[u8]) -> Result<Content, PointError> {
    let zip =
        ZipArchive::new(Cursor::new(bytes)).map_err(|error| PointError::Damaged(format!("{error}; copy it again")))?;
    let files: Vec<String> =
        zip.file_names().filter_map(Result::ok).take(MOST_TRIED).map(|name| name.into_owned()).collect();
    let mut archive = Archive { zip, most_bytes: FREE_BYTES + MOST_PACKING * bytes.len() as u64 };
    let rate = archive.rate()?;
    if files.iter().any(|file| file.ends_with("/data.pkl")) {
        return Err(PointError::Torch);
    }
    if let Some(poses) = archive.poses()? {
        let translations = archive.any_array(&TRANSLATIONS)?;
        return smpl::scene(&poses, translations.as_ref(), rate).map(|scene| Content::Poses(scene.into()));
    }

    let names = archive.entry("names")?.map(|bytes| Array::read_text(&bytes)).transpose()?.map(Array::into_values);
    let mut entries: Vec<&str> = files.iter().filter_map(|file| file.strip_suffix(".npy")).collect();
    let known = |entry: &str| POINTS.iter().position(|(name, _)| *name == entry);
    entries.sort_by_key(|&entry| known(entry).unwrap_or(POINTS.len()));
    let mut is_pickled = files.iter().any(|file| file.ends_with(".pkl"));
    for &entry in &entries {
        let array = archive.array(entry).and_then(|array| array.ok_or(PointError::NoMotion(Vec::new())));
        let usual_hertz = known(entry).and_then(|known| POINTS[known].1);
        match array.and_then(|array| layouts::points(&array, names.clone(), rate, usual_hertz)) {
            Ok(mut points) => {
                if known(entry).is_none() && entries.len() > 1 {
                    let text =
                        format!("its entry {entry:?} is taken for the motion; name another \"positions\" to take that");
                    points.notes.push(Note::new(NoteCode::EntryGuessed, text));
                }
                return Ok(Content::Points(points));
            }
            Err(error) if entry == "positions" => return Err(error),
            Err(PointError::Pickle) => is_pickled = true,
            Err(PointError::Shape { .. } | PointError::NotNumbers(_)) => {}
            Err(error) => return Err(error),
        }
    }
    Err(if is_pickled {
        PointError::Pickle
    } else {
        PointError::NoMotion(entries.into_iter().map(String::from).collect())
    })
}
