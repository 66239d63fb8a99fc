// The expression's VALUE is an index, and KEPT is what goes there. The host defines CHECKS_INDICES,
// which is 1 if an index that is out of range is to be reported. Either way it is left out.

// As a Len, a negative index is beyond any length.
#if CHECKS_INDICES
#define CHECK_INDEX(index, i) \
    if (index >= out_len && (i) < len) report(REPORT_ARGS, BAD_INDEX, index, i, out_len)
#else
#define CHECK_INDEX(index, i)
#endif
