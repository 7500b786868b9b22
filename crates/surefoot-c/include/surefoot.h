// Surefoot: any humanoid motion on any humanoid character, with the feet planted.
// This file is made by `cargo xtask header`. docs/guides/c.md has a whole program.
//
// Space      Right-handed with +Y up, in metres, seconds and radians. A heading is about +Y from +Z.
// Failure    A call that can fail returns a status, and then has made nothing. surefoot_message() says why. A null
//            pointer is a failure, unless its call says that it may be null.
// Ownership  What a call makes is yours, until you give it to its own _free, which takes null too. No call keeps a
//            pointer that it was given, so bytes, rigs, clips and sets may be freed while what was made of them lives.
// Threads    Calls may run at once on any threads, unless they share a handle that one of them takes without const.
// Structs    One that begins with `size` may grow. Zero it and set that to its sizeof. Any zero field is a default.
// Memory     Updates, and the calls that steer, play and read a pose or events, allocate nothing when they succeed.

#ifndef SUREFOOT_H
#define SUREFOOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SUREFOOT_MASK_UPPER_BODY 1

#define SUREFOOT_MASK_LOWER_BODY (1 << 1)

#define SUREFOOT_MASK_ROOT (1 << 2)

#define SUREFOOT_MASK_SPINE (1 << 3)

#define SUREFOOT_MASK_HEAD (1 << 4)

#define SUREFOOT_MASK_LEFT_ARM (1 << 5)

#define SUREFOOT_MASK_RIGHT_ARM (1 << 6)

#define SUREFOOT_MASK_LEFT_FINGERS (1 << 7)

#define SUREFOOT_MASK_RIGHT_FINGERS (1 << 8)

#define SUREFOOT_MASK_LEFT_LEG (1 << 9)

#define SUREFOOT_MASK_RIGHT_LEG (1 << 10)

// How a call went.
enum SurefootStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  SUREFOOT_STATUS_OK = 0,
  SUREFOOT_STATUS_NULL_POINTER = 1,
  // An array has less room than what is to be written.
  SUREFOOT_STATUS_SHORT_BUFFER = 2,
  // A number, a name or an id means nothing here.
  SUREFOOT_STATUS_BAD_ARGUMENT = 3,
  // A file or a skeleton is damaged, or can't be used.
  SUREFOOT_STATUS_BAD_DATA = 4,
  // A fault in Surefoot. Free the handles that the call took without const, and use them no more.
  SUREFOOT_STATUS_PANIC = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SurefootStatus SurefootStatus;
#else
typedef int32_t SurefootStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event is. Later releases may add kinds.
enum SurefootEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // One of a clip's own.
  SUREFOOT_EVENT_KIND_NAMED = 0,
  SUREFOOT_EVENT_KIND_LEFT_FOOTSTEP = 1,
  SUREFOOT_EVENT_KIND_RIGHT_FOOTSTEP = 2,
  // A clip that doesn't loop came to its end.
  SUREFOOT_EVENT_KIND_ENDED = 3,
  // No ground is in reach. The character keeps its height until it is placed.
  SUREFOOT_EVENT_KIND_AIRBORNE = 4,
  SUREFOOT_EVENT_KIND_LANDED = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SurefootEventKind SurefootEventKind;
#else
typedef int32_t SurefootEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One character, with layers of skills.
typedef struct SurefootAnimator SurefootAnimator;

// A motion that plays on any rig.
typedef struct SurefootClip SurefootClip;

// Characters that share a rig, and cost far less than as many animators. They have no layers.
typedef struct SurefootCrowd SurefootCrowd;

// A state graph with its clips, which plays on any rig.
typedef struct SurefootGraph SurefootGraph;

// Holds one foot still while it is planted.
typedef struct SurefootLock SurefootLock;

// A set of moves, which steers any rig.
typedef struct SurefootMoves SurefootMoves;

