//! What a character plays: layers, clips, blends, steering and a gaze.

use std::mem::MaybeUninit;

use surefoot::anim_math::{Rigid, Vec3, rotation};
use surefoot::animator::skill_layers::SkillId;
use surefoot::animator::{
    BlendSpace, BodySkill, Bound, Call, ClipPlayer, Ending, Fade, Handle, LookAt, Mask, SkillSettings,
};
use surefoot::locomotion::{Steering, SteeringSettings};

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
const USUAL_FADE_S: f32 = 0.2;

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
}

unsafe impl Growing for SurefootSkillOptions {}
unsafe impl Growing for SurefootClipOptions {}
unsafe impl Growing for SurefootWish {}

#[derive(Clone, Copy)]
pub(crate) enum Skill {
    Clip(Handle<Bound<ClipPlayer>>),
    Blend(Handle<Bound<BlendSpace>>),
    Steering(Handle<Bound<Steering>>),
    Gaze(Handle<Bound<LookAt>>),
    Removed,
}

impl SurefootWish {
    pub(crate) unsafe fn tell(wish: *const Self, steering: &mut Steering) -> Outcome {
        let wish = unsafe { read("wish", needed("wish", (!wish.is_null()).then_some(wish))?)? };
        let (velocity, (position, heading)) =
            (wish.velocity.finite("wish.velocity")?, wish.controller.finite("wish.controller")?);
        let facing = or_usual("wish.facing", wish.facing, 0.0)?;
        let usual_s = SteeringSettings::default().half_life_s;
        steering.settings.half_life_s = or_usual("wish.half_life", wish.half_life, usual_s)?;
        (steering.velocity, steering.facing) = (velocity, wish.has_facing.then_some(facing));
        steering.controller =
            wish.has_controller.then(|| Rigid { position, rotation: rotation::about(Vec3::y(), heading) });
        Ok(())
    }
}

impl SurefootAnimator {
    unsafe fn add<S: BodySkill>(
        &mut self,
        skill: S,
        options: *const SurefootSkillOptions,
        kind: fn(Handle<Bound<S>>) -> Skill,
    ) -> Outcome<u32> {
        let options = unsafe { read("options", options)? };
        let layer = self.layers.get(options.layer as usize);
        let layer = *layer.ok_or_else(|| bad_argument(format!("there is no layer {}", options.layer)))?;
        let fade = |name, seconds| or_usual(name, seconds, USUAL_FADE_S).map(|seconds| Fade::eased(seconds.max(0.0)));
        let mut settings = SkillSettings::fading(
            fade("options.fade_in", options.fade_in)?,
            fade("options.fade_out", options.fade_out)?,
        );
        if options.mask >> MASKS.len() != 0 {
            return Err(bad_argument(format!("`options.mask` is {:#x}, which has bits of no mask", options.mask)));
        }
        let mask = MASKS.iter().filter(|(bit, _)| options.mask & bit != 0).map(|&(_, mask)| mask).reduce(|a, b| a | b);
        settings.mask = mask.map(|mask| self.animator.dofs().mask(mask));
        (settings.inertialize, settings.plays_on) = (options.inertializes, options.plays_on);
        let id = self.skills.len() as u32;
        self.skills.push(kind(self.animator.add_skill(layer, &id.to_string(), skill, settings)));
        Ok(id)
    }

    fn skill(&self, id: u32) -> Skill {
        self.skills.get(id as usize).copied().unwrap_or(Skill::Removed)
    }

    fn any_skill(&self, id: u32) -> Outcome<SkillId> {
        match self.skill(id) {
            Skill::Clip(own) => Ok(own.into()),
            Skill::Blend(own) => Ok(own.into()),
            Skill::Steering(own) => Ok(own.into()),
            Skill::Gaze(own) => Ok(own.into()),
            Skill::Removed => Err(no_such("skill", id)),
        }
    }

    fn call(&mut self, id: u32, call: Call) -> Outcome {
        let skill = self.any_skill(id)?;
        self.animator.character_mut().call(skill, call);
        Ok(())
    }
}

fn no_such(kind: &str, id: u32) -> Failure {
    bad_argument(format!("the animator has no {kind} with the id {id}"))
}

