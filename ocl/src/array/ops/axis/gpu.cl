// A *team* of `1 << share` work-items shares the terms of a *column*: of one result, or unless the
// terms lie ALONG memory, of a pack of neighbouring results. Neighbouring work-items read
// neighbouring packs either way.

#ifdef ALONG
#define LANES 1
#define TERMS PACK
#else
#define LANES PACK
#define TERMS 1
#endif
#define EACH_RESULT UNROLL for (uint lane = 0; lane < LANES; lane++)

// Dividing is slow, and often needless.
INLINE Len quotient(const Len x, const Len y) { return y == 1 ? x : x < y ? 0 : x / y; }

// Sets `parts` to what the terms of one turn come to, for each result.
INLINE void combine_packs(Partial parts[LANES], T terms[ROWS][PACK], const Packs *packs) {
#ifdef MOMENTS
    uint count = 0;
    EACH_ROW count += min(packs->counts[row], (uint)TERMS);
    EACH_RESULT parts[lane] = (Partial){count, terms[0][lane], 0, 0};
#define EACH_TERM EACH_ROW EACH_LANE if (lane / LANES < packs->counts[row])
    EACH_TERM parts[lane % LANES].offset += terms[row][lane] -= parts[lane % LANES].base;
    EACH_RESULT parts[lane].offset *= one_over(count);
    EACH_TERM {
        const T distance = terms[row][lane] - parts[lane % LANES].offset;
        parts[lane % LANES].squares += distance * distance;
    }
#else
    EACH_RESULT parts[lane] = IDENTITY;
    EACH_ROW EACH_LANE parts[lane % LANES] = COMBINE(parts[lane % LANES], lift(terms[row][lane]));
#endif
}

KERNEL reduce_axis(REDUCE_PARAMS) {
    const uint id = get_local_id(0), team = 1u << share, width = GROUP >> share;
#ifdef ALONG
    const uint member = id & (team - 1), apart = 1, slot = id >> share;
    const Len packs_across = 1, gap = 1;
#else
    const uint member = id / width, apart = width, slot = id & (width - 1);
    const Len packs_across = div_ceil(inner, PACK), gap = inner;
#endif
    const Len chunks = n <= chunk ? 1 : div_ceil(n, chunk), block = quotient(group_id(), chunks);
    const Len c = group_id() - block * chunks, column = block * width + slot;
    const Len o = quotient(column, packs_across), j = (column - o * packs_across) * PACK;
    const uint results = o < outer ? min((Len)LANES, inner - j) : 0;
    // Terms count from the chunk's start.
    const uint end = results > 0 ? min(chunk, n - c * chunk) : 0;
    const size_t first = (o * n + c * chunk) * gap + j;

    Total totals[LANES];
    EACH_RESULT totals[lane] = (Total)EMPTY_TOTAL;
#ifdef BEATS
    uint ats[LANES];
    EACH_RESULT ats[lane] = is_later ? member : member * TERMS;
#define TAKE(result, term, k) if (WINS(term, totals[result].value)) totals[result].value = term, ats[result] = k
#else
#define TAKE(result, term, k) add_to_total(&totals[result], term)
#endif
    if (is_later) for (uint k = member; k < end; k += team) {
        Partial terms[LANES];
        EACH_RESULT terms[lane] = earlier[first + k * gap + min(lane, results - 1)];
        EACH_RESULT TAKE(lane, terms[lane], k);
    } else for (uint k = member * TERMS; k < end; k += ROWS * team * TERMS) {
        Packs packs;
        EACH_ROW {
            const uint at = k + row * team * TERMS;
            packs.starts[row] = first + at * gap;
            packs.counts[row] = at >= end ? 0 : TERMS > 1 ? min((uint)TERMS, end - at) : results;
        }
        T terms[ROWS][PACK];
        load_packs(terms, &packs, NEUTRAL, ARGS);
#ifdef BEATS
        EACH_ROW EACH_LANE TAKE(lane % LANES, terms[row][lane], k + row * team * TERMS + lane / LANES);
#else
        Partial parts[LANES];
        combine_packs(parts, terms, &packs);
#ifdef MOMENTS
        // They are equal, but the compiler can't tell.
        EACH_RESULT totals[lane].value.count = totals[0].value.count;
#endif
        EACH_RESULT TAKE(lane, parts[lane], k);
#endif
    }

    // In each step, the upper half of a team hands its results to the lower half.
    local Partial passed[LANES][GROUP];
#ifdef BEATS
    local uint passed_at[LANES][GROUP];
#endif
    for (uint lower = team / 2; lower > 0; lower /= 2) {
        if (member >= lower && member < 2 * lower) EACH_RESULT {
            passed[lane][id] = totals[lane].value;
#ifdef BEATS
            passed_at[lane][id] = ats[lane];
#endif
        }
        SYNC();
        if (member < lower) EACH_RESULT {
            const Partial own = totals[lane].value, other = passed[lane][id + lower * apart];
#ifdef BEATS
            const uint at = passed_at[lane][id + lower * apart];
            if (WINS(other, own) || (!WINS(own, other) && at < ats[lane])) {
                totals[lane].value = other, ats[lane] = at;
            }
#else
            totals[lane].value = COMBINE(own, other);
#endif
        }
    }
    if (member == 0) EACH_RESULT if (lane < results) {
        const size_t to = (o * chunks + c) * gap + j + lane;
        WRITE(to, totals[lane].value, o, c * chunk + ats[lane], j + lane);
    }
}
