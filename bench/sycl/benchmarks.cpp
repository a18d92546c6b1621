// Eight SYCL programs as they are written for GPUs. Each checks its result on the first OpenCL
// device, and prints its name and its median time in milliseconds.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string_view>
#include <sycl/sycl.hpp>
#include <vector>

namespace
{

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

// A driver may compile a kernel again while it is in use, so warming up takes a while.
template <typename Work> double median_time(sycl::queue &queue, Work work)
{
    std::vector<double> times;
    for (Milliseconds span : {Milliseconds(0), Milliseconds(1500), Milliseconds(500)}) {
        times.clear();
        for (auto start = Clock::now(); times.size() < 3 || Clock::now() - start < span;) {
            auto before = Clock::now();
            work();
            queue.wait_and_throw();
            times.push_back(Milliseconds(Clock::now() - before).count());
        }
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

void expect(bool is_right)
{
    if (!is_right)
        throw std::runtime_error("the result is wrong");
}

// Small whole numbers keep sums of floats exact in any order.
template <typename T> std::vector<T> random_numbers(size_t count, unsigned end, unsigned seed)
{
    std::mt19937 generator(seed);
    std::vector<T> numbers(count);
    for (T &number : numbers)
        number = T(generator() % end);
    return numbers;
}

template <typename T> class DeviceArray
{
  public:
    DeviceArray(sycl::queue &queue, const std::vector<T> &values)
        : queue(queue), count(values.size()), items(sycl::malloc_device<T>(count, queue))
    {
        queue.copy(values.data(), items, count).wait();
    }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray()
    {
        sycl::free(items, queue);
    }

    T *data() const
    {
        return items;
    }
    std::vector<T> read() const
    {
        std::vector<T> values(count);
        queue.copy(items, values.data(), count).wait();
        return values;
    }

  private:
    sycl::queue &queue;
    size_t count;
    T *items;
};

double stream(sycl::queue &queue)
{
    const size_t count = 1 << 24;
    auto first = random_numbers<float>(count, 100, 1),
         second = random_numbers<float>(count, 100, 2);
    DeviceArray<float> sums(queue, first), addends(queue, first), factors(queue, second);
    float *a = sums.data(), *b = addends.data(), *c = factors.data(), scale = 3;
    double time = median_time(queue, [&] {
        queue.parallel_for(count, [=](sycl::id<1> i) { a[i] = b[i] + scale * c[i]; });
    });
    auto got = sums.read();
    for (size_t i = 0; i < count; i++)
        expect(got[i] == first[i] + scale * second[i]);
    return time;
}

double reduction(sycl::queue &queue)
{
    const size_t count = 1 << 22;
    auto first = random_numbers<float>(count, 3, 1), second = random_numbers<float>(count, 3, 2);
    DeviceArray<float> left(queue, first), right(queue, second), total(queue, {0});
    const float *a = left.data(), *b = right.data();
    double time = median_time(queue, [&] {
        auto sum = sycl::reduction(total.data(), sycl::plus<>(),
                                   sycl::property::reduction::initialize_to_identity());
        queue.parallel_for(sycl::range<1>(count), sum,
                           [=](sycl::id<1> i, auto &dot) { dot += a[i] * b[i]; });
    });
    expect(total.read()[0] == std::inner_product(first.begin(), first.end(), second.begin(), 0.0));
    return time;
}

// Scans each group, then the groups' totals, and adds those back.
double scan(sycl::queue &queue)
{
    const size_t size = 256, groups = 1 << 14, count = size * groups;
    auto numbers = random_numbers<int>(count, 100, 1);
    DeviceArray<int> input(queue, numbers), output(queue, numbers);
    DeviceArray<int> group_totals(queue, std::vector<int>(groups));
    int *in = input.data(), *out = output.data(), *totals = group_totals.data();
    double time = median_time(queue, [&] {
        queue.parallel_for(sycl::nd_range<1>(count, size), [=](sycl::nd_item<1> item) {
            size_t i = item.get_global_id(0);
            int sum = sycl::inclusive_scan_over_group(item.get_group(), in[i], sycl::plus<>());
            out[i] = sum;
            if (item.get_local_id(0) == size - 1)
                totals[item.get_group(0)] = sum;
        });
        queue.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) {
            sycl::joint_exclusive_scan(item.get_group(), totals, totals + groups, totals,
                                       sycl::plus<>());
        });
        queue.parallel_for(sycl::nd_range<1>(count, size), [=](sycl::nd_item<1> item) {
            out[item.get_global_id(0)] += totals[item.get_group(0)];
        });
    });
    std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
    expect(output.read() == numbers);
    return time;
}

// Five points, through buffers, with the edges repeated.
double stencil(sycl::queue &queue)
{
    const size_t rows = 1024, columns = 2048;
    const auto heat = random_numbers<float>(rows * columns, 100, 1);
    sycl::buffer<float, 2> before(heat.data(), {rows, columns}), after({rows, columns});
    auto step = [](auto at, size_t y, size_t x, size_t height, size_t width) {
        float around = at(y > 0 ? y - 1 : y, x) + at(y + 1 < height ? y + 1 : y, x) +
                       at(y, x > 0 ? x - 1 : x) + at(y, x + 1 < width ? x + 1 : x);
        return 0.5f * at(y, x) + 0.125f * around;
    };
    double time = median_time(queue, [&] {
        queue.submit([&](sycl::handler &handler) {
            sycl::accessor in(before, handler, sycl::read_only);
            sycl::accessor out(after, handler, sycl::write_only, sycl::no_init);
            handler.parallel_for(after.get_range(), [=](sycl::item<2> item) {
                out[item] = step([&](size_t y, size_t x) { return in[y][x]; }, item[0], item[1],
                                 item.get_range(0), item.get_range(1));
            });
        });
    });
    sycl::host_accessor got(after, sycl::read_only);
    auto at = [&](size_t y, size_t x) { return heat[y * columns + x]; };
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < columns; x++)
            expect(got[y][x] == step(at, y, x, rows, columns));
    return time;
}

