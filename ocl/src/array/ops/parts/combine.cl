// The operations that reductions and scans combine elements with. The host defines:
//   T         the type of the elements
//   WIDE      an unsigned type at least as wide as T and int, in which overflow is defined
//   COMBINE   one of the operations below
//   IDENTITY  the value that it leaves others unchanged by

#define T_IS_SIGNED ((T)-1 < 0)
#define T_HIGHEST ((T)(T_IS_SIGNED ? ((WIDE)1 << (8 * sizeof(T) - 1)) - 1 : ~(WIDE)0))
#define T_LOWEST ((T)~T_HIGHEST)

#define WRAPPING_SUM(a, b) ((T)((WIDE)(a) + (WIDE)(b)))
#define REAL_SUM(a, b) ((a) + (b))
#define LESSER(a, b) min((T)(a), (T)(b))
#define GREATER(a, b) max((T)(a), (T)(b))
#define LESSER_NUMBER(a, b) fmin((T)(a), (T)(b))
#define GREATER_NUMBER(a, b) fmax((T)(a), (T)(b))
