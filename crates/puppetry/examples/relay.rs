//! Puts a performer's stream on a character, and sends that on.

use puppetry::animator::{Animator, Call, Rig, Surface};
use puppetry::{Arrival, Performer, Receiver, Sender};

fn main() {
    let mut avatar = Animator::new(Rig::standard());
    let skill = avatar.add_skill(avatar.base_layer(), "performer", Performer::default(), Default::default());
    let (mut receiver, mut sender) = (Receiver::default(), Sender::default());

    // A character that stands still takes the place of a tracker and its socket.
    let (actor, mut tracker) = (Animator::new(Rig::standard()), Sender::default());
    let mut sent = 0;
    for frame in 0..60 {
        let now_s = f64::from(frame) / 60.0;
        for arrival in receiver.receive(&tracker.datagram(&actor, now_s), now_s) {
            let Arrival::Pose { pose, step_s } = arrival else { continue };
            if avatar.skill_mut(skill).is_some_and(|performer| performer.follow(&pose, step_s)) {
                avatar.character_mut().call(skill, Call::Activate);
            }
            avatar.update(step_s.unwrap_or(0.0), &Surface::level(0.0));
            sent += sender.datagram(&avatar, now_s).len();
        }
    }
    let planted = avatar.contact(puppetry::animator::Side::Left);
    assert!(planted > 0.5);
    println!("{sent} bytes were sent on, and the left foot is planted by {planted}");
}
