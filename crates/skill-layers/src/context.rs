use crate::calls::Calls;
use crate::dof::Dofs;
use crate::{Call, Dof, DofId, SkillId, Value};

/// What a skill can see and do in one tick.
pub struct Context<'a> {
    pub(crate) dofs: &'a mut Dofs,
    pub(crate) calls: &'a mut Calls,
    pub(crate) skill: SkillId,
    pub(crate) tick: u64,
    pub(crate) dt_s: f64,
    pub(crate) active_s: f64,
}

impl Context<'_> {
    /// The length of this tick, which may be zero.
    pub fn dt_s(&self) -> f64 {
        self.dt_s
    }

    /// The time since its activation, this tick included and suspensions left out.
    pub fn active_s(&self) -> f64 {
        self.active_s
    }

    /// The skill itself, for calls.
    pub fn own_id(&self) -> SkillId {
        self.skill
    }

    /// What it has set in this tick, or else what lies beneath it. `None` if the DOF was removed.
    pub fn get<T: Value>(&self, dof: Dof<T>) -> Option<&T> {
        Some(self.dofs.column(dof)?.seen_by(self.skill.seat, self.tick))
    }

    /// Writes a DOF. The last write of a tick counts.
    #[inline]
    pub fn set<T: Value>(&mut self, dof: Dof<T>, value: T) {
        self.write(dof, value, None);
    }

    /// Adds the change from `reference` to `value` onto whatever lies beneath.
    pub fn add<T: Value>(&mut self, dof: Dof<T>, value: T, reference: T) {
        self.write(dof, value, Some(reference));
    }

    #[inline]
    fn write<T: Value>(&mut self, dof: Dof<T>, value: T, reference: Option<T>) {
        if let Some(column) = self.dofs.column_mut(dof) {
            column.write(self.skill.seat, self.tick, value, reference);
        }
    }

    /// Calls a skill, itself or another, as soon as this update returns.
    pub fn call(&mut self, skill: impl Into<SkillId>, call: Call) {
        self.calls.defer(skill.into(), call);
    }

    /// Adds a DOF in the middle of a tick.
    pub fn add_dof<T: Value>(&mut self, base: T) -> Dof<T> {
        self.dofs.add(base)
    }

    /// Removes a DOF in the middle of a tick.
    pub fn remove_dof(&mut self, dof: DofId) {
        self.dofs.remove(dof);
    }
}

impl std::fmt::Debug for Context<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Context").field("skill", &self.skill).field("dt_s", &self.dt_s).finish_non_exhaustive()
    }
}