/// The skill of an id, if it is of that kind.
macro_rules! skill_mut {
    ($animator:ident, $id:ident, $kind:ident, $called:literal) => {{
        let own = needed("animator", $animator)?;
        let found = if let Skill::$kind(handle) = own.skill($id) { own.animator.skill_mut(handle) } else { None };
        found.ok_or_else(|| no_such($called, $id))?
    }};
}

/// Adds a layer over the others.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_add_layer(
    animator: Option<&mut SurefootAnimator>,
    layer: Option<&mut MaybeUninit<u32>>,
) -> SurefootStatus {
    give("layer", layer, || {
        let own = needed("animator", animator)?;
        own.layers.push(own.animator.add_layer());
        Ok(own.layers.len() as u32 - 1)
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
        let (mut player, playing) = (ClipPlayer::once(&needed("clip", clip)?.0), unsafe { read("playing", playing)? });
        player.speed = or_usual("playing.speed", playing.speed, 1.0)?;
        player.start_s = or_usual("playing.start", playing.start, 0.0)?.into();
        (player.mirror, player.additive) = (playing.is_mirrored, playing.is_additive);
        player.ending = match (playing.loops, playing.stops_itself) {
            (true, _) => Ending::Loop,
            (false, true) => Ending::Stop,
            (false, false) => Ending::Hold,
        };
        unsafe { needed("animator", animator)?.add(player, options, Skill::Clip) }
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
            BlendSpace::by_speed(&clips, own.animator.rig())
        } else {
            let points = items("points", points.cast::<[f32; 2]>(), clip_count)?;
            BlendSpace::plane(&Vec::from_iter(points.iter().copied().zip(clips)))
        };
        own.add(space.map_err(bad_argument)?, options, Skill::Blend)
    })
}

/// Adds a skill that takes the character where it is wished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_add_steering(
    animator: Option<&mut SurefootAnimator>,
    moves: Option<&SurefootMoves>,
    options: *const SurefootSkillOptions,
    skill: Option<&mut MaybeUninit<u32>>,
) -> SurefootStatus {
    give("skill", skill, || unsafe {
        needed("animator", animator)?.add(Steering::new(&needed("moves", moves)?.0), options, Skill::Steering)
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
        needed("animator", animator)?.add(LookAt::new(target.finite("target")?), options, Skill::Gaze)
    })
}

/// Starts a skill from its beginning, at the next update.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_play(animator: Option<&mut SurefootAnimator>, skill: u32) -> SurefootStatus {
    call(|| needed("animator", animator)?.call(skill, Call::Activate))
}

/// Fades a skill out.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_stop(animator: Option<&mut SurefootAnimator>, skill: u32) -> SurefootStatus {
    call(|| needed("animator", animator)?.call(skill, Call::Stop))
}

/// Takes a skill out at once. Its id is not used again.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_remove(animator: Option<&mut SurefootAnimator>, skill: u32) -> SurefootStatus {
    call(|| {
        let own = needed("animator", animator)?;
        own.animator.remove_skill(own.any_skill(skill)?);
        own.skills[skill as usize] = Skill::Removed;
        Ok(())
    })
}

/// Changes how fast a clip plays. Here 0 pauses it.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_set_speed(
    animator: Option<&mut SurefootAnimator>,
    skill: u32,
    speed: f32,
) -> SurefootStatus {
    call(|| {
        skill_mut!(animator, skill, Clip, "clip").speed = or_usual("speed", speed, 0.0)?;
        Ok(())
    })
}

/// Moves a blend's point.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_set_blend(
    animator: Option<&mut SurefootAnimator>,
    skill: u32,
    x: f32,
    y: f32,
) -> SurefootStatus {
    call(|| {
        skill_mut!(animator, skill, Blend, "blend").set_point([or_usual("x", x, 0.0)?, or_usual("y", y, 0.0)?]);
        Ok(())
    })
}

/// The wish holds until the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_animator_steer(
    animator: Option<&mut SurefootAnimator>,
    skill: u32,
    wish: *const SurefootWish,
) -> SurefootStatus {
    call(|| unsafe { SurefootWish::tell(wish, skill_mut!(animator, skill, Steering, "steering")) })
}

/// Moves a gaze's point.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_animator_look_at(
    animator: Option<&mut SurefootAnimator>,
    skill: u32,
    target: SurefootVec3,
) -> SurefootStatus {
    call(|| {
        skill_mut!(animator, skill, Gaze, "gaze").target = target.finite("target")?;
        Ok(())
    })
}
