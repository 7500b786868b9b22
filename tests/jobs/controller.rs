//! The controller that docs/games.md opens with.

#[test]
fn it_runs_as_it_is_printed() -> Result<(), Box<dyn std::error::Error>> {
    let files = surefoot::demo()?.files;
    let read = |name: &str| {
        files
            .iter()
            .find(|(file, _)| file.path.ends_with(name))
            .map(|(file, _)| file.bytes.clone())
            .ok_or("no such file")
    };
    let lines = |text: &'static str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let page = include_str!("../../docs/games.md").split("```").find_map(|block| block.strip_prefix("rust"));
    let (_, printed) = page.and_then(|code| code.split_once("use std::fs::read;")).ok_or("the page has no code")?;
    assert!(lines(include_str!("controller.rs")).contains(lines(printed).trim()));

    use animator::{Animator, BlendSpace, Clip, Event, Surface, Vec3};

    // Any humanoid, and clips from any other.
    let character = gltf_io::Gltf::read(&read("stout.glb")?, &Default::default())?;
    let rig = rig_detect::detect(&character.scene(), &Default::default())?.rig;
    let idle = Clip::from_bytes(&read("idle.muscle")?)?;
    let walk = Clip::from_bytes(&read("walk.muscle")?)?;
    let run = Clip::from_bytes(&read("run.muscle")?)?;

    // Each clip takes its place by the speed that it has on this character.
    let gaits = BlendSpace::by_speed(&[&idle, &walk, &run], &rig)?;
    let mut joints = rig.skeleton().rest_pose().to_vec();
    let mut animator = Animator::new(rig);
    let gaits = animator.add_skill(animator.base_layer(), "move", gaits, Default::default());
    animator.play("move")?;

    // In a game this is a ray cast. Here it is a flight of stairs.
    let ground = |point: Vec3| Some(Surface::level(0.1 * (point.z / 0.4).floor().clamp(0.0, 8.0)));

    let (dt_s, mut speed_m_s, mut footsteps) = (1.0 / 60.0, 0.0, 0);
    for tick in 0..600 {
        // The player stands, walks, runs and stops, and bears a little to the left.
        let wanted_m_s = [0.0, 0.8, 0.8, 2.0, 0.0][tick / 120];
        speed_m_s += (wanted_m_s - speed_m_s) * 0.08;
        animator.skill_mut(gaits).ok_or("it was removed")?.set(speed_m_s);
        animator.set_place(animator.place().position, animator.heading() + 0.001 * speed_m_s);

        animator.update(dt_s, &ground);
        animator.write_local_pose(&mut joints);
        for event in animator.events() {
            if let Event::Footstep { side, position, .. } = event {
                println!("{side:?} foot at {position:?}");
                footsteps += 1;
            }
        }
    }
    assert!(footsteps > 10 && (animator.place().position.y - 0.8).abs() < 0.01);
    Ok(())
}
