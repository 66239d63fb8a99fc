// How a kernel tells the host that it has failed. It must then go on, and stay inside its memory.

// The launch's note is the eight words from `note_start` on, which start as zeros.
#define REPORT_PARAMS volatile global uint *const notes, const uint note_start
#define REPORT_ARGS notes, note_start

// `check` is not 0. The first report of a launch wins.
void report(REPORT_PARAMS, const uint check, const Len a, const Len b, const Len c) {
    volatile global uint *const note = notes + note_start;
    if (atomic_cmpxchg(note, 0, check) != 0) return;
    // The high half of a 32-bit Len repeats its sign.
    note[2] = a, note[3] = (Stride)a >> 16 >> 16;
    note[4] = b, note[5] = (Stride)b >> 16 >> 16;
    note[6] = c, note[7] = (Stride)c >> 16 >> 16;
}
