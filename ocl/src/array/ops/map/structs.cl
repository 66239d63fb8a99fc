// Writes an expression's values along a walk, one for each work-item.
KERNEL map_structs(global T *out, PARAMS) {
    const size_t i = group_id() * GROUP + get_local_id(0);
    if (i >= len) return;
    const Place place = PLACE_OF(i);
    out[BESIDE(out, 0)] = value_beside(place, 0, ARGS);
}
