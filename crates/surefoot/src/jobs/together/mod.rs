//! Several motions that share a world and a clock, each on its own character.

mod one_file;

use anim_math::FrameRate;
use anim_scene::{Motion, NoteCode};
use body_fit::{Actor, Encounter, SceneFaults};
use clip_format::BodyPart;

use super::retarget::finish;
use crate::error::Blame;
use crate::notes::Notes;
use crate::progress::Stage;
use crate::report::{Report, SceneReport, SceneTouch};
use crate::stages::body::GIVEN_UP_CM;
use crate::stages::clip::BakedClip;
use crate::stages::played::{Job, Played};
use crate::stages::recipe::{Made, Purpose, Recipe};
use crate::stages::rigging::open_character;
use crate::{Animation, Cause, Character, Error, Format, JobOptions, Names, Output, RootMotion, Source, View};

/// A scene on its characters.
#[derive(Debug)]
#[non_exhaustive]
pub struct Together<'a> {
    /// For each figure in order: the file that it came from, its character, and its animation.
    pub members: Vec<(std::path::PathBuf, &'a Character, Animation)>,
    /// The notes, and what is between the characters.
    pub report: Report,
    /// Each figure among the others, if that was asked for.
    pub views: Vec<View>,
    format: Format,
}

/// One figure of a scene, on its way to its character.
struct Member<'a> {
    source: Source,
    options: JobOptions,
    character: &'a Character,
    baked: BakedClip,
    /// Its place among those that were given.
    order: usize,
}

impl Member<'_> {
    fn job(&self, format: Format) -> Job<'_> {
        self.character.job_of(&self.baked, &self.source, &self.options, format)
    }

    fn actor<'a>(&'a self, motion: &'a Motion) -> Actor<'a> {
        let rig = self.character.rig();
        let unit_m = rig.travel_unit_m(&self.baked.clip.frame(0).pose, self.options.placement);
        Actor { rig, shape: self.character.shape(), motion, unit_m }
    }
}

/// Puts each of `motions` on the character in its place, or all on one, so that they meet as their sources do.
///
/// One motion alone stands for the figures of its file. The results are in one world, and have the same frames.
pub fn together<'a>(
    motions: &[Source],
    characters: &[&'a Character],
    format: Format,
    with_views: bool,
) -> Result<Together<'a>, Error> {
    let mut report = Report::default();
    let mut members = cast(motions, characters, &mut report)?;
    let names = Vec::from_iter(members.iter().map(|member| member.baked.clip.info().name.clone()));
    // The result would otherwise depend on the order in which they were given. Figures often stand on an axis, and so
    // they are sorted along none.
    let along = |own: &Member| own.baked.clip.frame(0).pose.body.position.dot(&anim_math::Vec3::new(0.8, 0.1, 0.53));
    members.sort_by(|a, b| along(a).total_cmp(&along(b)));
    on_one_clock(&mut members)?;
    let mut encounter =
        Encounter::find(&Vec::from_iter(members.iter().map(|own| &own.baked.clip).zip(legs_in_one_unit(&members))));

    let mut alone = Vec::new();
    for member in &mut members {
        let path = member.source.path().to_owned();
        member.baked = member.baked.clone().directed(&member.options, Some(member.character.rig())).blame(&path)?;
        member.source.begin(Stage::Play, &member.baked.clip.info().name).blame(&path)?;
        alone.push(member.job(format).play().blame(&path)?.motion);
    }
    let actors = Vec::from_iter(members.iter().zip(&alone).map(|(member, motion)| member.actor(motion)));
    encounter.give_up_out_of_reach(&actors);
    let (before, shifts) = (encounter.faults(&actors), encounter.shifts(&actors));
    let units_m = Vec::from_iter(actors.iter().map(|actor| actor.unit_m));
    for ((member, shifts), unit_m) in members.iter_mut().zip(shifts).zip(units_m) {
        place(member, &shifts, unit_m, encounter.is_apart()).blame(member.source.path())?;
    }

    let played = play(&members, &encounter, format, &mut report)?;
    let actors = Vec::from_iter(members.iter().zip(&played).map(|(member, played)| member.actor(&played.motion)));
    let name_of = |member: usize| names[members[member].order].clone();
    let scene = describe(&encounter, [before, encounter.faults(&actors)], name_of);
    note_misses(&scene, &members, &mut report);
    report.scene = Some(scene);

    let mut done = Vec::new();
    for ((member, played), alone) in members.iter().zip(played).zip(alone) {
        let (job, path) = (member.job(format), member.source.path());
        let mut notes = report.about(path).of_clip(&job.clip.info().name);
        let played = job.place_root(played).blame(path)?;
        let (animation, mut drafts) = finish(job, played, &member.baked.report, &mut notes).blame(path)?;
        drafts.plain = Some(alone);
        let view =
            with_views.then(|| member.character.view(path, job, animation.clone(), drafts)).transpose().blame(path)?;
        done.push((member.order, (path.to_owned(), member.character, animation), view));
    }
    done.sort_by_key(|&(order, ..)| order);
    let (members, views): (_, Vec<_>) = done.into_iter().map(|(_, member, view)| (member, view)).unzip();
    Ok(Together { members, views: among_each_other(views.into_iter().flatten().collect(), &report), report, format })
}

