//! A skeleton and its motion as BVH text.

use std::fmt::{self, Write};

use anim_math::{Transform, Vec3};
use anim_scene::{JointKind, Motion, Skeleton, Track};

use crate::channel::{Channel, Layout};
use anim_math::euler;

/// Writes `motion` in the skeleton's own units, axes and joint order.
///
/// BVH has no rest rotation or scale, so the rest pose becomes the zero pose, and every joint stays where it was.
/// Animated scale is not written. Readers disagree on whether position channels are added to the offset, so only a
/// joint that moves has them, and the root and the [hips](Layout::with_hips) have an offset of zero.
pub fn write(skeleton: &Skeleton, motion: &Motion, layout: &Layout) -> Result<String, crate::BvhError> {
    motion.check_skeleton(skeleton).map_err(crate::BvhError::Write)?;
    let mut writer = Writer {
        skeleton,
        motion,
        layout,
        rest_world: skeleton.world_pose(skeleton.rest_pose()),

        columns: Vec::new(),
        text: String::new(),
    };
    // Writing to a string can't fail.
    let _ = writer.hierarchy().and_then(|()| writer.rows());
    Ok(writer.text)
}

struct Writer<'a> {
    skeleton: &'a Skeleton,
    motion: &'a Motion,
    layout: &'a Layout,
    rest_world: Vec<Transform>,

    columns: Vec<Columns>,
    text: String,
}

struct Columns {
    joint: usize,
    has_position: bool,
    axes: [usize; 3],
    angles: [f64; 3],
}

impl Writer<'_> {
    fn track(&self, joint: usize) -> Option<&Track> {
        self.motion.tracks().get(joint).filter(|track| **track != Track::default())
    }

    fn parent_world(&self, joint: usize) -> Transform {
        let world = self.skeleton.parent(joint).map_or_else(Transform::default, |parent| self.rest_world[parent]);
        Transform { translation: Vec3::zeros(), ..world }
    }

    fn has_position(&self, joint: usize, depth: usize) -> bool {
        let rest = self.skeleton.rest_pose()[joint].translation;
        let strays = |track: &Track| track.translations.iter().any(|value| (value - rest).norm() > 1e-5 * rest.norm());
        depth == 0 || self.track(joint).is_some_and(strays)
    }

    fn carries_hips(&self, joint: usize) -> bool {
        self.layout.hips.is_some_and(|hips| hips < self.rest_world.len() && self.skeleton.is_within(hips, joint))
    }

    fn is_written(&self, joint: usize) -> bool {
        self.skeleton.joints()[joint].kind != JointKind::Holder
    }

    fn hierarchy(&mut self) -> fmt::Result {
        writeln!(self.text, "HIERARCHY")?;
        let roots = (0..self.rest_world.len()).filter(|&joint| self.skeleton.parent(joint).is_none());
        let matters = |&root: &usize| self.track(root).is_some() || !self.skeleton.children(root).is_empty();
        let roots: Vec<usize> = roots.filter(matters).collect();
        if roots.len() <= 1 {
            return self.joint(roots.first().copied().unwrap_or(0), 0);
        }
        // Few readers take more than one root.
        writeln!(self.text, "ROOT Scene\n{{\n\tOFFSET 0 0 0\n\tCHANNELS 0")?;
        roots.into_iter().try_for_each(|root| self.joint(root, 1))?;
        writeln!(self.text, "}}")
    }

    fn joint(&mut self, joint: usize, depth: usize) -> fmt::Result {
        let skeleton = self.skeleton;
        let indent = "\t".repeat(depth);
        let children: Vec<usize> =
            skeleton.children(joint).iter().copied().filter(|&child| self.is_written(child)).collect();
        let is_tip = skeleton.joints()[joint].kind == JointKind::Tip && children.is_empty() && depth > 0;
        let name = skeleton.name(joint).replace(|c: char| c.is_control() || "{}\u{2028}\u{2029}".contains(c), "_");
        match (is_tip, depth) {
            (true, _) => writeln!(self.text, "{indent}End Site")?,
            (_, 0) => writeln!(self.text, "ROOT {name}")?,
            _ => writeln!(self.text, "{indent}JOINT {name}")?,
        }
        let offset = if depth == 0 || self.has_position(joint, depth) && self.carries_hips(joint) {
            Vec3::zeros()
        } else {
            self.parent_world(joint).point(skeleton.rest_pose()[joint].translation)
        };
        writeln!(self.text, "{indent}{{\n{indent}\tOFFSET {} {} {}", offset.x, offset.y, offset.z)?;
        if !is_tip {
            self.channels(joint, depth)?;
            if children.is_empty() {
                writeln!(self.text, "{indent}\tEnd Site\n{indent}\t{{\n{indent}\t\tOFFSET 0 0 0\n{indent}\t}}")?;
            }
        }
        children.into_iter().try_for_each(|child| self.joint(child, depth + 1))?;
        writeln!(self.text, "{indent}}}")
    }

    fn channels(&mut self, joint: usize, depth: usize) -> fmt::Result {
        let given = self.layout.joints.get(joint).map_or(&[][..], Vec::as_slice);
        let has_position = self.has_position(joint, depth);
        let given_axes: Vec<usize> = given
            .iter()
            .filter_map(|channel| if let Channel::Rotation(axis) = channel { Some(*axis) } else { None })
            .collect();
        let axes = match given_axes[..] {
            [i, j, k] if i != j && j != k && i != k => [i, j, k],
            _ => [2, 0, 1],
        };
        let positions = (0..3).filter(|_| has_position).map(Channel::Position);
        let names: Vec<String> =
            positions.chain(axes.map(Channel::Rotation)).map(|channel| channel.to_string()).collect();
        self.columns.push(Columns { joint, has_position, axes, angles: [0.0; 3] });
        writeln!(self.text, "{}\tCHANNELS {} {}", "\t".repeat(depth), names.len(), names.join(" "))
    }

    fn rows(&mut self) -> fmt::Result {
        let (frames, step_s) = (self.motion.frame_count(), self.motion.rate().time_s(1));
        writeln!(self.text, "MOTION\nFrames: {frames}\nFrame Time: {step_s:.10}")?;
        let parents: Vec<Transform> = self.columns.iter().map(|columns| self.parent_world(columns.joint)).collect();
        let mut pose = self.skeleton.rest_pose().to_vec();
        for frame in 0..frames {
            self.motion.write_local_pose(self.skeleton, frame, &mut pose);
            for (columns, &parent) in self.columns.iter_mut().zip(&parents) {
                let moved = parent * pose[columns.joint];
                if columns.has_position {
                    moved.translation.iter().try_for_each(|value| write!(self.text, "{value} "))?;
                }
                let turn = moved.rotation * self.rest_world[columns.joint].rotation.inverse();
                columns.angles = euler::angles(turn, columns.axes, columns.angles);
                columns.angles.iter().try_for_each(|&degrees| write_degrees(&mut self.text, degrees))?;
            }
            self.text.pop();
            self.text.push('\n');
        }
        Ok(())
    }
}

/// Five decimals, through integers, which format several times faster than floats.
fn write_degrees(text: &mut String, degrees: f64) -> fmt::Result {
    match (degrees * 1e5).round() as i64 {
        0 => text.write_str("0 "),
        units => {
            write!(text, "{}{}.{:05} ", if units < 0 { "-" } else { "" }, units.abs() / 100_000, units.abs() % 100_000)
        }
    }
}
