// Evaluates an expression. The host defines:
//   T           the type of its value
//   BUFFERS(X)  X(type, name) for each buffer that it reads at the element's place; SCALARS(X) likewise
//   TABLES(X)   X(type, view, name) for each buffer that it reads at any place
//   PLACES(X)   X(type, name) for each track of the walk whose places are its operands
//   VALUE(type) SURE or FALLIBLE, of the function that computes it
//   REPORTS     if the kernel can report a failure, the expression's or one of its own
//   CHECKS_LOOPS if the driver may cut a user's loops short
// A kernel that writes none of the BUFFERS may define RESTRICT as `restrict`.

#ifndef RESTRICT
#define RESTRICT
#endif

#define AS_POINTER(type, name) , global const type *RESTRICT name
#define AS_VALUE(type, name) , const type name
#define PASS(type, name) , name
#define PASS_ELEMENT(type, name) , name[BESIDE(name, k)]
#define PASS_PLACE(type, name) , (type)BESIDE(name, k)
#define AS_TABLE(type, view, name) , global const type *name, const Len name##_len
#define PASS_TABLE(type, view, name) , name, name##_len
#define DECLARE_VIEW(type, view, name) const view name##_view = {name, {name##_len}, {1}};
#define PASS_VIEW(type, view, name) , name##_view

#ifdef REPORTS
#define AND_REPORT_PARAMS , REPORT_PARAMS
#define AND_REPORT_ARGS , REPORT_ARGS
#else
#define AND_REPORT_PARAMS
#define AND_REPORT_ARGS
#endif

#define PARAMS const Len len BUFFERS(AS_POINTER) TABLES(AS_TABLE) SCALARS(AS_VALUE) WALK_PARAM AND_REPORT_PARAMS
#define ARGS len BUFFERS(PASS) TABLES(PASS_TABLE) SCALARS(PASS) WALK_ARG AND_REPORT_ARGS
// What a function of the elements takes after them, for the element that is `k` beside `place`.
#define OTHER_ARGS PLACES(PASS_PLACE) TABLES(PASS_TABLE) SCALARS(PASS) AND_REPORT_ARGS
#define OPERANDS i BUFFERS(PASS) PLACES(PASS) TABLES(PASS_VIEW) SCALARS(PASS)

#ifdef CHECKS_LOOPS
#define AFTER_LOOPS check_loops(REPORT_ARGS);
#else
#define AFTER_LOOPS
#endif

#define SURE(type, formula) \
    const type result = formula(OPERANDS); \
    AFTER_LOOPS \
    return result;
#define FALLIBLE(type, formula) \
    Fault fault = {0}; \
    const type result = formula(&fault, OPERANDS); \
    AFTER_LOOPS \
    pass_on(&fault, REPORT_ARGS); \
    return result;

// Defines `function`, of the elements; `function_beside`, of a place; and `function_at`, of an index.
// They may report a failure, so kernels call them only for elements that there are.
#define EVALUATE(type, function, BODY) \
    type function(const size_t i BUFFERS(AS_VALUE) PLACES(AS_VALUE) TABLES(AS_TABLE) \
                  SCALARS(AS_VALUE) AND_REPORT_PARAMS) { \
        TABLES(DECLARE_VIEW) \
        BODY(type) \
    } \
    INLINE type function##_beside(const Place place, const size_t k, PARAMS) { \
        return function(INDEX_BESIDE(k) BUFFERS(PASS_ELEMENT) OTHER_ARGS); \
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