double matrix_product(sycl::queue &queue)
{
    constexpr size_t tile = 16;
    size_t size = 512;
    auto first = random_numbers<float>(size * size, 10, 1);
    auto second = random_numbers<float>(size * size, 10, 2);
    DeviceArray<float> left(queue, first), right(queue, second), product(queue, first);
    float *a = left.data(), *b = right.data(), *c = product.data();
    double time = median_time(queue, [&] {
        queue.submit([&](sycl::handler &handler) {
            sycl::local_accessor<float, 2> of_a({tile, tile}, handler), of_b({tile, tile}, handler);
            sycl::nd_range<2> range({size, size}, {tile, tile});
            handler.parallel_for(range, [=](sycl::nd_item<2> item) {
                size_t row = item.get_global_id(0), column = item.get_global_id(1);
                size_t y = item.get_local_id(0), x = item.get_local_id(1);
                float sum = 0;
                for (size_t start = 0; start < size; start += tile) {
                    of_a[y][x] = a[row * size + start + x];
                    of_b[y][x] = b[(start + y) * size + column];
                    sycl::group_barrier(item.get_group());
                    for (size_t k = 0; k < tile; k++)
                        sum += of_a[y][k] * of_b[k][x];
                    sycl::group_barrier(item.get_group());
                }
                c[row * size + column] = sum;
            });
        });
    });
    std::vector<float> wanted(size * size);
    for (size_t row = 0; row < size; row++)
        for (size_t k = 0; k < size; k++)
            for (size_t column = 0; column < size; column++)
                wanted[row * size + column] += first[row * size + k] * second[k * size + column];
    expect(product.read() == wanted);
    return time;
}

// The kernel's argument is a structure of pointers.
struct Bodies {
    const float *x, *y, *z, *mass;
    int count;

    sycl::float3 pull_on(int i) const
    {
        sycl::float3 pull(0);
        for (int j = 0; j < count; j++) {
            sycl::float3 way(x[j] - x[i], y[j] - y[i], z[j] - z[i]);
            float nearness = sycl::rsqrt(sycl::dot(way, way) + 1);
            pull += way * (mass[j] * nearness * nearness * nearness);
        }
        return pull;
    }
};

