//! What a character plays: layers, clips, blends, steering and a gaze.

use std::mem::MaybeUninit;

use controller::animator::anim_math::{Rigid, Vec3, rotation};
use controller::animator::{BlendSpace, ClipPlayer, Mask};
use controller::{Command, Parameter, Skill, SkillId, SkillOptions, Steer};

use crate::assets::{self, SurefootClip, SurefootMoves};
use crate::boundary::*;
use crate::character::SurefootAnimator;
use crate::values::*;

pub const SUREFOOT_MASK_UPPER_BODY: u32 = 1;
pub const SUREFOOT_MASK_LOWER_BODY: u32 = 1 << 1;
pub const SUREFOOT_MASK_ROOT: u32 = 1 << 2;
pub const SUREFOOT_MASK_SPINE: u32 = 1 << 3;
pub const SUREFOOT_MASK_HEAD: u32 = 1 << 4;
pub const SUREFOOT_MASK_LEFT_ARM: u32 = 1 << 5;
pub const SUREFOOT_MASK_RIGHT_ARM: u32 = 1 << 6;
pub const SUREFOOT_MASK_LEFT_FINGERS: u32 = 1 << 7;
pub const SUREFOOT_MASK_RIGHT_FINGERS: u32 = 1 << 8;
pub const SUREFOOT_MASK_LEFT_LEG: u32 = 1 << 9;
pub const SUREFOOT_MASK_RIGHT_LEG: u32 = 1 << 10;

const MASKS: [(u32, Mask); 11] = [
    (SUREFOOT_MASK_UPPER_BODY, Mask::UPPER_BODY),
    (SUREFOOT_MASK_LOWER_BODY, Mask::LOWER_BODY),
    (SUREFOOT_MASK_ROOT, Mask::ROOT),
    (SUREFOOT_MASK_SPINE, Mask::SPINE),
    (SUREFOOT_MASK_HEAD, Mask::HEAD),
    (SUREFOOT_MASK_LEFT_ARM, Mask::LEFT_ARM),
    (SUREFOOT_MASK_RIGHT_ARM, Mask::RIGHT_ARM),
    (SUREFOOT_MASK_LEFT_FINGERS, Mask::LEFT_FINGERS),
    (SUREFOOT_MASK_RIGHT_FINGERS, Mask::RIGHT_FINGERS),
    (SUREFOOT_MASK_LEFT_LEG, Mask::LEFT_LEG),
    (SUREFOOT_MASK_RIGHT_LEG, Mask::RIGHT_LEG),
];

/// Where a skill lies, and how it comes and goes. On a layer, the newest skill wins.
#[repr(C)]
pub struct SurefootSkillOptions {
    pub size: usize,
    pub layer: u32,
    /// Any of SUREFOOT_MASK_*. By default it is the whole body.
    pub mask: u32,
    /// In seconds, and 0.2 by default. A negative one is at once.
    pub fade_in: f32,
    pub fade_out: f32,
    /// In place of a fade, the difference from the pose before dies away.
    pub inertializes: bool,
    /// It doesn't freeze as it fades out.
    pub plays_on: bool,
    /// It is never read.
    pub padding: [u8; 6],
}

/// How a clip is played. By default it plays once, and holds its end.
#[repr(C)]
pub struct SurefootClipOptions {
    pub size: usize,
    /// 1 by default. A negative one is reverse.
    pub speed: f32,
    /// Where in the clip it starts.
    pub start: f32,
    pub loops: bool,
    /// It fades out at its end.
    pub stops_itself: bool,
    pub is_mirrored: bool,
    /// Its difference from its first frame is added to what lies beneath.
    pub is_additive: bool,
    /// It is never read.
    pub padding: [u8; 4],
}

/// Where a steered character should go.
#[repr(C)]
pub struct SurefootWish {
    pub size: usize,
    /// In the world.
    pub velocity: SurefootVec3,
    /// Without a facing, it faces the way that it goes.
    pub has_facing: bool,
    pub facing: f32,
    /// With a controller, the game leads, and the character is held near that place.
    pub has_controller: bool,
    pub controller: SurefootPlace,
    /// How eagerly it answers: 0.27 s by default, and less is more eager.
    pub half_life: f32,
    /// It is never read.
    pub padding: [u8; 4],
}

