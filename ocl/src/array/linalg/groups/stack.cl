// What all these kernels share. The host defines:
//   T      the type of the elements; T_MIN, its least normal number, and T_EPSILON
//   PANEL  the most columns of a panel

// As in the matrix product, a product may be fused with a sum.
#pragma OPENCL FP_CONTRACT ON

// The parameters of a stack: where it starts, and its three strides.
#define STACK_OF(type, x)                                                                          \
    global type *x, const Len x##_start, const Stride x##_matrix, const Stride x##_row,            \
        const Stride x##_column
#define STACK(x) STACK_OF(T, x)
// Moves `x` to one of its matrices.
#define SELECT(x, matrix) x += x##_start + (matrix) * x##_matrix
#define AT(x, row, column) x[(Stride)(row) * x##_row + (Stride)(column) * x##_column]

#define EACH(i, count) UNROLL for (int i = 0; i < (count); i++)
#define SYNC_ALL() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