// A finished file, and its report.
typedef struct SurefootResult SurefootResult;

// A humanoid skeleton, with which joint is which bone.
typedef struct SurefootRig SurefootRig;

typedef struct SurefootVec3 {
  float x;
  float y;
  float z;
} SurefootVec3;

typedef struct SurefootQuat {
  float x;
  float y;
  float z;
  float w;
} SurefootQuat;

// Scale first, then rotation, then translation.
typedef struct SurefootTransform {
  struct SurefootVec3 translation;
  struct SurefootQuat rotation;
  struct SurefootVec3 scale;
} SurefootTransform;

// An engine's own skeleton, as it was modelled. It is right-handed, and may have any unit.
typedef struct SurefootSkeleton {
  size_t size;
  size_t joint_count;
  const char *const *names;
  // Each comes before its children. A joint at the top has -1.
  const int32_t *parents;
  // Each in its parent's space.
  const struct SurefootTransform *rest_pose;
  // By default it is found from the skeleton's height.
  float metres_per_unit;
  // By default it is found from the skeleton's shape.
  struct SurefootVec3 up;
  // The text of a rig file that corrects what would be found, or null.
  const char *rig_file;
} SurefootSkeleton;

typedef struct SurefootRigInfo {
  size_t size;
  size_t joint_count;
  // Takes a local pose to metres, with +Y up and facing +Z.
  struct SurefootTransform to_model;
  // What was guessed in finding the rig, a line each. It lasts as long as the rig.
  const char *notes;
} SurefootRigInfo;

typedef struct SurefootJointInfo {
  size_t size;
  // It lasts as long as the rig.
  const char *name;
  // -1 at the top.
  int32_t parent;
  struct SurefootTransform rest;
} SurefootJointInfo;

typedef struct SurefootClipInfo {
  size_t size;
  double duration;
  // Its mean velocity on that rig, in the character's own heading.
  struct SurefootVec3 velocity;
  float turn_rate;
} SurefootClipInfo;

typedef struct SurefootCharacterOptions {
  size_t size;
  // Root motion is only reported, and the game places the character before each update.
  bool is_moved_by_game;
  // The feet are left as they are blended.
  bool has_free_feet;
  // It is never read.
  uint8_t padding[6];
} SurefootCharacterOptions;

// An upright place, or a step from one.
typedef struct SurefootPlace {
  struct SurefootVec3 position;
  float heading;
} SurefootPlace;

// The ground at one point.
typedef struct SurefootSurface {
  float height;
  struct SurefootVec3 normal;
  // Of that spot, on a platform.
  struct SurefootVec3 velocity;
} SurefootSurface;

// The ground of one update.
typedef struct SurefootGround {
  size_t size;
  // Finds the ground at or a little above `point`, or returns false. `found` comes as a still, level floor. It is
  // called at most 8 times for each character, on the caller's thread, and must not throw or use what is updated.
  bool (*under)(void *context, struct SurefootVec3 point, struct SurefootSurface *found);
  void *context;
  // Without `under`, the ground is a level floor at this height, which costs less.
  float level_height;
  // It is never read.
  uint8_t padding[4];
} SurefootGround;

// How a character stands after an update.
typedef struct SurefootState {
  size_t size;
  // Of its root, in the world. Poses are relative to it.
  struct SurefootPlace place;
  // How its clips moved the root, in its own heading before the update.
  struct SurefootPlace root_motion;
  size_t event_count;
} SurefootState;

// Something that happened in the last update.
typedef struct SurefootEvent {
  size_t size;
  SurefootEventKind kind;
  // Of a footstep's toes, in the world.
  struct SurefootVec3 position;
  // UTF-8 with no zero after it. It lasts until its character is next changed.
  const char *name;
  size_t name_length;
} SurefootEvent;

// Column by column, so the translation is at 12, 13 and 14.
typedef struct SurefootMatrix {
  float values[16];
} SurefootMatrix;