double n_body(sycl::queue &queue)
{
    const int count = 4096;
    auto numbers = random_numbers<float>(4 * count, 100, 1);
    auto bodies_in = [](const float *all) {
        return Bodies{all, all + count, all + 2 * count, all + 3 * count, count};
    };
    DeviceArray<float> state(queue, numbers);
    DeviceArray<sycl::float3> pulls(queue, std::vector<sycl::float3>(count));
    Bodies bodies = bodies_in(state.data());
    sycl::float3 *out = pulls.data();
    double time = median_time(queue, [&] {
        queue.parallel_for(count, [=](sycl::id<1> i) { out[i] = bodies.pull_on(i); });
    });
    auto got = pulls.read();
    for (int i = 0; i < count; i += 61) {
        sycl::float3 wanted = bodies_in(numbers.data()).pull_on(i);
        expect(sycl::distance(got[i], wanted) < 1e-3f * sycl::length(wanted));
    }
    return time;
}

template <sycl::memory_scope scope>
using Counter = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, scope>;

double histogram(sycl::queue &queue)
{
    const size_t count = 1 << 23, bins = 256, items = count / 32;
    auto bytes = random_numbers<unsigned char>(count, bins, 1);
    std::vector<unsigned> wanted(bins);
    DeviceArray<unsigned char> input(queue, bytes);
    DeviceArray<unsigned> output(queue, wanted);
    unsigned char *in = input.data();
    unsigned *out = output.data();
    double time = median_time(queue, [&] {
        queue.fill(out, 0U, bins);
        queue.submit([&](sycl::handler &handler) {
            sycl::local_accessor<unsigned> own(bins, handler);
            handler.parallel_for(sycl::nd_range<1>(items, bins), [=](sycl::nd_item<1> item) {
                size_t bin = item.get_local_id(0);
                own[bin] = 0;
                sycl::group_barrier(item.get_group());
                for (size_t i = item.get_global_id(0); i < count; i += item.get_global_range(0))
                    Counter<sycl::memory_scope::work_group>(own[in[i]])++;
                sycl::group_barrier(item.get_group());
                Counter<sycl::memory_scope::device>(out[bin]) += own[bin];
            });
        });
    });
    for (unsigned char byte : bytes)
        wanted[byte]++;
    expect(output.read() == wanted);
    return time;
}

// A bitonic network sorts each sub-group's keys.
double sub_group_sort(sycl::queue &queue)
{
    constexpr unsigned width = 16;
    const size_t count = 1 << 21;
    auto keys = random_numbers<int>(count, 1 << 30, 1);
    DeviceArray<int> input(queue, keys), output(queue, keys);
    int *in = input.data(), *out = output.data();
    auto sort = [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(width)]] {
        sycl::sub_group lanes = item.get_sub_group();
        unsigned lane = lanes.get_local_linear_id();
        int key = in[item.get_global_id(0)];
        for (unsigned run = 2; run <= width; run *= 2) {
            for (unsigned step = run / 2; step > 0; step /= 2) {
                int other = sycl::permute_group_by_xor(lanes, key, step);
                bool takes_less = !(lane & run) == !(lane & step);
                key = takes_less ? sycl::min(key, other) : sycl::max(key, other);
            }
        }
        out[item.get_global_id(0)] = key;
    };
    double time =
        median_time(queue, [&] { queue.parallel_for(sycl::nd_range<1>(count, 256), sort); });
    for (auto run = keys.begin(); run != keys.end(); run += width)
        std::sort(run, run + width);
    expect(output.read() == keys);
    return time;
}

const std::pair<const char *, double (*)(sycl::queue &)> benchmarks[] = {
    {"stream", stream},       {"reduction", reduction},           {"scan", scan},
    {"stencil", stencil},     {"matrix_product", matrix_product}, {"n_body", n_body},
    {"histogram", histogram}, {"sub_group_sort", sub_group_sort},
};

} // namespace

// Arguments name the benchmarks to run, if not all.
int main(int argc, char **argv)
try {
    auto only_opencl = [](const sycl::device &device) {
        return device.get_backend() == sycl::backend::opencl ? 1 : -1;
    };
    sycl::queue queue(only_opencl, sycl::property::queue::in_order());
    for (auto [name, run] : benchmarks) {
        if (argc > 1 && std::count(argv + 1, argv + argc, std::string_view(name)) == 0)
            continue;
        std::printf("%s %.4f\n", name, run(queue));
        std::fflush(stdout);
    }
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
