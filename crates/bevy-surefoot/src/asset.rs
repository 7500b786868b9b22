use animator::Clip;
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;

/// A `.muscle` file. It plays on any number of characters, whatever their skeletons.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct ClipAsset(pub Clip);

#[derive(TypePath)]
pub(crate) struct ClipLoader;

impl AssetLoader for ClipLoader {
    type Asset = ClipAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> Result<ClipAsset, BevyError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(ClipAsset(Clip::from_bytes(&bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["muscle"]
    }
}