crate::boundary::filled_by_c!(SurefootSkillOptions, padding);
crate::boundary::filled_by_c!(SurefootClipOptions, padding);
crate::boundary::filled_by_c!(SurefootWish, padding);

impl SurefootWish {
    pub(crate) unsafe fn read(wish: *const Self) -> Outcome<Steer> {
        let wish = unsafe { read("wish", needed("wish", (!wish.is_null()).then_some(wish))?)? };
        let (position, heading) = wish.controller.finite("wish.controller")?;
        let mut steer = Steer {
            velocity: wish.velocity.finite("wish.velocity")?,
            facing: wish.has_facing.then_some(or_usual("wish.facing", wish.facing, 0.0)?),
            controller: wish.has_controller.then(|| Rigid { position, rotation: rotation::about(Vec3::y(), heading) }),
            ..Steer::default()
        };
        steer.settings.half_life_s = or_usual("wish.half_life", wish.half_life, steer.settings.half_life_s)?;
        Ok(steer)
    }
}

impl SurefootAnimator {
    /// `options` has what is said of a clip already.
    unsafe fn add(
        &mut self,
        skill: Skill,
        given: *const SurefootSkillOptions,
        mut options: SkillOptions,
    ) -> Outcome<u32> {
        let given = unsafe { read("options", given)? };
        let layer = u16::try_from(given.layer).ok().filter(|&layer| layer < self.layer_count);
        options.layer = layer.ok_or_else(|| bad_argument(format!("there is no layer {}", given.layer)))?;
        options.fade_in = or_usual("options.fade_in", given.fade_in, options.fade_in)?.max(0.0);
        options.fade_out = or_usual("options.fade_out", given.fade_out, options.fade_out)?.max(0.0);
        if given.mask >> MASKS.len() != 0 {
            return Err(bad_argument(format!("`options.mask` is {:#x}, which has bits of no mask", given.mask)));
        }
        let masks = MASKS.iter().filter(|(bit, _)| given.mask & bit != 0).map(|&(_, mask)| mask);
        options.mask = masks.reduce(|a, b| a | b).unwrap_or(Mask::WHOLE_BODY);
        options.inertialize = given.inertializes;
        options.play_on = given.plays_on;
        Ok(self.controller.add("", skill, &options).map_err(bad_argument)?.0)
    }
}

fn send(animator: Option<&mut SurefootAnimator>, skill: u32, command: Command) -> Outcome {
    needed("animator", animator)?.controller.send(SkillId(skill), command).map_err(bad_argument)
}

/// Adds a layer over the others.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_add_layer(
    animator: Option<&mut SurefootAnimator>,
    layer: Option<&mut MaybeUninit<u32>>,
) -> SurefootStatus {
    give("layer", layer, || {
        let own = needed("animator", animator)?;
        own.layer_count = own.layer_count.checked_add(1).ok_or_else(|| bad_argument("there are too many layers"))?;
        Ok(u32::from(own.layer_count) - 1)
    })
}

/// Adds a skill that plays a clip. As in the next three calls, it is idle until it is played, and options may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_add_clip(
    animator: Option<&mut SurefootAnimator>,
    clip: Option<&SurefootClip>,
    playing: *const SurefootClipOptions,
    options: *const SurefootSkillOptions,
    skill: Option<&mut MaybeUninit<u32>>,
) -> SurefootStatus {
    give("skill", skill, || {
        let player = ClipPlayer::once(&needed("clip", clip)?.0);
        let playing = unsafe { read("playing", playing)? };
        let mut of_clip = SkillOptions::default();
        of_clip.speed = or_usual("playing.speed", playing.speed, 1.0)?;
        of_clip.start = or_usual("playing.start", playing.start, 0.0)?.into();
        of_clip.looping = playing.loops;
        of_clip.hold = Some(!playing.stops_itself);
        of_clip.mirror = playing.is_mirrored;
        of_clip.additive = playing.is_additive;
        unsafe { needed("animator", animator)?.add(Skill::Clip(player), options, of_clip) }
    })
}

