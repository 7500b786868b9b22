use anim_math::Transform;

use crate::SceneError;

/// What a node of the skeleton is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointKind {
    /// A joint, or any node that might be one.
    Joint,
    /// A point that only marks where its parent ends: BVH's End Site.
    Tip,
    /// A node that only holds a mesh, a camera or a light.
    Holder,
}

/// One node of a [`Skeleton`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Its name in the file, which need not be unique.
    pub name: String,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// Its transform in its parent's space when nothing animates it.
    pub rest: Transform,
    /// What it is for.
    pub kind: JointKind,
}

impl Joint {
    /// An ordinary joint.
    pub fn new(name: impl Into<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest, kind: JointKind::Joint }
    }

    /// The same node, of another kind.
    #[must_use]
    pub fn of_kind(self, kind: JointKind) -> Self {
        Self { kind, ..self }
    }
}

/// A forest of joints in which parents come before their children.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    joints: Vec<Joint>,
    rest_pose: Vec<Transform>,
    children: Vec<Vec<usize>>,
}

impl Skeleton {
    /// Far above any real character.
    pub const MAX_JOINTS: usize = 65_535;
    /// Far above any real character.
    pub const MAX_DEPTH: usize = 512;

    /// Checks the order, the depth and the rest transforms of `joints`.
    pub fn new(joints: Vec<Joint>) -> Result<Self, SceneError> {
        if !(1..=Self::MAX_JOINTS).contains(&joints.len()) {
            return Err(SceneError::JointCount { count: joints.len() });
        }
        let mut children = vec![Vec::new(); joints.len()];
        let mut depths = vec![1; joints.len()];
        for (index, joint) in joints.iter().enumerate() {
            if !joint.rest.is_finite() {
                return Err(SceneError::RestNotFinite { joint: joint.name.clone() });
            }
            let Some(parent) = joint.parent else { continue };
            if parent >= index {
                return Err(SceneError::ParentOrder { joint: joint.name.clone() });
            }
            children[parent].push(index);
            depths[index] += depths[parent];
            if depths[index] > Self::MAX_DEPTH {
                return Err(SceneError::TooDeep { joint: joint.name.clone() });
            }
        }
        Ok(Self { rest_pose: joints.iter().map(|joint| joint.rest).collect(), joints, children })
    }

    /// Every joint, parents first.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The name of a joint.
    pub fn name(&self, joint: usize) -> &str {
        &self.joints[joint].name
    }

    /// The first joint with exactly this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.joints.iter().position(|joint| joint.name == name)
    }

    /// The parent of a joint.
    pub fn parent(&self, joint: usize) -> Option<usize> {
        self.joints[joint].parent
    }

    /// The children of a joint, in order.
    pub fn children(&self, joint: usize) -> &[usize] {
        &self.children[joint]
    }

    /// The parent, its parent, and so on up to the root.
    pub fn ancestors(&self, joint: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(self.parent(joint), |&joint| self.parent(joint))
    }

    /// Whether `joint` is `top` or hangs from it.
    pub fn is_within(&self, joint: usize, top: usize) -> bool {
        joint == top || self.ancestors(joint).any(|ancestor| ancestor == top)
    }

    /// `top` and everything that hangs from it, depth first.
    pub fn subtree(&self, top: usize) -> Vec<usize> {
        let (mut found, mut pending) = (Vec::new(), vec![top]);
        while let Some(joint) = pending.pop() {
            found.push(joint);
            pending.extend(self.children[joint].iter().rev());
        }
        found
    }

    /// The local transform of each joint at rest.
    pub fn rest_pose(&self) -> &[Transform] {
        &self.rest_pose
    }

    /// Turns a local pose into a world pose, in place. `root` is the parent of the joints that have none.
    pub fn local_to_world(&self, root: Transform, pose: &mut [Transform]) {
        for (index, joint) in self.joints.iter().enumerate().take(pose.len()) {
            pose[index] = joint.parent.map_or(root, |parent| pose[parent]) * pose[index];
        }
    }

    /// The world transforms of a local pose, in the file's space.
    pub fn world_pose(&self, local: &[Transform]) -> Vec<Transform> {
        let mut pose = local.to_vec();
        self.local_to_world(Transform::default(), &mut pose);
        pose
    }
}
