//! A humanoid as the DOFs of a character.

use anim_math::{Rigid, Vec3};
use fearless_simd::Level;
use muscle_space::{Limb, Muscle, MusclePose};
use skill_layers::{Character, Context, Dof, DofId, Value};

use crate::handling::Handling;
use crate::mask::{Mask, Part};
use crate::muscles::{GROUPS, Group, Muscles, group_of};
use crate::sample::{FootState, Goal, Goals, Pelvis, Rare, Sample, Translations, Trunk};

/// A place in the world, and how strongly it pulls. A target of no weight has no say in where a blend points.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attractor {
    pub place: Rigid,
    pub weight: f32,
    pub turn_weight: f32,
}

impl Value for Attractor {
    fn blend(&mut self, other: &Self, weight: f32) {
        let share = |own: &mut f32, other: f32| {
            own.blend(&other, weight);
            (other * weight / own.max(1e-9)).clamp(0.0, 1.0)
        };
        self.place.position.blend(&other.place.position, share(&mut self.weight, other.weight));
        self.place.rotation.blend(&other.place.rotation, share(&mut self.turn_weight, other.turn_weight));
    }

    fn add_change(&mut self, from: &Self, to: &Self, factor: f32) {
        self.weight.add_change(&from.weight, &to.weight, factor);
        self.turn_weight.add_change(&from.turn_weight, &to.turn_weight, factor);
    }
}

/// One tick of a motion that is no clip.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WholePose {
    /// With its pelvis, relative to a root that is on the ground under it and faces +Z.
    pub pose: MusclePose,
    /// The root's, in its own heading.
    pub velocity_m_s: Vec3,
    /// The root's, in radians a second about +Y.
    pub turn_rate: f32,
    /// How firmly the toes and the heel of the left foot are planted, from 0 to 1, and then those of the right.
    pub contacts: [[f32; 2]; 2],
}

/// What a [`BodySkill`](crate::BodySkill) reads and writes.
#[derive(Clone, Copy)]
pub struct BodyDofs {
    muscles: [Dof<Group>; GROUPS.len()],
    body: Dof<Pelvis>,
    feet: [Dof<FootState>; 2],
    translations: Dof<Rare<Translations>>,
    trunk: Dof<Trunk>,
    goals: [Dof<Goal>; 4],
    /// Over zero while any limb follows its goal. Until then no clip spends time on goals.
    goals_wanted: Dof<f32>,
    pub(crate) reaches: [Dof<Attractor>; 4],
    pub(crate) gaze: Dof<Attractor>,
    pub(crate) handling: Dof<Handling>,
    /// Where the root was as the tick began.
    pub(crate) root: Dof<Rigid>,
    leg_length_m: f32,
    /// The widest that the processor has.
    pub(crate) instructions: Level,
}

impl BodyDofs {
    pub(crate) fn new(character: &mut Character, rest: &Sample, leg_length_m: f32) -> Self {
        Self {
            muscles: std::array::from_fn(|group| character.add_dof(rest.muscles.group(group).whole())),
            body: character.add_dof(rest.body),
            feet: rest.feet.map(|foot| character.add_dof(foot)),
            translations: character.add_dof(Rare(None)),
            trunk: character.add_dof(Trunk { place: Rigid::default(), scale: 1.0 }),
            goals: [(); 4].map(|()| character.add_dof(Goal::default())),
            goals_wanted: character.add_dof(0.0),
            reaches: [(); 4].map(|()| character.add_dof(Attractor::default())),
            gaze: character.add_dof(Attractor::default()),
            handling: character.add_dof(Handling::default()),
            root: character.add_dof(Rigid::default()),
            leg_length_m,
            instructions: Level::new(),
        }
    }

    /// The DOFs of `mask` at full strength, for [`SkillSettings::mask`](crate::SkillSettings::mask).
    pub fn mask(&self, mask: Mask) -> Vec<(DofId, f32)> {
        let mut dofs: Vec<(Part, DofId)> =
            Part::WITH_MUSCLES.into_iter().zip(self.muscles.map(|dof| dof.id())).collect();
        for limb in Limb::ALL {
            let own = [self.goals[limb as usize].id(), self.reaches[limb as usize].id()];
            dofs.extend(own.map(|dof| (Part::of_limb(limb), dof)));
        }
        let [left_foot, right_foot] = self.feet.map(|dof| dof.id());
        dofs.extend([(Part::Head, self.gaze.id()), (Part::LeftLeg, left_foot), (Part::RightLeg, right_foot)]);
        dofs.extend([self.body.id(), self.translations.id(), self.trunk.id()].map(|dof| (Part::Root, dof)));
        let handlers = [Part::Spine, Part::LeftArm, Part::RightArm].into_iter().find(|&part| mask.has(part));
        dofs.extend(handlers.map(|part| (part, self.handling.id())));
        dofs.into_iter().filter(|&(part, _)| mask.has(part)).map(|(_, dof)| (dof, 1.0)).collect()
    }

    /// Where the character's root is in the world, before this tick moves it.
    pub fn root(&self, context: &Context) -> Rigid {
        context.get(self.root).copied().unwrap_or_default()
    }

    /// The length of the character's legs, by which clips' strides are scaled.
    pub fn leg_length_m(&self) -> f32 {
        self.leg_length_m
    }

    /// A muscle as the skill sees it: its own value if it has set one, or else what lies beneath.
    pub fn muscle(&self, context: &Context, muscle: Muscle) -> f32 {
        let (group, slot) = group_of(muscle);
        context.get(self.muscles[group]).map_or(0.0, |group| group.values[slot])
    }