// Where a steered character should go.
typedef struct SurefootWish {
  size_t size;
  // In the world.
  struct SurefootVec3 velocity;
  // Without a facing, it faces the way that it goes.
  bool has_facing;
  float facing;
  // With a controller, the game leads, and the character is held near that place.
  bool has_controller;
  struct SurefootPlace controller;
  // How eagerly it answers: 0.27 s by default, and less is more eager.
  float half_life;
  // It is never read.
  uint8_t padding[4];
} SurefootWish;

// Where a lock wants its foot.
typedef struct SurefootHold {
  size_t size;
  struct SurefootVec3 toe;
  bool is_locked;
  bool has_ground;
  struct SurefootSurface ground;
  // It is never read.
  uint8_t padding[4];
} SurefootHold;

// A leg as it is animated, in any one space.
typedef struct SurefootLeg {
  struct SurefootVec3 hip;
  struct SurefootVec3 knee;
  struct SurefootVec3 ankle;
  struct SurefootVec3 toe;
  struct SurefootVec3 toe_end;
  // The knee's axis, which is +X for a character that faces +Z.
  struct SurefootVec3 hinge;
} SurefootLeg;

typedef struct SurefootSolvedLeg {
  size_t size;
  struct SurefootLeg leg;
  // For the thigh, the shin, the foot and the toes. Put each before that bone's rotation in the same space.
  struct SurefootQuat turns[4];
  bool has_reached;
} SurefootSolvedLeg;

// A file in memory, of any format that Surefoot reads.
typedef struct SurefootFile {
  size_t size;
  const uint8_t *bytes;
  size_t byte_count;
  // What messages and its animation call it, or null.
  const char *name;
  // The one animation to take, or null for all.
  const char *animation;
  // The text of a rig file, or null.
  const char *rig_file;
  // The text of a label file, or null.
  const char *contacts;
} SurefootFile;

// The command's options of the same names. Each job reads those that concern it.
typedef struct SurefootJobOptions {
  size_t size;
  // "glb" by default, or "gltf", "vrm", "vrma", "bvh" or "fbx".
  const char *format;
  // "clean" by default, or "lock", "goals" or "off".
  const char *feet;
  // "fit" or "off". By default it is fitted if the feet are cleaned.
  const char *body;
  // "hips" by default, or "root" or "in-place".
  const char *root_motion;
  float fps;
  float start;
  float end;
  bool find_loop;
  bool mirror;
  bool from_origin;
  // Any of the command's options as JSON, such as {"steady": "off", "reduce": 1}, or null. They overrule the above.
  const char *json;
  // It is called before each stage of each clip, or is null. Returning false cancels the job.
  bool (*progress)(void *context, const char *clip);
  void *context;
} SurefootJobOptions;

// Both last as long as their result.
typedef struct SurefootResultInfo {
  size_t size;
  const uint8_t *bytes;
  size_t byte_count;
  // The JSON that the command's `--json` prints. Its "notes" say what was guessed or dropped.
  const char *report;
} SurefootResultInfo;

// How a clip is played. By default it plays once, and holds its end.
typedef struct SurefootClipOptions {
  size_t size;
  // 1 by default. A negative one is reverse.
  float speed;
  // Where in the clip it starts.
  float start;
  bool loops;
  // It fades out at its end.
  bool stops_itself;
  bool is_mirrored;
  // Its difference from its first frame is added to what lies beneath.
  bool is_additive;
  // It is never read.
  uint8_t padding[4];
} SurefootClipOptions;

