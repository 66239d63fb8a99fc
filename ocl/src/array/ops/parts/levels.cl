// A tree over an array. Its first level has an entry for each whole block of FAN elements, the next
// for each block of those entries, and so on. The levels share one buffer, the shortest first.

// Where the level with `count` entries starts. The next is so much shorter that it ends before.
size_t level_start(const size_t count) { return count / FAN * FAN; }
