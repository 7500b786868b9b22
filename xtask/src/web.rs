//! Builds the npm package and the page, which hold the same WebAssembly.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::node::node;

const TARGET: &str = "wasm32-unknown-unknown";
/// ufbx does without a C library, and `c_library.rs` has what Rust lacks of one. meshopt brings its own headers,
/// which lack some functions.
const C_FLAGS: &str = "-DUFBX_NO_LIBC -DUFBX_NO_STDIO -DUFBX_MATH_PREFIX= -DUFBX_STRING_PREFIX= \
                       -DUFBX_NO_FORMAT_OBJ -DUFBX_NO_GEOMETRY_CACHE -Wno-implicit-function-declaration \
                       -Dceilf=__builtin_ceilf -Dcosf=__builtin_cosf -Dfloorf=__builtin_floorf \
                       -Dfrexpf=__builtin_frexpf -Dldexpf=__builtin_ldexpf -Dlog2f=__builtin_log2f";
/// The stack is as large as the command's, since the limits on nesting were set for that.
const RUST_FLAGS: [&str; 2] = ["-Ctarget-feature=+simd128", "-Clink-arg=-zstack-size=8388608"];

pub(crate) fn run(tests: bool, data: Option<&Path>) -> Result<()> {
    let (package, built) = (crate::workspace().join("crates/surefoot-web/npm"), crate::workspace().join("target/web"));
    bind(&compile()?, &package.join("generated"))?;
    for project in [&package, &package.with_file_name("page")] {
        crate::run(node("node_modules/typescript/bin/tsc")?.arg("--project").arg(project))?;
    }
    crate::run(node("build.js")?.arg(&built).arg(released_version()?))?;
    if tests {
        let (program, vrm) = (crate::program()?, crate::workspace().join("target/wasm/plain.vrm"));
        std::fs::write(&vrm, crate::interop::plain_vrm(&surefoot::samples::stout_mannequin())?.bytes)?;
        for script in ["package.test.js", "page.test.js"] {
            crate::run(node(script)?.args([&built, &program, &vrm]))?;
        }
    }
    if let Some(data) = data {
        let (data, scratch) = (std::path::absolute(data)?, crate::workspace().join("target/wasm/bench.glb"));
        crate::run(node("bench.js")?.args([data, crate::program()?, scratch]))?;
    }
    Ok(())
}

fn released_version() -> Result<String> {
    let members = crate::members::released()?;
    Ok(members.first().and_then(|member| member.0["version"].as_str()).context("no crate has a version")?.to_owned())
}

fn compile() -> Result<PathBuf> {
    let mut cargo = crate::cross::cargo_for(TARGET)?;
    // Messages of panics would otherwise hold the builder's folders.
    let usual_home = || std::env::home_dir().unwrap_or_default().join(".cargo");
    let cargo_home = std::env::var_os("CARGO_HOME").map_or_else(usual_home, PathBuf::from);
    let folders = [crate::workspace().canonicalize()?, cargo_home.join("registry/src")];
    let renames = folders.map(|folder| format!("--remap-path-prefix={}=.", folder.display()));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", [RUST_FLAGS.map(String::from), renames].concat().join("\x1f"));
    cargo.env(format!("CC_{TARGET}"), "clang").env(format!("CFLAGS_{TARGET}"), C_FLAGS);
    cargo.args(["build", "--locked", "--package", "surefoot-web", "--profile", "web", "--target", TARGET]);
    crate::run(cargo.args(["--target-dir", "target/wasm"]))?;
    Ok(crate::workspace().join("target/wasm").join(TARGET).join("web/surefoot_web.wasm"))
}

/// Writes the WebAssembly with its bindings. These are wrapped in a function, so that there can be many engines.
fn bind(wasm: &Path, folder: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(wasm).out_name("own").no_modules(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(scratch.path())?;
    let text = |name: &str| std::fs::read_to_string(scratch.path().join(name));
    std::fs::create_dir_all(folder)?;
    std::fs::copy(scratch.path().join("own_bg.wasm"), folder.join("surefoot.wasm"))?;
    let script = format!("export function newBindings() {{\n{}\nreturn wasm_bindgen;\n}}\n", text("own.js")?);
    let types = format!("{}\nexport function newBindings(): typeof wasm_bindgen;\n", text("own.d.ts")?);
    std::fs::write(folder.join("bindings.js"), script)?;
    Ok(std::fs::write(folder.join("bindings.d.ts"), types)?)
}
