// A *team* is TEAM neighbouring work-items that work together. It is the whole work-group, unless the
// host defines TEAM as a power of two.

#ifdef TEAM
#define MEMBER ((uint)get_local_id(0) % TEAM)
#define TEAM_ID ((uint)get_local_id(0) / TEAM)
#else
#define TEAM GROUP
#define MEMBER get_local_id(0)
#define TEAM_ID 0
#endif

// A team combines its members' values in two steps: within each *squad*, and then between those.
#define SQUAD (TEAM < 16 ? TEAM : 16)
#define EACH_SQUAD UNROLL for (uint squad = 0; squad < TEAM / SQUAD; squad++)
#define OWN_SQUADS (TEAM_ID * (TEAM / SQUAD))
