//! Reports as lines of text. Results go to standard output, and notes to standard error.

use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use surefoot::report::{
    BodyReport, ClipReport, Concern, FeetReport, Inspection, MovesReport, Reduction, Report, RigReport, SceneReport,
    TouchFigures,
};
use surefoot::{Demo, Note, NoteCode, SourceKind};

use crate::arguments::Common;

/// More than so many are a library.
const MOST_CLIPS_IN_FULL: usize = 3;
/// The rest are in the JSON.
const MOST_LOSSES: usize = 4;

/// Names from files may hold anything, so every line is made safe for a terminal here.
pub(crate) fn lines(lines: &[String]) -> Result<()> {
    emit(&lines.iter().map(|line| saved_text::printable(line) + "\n").collect::<String>())
}

pub(crate) fn emit(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub(crate) fn aside(kind: &str, text: &str) {
    // There is nowhere left to tell of a failure to write here.
    let _ = writeln!(std::io::stderr(), "{kind}: {}", saved_text::printable(text));
}

pub(crate) fn outcome<T: serde::Serialize>(
    value: &T,
    notes: &[Note],
    common: &Common,
    describe: impl FnOnce(&T) -> Vec<String>,
) -> Result<()> {
    notes.iter().for_each(|note| aside("note", &note.to_string()));
    print_and_check(value, notes, common, describe)
}

/// [`outcome`] for a value that holds a `report`. A library gets a line for each clip, unless more is asked for.
pub(crate) fn job<T: serde::Serialize>(value: &T, report: &Report, written: &[&Path], common: &Common) -> Result<()> {
    let is_brief = report.clips.len() > MOST_CLIPS_IN_FULL && !common.verbose && !common.json;
    // The list of clips that need a look tells of these.
    let is_listed = |note: &&Note| matches!(note.code, NoteCode::TouchGivenUp | NoteCode::LimbTurnedFar);
    report.notes.iter().filter(|note| !(is_brief && is_listed(note))).for_each(|note| aside("note", &note.to_string()));
    print_and_check(value, &report.notes, common, |_| describe(report, written, is_brief))
}

fn print_and_check<T: serde::Serialize>(
    value: &T,
    notes: &[Note],
    common: &Common,
    describe: impl FnOnce(&T) -> Vec<String>,
) -> Result<()> {
    if common.json { emit(&(serde_json::to_string_pretty(value)? + "\n")) } else { lines(&describe(value)) }?;
    let mut codes: Vec<&str> = notes.iter().map(|note| note.code.name()).collect();
    codes.retain(|code| !common.allow.iter().any(|allowed| allowed == code));
    codes.sort_unstable();
    codes.dedup();
    ensure!(
        !common.strict || codes.is_empty(),
        "--strict allows no notes; --allow {} lets these pass",
        codes.join(",")
    );
    Ok(())
}

fn describe(report: &Report, written: &[&Path], is_brief: bool) -> Vec<String> {
    let of_clips = report.clips.iter().flat_map(|own| if is_brief { vec![headline(own)] } else { clip(own) });
    let mut lines: Vec<String> = of_clips.chain(report.moves.iter().flat_map(moves)).collect();
    lines.extend(report.scene.iter().flat_map(scene));
    lines.extend(written.iter().map(|path| format!("wrote {}", path.display())));
    let troubled = report.needing_a_look();
    if !troubled.is_empty() {
        lines.push(format!("worth a look, {} of {}:", troubled.len(), counted(report.clips.len(), "clip")));
    }
    // A missing socket troubles many clips in the same way, and is told of once.
    let shown = troubled.iter().flat_map(|clip| {
        clip.concerns.iter().take(if is_brief { 1 } else { usize::MAX }).map(move |concern| (clip, concern))
    });
    let shown = Vec::from_iter(shown);
    for (index, (clip, Concern { reason, time_s, .. })) in shown.iter().enumerate() {
        let is_alike = |other: &&(_, &Concern)| is_brief && other.1.reason == *reason;
        if !shown[..index].iter().any(|other| is_alike(&other)) {
            let others = shown[index + 1..].iter().filter(is_alike).count();
            let also = if others > 0 { format!(" (also in {})", counted(others, "other clip")) } else { String::new() };
            lines.push(format!("  {} at {time_s:.2} s: {reason}{also}", clip.name));
        }
    }
    if is_brief && troubled.iter().any(|clip| clip.concerns.len() > 1) {
        lines.push("  --verbose lists every reason of each".into());
    }
    lines
}

fn scene(SceneReport { inside_before_cm, inside_cm, touches, .. }: &SceneReport) -> Vec<String> {
    const MOST_TOUCHES: usize = 12;
    let mut lines = vec![format!("together: inside each other {} cm", change(*inside_before_cm, *inside_cm))];
    lines.extend(touches.iter().take(MOST_TOUCHES).map(|own| {
        let (gap, span) =
            (change(own.gap_before_cm, own.gap_cm), format!("{:.1} s to {:.1} s", own.start_s, own.end_s));
        format!("  {span}: {} of {} on {} of {}, gap {gap} cm", own.part, own.of, own.on, own.partner)
    }));
    lines.extend(
        (touches.len() > MOST_TOUCHES).then(|| format!("  {} more, which --json lists", touches.len() - MOST_TOUCHES)),
    );
    lines
}

fn moves(set: &MovesReport) -> Vec<String> {
    let (clips, frames) = (counted(set.clips, "clip"), counted(set.frames, "frame"));
    let mut lines = vec![format!("{clips}, {:.0} s, {frames} to match with their mirror images", set.duration_s)];
    lines.extend(set.gaits.iter().map(|gait| match gait.speed_m_s {
        0.0 => format!("  loop: a stand, from {}", gait.name),
        speed => format!("  loop: {speed:.2} m/s, {:.0}° from ahead, from {}", gait.bearing_deg, gait.name),
    }));
    lines.extend(
        set.speeds_m_s.iter().map(|[from, to]| format!("  speeds: {from:.1} to {to:.1} m/s ahead, at human size")),
    );
    lines.push(format!(
        "  turns: up to {:.0}° at a walk and {:.0}° at a run",
        set.walking_turn_deg, set.running_turn_deg
    ));
    lines.extend(set.lacks.iter().map(|what| format!("  lacks: {what}")));
    lines
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn headline(clip: &ClipReport) -> String {
    let mut line = format!(
        "{}: {} at {} fps, {:.2} s",
        clip.name,
        counted(clip.frames, "frame"),
        (clip.fps * 1e3).round() / 1e3,
        clip.duration_s
    );
    line.extend(clip.source_kind.map(|kind| format!(", {kind}")));
    line.extend(clip.looping.then_some(", a loop"));
    line.extend(clip.speed_m_s.map(|speed| format!(", in place: move the character at {speed:.3} m/s")));
    line.extend(clip.replaces.then_some(", in place of the character's own of that name"));
    line
}

fn clip(clip: &ClipReport) -> Vec<String> {
    let mut lines = vec![headline(clip)];
    lines.extend(clip.feet.iter().map(|report| feet(report, clip.source_kind == Some(SourceKind::Estimated.name()))));
    lines.extend(clip.body.iter().flat_map(body));
    lines.extend(clip.seat_height_m.map(|height| format!("  seat: it sits at a height of {height:.2} m")));
    lines.extend(clip.reduction.as_ref().map(|Reduction { keys_before, keys_after, error_mm, .. }| {
        format!("  keys: {keys_before} → {keys_after}; nothing strays more than {error_mm:.2} mm")
    }));
    if let Some(storage) = &clip.storage {
        let error = storage.error_mm.map_or(String::new(), |error| format!("; nothing moved more than {error:.2} mm"));
        lines.push(format!(
            "  size: {:.2} kB/s in the file, {:.2} kB/s loaded{error}",
            storage.file_kb_per_s, storage.memory_kb_per_s
        ));
    }
    // The largest loss of each kind says more than the largest few, which tend to share one cause.
    let is_first_of_kind =
        |index: &usize| clip.losses[..*index].iter().all(|earlier| earlier.kind != clip.losses[*index].kind);
    let shown: Vec<usize> = (0..clip.losses.len()).filter(is_first_of_kind).take(MOST_LOSSES).collect();
    lines.extend(shown.iter().map(|&index| format!("  lost: {}", clip.losses[index].message)));
    if clip.losses.len() > shown.len() {
        lines.push(format!("  lost: {} more, which --json lists", clip.losses.len() - shown.len()));
    }
    lines
}

fn change(before: f32, after: f32) -> String {
    if before == after { format!("{after:.2}") } else { format!("{before:.2} → {after:.2}") }
}

fn body(BodyReport { before, after, touches, .. }: &BodyReport) -> Vec<String> {
    let mut lines = vec![format!(
        "  body: under the floor {} cm, inside itself {} cm",
        change(before.under_floor_cm, after.under_floor_cm),
        change(before.inside_cm, after.inside_cm)
    )];
    // A crawl has dozens, so each kind gets one line with its worst. The JSON has them one by one.
    let mut kinds: Vec<(&str, &str)> = touches.iter().map(|touch| (&*touch.part, &*touch.on)).collect();
    kinds.sort_unstable();
    kinds.dedup();
    for (part, on) in kinds {
        let own = touches.iter().filter(|touch| touch.part == part && touch.on == on);
        let worst = |name: &str, figure: fn(&TouchFigures) -> Option<f32>, unit: &str| {
            let pairs = own.clone().filter_map(|touch| figure(&touch.before).zip(figure(&touch.after)));
            let worst = pairs.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)));
            worst.map_or(String::new(), |(before, after)| format!(", {name} {} {unit}", change(before, after)))
        };
        let (gap, slide) = (worst("gap", |own| own.gap_cm, "cm"), worst("slide", |own| own.slide_cm_s, "cm/s"));
        lines.push(format!("    {part} on {on}: {}{gap}{slide}", counted(own.count(), "time")));
    }
    lines
}