// Where a skill lies, and how it comes and goes. On a layer, the newest skill wins.
typedef struct SurefootSkillOptions {
  size_t size;
  uint32_t layer;
  // Any of SUREFOOT_MASK_*. By default it is the whole body.
  uint32_t mask;
  // In seconds, and 0.2 by default. A negative one is at once.
  float fade_in;
  float fade_out;
  // In place of a fade, the difference from the pose before dies away.
  bool inertializes;
  // It doesn't freeze as it fades out.
  bool plays_on;
  // It is never read.
  uint8_t padding[6];
} SurefootSkillOptions;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Finds the rig of an engine's skeleton. Poses are in the order of its joints.
SurefootStatus surefoot_rig_from_joints(const struct SurefootSkeleton *skeleton, struct SurefootRig **rig);

SurefootStatus surefoot_rig_info(const struct SurefootRig *rig, struct SurefootRigInfo *info);

SurefootStatus surefoot_rig_joint(const struct SurefootRig *rig, size_t joint, struct SurefootJointInfo *info);

// The joint of a bone such as "LeftHand", or -1 if the rig lacks that bone.
SurefootStatus surefoot_rig_find_bone(const struct SurefootRig *rig, const char *bone, int32_t *joint);

void surefoot_rig_free(struct SurefootRig *rig);

// Loads a `.muscle` file.
SurefootStatus surefoot_clip_from_bytes(const uint8_t *bytes, size_t byte_count, struct SurefootClip **clip);

SurefootStatus surefoot_clip_info(const struct SurefootClip *clip,
                                  const struct SurefootRig *rig,
                                  struct SurefootClipInfo *info);

void surefoot_clip_free(struct SurefootClip *clip);

// Loads a `.moves` file.
SurefootStatus surefoot_moves_from_bytes(const uint8_t *bytes, size_t byte_count, struct SurefootMoves **moves);

void surefoot_moves_free(struct SurefootMoves *moves);

// Why the last call that failed on this thread did so, in UTF-8. It lasts until the next one fails.
const char *surefoot_message(void);

// The library's version, such as "0.1.0".
const char *surefoot_version(void);

// A character at rest at the origin, with the layer 0. `options` may be null.
SurefootStatus surefoot_animator_new(const struct SurefootRig *rig,
                                     const struct SurefootCharacterOptions *options,
                                     struct SurefootAnimator **animator);

// A copy of its whole state, with the same ids. To roll back, go on with the copy.
SurefootStatus surefoot_animator_clone(const struct SurefootAnimator *animator, struct SurefootAnimator **copy);

void surefoot_animator_free(struct SurefootAnimator *animator);

// Puts its root somewhere. Planted feet stay, unless it is a teleport.
SurefootStatus surefoot_animator_set_place(struct SurefootAnimator *animator, struct SurefootPlace place);

// The same for a cut or a respawn, however near: the feet come along.
SurefootStatus surefoot_animator_teleport(struct SurefootAnimator *animator, struct SurefootPlace place);

// Runs one tick. A null `ground` is a level floor at zero.
SurefootStatus surefoot_animator_update(struct SurefootAnimator *animator,
                                        double seconds,
                                        const struct SurefootGround *ground);

SurefootStatus surefoot_animator_state(const struct SurefootAnimator *animator, struct SurefootState *state);

// One of the events that its state counts.
SurefootStatus surefoot_animator_event(const struct SurefootAnimator *animator,
                                       size_t index,
                                       struct SurefootEvent *event);

// Writes each joint's transform in its parent's space, in the skeleton's own units and axes.
SurefootStatus surefoot_animator_local_pose(struct SurefootAnimator *animator,
                                            struct SurefootTransform *joints,
                                            size_t joint_count);

// Writes each joint's matrix relative to the root, in metres. To skin, multiply it by the joint's inverse bind matrix.
SurefootStatus surefoot_animator_matrices(const struct SurefootAnimator *animator,
                                          struct SurefootMatrix *matrices,
                                          size_t joint_count);

// An empty crowd. `options` may be null.
SurefootStatus surefoot_crowd_new(const struct SurefootRig *rig,
                                  const struct SurefootCharacterOptions *options,
                                  struct SurefootCrowd **crowd);

