//! The HIERARCHY section. It is parsed without recursion, so depth can't overflow the stack.

use anim_math::{Transform, Vec3};
use anim_scene::{Joint, JointKind, SceneError, Skeleton};

use crate::BvhError;
use crate::channel::{Channel, Layout};
use crate::cursor::Cursor;

pub(crate) fn parse(cursor: &mut Cursor) -> Result<(Skeleton, Layout), BvhError> {
    cursor.accept("HIERARCHY");
    let mut joints: Vec<Joint> = Vec::new();
    let mut layout = Layout::default();
    let mut open: Vec<usize> = Vec::new();
    loop {
        let parent = open.last().copied();
        let joint = match parent {
            _ if cursor.accept("ROOT") || cursor.accept("JOINT") => {
                Joint::new(cursor.name(), parent, Transform::default())
            }
            None if joints.is_empty() => return Err(unexpected_word(cursor, "ROOT")),
            None => break,
            Some(current) if cursor.accept("End") || cursor.accept("EndSite") => {
                cursor.name();
                Joint::new(format!("{}_end", joints[current].name), parent, Transform::default())
                    .of_kind(JointKind::Tip)
            }
            Some(current) => {
                if cursor.accept("}") {
                    open.pop();
                } else {
                    parse_property(cursor, &mut joints[current], &mut layout.joints[current])?;
                }
                continue;
            }
        };
        cursor.expect("{")?;
        if open.len() >= Skeleton::MAX_DEPTH {
            return Err(BvhError::Scene { line: cursor.line(), source: SceneError::TooDeep { joint: joint.name } });
        }
        open.push(joints.len());
        joints.push(joint);
        layout.joints.push(Vec::new());
        if joints.len() > Skeleton::MAX_JOINTS {
            break;
        }
    }
    let skeleton = Skeleton::new(joints).map_err(|source| BvhError::Scene { line: cursor.line(), source })?;
    Ok((skeleton, layout))
}

fn parse_property(cursor: &mut Cursor, joint: &mut Joint, channels: &mut Vec<Channel>) -> Result<(), BvhError> {
    if cursor.accept("OFFSET") {
        joint.rest.translation = Vec3::new(cursor.number()? as f32, cursor.number()? as f32, cursor.number()? as f32);
    } else if channels.is_empty() && cursor.accept("CHANNELS") {
        let count =
            cursor.parse("a channel count from 0 to 9", |word| word.parse().ok().filter(|&count: &u8| count <= 9))?;
        for _ in 0..count {
            channels.push(cursor.parse("a channel such as Xrotation", Channel::parse)?);
        }
    } else {
        return Err(unexpected_word(cursor, "OFFSET, CHANNELS, JOINT, End Site or }"));
    }
    Ok(())
}

fn unexpected_word(cursor: &mut Cursor, expected: &'static str) -> BvhError {
    let word = cursor.word();
    cursor.unexpected(expected, word)
}
