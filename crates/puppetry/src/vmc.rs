//! The messages of the Virtual Motion Capture protocol. Its values are Unity's, and so left-handed.

use anim_math::{Rigid, Vec3, rotation};
use muscle_space::Bone;
use rosc::{OscBundle, OscMessage, OscPacket, OscTime, OscType};

use crate::{Control, Pose, Signal};

/// Bundles are read by recursion, so a datagram of more is taken for an attempt on the stack.
const MOST_BUNDLES: usize = 64;
/// Nobody is tracked further from the origin than this.
const FURTHEST_M: f32 = 10_000.0;

pub(crate) enum Message {
    Time(f64),
    Root(Rigid),
    Bone(Bone, Rigid),
    Expression(OscMessage),
    Signal(Signal),
}

/// The messages of a datagram, for as far as it is sound. Those with wrong types or values are left out.
pub(crate) fn read(datagram: &[u8]) -> Vec<Message> {
    let mut messages = Vec::new();
    if datagram.windows(8).filter(|&bytes| bytes == b"#bundle\0").count() <= MOST_BUNDLES
        && let Ok((_, packet)) = rosc::decoder::decode_udp(datagram)
    {
        gather(packet, &mut messages);
    }
    messages
}

fn gather(packet: OscPacket, messages: &mut Vec<Message>) {
    match packet {
        OscPacket::Message(message) => messages.extend(understand(message)),
        OscPacket::Bundle(bundle) => bundle.content.into_iter().for_each(|packet| gather(packet, messages)),
    }
}

fn understand(message: OscMessage) -> Option<Message> {
    let number = |index: usize| message.args.get(index).and_then(finite_number);
    let name = || if let Some(OscType::String(name)) = message.args.first() { Some(name) } else { None };
    let place = || {
        let [x, y, z, qx, qy, qz, qw] = [1, 2, 3, 4, 5, 6, 7].map(|index| number(index).map(|value| value as f32));
        let position = Some(Vec3::new(-x?, y?, z?)).filter(|position| position.amax() < FURTHEST_M)?;
        Some(Rigid { position, rotation: rotation::try_from_xyzw([qx?, -qy?, -qz?, qw?])? })
    };
    let signal = |control, value: f64| Message::Signal(Signal { control, values: [value as f32, 0.0, 0.0] });
    let Some(address) = message.addr.strip_prefix("/VMC/Ext/") else {
        // A bare address is a press.
        let first = if message.args.is_empty() { 1.0 } else { number(0)? };
        let values = [first, number(1).unwrap_or(0.0), number(2).unwrap_or(0.0)].map(|value| value as f32);
        return Some(Message::Signal(Signal { control: Control::Osc(message.addr), values }));
    };
    Some(match address {
        "T" => Message::Time(number(0)?),
        "Root/Pos" => Message::Root(place()?),
        "Bone/Pos" => Message::Bone(Bone::from_name(name()?)?, place()?),
        "Blend/Val" if name().is_some() && number(1).is_some() => Message::Expression(message),
        "Blend/Apply" => Message::Expression(message),
        "Midi/Note" => {
            let control = Control::Note { note: number(2)? as u8, channel: Some((number(1)? as u8).saturating_add(1)) };
            signal(control, if number(0)? == 0.0 { 0.0 } else { number(3)? })
        }
        "Midi/CC/Val" => signal(Control::Knob { knob: number(0)? as u8, channel: None }, number(1)?),
        _ => return None,
    })
}

fn finite_number(value: &OscType) -> Option<f64> {
    let number = match *value {
        OscType::Float(number) => number.into(),
        OscType::Double(number) => number,
        OscType::Int(number) => number.into(),
        OscType::Bool(is_on) => is_on.into(),
        _ => return None,
    };
    (number as f32).is_finite().then_some(number)
}

pub(crate) fn message(address: &str, args: Vec<OscType>) -> OscMessage {
    OscMessage { addr: address.into(), args }
}

/// The root and the bones.
pub(crate) fn messages_of(pose: &Pose) -> impl Iterator<Item = OscMessage> {
    let placed = |address, name: &str, Rigid { position: p, rotation: q }: Rigid| {
        let numbers = [-p.x, p.y, p.z, q.i, -q.j, -q.k, q.w].map(OscType::Float);
        message(address, [OscType::String(name.into())].into_iter().chain(numbers).collect())
    };
    let bone = move |bone: Bone| Some(placed("/VMC/Ext/Bone/Pos", bone.name(), pose.bones[bone]?));
    [placed("/VMC/Ext/Root/Pos", "root", pose.root)].into_iter().chain(Bone::ALL.into_iter().filter_map(bone))
}

pub(crate) fn bundle(messages: impl IntoIterator<Item = OscMessage>) -> Vec<u8> {
    const AT_ONCE: OscTime = OscTime { seconds: 0, fractional: 1 };
    let content = messages.into_iter().map(OscPacket::Message).collect();
    // Writing to memory can't fail.
    rosc::encoder::encode(&OscPacket::Bundle(OscBundle { timetag: AT_ONCE, content })).unwrap_or_default()
}
