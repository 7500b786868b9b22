//! The file formats. Each has a module, and one entry in [`reading`] or in [`writing`].

mod bvh;
#[cfg(feature = "fbx")]
mod fbx;
mod fbx_result;
mod gltf;
pub(crate) mod points;
pub(crate) mod reading;
mod vrma;
mod writing;
