//! A humanoid as the DOFs of a character.

use std::ops::BitOr;

use anim_math::{Rigid, Vec3};
use fearless_simd::Level;
use muscle_space::{Limb, Muscle};
use skill_layers::{Character, Context, Dof, DofId, Value};

use crate::muscles::{GROUPS, Group, Muscles, group_of};
use crate::sample::{Body, FootState, Goal, Goals, Sample, Translations, Trunk};

/// Some parts of the body. Join masks with `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask(u16);

#[allow(missing_docs, reason = "the names say it all")]
impl Mask {
    pub const SPINE: Self = Self(1);
    /// With the neck, eyes and jaw.
    pub const HEAD: Self = Self(1 << 1);
    pub const LEFT_LEG: Self = Self(1 << 2);
    pub const RIGHT_LEG: Self = Self(1 << 3);
    /// With its fingers.
    pub const LEFT_ARM: Self = Self(1 << 4 | 1 << 6);
    /// With its fingers.
    pub const RIGHT_ARM: Self = Self(1 << 5 | 1 << 7);
    pub const LEFT_FINGERS: Self = Self(1 << 6);
    pub const RIGHT_FINGERS: Self = Self(1 << 7);
    /// The pelvis and the root motion.
    pub const ROOT: Self = Self(1 << 8);
    pub const ARMS: Self = Self(Self::LEFT_ARM.0 | Self::RIGHT_ARM.0);
    pub const UPPER_BODY: Self = Self(Self::SPINE.0 | Self::HEAD.0 | Self::ARMS.0);
    pub const LOWER_BODY: Self = Self(Self::ROOT.0 | Self::LEFT_LEG.0 | Self::RIGHT_LEG.0);
    pub const WHOLE_BODY: Self = Self(Self::UPPER_BODY.0 | Self::LOWER_BODY.0);

    /// Each ready-made mask, under the name that a take gives it.
    pub const NAMED: &[(&str, Self)] = &[
        ("whole-body", Self::WHOLE_BODY),
        ("upper-body", Self::UPPER_BODY),
        ("lower-body", Self::LOWER_BODY),
        ("root", Self::ROOT),
        ("spine", Self::SPINE),
        ("head", Self::HEAD),
        ("arms", Self::ARMS),
        ("left-arm", Self::LEFT_ARM),
        ("right-arm", Self::RIGHT_ARM),
        ("left-fingers", Self::LEFT_FINGERS),
        ("right-fingers", Self::RIGHT_FINGERS),
        ("left-leg", Self::LEFT_LEG),
        ("right-leg", Self::RIGHT_LEG),
    ];
}

impl BitOr for Mask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A place in the world, and how strongly it pulls. A target of no weight has no say in where a blend points.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Target {
    pub place: Rigid,
    pub weight: f32,
    pub turn_weight: f32,
}

impl Value for Target {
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

/// Most clips have no translations, and a share of zero says so at a glance.
#[derive(Clone, Copy, Default)]
struct Translated {
    translations: Translations,
    share: f32,
}
skill_layers::impl_value!(Translated { translations, share });

/// What a [`BodySkill`](crate::BodySkill) reads and writes.
#[derive(Clone, Copy)]
pub struct BodyDofs {
    muscles: [Dof<Group>; GROUPS.len()],
    body: Dof<Body>,
    feet: [Dof<FootState>; 2],
    translations: Dof<Translated>,
    trunk: Dof<Trunk>,
    goals: [Dof<Goal>; 4],
    /// Over zero while any limb follows its goal. Until then no clip spends time on goals.
    goals_wanted: Dof<f32>,
    pub(crate) reaches: [Dof<Target>; 4],
    pub(crate) gaze: Dof<Target>,
    /// The widest that the processor has.
    pub(crate) instructions: Level,
}

impl BodyDofs {
    pub(crate) fn new(character: &mut Character, rest: &Sample) -> Self {
        Self {
            muscles: std::array::from_fn(|group| character.add_dof(rest.muscles.group(group).whole())),
            body: character.add_dof(rest.body),
            feet: rest.feet.map(|foot| character.add_dof(foot)),
            translations: character.add_dof(Translated::default()),
            trunk: character.add_dof(Trunk { place: Rigid::default(), scale: 1.0 }),
            goals: [(); 4].map(|()| character.add_dof(Goal::default())),
            goals_wanted: character.add_dof(0.0),
            reaches: [(); 4].map(|()| character.add_dof(Target::default())),
            gaze: character.add_dof(Target::default()),
            instructions: Level::new(),
        }
    }

    /// The DOFs of `mask` at full strength, for [`SkillSettings::mask`](crate::SkillSettings::mask).
    pub fn mask(&self, mask: Mask) -> Vec<(DofId, f32)> {
        let limbs = (0..4).flat_map(|limb| [(2 + limb, self.goals[limb].id()), (2 + limb, self.reaches[limb].id())]);
        let all = self
            .muscles
            .iter()
            .map(|dof| dof.id())
            .enumerate()
            .chain(limbs)
            .chain([(1, self.gaze.id()), (2, self.feet[0].id()), (3, self.feet[1].id())])
            .chain([self.body.id(), self.translations.id(), self.trunk.id()].map(|dof| (8, dof)));
        all.filter(|(bit, _)| mask.0 >> bit & 1 == 1).map(|(_, dof)| (dof, 1.0)).collect()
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

    /// Has the character look at a point in the world.
    pub fn look_at(&self, context: &mut Context, position: Vec3, weight: f32) {
        context.set(self.gaze, Target { place: Rigid { position, ..Rigid::default() }, weight, turn_weight: 0.0 });
    }

    /// Has an ankle or a wrist reach for a point in the world, and take a turn from the T-stance if one is given.
    pub fn reach_for(
        &self,
        context: &mut Context,
        limb: Limb,
        position: Vec3,
        turn: Option<anim_math::Quat>,
        weight: f32,
    ) {
        let place = Rigid { position, rotation: turn.unwrap_or_default() };
        context.set(self.reaches[limb as usize], Target { place, weight, turn_weight: turn.map_or(0.0, |_| weight) });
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
        if sample.translations.is_some() || context.get(self.translations).is_some_and(|beneath| beneath.share != 0.0) {
            let translated = Translated {
                translations: sample.translations.unwrap_or_default(),
                share: sample.translations.is_some().into(),
            };
            put(
                context,
                self.translations,
                translated,
                reference.map(|reference| Translated {
                    translations: reference.translations.unwrap_or_default(),
                    share: 0.0,
                }),
            );
        }
        if let Some(goals) = &sample.goals {
            put(context, self.trunk, goals.trunk, reference.map(|reference| reference.goals.unwrap_or(*goals).trunk));
        }
        if reference.is_none() {
            self.feet.into_iter().zip(sample.feet).for_each(|(dof, foot)| context.set(dof, foot));
            sample
                .goals
                .iter()
                .flat_map(|goals| self.goals.into_iter().zip(goals.ends))
                .for_each(|(dof, goal)| context.set(dof, goal));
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
        sample.translations = character
            .get(self.translations)
            .filter(|translated| translated.share != 0.0)
            .map(|translated| translated.translations);
        sample.goals = (get(character, self.goals_wanted) > 0.0)
            .then(|| Goals { trunk: get(character, self.trunk), ends: self.goals.map(|dof| get(character, dof)) });
    }
}

impl std::fmt::Debug for BodyDofs {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("BodyDofs").finish_non_exhaustive()
    }
}
