// What all kernels of the matrix product share. The host defines:
//   T       the type of the elements
//   FACTOR  that of the factors, if it is another

#ifndef FACTOR
#define FACTOR T
#endif

// Unlike in the other algorithms, a product may be fused with a sum, which is twice as fast.
#pragma OPENCL FP_CONTRACT ON

// A kernel multiplies `batches` matrices of m x k by as many of k x n. It cuts the inner axis into
// *parts* of `chunk`, and writes a row-major array of [part, batch, m, n] from `c_at` on.
//
// A row of `a` or a column of `b` is a *line*. `a_line` is the stride from one line to the next,
// and `a_k` the stride within one. The batch has three axes, of which 0 is the innermost.
#define PRODUCT_PARAMS                                                                             \
    global T *restrict all_c, global const FACTOR *restrict all_a,                                 \
        global const FACTOR *restrict all_b,                                                       \
        const Len c_at, const Len a_at, const Len b_at, const Stride a_line, const Stride a_k,     \
        const Stride b_line, const Stride b_k, const Len m, const Len n, const Len k,              \
        const Len chunk, const Len batches, const Len len0, const Stride a0, const Stride b0,      \
        const Len len1, const Stride a1, const Stride b1, const Stride a2, const Stride b2

#define EACH(i, count) UNROLL for (int i = 0; i < (count); i++)

// Takes the innermost coordinate off a row-major index. Dividing is slow, and often needless.
Len take(Len *index, const Len len) {
    const Len all = *index;
    *index = all < len ? 0 : len == 1 ? all : all / len;
    return all - *index * len;
}

// Declares the matrices `a`, `b` and `c` that have number `index` in [part, batch], and `depth`,
// the length of their inner axis.
#define SELECT_MATRICES(index)                                                                     \
    global T *c = all_c + c_at + index * m * n;                                                    \
    Len i2 = take(&index, batches);                                                                \
    const Len i0 = take(&i2, len0), i1 = take(&i2, len1), from = index * chunk;                    \
    global const FACTOR *a = all_a + (a_at + i0 * a0 + i1 * a1 + i2 * a2 + from * a_k);            \
    global const FACTOR *b = all_b + (b_at + i0 * b0 + i1 * b1 + i2 * b2 + from * b_k);            \
    const int depth = min(chunk, k - from)

// Adds up `parts` arrays of `len` elements. Each work-item takes `share` of the elements. If it
// `continues`, `c` has the sums of earlier parts.
KERNEL add_parts(global T *restrict c, global const T *restrict all, const Len c_at, const Len len,
                 const Len parts, const uint share, const uint continues) {
    const size_t end = chunk_end(GROUP * share, len);
    for (size_t i = group_id() * GROUP * share + get_local_id(0); i < end; i += GROUP) {
        T sum = continues ? c[c_at + i] : 0;
        _Pragma("unroll 16") for (Len part = 0; part < parts; part++) sum += all[part * len + i];
        c[c_at + i] = sum;
    }
}