    /// Writes one muscle, and passes the rest of its body part through.
    pub fn set_muscle(&self, context: &mut Context, muscle: Muscle, value: f32) {
        let (group, slot) = group_of(muscle);
        let mut muscles = context.get(self.muscles[group]).copied().unwrap_or_default();
        muscles.set(slot, value);
        context.set(self.muscles[group], muscles);
    }

    /// Writes a whole pose with its root motion and its contacts, as a clip does. So a network, a ragdoll or a live
    /// performer can be a skill, and gets its feet locked.
    pub fn set_pose(&self, context: &mut Context, whole: &WholePose) {
        let mut sample = Sample::of_pose(&whole.pose);
        sample.body.velocity = whole.velocity_m_s / self.leg_length_m;
        sample.body.turn_rate = whole.turn_rate;
        for (foot, [toes, heel]) in sample.feet.iter_mut().zip(whole.contacts) {
            *foot = FootState { toes, heel, ..*foot };
        }
        self.write(context, &sample, None);
    }

    /// Replaces the root motion that the skill has written, with a velocity in the root's own heading and a rate of turn.
    pub fn set_root_motion(&self, context: &mut Context, velocity_m_s: Vec3, turn_rate: f32) {
        let own = context.get(self.body).copied().unwrap_or_default();
        context.set(self.body, Pelvis { velocity: velocity_m_s / self.leg_length_m, turn_rate, ..own });
    }

    /// Has the character aim, grip, and hold its upper body steady.
    pub fn handle(&self, context: &mut Context, handling: Handling) {
        let hips = context.get(self.body).map(|body| body.pelvis.rotation).unwrap_or_default();
        context.set(self.handling, Handling { hips, ..handling });
    }

    /// Has the character look at a point in the world.
    pub fn look_at(&self, context: &mut Context, position: Vec3, weight: f32) {
        context.set(self.gaze, Attractor { place: Rigid { position, ..Rigid::default() }, weight, turn_weight: 0.0 });
    }

    /// Has an ankle or a wrist reach for a point in the world, and take a turn from the T-pose if one is given.
    pub fn reach_for(
        &self,
        context: &mut Context,
        limb: Limb,
        position: Vec3,
        turn: Option<anim_math::Quat>,
        weight: f32,
    ) {
        let place = Rigid { position, rotation: turn.unwrap_or_default() };
        context
            .set(self.reaches[limb as usize], Attractor { place, weight, turn_weight: turn.map_or(0.0, |_| weight) });
    }

    /// With a reference, the sample is added as a change from it.
    #[inline(always)]
    pub(crate) fn write(&self, context: &mut Context, sample: &Sample, reference: Option<&Sample>) {
        #[inline(always)]
        fn put<T: Value + Copy>(context: &mut Context, dof: Dof<T>, value: T, reference: Option<T>) {
            match reference {
                Some(reference) => context.add(dof, value, reference),
                None => context.set(dof, value),
            }
        }
        for (index, &dof) in self.muscles.iter().enumerate() {
            let group = sample.muscles.group(index);
            if !group.is_empty() {
                put(context, dof, group, reference.map(|reference| reference.muscles.group(index)));
            }
        }
        put(context, self.body, sample.body, reference.map(|reference| reference.body));
        let covers_translations = || context.get(self.translations).is_some_and(|beneath| beneath.0.is_some());
        if sample.translations.0.is_some() || covers_translations() {
            put(context, self.translations, sample.translations, reference.map(|reference| reference.translations));
        }
        if let Some(goals) = &sample.goals.0 {
            put(context, self.trunk, goals.trunk, reference.map(|reference| reference.goals.0.unwrap_or(*goals).trunk));
        }
        // Contacts and goals are places, to which a change can't be added.
        if reference.is_none() {
            self.feet.into_iter().zip(sample.feet).for_each(|(dof, foot)| context.set(dof, foot));
            if let Some(goals) = &sample.goals.0 {
                self.goals.into_iter().zip(goals.ends).for_each(|(dof, goal)| context.set(dof, goal));
            }
        }
    }

    pub(crate) fn want_goals(&self, character: &mut Character, wanted: bool) {
        character.set_base(self.goals_wanted, wanted.into());
    }

    pub(crate) fn wants_goals(&self, context: &Context) -> bool {
        context.get(self.goals_wanted) > Some(&0.0)
    }

    /// The muscles that lie beneath a skill.
    pub(crate) fn beneath(&self, context: &Context) -> Muscles {
        let mut muscles = Muscles::default();
        muscles.join(|group| context.get(self.muscles[group]));
        muscles
    }

    pub(crate) fn read(&self, character: &Character, sample: &mut Sample) {
        fn get<T: Value + Copy + Default>(character: &Character, dof: Dof<T>) -> T {
            character.get(dof).copied().unwrap_or_default()
        }
        sample.muscles.join(|group| character.get(self.muscles[group]));
        (sample.body, sample.feet) = (get(character, self.body), self.feet.map(|dof| get(character, dof)));
        sample.translations = get(character, self.translations);
        sample.goals.0 = (get(character, self.goals_wanted) > 0.0)
            .then(|| Goals { trunk: get(character, self.trunk), ends: self.goals.map(|dof| get(character, dof)) });
    }
}

impl std::fmt::Debug for BodyDofs {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("BodyDofs").finish_non_exhaustive()
    }
}
