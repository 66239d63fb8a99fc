// Writes an expression's values. CPU drivers vectorise across work-items, and do it best where
// the bounds check is the same for the whole work-group.
KERNEL map(global T *out, PARAMS) {
    const size_t first = group_id() * GROUP, i = first + get_local_id(0);
    if (first + GROUP <= len) {
        out[i] = value_at(i, ARGS);
    } else if (first < len && i < len) {
        out[i] = value_at(i, ARGS);
    }
}
