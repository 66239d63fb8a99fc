// Evaluates an expression. The host defines:
//   T           the type of its value
//   BUFFERS(X)  X(type, name) for each buffer that it reads; SCALARS(X) likewise
//   VALUE       the function that computes it from an index, the buffers' elements and the scalars

#define AS_POINTER(type, name) , global const type *name
#define AS_VALUE(type, name) , const type name
#define PASS(type, name) , name
#define PASS_ELEMENT(type, name) , name[BESIDE(name, k)]

#define PARAMS const Len len BUFFERS(AS_POINTER) SCALARS(AS_VALUE) WALK_PARAM
#define ARGS len BUFFERS(PASS) SCALARS(PASS) WALK_ARG

// Defines `function`, of the elements; `function_beside`, of a place; and `function_at`, of an index.
#define EVALUATE(type, function, formula) \
    type function(const size_t i BUFFERS(AS_VALUE) SCALARS(AS_VALUE)) { \
        return formula(i BUFFERS(PASS) SCALARS(PASS)); \
    } \
    INLINE type function##_beside(const Place place, const size_t k, PARAMS) { \
        return function(INDEX_BESIDE(k) BUFFERS(PASS_ELEMENT) SCALARS(PASS)); \
    } \
    INLINE type function##_at(const size_t i, PARAMS) { \
        return function##_beside(PLACE_OF(i), 0, ARGS); \
    }

EVALUATE(T, value, VALUE)

// Some kernels take a second expression, KEPT, of type OUT. In a compaction, VALUE is the predicate
// and KEPT is the element to keep.
#ifdef KEPT
EVALUATE(OUT, kept, KEPT)
#endif
