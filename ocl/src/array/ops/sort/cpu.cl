// One pass of the sort, with a one-item work-group for each chunk.

KERNEL count_digits(global uint *table, const uint shift, const Len len, global const KEY *keys) {
    if (group_id() * CHUNK >= len) return;
    uint counts[DIGITS] = {0};
    const size_t end = chunk_end(CHUNK, len);
    for (size_t i = group_id() * CHUNK; i < end; i++) counts[digit_of(keys[i], shift)]++;
    for (uint digit = 0; digit < DIGITS; digit++) table[table_entry(digit, len)] = counts[digit];
}

KERNEL move_keys(global const uint *table, const uint shift, const Len len,
                 global KEY *keys_out, global const KEY *keys VALUE_PARAMS) {
    if (group_id() * CHUNK >= len) return;
    uint next[DIGITS];
    for (uint digit = 0; digit < DIGITS; digit++) next[digit] = table[table_entry(digit, len)];
    const size_t end = chunk_end(CHUNK, len);
    for (size_t i = group_id() * CHUNK; i < end; i++) {
        const KEY key = keys[i];
        const uint at = next[digit_of(key, shift)]++;
        if (at < len) {
            keys_out[at] = key;
#ifdef VAL
            values_out[at] = values[i];
#endif
        }
    }
}
