//! The words that options take, and what each stands for in the library.

use clap::ValueEnum;

/// Declares the words, with the help of each, and the way to the library's own type.
macro_rules! choice {
    ($name:ident: $target:ty { $($(#[$attribute:meta])* $word:ident => $value:expr,)* }) => {
        #[derive(Clone, Copy, ValueEnum)]
        pub(crate) enum $name { $($(#[$attribute])* $word,)* }

        impl From<$name> for $target {
            fn from(word: $name) -> Self {
                match word { $($name::$word => $value,)* }
            }
        }
    };
}

choice!(Feet: surefoot::FeetMethod {
    /// Plant them by a solve over the whole clip
    Clean => Self::Clean,
    /// Plant them with the run-time lock
    Lock => Self::Lock,
    /// Bring them to the source's places, scaled
    Goals => Self::Goals,
    /// Nothing, not even standing on the floor
    Off => Self::Off,
});

choice!(Body: surefoot::BodyMethod {
    /// Keep it above the floor and out of itself, and keep its touches
    Fit => Self::Fit,
    /// Keep the source's angles
    Off => Self::Off,
});

choice!(SourceKind: surefoot::SourceKind {
    /// Keyed by an animator: nothing is repaired
    Authored => Self::Authored,
    /// From markers or a suit: noise, spikes, tilt and drift are repaired
    Captured => Self::Captured,
    /// From video or a generator: travel and gliding feet are too
    Estimated => Self::Estimated,
});

choice!(When: surefoot::When {
    /// If the kind of source allows it, and it is plainly needed
    Auto => Self::Needed,
    /// Always
    On => Self::Always,
    /// Never
    Off => Self::Never,
});

choice!(Hands: bool {
    /// Keep the arms' angles
    Off => false,
    /// Bring them to the source's places, scaled
    Goals => true,
});

choice!(Placement: surefoot::Placement {
    /// By the hips, scaled by leg length
    Pelvis => Self::Pelvis,
    /// As Unity does; it overshoots on short legs
    #[value(alias = "center-of-mass")]
    CentreOfMass => Self::CentreOfMass,
});

choice!(RootMotion: surefoot::RootMotion {
    /// It stays on the hips
    Hips => Self::Hips,
    /// It goes on the joint above the hips
    Root => Self::Root,
    /// It is taken out, and its speed is reported
    InPlace => Self::InPlace,
});

choice!(CleanMethod: surefoot::CleanMethod {
    /// One least-squares solve
    Direct => Self::Direct,
    /// The published 25,000 sweeps
    Pbd => Self::Sweeps,
    /// The run-time lock
    Lock => Self::Lock,
});

choice!(ContactMethod: surefoot::ContactMethod {
    /// Finds the floor, and copes with sliding and in-place clips
    Adaptive => Self::Adaptive,
    /// Under 0.3 m/s and under 0.1 m
    Published => Self::Published(surefoot::Thresholds::default()),
});

choice!(ClipFormat: surefoot::ClipFormat {
    Muscle => Self::Muscle,
    Anim => Self::Unity,
});

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum RootPart {
    Height,
    Travel,
    Heading,
}
