// Turns an element's index into its Place: where it is in each track, such as a buffer.
//
// The elements along the innermost axis are a *run*. With a `place` in scope, BESIDE(track, k) is
// where the element lies that is k further in the same run, which costs no division.
//
// If every track has the elements side by side from its start, the whole expression is one run, and
// the host defines nothing. Otherwise it passes a Walk, and defines:
//   AXES          their number; axis 0 is the innermost
//   TRACKS(X)     X(name, kind) for each track
//   TRACKS_INDEX  if the track `index` has the row-major index
//   WIDE_WALK     if 32 bits are too few

#ifdef AXES

#ifdef WIDE_WALK
typedef Len Count;
typedef Stride Step;
#define DIVIDE(count, axis) (count / axis.len)
#else
typedef uint Count;
typedef int Step;
// Groups of one are for CPUs, where PoCL's `mul_hi` takes twenty instructions.
#if GROUP == 1 && defined(U64)
#define HIGH_HALF(a, b) (uint)((U64)(a) * (b) >> 32)
#else
#define HIGH_HALF mul_hi
#endif
#define DIVIDE(count, axis) ((HIGH_HALF(count, axis.magic) + count) >> axis.shift)
#endif

// How a track moves along a run.
enum { STILL, DENSE, STRIDED };
#define AS_KIND(name, kind) name##_kind = kind,
enum { TRACKS(AS_KIND) };
#define IS_DENSE(name) (name##_kind == DENSE)
#define STEP(name) (name##_kind == STRIDED ? walk.name.steps[0] : (Step)IS_DENSE(name))

#define AS_TRACK(name, kind) struct { Step start, steps[AXES]; } name;
typedef struct {
    Count grain;
    struct { Count len, magic, shift; } axes[AXES];
    TRACKS(AS_TRACK)
} Walk;

#define AS_STEP(name, kind) FIELD Step name;
typedef struct { TRACKS(AS_STEP) } Place;

#define START(name, kind) place.name = walk.name.start;
#define ADVANCE(name, kind) place.name += along * (axis == 0 ? STEP(name) : walk.name.steps[axis]);
INLINE Place place_of(Count rest, const Walk walk) {
    Place place;
    TRACKS(START)
    UNROLL for (uint axis = 0; axis < AXES; axis++) {
        const Count outer = axis == AXES - 1 ? 0 : DIVIDE(rest, walk.axes[axis]);
        const Step along = rest - outer * walk.axes[axis].len;
        TRACKS(ADVANCE)
        rest = outer;
    }
    return place;
}

#define WALK_PARAM , const Walk walk
#define WALK_ARG , walk
#define PLACE_OF(i) place_of(i, walk)
#define BESIDE(name, k) ((ptrdiff_t)place.name + (ptrdiff_t)(k) * STEP(name))
#define GRAIN walk.grain
#ifdef TRACKS_INDEX
#define INDEX_BESIDE(k) BESIDE(index, k)
#else
#define INDEX_BESIDE(k) 0
#endif

#else

typedef size_t Place;
#define IS_DENSE(name) true
#define WALK_PARAM
#define WALK_ARG
#define PLACE_OF(i) (i)
#define BESIDE(name, k) (place + (k))
#define GRAIN 0
#define INDEX_BESIDE(k) BESIDE(index, k)

#endif
