//! Fades a camera's zoom in and out.

use skill_layers::{Call, Character, Context, Fade, LayerSettings, SkillSettings};

fn main() {
    let mut camera = Character::default();
    let zoom = camera.add_dof(1.0f32);
    let layer = camera.add_layer(LayerSettings::overlay());
    let settings = SkillSettings::fading(Fade::linear(2.0), Fade::linear(1.0));
    let close_up = camera.add_skill(layer, move |tick: &mut Context| tick.set(zoom, 3.0), settings);

    camera.call(close_up, Call::Activate);
    camera.update(1.0);
    assert_eq!(camera.get(zoom), Some(&2.0));

    camera.call(close_up, Call::Stop);
    camera.update(0.5);
    println!("half-way out, the zoom is {:?}", camera.get(zoom));
}