/// Adds a skill that blends loops in step. `points` has an x and a y for each clip. If it is null, each clip's x is its
/// speed on this character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_add_blend(
    animator: Option<&mut SurefootAnimator>,
    clips: *const *const SurefootClip,
    points: *const f32,
    clip_count: usize,
    options: *const SurefootSkillOptions,
    skill: Option<&mut MaybeUninit<u32>>,
) -> SurefootStatus {
    give("skill", skill, || unsafe {
        let (own, clips) = (needed("animator", animator)?, assets::clips(clips, clip_count)?);
        let space = if points.is_null() {
            BlendSpace::by_speed(&clips, own.controller.animator.rig())
        } else {
            let points = items("points", points.cast::<[f32; 2]>(), clip_count)?;
            BlendSpace::plane(&Vec::from_iter(points.iter().copied().zip(clips)))
        };
        own.add(Skill::Blend(space.map_err(bad_argument)?), options, SkillOptions::default())
    })
}

/// Adds a skill that takes the character where it is steered.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_add_steering(
    animator: Option<&mut SurefootAnimator>,
    moves: Option<&SurefootMoves>,
    options: *const SurefootSkillOptions,
    skill: Option<&mut MaybeUninit<u32>>,
) -> SurefootStatus {
    give("skill", skill, || unsafe {
        needed("animator", animator)?.add(
            Skill::Moves(needed("moves", moves)?.0.clone()),
            options,
            SkillOptions::default(),
        )
    })
}

/// Adds a skill that looks at a point in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_add_gaze(
    animator: Option<&mut SurefootAnimator>,
    target: SurefootVec3,
    options: *const SurefootSkillOptions,
    skill: Option<&mut MaybeUninit<u32>>,
) -> SurefootStatus {
    give("skill", skill, || unsafe {
        needed("animator", animator)?.add(Skill::Gaze(target.finite("target")?), options, SkillOptions::default())
    })
}

/// Starts a skill from its beginning, at the next update.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_play(animator: Option<&mut SurefootAnimator>, skill: u32) -> SurefootStatus {
    call(|| send(animator, skill, Command::Play))
}

/// Fades a skill out.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_stop(animator: Option<&mut SurefootAnimator>, skill: u32) -> SurefootStatus {
    call(|| send(animator, skill, Command::Stop))
}

/// Takes a skill out at once. Its id is not used again.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_remove(animator: Option<&mut SurefootAnimator>, skill: u32) -> SurefootStatus {
    call(|| send(animator, skill, Command::Remove))
}

/// Changes how fast a clip plays. Here 0 pauses it.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_set_speed(
    animator: Option<&mut SurefootAnimator>,
    skill: u32,
    speed: f32,
) -> SurefootStatus {
    call(|| send(animator, skill, Command::Set(Parameter::Speed(or_usual("speed", speed, 0.0)?))))
}

/// Moves a blend's point.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_set_blend(
    animator: Option<&mut SurefootAnimator>,
    skill: u32,
    x: f32,
    y: f32,
) -> SurefootStatus {
    call(|| send(animator, skill, Command::Set(Parameter::Point([or_usual("x", x, 0.0)?, or_usual("y", y, 0.0)?]))))
}

/// The desired velocity holds until the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_steer(
    animator: Option<&mut SurefootAnimator>,
    skill: u32,
    wish: *const SurefootWish,
) -> SurefootStatus {
    call(|| send(animator, skill, Command::Set(Parameter::Steer(unsafe { SurefootWish::read(wish)? }))))
}

/// Moves a gaze's point.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_look_at(
    animator: Option<&mut SurefootAnimator>,
    skill: u32,
    target: SurefootVec3,
) -> SurefootStatus {
    call(|| send(animator, skill, Command::Set(Parameter::Target(target.finite("target")?))))
}
