// Writes an expression's values. CPU drivers vectorise across work-items, and do it best where
// the bounds check is the same for the whole work-group.
KERNEL map(global T *out, PARAMS) {
    const size_t i = get_global_id(0);
    if ((get_group_id(0) + 1) * GROUP <= len) {
        out[i] = value_at(i, ARGS);
    } else if (i < len) {
        out[i] = value_at(i, ARGS);
    }
}
