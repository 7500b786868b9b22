//! A door that opens when it is knocked on.

use state_graph::{Graph, Machine, Signal};

const DOOR: &str = r#"
start = "shut"
parameters = { knock = "trigger", locked = false }
state = { shut = {}, open = {} }
transition = [
    { from = "shut", to = "open", when = "knock and not locked" },
    { from = "open", to = "shut", at = "end" },
]"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut machine = Machine::new(Graph::parse(DOOR, |_state, _parameters| Ok(()))?);
    machine.set("knock", true)?;
    machine.advance(0.1);
    assert_eq!(machine.state(0).name, "open");

    machine.hear(0, Signal::End);
    machine.advance(0.1);
    assert_eq!(machine.to_string(), "shut; last open → shut, at end (line 7)");
    println!("{machine}");
    Ok(())
}