impl Together<'_> {
    /// A file for each figure. The first has the scene's report.
    pub fn into_files(self) -> Result<Vec<Output>, Error> {
        let files =
            self.members.into_iter().map(|(_, character, animation)| character.write(vec![animation], self.format));
        let mut files = files.collect::<Result<Vec<_>, _>>()?;
        files.first_mut().into_iter().for_each(|first| first.report.absorb(self.report.clone()));
        Ok(files)
    }

    /// One new file, with every character's skeleton and meshes, and one animation of them all.
    pub fn into_one_file(self) -> Result<Output, Error> {
        one_file::write(self)
    }
}

fn keep(Made { baked, source, options, .. }: Made, _: &mut Notes) -> Result<(BakedClip, Source, JobOptions), Cause> {
    Ok((baked, source.clone(), options.clone()))
}

fn cast<'a>(motions: &[Source], characters: &[&'a Character], report: &mut Report) -> Result<Vec<Member<'a>>, Error> {
    let mut sources = motions.to_vec();
    if let [only] = motions
        && !crate::is_manifest(only.path())
    {
        let figures = open_character(only, &mut Report::default())?.1.figures;
        sources = figures.into_iter().map(|name| only.clone().with(|own| own.source_figure = Some(name))).collect();
    }
    let (mut members, mut names) = (Vec::new(), Names::default());
    let first = motions.first().map_or("".as_ref(), Source::path);
    let fallback = characters.first().ok_or(Cause::Casting { motions: sources.len(), characters: 0 }).blame(first)?;
    for source in &sources {
        let character = characters.get(members.len()).unwrap_or(fallback);
        let recipe = Recipe { purpose: Purpose::Together, ..character.recipe() };
        let made = match crate::is_manifest(source.path()) {
            true => recipe.each_clip(source, report, keep)?,
            false => vec![recipe.only_clip(source, report, keep)?],
        };
        for (mut baked, source, options) in made {
            let (mut info, order) = (baked.clip.info().clone(), members.len());
            let figure = options.source_figure.as_ref().filter(|_| sources.len() > motions.len());
            info.name = names.unique(&figure.map_or(info.name.clone(), |figure| format!("{}_{figure}", info.name)));
            baked.clip = baked.clip.with_info(info).blame(source.path())?;
            members.push(Member {
                source,
                options,
                character: characters.get(order).unwrap_or(fallback),
                baked,
                order,
            });
        }
    }
    if members.len() < 2 {
        return Err(Error::new(first, Cause::Alone));
    }
    if characters.len() != 1 && characters.len() != members.len() {
        return Err(Error::new(first, Cause::Casting { motions: members.len(), characters: characters.len() }));
    }
    let leaves_the_scene = |Member { options, .. }: &&Member| {
        let is_moved = options.find_loop || options.from_origin || options.root_motion == RootMotion::InPlace;
        is_moved || options.speed != members[0].options.speed
    };
    match members.iter().find(leaves_the_scene) {
        Some(member) => Err(Error::new(member.source.path(), Cause::NotInScene)),
        None => Ok(members),
    }
}

/// All get the highest rate and the whole time. One that begins later or ends sooner holds its pose meanwhile.
fn on_one_clock(members: &mut [Member]) -> Result<(), Error> {
    let rates = members.iter().map(|own| own.options.fps.unwrap_or(own.baked.clip.info().rate));
    let rate = rates.max_by(|a, b| a.hertz().total_cmp(&b.hertz())).unwrap_or(FrameRate::THIRTY);
    let start_s = members.iter().map(|own| own.baked.start_s).fold(f64::MAX, f64::min);
    let lead_s = |own: &Member| (own.baked.start_s - start_s) / own.options.speed.0;
    let duration_s = members.iter().map(|own| lead_s(own) + own.baked.clip.duration_s()).fold(0.0, f64::max);
    let frames = (duration_s * rate.hertz()).round() as usize + 1;
    for member in members {
        let (clip, lead_s) = (&member.baked.clip, lead_s(member));
        if (clip.info().rate, clip.frame_count(), lead_s) != (rate, frames, 0.0) {
            member.baked.clip = clip_edit::retimed(clip, 1.0, lead_s, rate, frames).blame(member.source.path())?;
        }
        member.baked.start_s = start_s;
        member.options.fps = None;
    }
    Ok(())
}

/// The length of each source's legs. A unit that was guessed from the body is the same for all files of one scene.
fn legs_in_one_unit(members: &[Member]) -> Vec<f32> {
    /// Units that differ by less are one unit. No two that are in use are so close.
    const SAME_UNIT: f32 = 1.5;
    let unit_m = |own: &Member| own.baked.rig.description().to_model.scale.x;
    let legs = |own: &Member| {
        let ratio = unit_m(&members[0]) / unit_m(own);
        // A stored clip has no rig of its own.
        let is_stored = |own: &Member| own.baked.rig.leg_length_m() != own.baked.clip.info().leg_length_m;
        let is_same = (SAME_UNIT.recip()..SAME_UNIT).contains(&ratio) && !is_stored(own) && !is_stored(&members[0]);
        own.baked.clip.info().leg_length_m * if is_same { ratio } else { 1.0 }
    };
    members.iter().map(legs).collect()
}

