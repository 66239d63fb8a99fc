// The kernels around a checked launch. The memory has `size` bytes from `block + start` on, and a
// guard zone of GUARD bytes on each side, which holds `pattern`. A work-item has one byte of each zone,
// and one word of the memory.

#define BEFORE(k) block[(int)start - 1 - (int)(k)]
#define PAST(k) block[start + size + (k)]
#define WORDS ((global uint *)(block + start))
#define SNAPSHOT ((global uchar *)snapshot)

// Fills a buffer that nothing has written, so that whatever a kernel writes there is a change.
kernel void poison(global uchar *memory, const uint size, const uint word) {
    const uint k = get_global_id(0);
    for (uint byte = 4 * k; byte < min(4 * k + 4, size); byte++) memory[byte] = word >> byte % 4 * 8;
}

// `snapshot` and `original` may be null. This memory's notes begin at `first`.
#define PARAMS global uchar *block, const uint start, const uint size, const uint pattern, \
    global uint *snapshot, global uchar *original, global uint *notes, const uint first

// Fills the zones, takes the snapshot, and clears the notes.
kernel void enter(PARAMS) {
    const uint k = get_global_id(0);
    if (k < 5) notes[first + k] = UINT_MAX;
    if (k < GUARD) BEFORE(k) = pattern, PAST(k) = pattern;
    if (snapshot && k < size / 4) snapshot[k] = WORDS[k];
    if (snapshot && k < size % 4) SNAPSHOT[size - 1 - k] = block[start + size - 1 - k];
}

// Each note is the least of its values. The plain read spares most of the atomic ones.
#define NOTE(which, value) if ((value) < notes[first + which]) atomic_min(notes + first + which, value)

// Notes the nearest and the farthest byte that changed in each zone, and the first in the memory. Only
// the changed bytes go back to the `original`, so a command that runs meanwhile loses none of its own.
kernel void leave(PARAMS) {
    const uint k = get_global_id(0);
    if (k < GUARD && BEFORE(k) != pattern) {
        NOTE(0, k);
        NOTE(1, GUARD - 1 - k);
    }
    if (k < GUARD && PAST(k) != pattern) {
        NOTE(2, k);
        NOTE(3, GUARD - 1 - k);
    }
    if (!snapshot || (k < size / 4 && snapshot[k] == WORDS[k])) return;
    for (uint byte = 4 * k; byte < min(4 * k + 4, size); byte++) {
        if (block[start + byte] == SNAPSHOT[byte]) continue;
        NOTE(4, byte);
        if (original) original[byte] = block[start + byte];
    }
}
