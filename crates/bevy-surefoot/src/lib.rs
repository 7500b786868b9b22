//! Plays muscle clips on any humanoid in Bevy, with root motion and planted feet.
//!
#![doc = include_str!("../README.md")]

mod asset;
mod components;
mod drive;
mod ground;
mod orders;
mod rigging;

use std::marker::PhantomData;

pub use asset::{ClipAsset, GraphAsset, MovesAsset};
use bevy_app::{AnimationSystems, App, Plugin, PostUpdate};
use bevy_asset::AssetApp;
use bevy_ecs::prelude::*;
use bevy_ecs::system::ReadOnlySystemParam;
use bevy_transform::TransformSystems;
pub use components::{
    Acting, Animated, ClipEnded, ClipEvent, Footstep, GroundChanged, Humanoid, LooksAt, Playing, RootMotion, Steered,
};
pub use ground::{GroundQuery, Surface};

// The crates whose types show here.
pub use animator::{self, anim_math, muscle_space};
pub use controller;
pub use locomotion;
pub use rig_detect;

/// The plugin's systems. They run in `PostUpdate`, after Bevy's own animation and before transforms are propagated.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SurefootSystems;

/// Adds the `.muscle`, `.moves` and `.graph` assets, and drives every [`Humanoid`]. It needs Bevy's asset and time plugins.
#[derive(Debug)]
pub struct SurefootPlugin<G = ()>(PhantomData<fn() -> G>);

impl Default for SurefootPlugin {
    /// Each character stands on a level floor at its own height.
    fn default() -> Self {
        Self::with_ground()
    }
}

impl<G> SurefootPlugin<G> {
    /// The feet are planted on what the system parameter `G` finds, as its [`GroundQuery`].
    pub fn with_ground() -> Self {
        Self(PhantomData)
    }
}

impl<G: ReadOnlySystemParam + 'static> Plugin for SurefootPlugin<G>
where
    for<'w, 's> G::Item<'w, 's>: GroundQuery,
{
    fn build(&self, app: &mut App) {
        let systems = (orders::follow, drive::animate::<G>, drive::write_transforms);
        app.init_asset::<ClipAsset>()
            .init_asset::<MovesAsset>()
            .init_asset::<GraphAsset>()
            .register_asset_loader(asset::Loader::<GraphAsset>(PhantomData))
            .register_asset_loader(asset::Loader::<ClipAsset>(PhantomData))
            .register_asset_loader(asset::Loader::<MovesAsset>(PhantomData))
            .add_message::<Footstep>()
            .add_message::<ClipEvent>()
            .add_message::<ClipEnded>()
            .add_message::<GroundChanged>()
            // Before a clip of Bevy's own has moved anything, or that frame would be taken for the rest pose.
            .add_systems(PostUpdate, rigging::find_rigs.before(AnimationSystems).before(SurefootSystems))
            .add_systems(
                PostUpdate,
                systems.chain().in_set(SurefootSystems).after(AnimationSystems).before(TransformSystems::Propagate),
            );
    }
}
