// Shares out a tile of ITEMS elements for each work-item, so that neighbours take neighbours.

#define TILE (GROUP * ITEMS)
#define EACH_ITEM UNROLL for (uint item = 0; item < ITEMS; item++)
// The index of this work-item's element number `item`, in the tile that starts at `tile`.
#define SPACED (tile + item * GROUP + get_local_id(0))