/// Moves a member by its shifts. Where it meets another it must take steps of its own, and so is neither keyed nor a loop.
fn place(member: &mut Member, shifts: &[anim_math::Vec3], unit_m: f32, is_apart: bool) -> Result<(), Cause> {
    const UNSEEN_M: f32 = 1e-4;
    let clip = &mut member.baked.clip;
    if shifts.iter().any(|shift| shift.norm() > UNSEEN_M) {
        *clip = clip_edit::shifted(clip, &Vec::from_iter(shifts.iter().map(|shift| shift / unit_m)))?;
    }
    if !is_apart {
        let mut info = clip.info().clone();
        info.looping = false;
        *clip = clip.clone().unkeyed().with_info(info)?;
    }
    Ok(())
}

fn play(members: &[Member], encounter: &Encounter, format: Format, report: &mut Report) -> Result<Vec<Played>, Error> {
    let jobs = Vec::from_iter(members.iter().map(|member| member.job(format)));
    let is_one_fit = !encounter.is_apart() && members.iter().all(|member| member.options.fits_body());
    let mut all = Vec::new();
    for job in &jobs {
        let mut notes = report.about(job.source.path()).of_clip(&job.clip.info().name);
        let played = job.play().and_then(|played| job.plant_feet(played, &mut notes));
        let played = played.and_then(|played| job.furnish(played, &mut notes)).blame(job.source.path())?;
        job.source.begin(Stage::Fit, &job.clip.info().name).blame(job.source.path())?;
        all.push(if is_one_fit { played } else { job.fit_body(played, &mut notes).blame(job.source.path())? });
    }
    if !is_one_fit {
        return Ok(all);
    }
    let cast = Vec::from_iter(jobs.iter().zip(&all).map(|(job, played)| (job.for_fit(played), job.character.shape())));
    let fits = encounter.fit(&cast).blame(members[0].source.path())?;
    let finish = |((job, played), fitted): ((&Job, _), _)| {
        let mut notes = report.about(job.source.path()).of_clip(&job.clip.info().name);
        job.with_fit(played, fitted, &mut notes).blame(job.source.path())
    };
    jobs.iter().zip(all).zip(fits).map(finish).collect()
}

fn describe(
    encounter: &Encounter,
    [before, after]: [SceneFaults; 2],
    name_of: impl Fn(usize) -> String,
) -> SceneReport {
    let touches = encounter.touches().into_iter().enumerate().map(|(index, (meeting, [start_s, end_s]))| SceneTouch {
        of: name_of(meeting.members[0]),
        part: BodyPart::Hand(meeting.side).to_string(),
        partner: name_of(meeting.members[1]),
        on: meeting.part.to_string(),
        start_s,
        end_s,
        gap_before_cm: 100.0 * before.gaps_m[index],
        gap_cm: 100.0 * after.gaps_m[index],
    });
    SceneReport {
        inside_before_cm: 100.0 * before.inside.depth_m,
        inside_cm: 100.0 * after.inside.depth_m,
        inside_s: after.inside.time_s,
        touches: touches.collect(),
    }
}

fn note_misses(scene: &SceneReport, members: &[Member], report: &mut Report) {
    for Member { source, baked, character, options, .. } in members {
        let name = &baked.clip.info().name;
        let is_missed = |own: &&SceneTouch| own.of == *name && own.gap_cm > GIVEN_UP_CM * character.shape().size();
        let missed = Vec::from_iter(scene.touches.iter().filter(is_missed));
        if let Some(SceneTouch { part, partner, on, start_s, gap_cm, .. }) =
            missed.iter().max_by(|a, b| a.gap_cm.total_cmp(&b.gap_cm))
        {
            let more = if missed.len() > 1 {
                format!(", and misses {} more touches", missed.len() - 1)
            } else {
                String::new()
            };
            let why = if options.fits_body() { "" } else { ", since the body is not fitted" };
            let text = format!(
                "in {name:?} {part} can't reach {on} of {partner:?} at {start_s:.2} s, by {gap_cm:.0} cm{more}{why}"
            );
            report.about(source.path()).of_clip(name).add_at(
                baked.start_s + f64::from(*start_s),
                NoteCode::OutOfReach,
                text,
            );
        }
    }
}

fn among_each_other(mut views: Vec<View>, report: &Report) -> Vec<View> {
    let acts = Vec::from_iter(views.iter().map(|view| (view.staging.result.clone(), view.staging.before.clone())));
    for (index, view) in views.iter_mut().enumerate() {
        view.staging.partners = [&acts[..index], &acts[index + 1..]].concat();
        view.notes.clone_from(&report.notes);
    }
    views
}
