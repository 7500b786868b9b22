//! Any bytes as a packed graph, as a graph's TOML, and as a condition. What loads is played.
#![no_main]

use std::sync::LazyLock;

use surefoot::animator::{Rig, Surface};
use surefoot::controller::{Controller, GraphText, PackedGraph};

static HERO: LazyLock<PackedGraph> =
    LazyLock::new(|| PackedGraph::from_bytes(include_bytes!("../golden/v1_hero.graph")).expect("it is sound"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let as_condition = format!(
        "parameters = {{ go = 'trigger', armed = true, at = [1, 2, 3] }}\nstate.only.gaits = ['walk']\n\
         transition = [{{ from = 'only', to = 'only', when = '''{text}''' }}]"
    );
    let packed = |text: &str| GraphText::parse(text).ok()?.pack(HERO.assets().clone()).ok();
    for graph in [PackedGraph::from_bytes(bytes).ok(), packed(&text), packed(&as_condition)].into_iter().flatten() {
        let mut controller = Controller::new(Rig::standard());
        controller.play_graph("own", &graph).expect("a graph that loads plays");
        for parameter in graph.graph().parameters.all() {
            let _ = controller.set(&parameter.name, true);
            controller.update(0.3, &Surface::level(0.0));
        }
    }
});