void surefoot_crowd_free(struct SurefootCrowd *crowd);

// Adds a member that loops these clips in step, from `start` seconds into them. At first only the first one shows.
SurefootStatus surefoot_crowd_join(struct SurefootCrowd *crowd,
                                   const struct SurefootClip *const *clips,
                                   size_t clip_count,
                                   float start,
                                   struct SurefootPlace place,
                                   uint64_t *member);

// Adds a member that is steered. It stands until it is given a desired velocity.
SurefootStatus surefoot_crowd_join_steered(struct SurefootCrowd *crowd,
                                           const struct SurefootMoves *moves,
                                           struct SurefootPlace place,
                                           uint64_t *member);

// Takes a member out. Its id is not used again.
SurefootStatus surefoot_crowd_leave(struct SurefootCrowd *crowd, uint64_t member);

// Fades a member to one of the clips that it joined with.
SurefootStatus surefoot_crowd_fade_to(struct SurefootCrowd *crowd, uint64_t member, size_t clip, float seconds);

// The desired velocity holds until the next.
SurefootStatus surefoot_crowd_steer(struct SurefootCrowd *crowd, uint64_t member, const struct SurefootWish *wish);

SurefootStatus surefoot_crowd_set_place(struct SurefootCrowd *crowd, uint64_t member, struct SurefootPlace place);

// Runs one tick of every member. A null `ground` is a level floor at zero.
SurefootStatus surefoot_crowd_update(struct SurefootCrowd *crowd, double seconds, const struct SurefootGround *ground);

SurefootStatus surefoot_crowd_state(const struct SurefootCrowd *crowd, uint64_t member, struct SurefootState *state);

// One of the events that a member's state counts.
SurefootStatus surefoot_crowd_event(const struct SurefootCrowd *crowd,
                                    uint64_t member,
                                    size_t index,
                                    struct SurefootEvent *event);

// Writes each joint's matrix relative to a member's root, in metres.
SurefootStatus surefoot_crowd_matrices(const struct SurefootCrowd *crowd,
                                       uint64_t member,
                                       struct SurefootMatrix *matrices,
                                       size_t joint_count);

// For a leg of this length from hip to ankle, whose toe joint stands so high. Zero is an adult's.
SurefootStatus surefoot_lock_new(float leg_length, float toe_height, struct SurefootLock **lock);

// Turns the animated toe joint, in the world, into a target for the leg. A null `ground` is a level floor at zero.
SurefootStatus surefoot_lock_update(struct SurefootLock *lock,
                                    double seconds,
                                    struct SurefootVec3 toe,
                                    bool is_planted,
                                    const struct SurefootGround *ground,
                                    struct SurefootHold *hold);

void surefoot_lock_free(struct SurefootLock *lock);

// Brings a leg's toe joint to `target`. With a `ground`, which may be null, the foot is tilted to it and kept above it.
SurefootStatus surefoot_solve_leg(const struct SurefootLeg *leg,
                                  struct SurefootVec3 target,
                                  const struct SurefootSurface *ground,
                                  struct SurefootSolvedLeg *solved);

// Loads a `.graph` file.
SurefootStatus surefoot_graph_from_bytes(const uint8_t *bytes, size_t byte_count, struct SurefootGraph **graph);

void surefoot_graph_free(struct SurefootGraph *graph);

// Starts a graph, as a skill that is steered like any other. If it has one already, the new one takes its place as it
// runs, in the same states and with the same parameters.
SurefootStatus surefoot_animator_play_graph(struct SurefootAnimator *animator,
                                            const struct SurefootGraph *graph,
                                            uint32_t *skill);

// Sets a flag of its graph. For a trigger, true is a request, and false drops those that wait.
SurefootStatus surefoot_animator_set_flag(struct SurefootAnimator *animator, const char *name, bool flag);

SurefootStatus surefoot_animator_set_number(struct SurefootAnimator *animator, const char *name, float number);

