//! Each library builds alone. In a build of the workspace, its neighbours' features would hide what it forgot to ask for.

use anyhow::Result;

pub(crate) fn run() -> Result<()> {
    let libraries = crate::members::libraries()?;
    for library in &libraries {
        let mut sets = vec![String::new(), library.features().join(",")];
        sets.dedup();
        for features in sets {
            let mut clippy = crate::cargo();
            clippy.args(["clippy", "--quiet", "--locked", "--no-deps", "--package", library.name()]);
            crate::run(clippy.args(["--no-default-features", "--features", &features, "--", "-D", "warnings"]))?;
        }
    }
    println!("{} libraries build with no features and with all", libraries.len());
    Ok(())
}
