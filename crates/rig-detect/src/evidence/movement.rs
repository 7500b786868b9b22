//! What a motion says: which joints bend, which frame is for calibration, and when a foot is flat.

// Joints

/// In radians. It is above the rounding of a text file, and under any captured tremor.
pub(crate) const LEAST_TURN: f32 = 2e-3;
/// For each length by which a bone's span varies. A real joint inside it shows as 10% or more, and stretch as about 1%.
pub(crate) const STRETCH_COST: f32 = 30.0;
/// It is capped, so that a squashy cartoon still has limbs.
pub(crate) const MOST_STRETCH_COST: f32 = 4.0;
/// For each radian through which the hinge moves. Knees and elbows do, and twist joints never.
pub(crate) const BEND_REWARD: f32 = 6.0;
/// It is reached at 14°, so that a stiff clip shows its hinges as well as a lively one.
pub(crate) const MOST_BEND_REWARD: f32 = 1.5;
/// It only settles a tie, since many captures never move their toes.
pub(crate) const MOVING_TOES_REWARD: f32 = 0.3;
/// A limb bent by less than about 20° doesn't show its hinge.
pub(crate) const LEAST_BEND_SINE: f32 = 0.35;
/// A limb must bend in one frame of so many. Rarer bends may be glitches.
pub(crate) const FRAMES_FOR_EACH_BEND: usize = 20;

// A calibration frame. Changes are the mean turn of the eight limb segments, in radians.

/// A first frame this near to the rest pose is that pose.
pub(crate) const SAME_AS_REST: f32 = 0.01;
/// It is 7°, which a body that stands in a T does not move in one frame.
pub(crate) const LEAST_JUMP: f32 = 0.12;
/// A blend from a T-pose goes at least this far within that time. A performer who lowers their arms takes longer.
pub(crate) const LEAST_BLEND: f32 = 0.3;
/// In radians a second.
pub(crate) const LEAST_BLEND_SPEED: f32 = 2.0;
pub(crate) const LONGEST_CALIBRATION_S: f32 = 0.34;
/// Over the next two changes. Real motion never stops so short.
pub(crate) const LEAST_JUMP_RATIO: f32 = 2.5;
/// At a few keys a second, real motion makes such a jump too.
pub(crate) const LEAST_CALIBRATED_HERTZ: f64 = 10.0;

// A flat foot, for a person with 0.85 m legs

/// The cosine of 45°. A shin that leans further is kneeling or pushing off.
pub(crate) const PLUMB_SHIN: f32 = 0.7;
/// Above the ankle. It lets a deep squat through, and keeps out someone who lies.
pub(crate) const LEAST_HIP_HEIGHT_M: f32 = 0.1;
/// The share of frames that gives the ankle's standing height. The very lowest may be a glitch.
pub(crate) const LOWEST_ANKLES: f32 = 0.05;
/// In radians a second. A foot that rolls turns several times as fast.
pub(crate) const MOST_TURNING: f32 = 0.8;
/// It is above the noise of a planted ankle, and under a lifting heel.
pub(crate) const MOST_RISING_M_S: f32 = 0.1;
/// It allows for a capture's tilted floor, and is less than a step.
pub(crate) const MOST_ANKLE_LIFT_M: f32 = 0.06;
/// The share that stands in where none is calm. A runner is flat for about so long.
pub(crate) const CALMEST_FRAMES: f32 = 0.04;
/// The share of calm frames whose heels count as down, so that a clip mostly on tiptoe still finds them.
pub(crate) const LOWEST_HEELS: f32 = 0.15;
/// Over those. It is about 5° of the foot.
pub(crate) const MOST_HEEL_LIFT_M: f32 = 0.012;
/// In radians. A larger one is more likely a clip on tiptoe than a fault of the skeleton.
pub(crate) const MOST_FOOT_CORRECTION: f32 = 0.65;

// The most upright frames

/// Against the thighs. It is the trunk that is kept of these frames, and the legs are straightened anyway.
pub(crate) const TRUNK_WEIGHT: f32 = 2.0;
/// The percentile that sets the mark, so that one odd frame does not.
pub(crate) const MOST_UPRIGHT: f32 = 0.95;
/// Under that mark. It takes in a whole stride, whose left and right then cancel.
pub(crate) const UPRIGHT_SLACK: f32 = 0.15;
/// The cosine of 32°, which a runner leans and a crawler never reaches.
pub(crate) const STANDING_TRUNK: f32 = 0.85;
/// The cosine of 45°, which tells standing from sitting.
pub(crate) const STANDING_THIGHS: f32 = 0.7;
