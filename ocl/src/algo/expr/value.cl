// Evaluates an expression. The host defines:
//   T           the type of its value
//   BUFFERS(X)  X(type, name) for each buffer that it reads; SCALARS(X) likewise
//   STEPS       declarations that compute it from those names and the index `i`
//   VALUE       the one of them that holds its value

#define AS_POINTER(type, name) , global const type *name
#define AS_VALUE(type, name) , const type name
#define PASS(type, name) , name
#define PASS_ELEMENT(type, name) , name[i]

#define PARAMS const Len len BUFFERS(AS_POINTER) SCALARS(AS_VALUE)
#define ARGS len BUFFERS(PASS) SCALARS(PASS)

T value(const size_t i BUFFERS(AS_VALUE) SCALARS(AS_VALUE)) { STEPS return VALUE; }

T value_at(const size_t i, PARAMS) { return value(i BUFFERS(PASS_ELEMENT) SCALARS(PASS)); }

// In a compaction VALUE is the predicate, and KEPT, of type OUT, the element to keep.
#ifdef KEPT
OUT kept(const size_t i BUFFERS(AS_VALUE) SCALARS(AS_VALUE)) { STEPS return KEPT; }

OUT kept_at(const size_t i, PARAMS) { return kept(i BUFFERS(PASS_ELEMENT) SCALARS(PASS)); }
#endif