/// An estimate's contacts may be missed, so it also gets the figures that need none. They mislead in any other clip.
fn feet(FeetReport { stances, before, after, .. }: &FeetReport, is_estimated: bool) -> String {
    let slower_toe = change(before.slower_toe_cm_s, after.slower_toe_cm_s);
    let skating = change(before.skating_pct, after.skating_pct);
    let unlabelled =
        if is_estimated { format!("; slower toe {slower_toe} cm/s, skating ratio {skating}%") } else { String::new() };
    if *stances == 0 {
        return format!("  feet: never planted{unlabelled}");
    }
    format!(
        "  feet: slide {} cm/s, sink {} cm, over {} in {:.0}% of the frames{unlabelled}",
        change(before.slide_cm_s, after.slide_cm_s),
        change(before.sink_cm, after.sink_cm),
        counted(*stances, "stance"),
        after.planted_pct
    )
}

pub(crate) fn demo(demo: &Demo, folder: &Path) -> Vec<String> {
    let mut lines = vec!["A tall figure's walk has been put on a stout character.".to_owned()];
    for FeetReport { before, after, .. } in demo.report.clips.iter().filter_map(|clip| clip.feet.as_ref()) {
        let [slid, slides] = [before, after].map(|own| own.slide_cm_s);
        lines.push(format!(
            "With the joint angles only copied, its feet slide {slid:.0} cm a second. Now they slide {slides:.1}."
        ));
    }
    let place = |name: &str| folder.join(name).display().to_string();
    lines.push(String::new());
    lines.push(format!("Watch it: open {} in a browser.", place("demo.html")));
    lines.push(format!(
        "Do it yourself: surefoot retarget {} --to {} -o result.glb",
        place("walk.bvh"),
        place("stout.glb")
    ));
    lines.push("The other files there are for the manual's examples, and files.txt says what each is.".into());
    lines
}

