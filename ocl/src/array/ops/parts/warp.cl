// What NVIDIA's OpenCL C lacks, in PTX for compute capability 7.0 and later. The functions that
// work across a warp must be called by all its 32 lanes.

#define LANE ((uint)get_local_id(0) % 32)

uint ballot(const bool vote) {
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(lanes) : "r"((uint)vote));
    return lanes;
}

uint from_lane(const uint x, const uint lane) {
    uint y;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;" : "=r"(y) : "r"(x), "r"(lane));
    return y;
}

// The sum of `x` over this lane and the lower ones.
uint warp_scan(uint x) {
    UNROLL for (uint step = 1; step < 32; step *= 2) {
        __asm__ volatile("{ .reg .pred p; .reg .u32 y; shfl.sync.up.b32 y|p, %0, %1, 0, -1;"
                         "  @p add.u32 %0, %0, y; }"
                         : "+r"(x) : "r"(step));
    }
    return x;
}

void sync_warp(void) { __asm__ volatile("bar.warp.sync -1;" ::: "memory"); }

// Accesses that the whole device sees. A word carries its flag and its value together, so
// nothing else needs ordering against it.
uint observe32(global const uint *word) {
    uint x;
    __asm__ volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(x) : "l"(word) : "memory");
    return x;
}

ulong observe64(global const ulong *word) {
    ulong x;
    __asm__ volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(x) : "l"(word) : "memory");
    return x;
}

void publish32(global uint *word, const uint x) {
    __asm__ volatile("st.relaxed.gpu.global.u32 [%0], %1;" :: "l"(word), "r"(x) : "memory");
}

void publish64(global ulong *word, const ulong x) {
    __asm__ volatile("st.relaxed.gpu.global.u64 [%0], %1;" :: "l"(word), "l"(x) : "memory");
}

// Numbers work-groups in the order in which they start. A group that waits only for lower
// numbers waits only for groups that are running or done, so it can't deadlock. The last one to
// start puts the counter back to 0. The group can read its `ticket` after a SYNC.
void draw_ticket(global uint *counter, local uint *ticket) {
    if (get_local_id(0) == 0) {
        uint number;
        __asm__ volatile("atom.global.inc.u32 %0, [%1], %2;"
                         : "=r"(number) : "l"(counter), "r"((uint)get_num_groups(0) - 1) : "memory");
        *ticket = number;
    }
}

uint take_ticket(global uint *counter, local uint *ticket) {
    draw_ticket(counter, ticket);
    SYNC();
    return *ticket;
}
