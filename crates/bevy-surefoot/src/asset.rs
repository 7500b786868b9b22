use std::marker::PhantomData;

use animator::Clip;
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use controller::PackedGraph;
use locomotion::Moves;

/// A `.muscle` file. It plays on any number of characters, whatever their skeletons.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct ClipAsset(pub Clip);

/// A `.moves` file. It steers any number of characters, whatever their skeletons.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct MovesAsset(pub Moves);

/// A `.graph` file. Characters that play it follow each reload as they run.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct GraphAsset(pub PackedGraph);

pub(crate) trait Stored: Asset + Sized {
    const ENDING: &[&str];

    fn parse(bytes: &[u8]) -> Result<Self, BevyError>;
}

impl Stored for ClipAsset {
    const ENDING: &[&str] = &["muscle"];

    fn parse(bytes: &[u8]) -> Result<Self, BevyError> {
        Ok(Self(Clip::from_bytes(bytes)?))
    }
}

impl Stored for MovesAsset {
    const ENDING: &[&str] = &["moves"];

    fn parse(bytes: &[u8]) -> Result<Self, BevyError> {
        Ok(Self(Moves::from_bytes(bytes)?))
    }
}

impl Stored for GraphAsset {
    const ENDING: &[&str] = &["graph"];

    fn parse(bytes: &[u8]) -> Result<Self, BevyError> {
        Ok(Self(PackedGraph::from_bytes(bytes)?))
    }
}

#[derive(TypePath)]
pub(crate) struct Loader<A>(pub PhantomData<A>);

impl<A: Stored> AssetLoader for Loader<A> {
    type Asset = A;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> Result<A, BevyError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        A::parse(&bytes)
    }

    fn extensions(&self) -> &[&str] {
        A::ENDING
    }
}
