// VkFFT is a C header with no library, and its structs change from version to version. These
// functions keep them out of Rust.

#define VKFFT_BACKEND 3 // OpenCL
#define CL_TARGET_OPENCL_VERSION 120
#include <vkFFT.h>

typedef struct {
    VkFFTApplication app;
    // VkFFT keeps pointers to these.
    cl_context context;
    cl_device_id device;
    cl_command_queue queue;
    cl_mem data;
    uint64_t size_bytes;
} Plan;

// Plans transforms of `len` complex floats. The context must outlive the plan.
int fft_plan(cl_context context, cl_device_id device, size_t len, Plan **out) {
    Plan *plan = calloc(1, sizeof *plan);
    if (!plan) return VKFFT_ERROR_MALLOC_FAILED;
    plan->context = context;
    plan->device = device;
    plan->size_bytes = len * sizeof(cl_float2);
    VkFFTResult status = initializeVkFFT(&plan->app, (VkFFTConfiguration){
        .FFTdim = 1,
        .size = {len},
        .normalize = 1,
        .context = &plan->context,
        .device = &plan->device,
        .bufferSize = &plan->size_bytes,
    });
    if (status == VKFFT_SUCCESS) *out = plan;
    else free(plan);
    return status;
}

// Enqueues a transform of `data` in place.
int fft_enqueue(Plan *plan, cl_command_queue queue, cl_mem data, int direction) {
    plan->queue = queue;
    plan->data = data;
    VkFFTLaunchParams launch = {.commandQueue = &plan->queue, .buffer = &plan->data};
    return VkFFTAppend(&plan->app, direction, &launch);
}

void fft_free(Plan *plan) {
    deleteVkFFT(&plan->app);
    free(plan);
}
