// Keys are handled as bits. The host defines:
//   KEY       an unsigned integer as wide as a key
//   ORDERED   one of the orders below; LAST_KEY, a key that comes last in it
//   INFINITE  the bits of infinity, if the keys are floats

#define SIGN ((KEY)1 << (8 * sizeof(KEY) - 1))
#define MAGNITUDE(key) (key & (SIGN - 1))

// A key's bits, changed so that they compare as the keys should.
#define UNSIGNED_ORDER(key) (key)
#define SIGNED_ORDER(key) (key ^ SIGN)
#define FLOAT_ORDER(key) (key & SIGN ? ~key : key ^ SIGN)
#define VALUE_ORDER(key) \
    (MAGNITUDE(key) > INFINITE ? (KEY)-1 : MAGNITUDE(key) == 0 ? SIGN : FLOAT_ORDER(key))

KEY ordered(const KEY key) { return ORDERED(key); }
