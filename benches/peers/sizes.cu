// Times CUB on the work that src/bin/sizes.rs times. Its working memory is allocated beforehand.
//
// Usage: nvcc -O2 -arch=native sizes.cu -o cub && ./cub

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <vector>

constexpr int MOST = 1 << 26;
constexpr size_t ROOM_BYTES = size_t{MOST} * 16;

void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(1);
}

__global__ void idle() {}

// Random bits, or for floats a fraction, from SplitMix64.
template <class T> __global__ void randomise(T *out) {
    const uint64_t i = blockIdx.x * blockDim.x + threadIdx.x;
    uint64_t z = (i + 1) * 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    z ^= z >> 31;
    out[i] = std::is_floating_point_v<T> ? T((z >> 40) * 0x1p-24f) : T(z);
}

template <class T> T *random_array() {
    T *array;
    check(cudaMalloc(&array, MOST * sizeof(T)));
    randomise<<<MOST / 256, 256>>>(array);
    return array;
}

template <class Work> void row(const char *name, int log2, Work work) {
    const auto run = [&] {
        check(cudaDeviceSynchronize());
        const auto start = std::chrono::steady_clock::now();
        check(work());
        check(cudaStreamSynchronize(0));
        return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    };
    run();
    std::vector<double> times;
    for (double total = 0; times.size() < 11 || (times.size() < 201 && total < 20000); total += times.back()) {
        times.push_back(run());
    }
    std::sort(times.begin(), times.end());
    printf("%s,%d,%.1f\n", name, log2, times[times.size() / 2]);
}

int main() {
    cudaDeviceProp device;
    check(cudaGetDeviceProperties(&device, 0));
    printf("%s, CUB %d.%d.%d\n", device.name, CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
    const auto x = random_array<float>(), y = random_array<float>();
    const auto u = random_array<uint32_t>(), v = random_array<uint32_t>();
    const auto wide = random_array<uint64_t>(), sorted = random_array<uint64_t>();
    void *room;
    size_t bytes = ROOM_BYTES;
    check(cudaMalloc(&room, bytes));

    using Sort = cub::DeviceRadixSort;
    for (int log2 = 10; log2 <= 26; log2++) {
        const int len = 1 << log2;
        row("empty kernel", log2, [&] { return idle<<<1, 1>>>(), cudaGetLastError(); });
        row("f32 sum", log2, [&] { return cub::DeviceReduce::Sum(room, bytes, x, y, len); });
        row("u32 scan", log2, [&] { return cub::DeviceScan::InclusiveSum(room, bytes, u, v, len); });
        row("f32 scan", log2, [&] { return cub::DeviceScan::InclusiveSum(room, bytes, x, y, len); });
        row("u32 sort", log2, [&] { return Sort::SortKeys(room, bytes, u, v, len); });
        row("u64 sort", log2, [&] { return Sort::SortKeys(room, bytes, wide, sorted, len); });
        row("sort by key", log2, [&] { return Sort::SortPairs(room, bytes, u, v, x, y, len); });
    }
}