pub(crate) fn inspection(inspection: &Inspection) -> Vec<String> {
    let mut lines = vec![format!("{}, {} bytes", inspection.format, inspection.bytes)];
    if let Some(skeleton) = &inspection.skeleton {
        lines.push(format!("{} joints, {} meshes, {} vertices", skeleton.joints, skeleton.meshes, skeleton.vertices));
        lines.extend(skeleton.bones.map(|bones| format!("a humanoid with {bones} bones, which `surefoot rig` lists")));
        lines.extend(skeleton.refusal.clone());
    }
    if let Some(facts) = &inspection.clip {
        let parts: String = facts.parts.iter().map(|part| format!(", {part}")).collect();
        lines.push(format!("{} muscles, body{parts}", facts.muscles));
        lines.push(format!("the source had {:.2} m legs, and its floor at {:.2} m", facts.leg_length_m, facts.floor_m));
        lines.push(format!("{} events, {} other curves", facts.events.len(), facts.curves.len()));
    }
    lines.extend(describe(&inspection.report, &[], false));
    lines
}

pub(crate) fn rig(rig: &RigReport, written: Option<&Path>) -> Vec<String> {
    let mut lines = Vec::new();
    branch(rig, None, "", &mut lines);
    lines.push(String::new());
    lines.push(format!(
        "up {}, facing {}, {} m a unit, legs {:.2} m",
        rig.up, rig.facing, rig.metres_per_unit, rig.leg_length_m
    ));
    if !rig.twist_joints.is_empty() {
        lines.push(format!("twist joints: {}", rig.twist_joints.join(", ")));
    }
    if rig.calibration_frames > 0 {
        lines.push(format!("it begins with {} of a calibration pose", counted(rig.calibration_frames, "frame")));
    }
    lines.push(format!(
        "T-pose made from {}{}",
        rig.stance_made_from,
        if rig.stance_steps.is_empty() { "" } else { ":" }
    ));
    lines.extend(rig.stance_steps.iter().map(|step| format!("  {step}")));
    lines.push("colliders that the hands stay out of, as width × height × depth:".into());
    lines.extend(rig.solids.iter().map(|solid| {
        let [width, height, depth] = solid.size_m;
        format!("  {:<14} {width:.2} × {height:.2} × {depth:.2} m, {}", solid.bone, solid.made_from)
    }));
    lines.extend(written.map(|path| format!("wrote {}", path.display())));
    lines
}

/// A chain stays in one column, and only a fork indents.
fn branch(rig: &RigReport, parent: Option<&str>, indent: &str, lines: &mut Vec<String>) {
    let children: Vec<_> = rig.bones.iter().filter(|bone| bone.parent == parent).collect();
    for (index, bone) in children.iter().enumerate() {
        let (lead, below) = match children.len() - index {
            _ if children.len() == 1 => ("", ""),
            1 => ("└─ ", "   "),
            _ => ("├─ ", "│  "),
        };
        lines.push(format!("{:<36} {:<9} {}", format!("{indent}{lead}{}", bone.bone), bone.certainty, bone.joint));
        branch(rig, Some(bone.bone), &format!("{indent}{below}"), lines);
    }
}