SurefootStatus surefoot_animator_set_point(struct SurefootAnimator *animator,
                                           const char *name,
                                           struct SurefootVec3 point);

// Writes its graph's active states and why the last transition was taken, as a line of text. It allocates, and is for
// debugging.
SurefootStatus surefoot_animator_describe(const struct SurefootAnimator *animator, char *line, size_t byte_count);

// Finds the rig of a GLB, VRM, FBX or BVH file. `rig_file` is the text of one, or null.
SurefootStatus surefoot_rig_from_bytes(const uint8_t *bytes,
                                       size_t byte_count,
                                       const char *rig_file,
                                       struct SurefootRig **rig);

// Puts a motion on a character. `options` may be null.
SurefootStatus surefoot_retarget(const struct SurefootFile *motion,
                                 const struct SurefootFile *character,
                                 const struct SurefootJobOptions *options,
                                 struct SurefootResult **result);

// Turns a motion into the bytes of a `.muscle` clip. `options` may be null.
SurefootStatus surefoot_bake(const struct SurefootFile *motion,
                             const struct SurefootJobOptions *options,
                             struct SurefootResult **result);

SurefootStatus surefoot_result_info(const struct SurefootResult *result, struct SurefootResultInfo *info);

void surefoot_result_free(struct SurefootResult *result);

// Adds a layer over the others.
SurefootStatus surefoot_animator_add_layer(struct SurefootAnimator *animator, uint32_t *layer);

// Adds a skill that plays a clip. As in the next three calls, it is idle until it is played, and options may be null.
SurefootStatus surefoot_animator_add_clip(struct SurefootAnimator *animator,
                                          const struct SurefootClip *clip,
                                          const struct SurefootClipOptions *playing,
                                          const struct SurefootSkillOptions *options,
                                          uint32_t *skill);

// Adds a skill that blends loops in step. `points` has an x and a y for each clip. If it is null, each clip's x is its
// speed on this character.
SurefootStatus surefoot_animator_add_blend(struct SurefootAnimator *animator,
                                           const struct SurefootClip *const *clips,
                                           const float *points,
                                           size_t clip_count,
                                           const struct SurefootSkillOptions *options,
                                           uint32_t *skill);

// Adds a skill that takes the character where it is steered.
SurefootStatus surefoot_animator_add_steering(struct SurefootAnimator *animator,
                                              const struct SurefootMoves *moves,
                                              const struct SurefootSkillOptions *options,
                                              uint32_t *skill);

// Adds a skill that looks at a point in the world.
SurefootStatus surefoot_animator_add_gaze(struct SurefootAnimator *animator,
                                          struct SurefootVec3 target,
                                          const struct SurefootSkillOptions *options,
                                          uint32_t *skill);

// Starts a skill from its beginning, at the next update.
SurefootStatus surefoot_animator_play(struct SurefootAnimator *animator, uint32_t skill);

// Fades a skill out.
SurefootStatus surefoot_animator_stop(struct SurefootAnimator *animator, uint32_t skill);

// Takes a skill out at once. Its id is not used again.
SurefootStatus surefoot_animator_remove(struct SurefootAnimator *animator, uint32_t skill);

// Changes how fast a clip plays. Here 0 pauses it.
SurefootStatus surefoot_animator_set_speed(struct SurefootAnimator *animator, uint32_t skill, float speed);

// Moves a blend's point.
SurefootStatus surefoot_animator_set_blend(struct SurefootAnimator *animator, uint32_t skill, float x, float y);

// The desired velocity holds until the next.
SurefootStatus surefoot_animator_steer(struct SurefootAnimator *animator,
                                       uint32_t skill,
                                       const struct SurefootWish *wish);

// Moves a gaze's point.
SurefootStatus surefoot_animator_look_at(struct SurefootAnimator *animator, uint32_t skill, struct SurefootVec3 target);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SUREFOOT_H */
