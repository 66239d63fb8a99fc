// Finding the runs of equal keys takes two passes over chunks of ITEMS keys for each work-item.
// `count_runs` counts those that start in each chunk. The host scans the counts into `earlier`, and
// reads their total, `count`. Then `write_runs` writes each run's first key. If it `has_starts`, it
// also writes the run's index there, and `len` after the last.
//
// Should the keys change in between, the counts are wrong, so every store checks its position.

#define CHUNK (GROUP * ITEMS)
#define RUNS_PARAMS \
    global KEY *firsts, global uint *starts, const uint has_starts, const uint count, \
    global const uint *earlier, global const KEY *keys, const Len len

bool differs(global const KEY *keys, const size_t i) { return ordered(keys[i]) != ordered(keys[i - 1]); }

void write_run(const size_t at, const size_t i, global KEY *firsts, global uint *starts,
               const uint has_starts, global const KEY *keys) {
    firsts[at] = keys[i];
    if (has_starts) starts[at] = i;
}
