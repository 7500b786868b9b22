// What an engine does with Surefoot besides steering, and what it gets for its mistakes.
// `cargo xtask c` runs it in the demo's folder, and holds the joints that it prints against Rust's.

#include <surefoot.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <memory>
#include <string_view>
#include <vector>

namespace {

using Bytes = std::vector<uint8_t>;
template <typename T> using Owned = std::unique_ptr<T, void (*)(T *)>;
constexpr double tick = 1.0 / 60.0;

void require(bool holds, const char *what) {
    if (!holds) {
        std::fprintf(stderr, "%s; the last message is: %s\n", what, surefoot_message());
        std::exit(1);
    }
}

void ok(SurefootStatus status) { require(status == SUREFOOT_STATUS_OK, "a call failed"); }

void refused(SurefootStatus status, SurefootStatus expected, const char *words) {
    require(status == expected && std::string_view(surefoot_message()).find(words) != std::string_view::npos, words);
}

// Calls `make` with the arguments and a place for its handle.
template <typename T, typename Make, typename... Arguments>
Owned<T> made(void (*release)(T *), Make make, Arguments... arguments) {
    T *handle = nullptr;
    ok(make(arguments..., &handle));
    return {handle, release};
}

Bytes read(const char *path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

Owned<SurefootClip> clip(const char *path) {
    const Bytes bytes = read(path);
    return made(surefoot_clip_free, surefoot_clip_from_bytes, bytes.data(), bytes.size());
}

size_t joint_count(const SurefootRig *rig) {
    SurefootRigInfo info{sizeof info};
    ok(surefoot_rig_info(rig, &info));
    return info.joint_count;
}

// An engine has these arrays already. Here they come from a file.
Owned<SurefootRig> rig_from_arrays() {
    const Bytes bytes = read("stout.glb");
    const auto loaded = made(surefoot_rig_free, surefoot_rig_from_bytes, bytes.data(), bytes.size(), nullptr);
    std::vector<const char *> names;
    std::vector<int32_t> parents;
    std::vector<SurefootTransform> rest;
    for (size_t index = 0; index < joint_count(loaded.get()); index++) {
        SurefootJointInfo joint{sizeof joint};
        ok(surefoot_rig_joint(loaded.get(), index, &joint));
        names.push_back(joint.name);
        parents.push_back(joint.parent);
        rest.push_back(joint.rest);
    }
    const SurefootSkeleton skeleton{sizeof skeleton, names.size(), names.data(), parents.data(), rest.data(), 1, {0, 1, 0}};
    return made(surefoot_rig_free, surefoot_rig_from_joints, &skeleton);
}

void print(const char *title, const std::vector<SurefootMatrix> &matrices) {
    std::printf("%s\n", title);
    for (const SurefootMatrix &joint : matrices) {
        std::printf("  %.9g %.9g %.9g\n", joint.values[12], joint.values[13], joint.values[14]);
    }
}

void play_layers(const SurefootRig *rig) {
    const auto idle = clip("idle.muscle"), walk = clip("walk.muscle"), run = clip("run.muscle");
    const auto animator = made(surefoot_animator_free, surefoot_animator_new, rig, nullptr);
    const SurefootClip *clips[] = {idle.get(), walk.get(), run.get()};
    uint32_t gaits, arms, gaze;
    ok(surefoot_animator_add_blend(animator.get(), clips, nullptr, 3, nullptr, &gaits));
    ok(surefoot_animator_set_blend(animator.get(), gaits, 1, 0));

    SurefootSkillOptions above{sizeof above};
    ok(surefoot_animator_add_layer(animator.get(), &above.layer));
    SurefootSkillOptions on_arms = above;
    on_arms.mask = SUREFOOT_MASK_LEFT_ARM | SUREFOOT_MASK_RIGHT_ARM;
    SurefootClipOptions looping{sizeof looping};
    looping.loops = true;
    ok(surefoot_animator_add_clip(animator.get(), run.get(), &looping, &on_arms, &arms));
    ok(surefoot_animator_add_gaze(animator.get(), {5, 2, 9}, &above, &gaze));
    for (uint32_t skill : {gaits, arms, gaze}) ok(surefoot_animator_play(animator.get(), skill));

    // The second half is played by a saved copy, as after a rollback.
    for (int count = 0; count < 60; count++) ok(surefoot_animator_update(animator.get(), tick, nullptr));
    const auto saved = made(surefoot_animator_free, surefoot_animator_clone, animator.get());
    for (int count = 0; count < 60; count++) ok(surefoot_animator_update(saved.get(), tick, nullptr));
    std::vector<SurefootMatrix> matrices(joint_count(rig));
    ok(surefoot_animator_matrices(saved.get(), matrices.data(), matrices.size()));
    print("a character", matrices);

    SurefootState state{sizeof state};
    ok(surefoot_animator_state(saved.get(), &state));
    require(std::abs(state.root_motion.position.z / tick - 1) < 0.2, "the root does not go at the blend's speed");
    std::vector<SurefootTransform> pose(matrices.size());
    ok(surefoot_animator_local_pose(saved.get(), pose.data(), pose.size()));
    int32_t hips;
    ok(surefoot_rig_find_bone(rig, "Hips", &hips));
    const auto at = static_cast<size_t>(hips);
    require(std::abs(pose[at].translation.y - matrices[at].values[13]) < 1e-5, "the two forms of a pose differ");

    refused(surefoot_animator_local_pose(saved.get(), pose.data(), 3), SUREFOOT_STATUS_SHORT_BUFFER, "room for 3");
    refused(surefoot_animator_matrices(saved.get(), nullptr, 99), SUREFOOT_STATUS_NULL_POINTER, "`matrices`");
    refused(surefoot_animator_set_blend(saved.get(), gaze, 0, 0), SUREFOOT_STATUS_BAD_ARGUMENT, "no blend");
    refused(surefoot_animator_look_at(saved.get(), gaze, {NAN, 0, 0}), SUREFOOT_STATUS_BAD_ARGUMENT, "not finite");
    ok(surefoot_animator_remove(saved.get(), gaze));
    refused(surefoot_animator_play(saved.get(), gaze), SUREFOOT_STATUS_BAD_ARGUMENT, "no skill");
}

void play_graph(const SurefootRig *rig) {
    const Bytes packed = read("hero.graph");
    const auto graph = made(surefoot_graph_free, surefoot_graph_from_bytes, packed.data(), packed.size());
    const auto hero = made(surefoot_animator_free, surefoot_animator_new, rig, nullptr);
    uint32_t skill;
    ok(surefoot_animator_play_graph(hero.get(), graph.get(), &skill));
    const SurefootWish wish{sizeof wish, {0, 0, 1}};
    ok(surefoot_animator_steer(hero.get(), skill, &wish));
    ok(surefoot_animator_set_point(hero.get(), "target", {1, 2, 9}));
    ok(surefoot_animator_set_flag(hero.get(), "roll", true));
    refused(surefoot_animator_set_number(hero.get(), "roll", 2), SUREFOOT_STATUS_BAD_ARGUMENT, "is a trigger");
    for (int count = 0; count < 120; count++) ok(surefoot_animator_update(hero.get(), tick, nullptr));

    char line[200];
    SurefootState state{sizeof state};
    ok(surefoot_animator_describe(hero.get(), line, sizeof line));
    ok(surefoot_animator_state(hero.get(), &state));
    require(std::string_view(line).find("at end") != std::string_view::npos && state.place.position.z > 1.5f, "the roll is over");
    ok(surefoot_animator_teleport(hero.get(), {}));
}

void play_crowd(const SurefootRig *rig) {
    const auto walk = clip("walk.muscle"), run = clip("run.muscle");
    const Bytes set = read("mannequin.moves");
    const auto moves = made(surefoot_moves_free, surefoot_moves_from_bytes, set.data(), set.size());
    const auto crowd = made(surefoot_crowd_free, surefoot_crowd_new, rig, nullptr);
    const SurefootClip *clips[] = {walk.get(), run.get()};
    uint64_t runner, steered;
    ok(surefoot_crowd_join_steered(crowd.get(), moves.get(), {}, &steered));
    ok(surefoot_crowd_join(crowd.get(), clips, 2, 0.25f, {{1, 0, 0}, 0.5f}, &runner));
    ok(surefoot_crowd_fade_to(crowd.get(), runner, 1, 0.5f));
    const SurefootWish wish{sizeof wish, {0.8f, 0, 0}};
    ok(surefoot_crowd_steer(crowd.get(), steered, &wish));

    SurefootState state{sizeof state};
    int left_steps = 0;
    for (int count = 0; count < 120; count++) {
        ok(surefoot_crowd_update(crowd.get(), tick, nullptr));
        ok(surefoot_crowd_state(crowd.get(), steered, &state));
        for (size_t index = 0; index < state.event_count; index++) {
            SurefootEvent event{sizeof event};
            ok(surefoot_crowd_event(crowd.get(), steered, index, &event));
            left_steps += std::string_view(event.name, event.name_length) == "LeftFootstep";
        }
    }
    require(state.place.position.x > 0.5 && left_steps > 0, "the steered member went nowhere");
    ok(surefoot_crowd_leave(crowd.get(), steered));
    refused(surefoot_crowd_state(crowd.get(), steered, &state), SUREFOOT_STATUS_BAD_ARGUMENT, "no member");
    std::vector<SurefootMatrix> matrices(joint_count(rig));
    ok(surefoot_crowd_matrices(crowd.get(), runner, matrices.data(), matrices.size()));
    print("a member of a crowd", matrices);
}

// An animation drags a planted foot along the floor.
void lock_a_foot() {
    const auto lock = made(surefoot_lock_free, surefoot_lock_new, 0.0f, 0.0f);
    for (int count = 0; count < 30; count++) {
        const auto at = [&](float y, float z) { return SurefootVec3{0.1f, y, z + 0.004f * static_cast<float>(count)}; };
        const SurefootLeg leg{at(0.88f, 0), at(0.48f, 0.12f), at(0.08f, 0), at(0.02f, 0.14f), at(0.02f, 0.2f), {1, 0, 0}};
        SurefootHold hold{sizeof hold};
        SurefootSolvedLeg solved{sizeof solved};
        ok(surefoot_lock_update(lock.get(), tick, leg.toe, true, nullptr, &hold));
        ok(surefoot_solve_leg(&leg, hold.toe, &hold.ground, &solved));
        require(hold.is_locked && std::abs(solved.leg.toe.z - 0.14f) < 1e-3, "the toe slides");
    }
}

Bytes bytes_of(const Owned<SurefootResult> &result) {
    SurefootResultInfo info{sizeof info};
    ok(surefoot_result_info(result.get(), &info));
    require(std::string_view(info.report).find("\"notes\"") != std::string_view::npos, "there is no report");
    return {info.bytes, info.bytes + info.byte_count};
}

void retarget() {
    const Bytes walk = read("walk.bvh"), stout = read("stout.glb");
    const SurefootFile motion{sizeof motion, walk.data(), walk.size(), "walk.bvh"};
    const SurefootFile character{sizeof character, stout.data(), stout.size()};
    const auto result = made(surefoot_result_free, surefoot_retarget, &motion, &character, nullptr);
    require(bytes_of(result) == read("stout_planted.glb"), "the result is not the command's");
    const auto baked = made(surefoot_result_free, surefoot_bake, &motion, nullptr);
    require(bytes_of(baked) == read("walk.muscle"), "the clip is not the command's");

    // A program that was built against an older header has shorter structs, which end where its memory does.
    struct Older {
        size_t size;
        const char *format;
    };
    const auto older = std::make_unique<Older>(Older{sizeof(Older), "obj"});
    const auto *options = reinterpret_cast<const SurefootJobOptions *>(older.get());
    SurefootResult *none;
    refused(surefoot_retarget(&motion, &character, options, &none), SUREFOOT_STATUS_BAD_ARGUMENT, "one of \"glb\"");
    const SurefootFile torn{sizeof torn, stout.data(), 1000, "torn.glb"}, unsized{};
    refused(surefoot_retarget(&motion, &torn, nullptr, &none), SUREFOOT_STATUS_BAD_DATA, "torn.glb: ");
    refused(surefoot_retarget(&motion, &unsized, nullptr, &none), SUREFOOT_STATUS_BAD_ARGUMENT, "sizeof");
    refused(surefoot_retarget(nullptr, &character, nullptr, &none), SUREFOOT_STATUS_NULL_POINTER, "`motion`");
    require(none == nullptr, "a failure left a handle");
}

void make_mistakes() {
    Bytes walk = read("walk.muscle");
    SurefootClip *clip;
    SurefootMoves *moves;
    SurefootRig *rig;
    refused(surefoot_clip_from_bytes(walk.data(), 100, &clip), SUREFOOT_STATUS_BAD_DATA, "cut off");
    refused(surefoot_moves_from_bytes(walk.data(), walk.size(), &moves), SUREFOOT_STATUS_BAD_DATA, "set of moves");
    refused(surefoot_clip_from_bytes(walk.data(), walk.size(), nullptr), SUREFOOT_STATUS_NULL_POINTER, "`clip`");
    refused(surefoot_clip_from_bytes(nullptr, 9, &clip), SUREFOOT_STATUS_NULL_POINTER, "`bytes`");
    refused(surefoot_animator_update(nullptr, tick, nullptr), SUREFOOT_STATUS_NULL_POINTER, "`animator`");
    walk[500] ^= 1;
    refused(surefoot_clip_from_bytes(walk.data(), walk.size(), &clip), SUREFOOT_STATUS_BAD_DATA, "checksum");

    const char *name = "tail";
    const int32_t parent = -1;
    const SurefootTransform rest{{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const SurefootSkeleton lone{sizeof lone, 1, &name, &parent, &rest};
    refused(surefoot_rig_from_joints(&lone, &rig), SUREFOOT_STATUS_BAD_DATA, "humanoid");
    surefoot_rig_free(rig);
}

} // namespace

int main() {
    const auto rig = rig_from_arrays();
    play_layers(rig.get());
    play_graph(rig.get());
    play_crowd(rig.get());
    lock_a_foot();
    retarget();
    make_mistakes();
}
