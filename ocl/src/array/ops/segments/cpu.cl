// Makes the first level of the tree, with a one-item work-group for each SHARE of the elements.

KERNEL total_values(global Partial *tree, global const uint *flag, const uint is_flagged, PARAMS) {
    if (!IS_WANTED) return;
    const size_t end = chunk_end(SHARE / FAN, len / FAN);
    tree += level_start(len / FAN);
    for (size_t block = group_id() * (SHARE / FAN); block < end; block++) {
        tree[block] = total_of_values(block * FAN, (block + 1) * FAN, ARGS);
    }
}
