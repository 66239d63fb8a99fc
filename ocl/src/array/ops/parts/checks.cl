// What the algorithms' kernels can report, each with its values. checks.rs has the words.
enum {
    SUM_OVERFLOWS = 1,     // The low and the high word of the sum.
    RUNNING_SUM_OVERFLOWS, // The position of the term.
    ELEMENT_OVERFLOWS,     // The index that terms were added at.
    BAD_INDEX,             // The index, its position, and the length that it should be below.
    BAD_SEGMENT,           // Its two offsets, and the length.
};
