#include "runtime/core/ndrange.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

static const struct weft_limits limits = {.work_group_size = 1024,
                                          .work_item_sizes = {1024, 1024, 64}};

static struct weft_ndrange choose(const struct weft_kernel_description *kernel, cl_uint units,
                                  size_t x, size_t y, size_t z)
{
    struct _cl_device_id device = {.limits = &limits, .compute_units = units};
    struct weft_ndrange range = {.dimensions = 3, .global = {x, y, z}};
    weft_choose_local_size(&range, kernel, &device);
    return range;
}

TEST(chosen_local_sizes_are_legal)
{
    uint64_t random = 5;
    for (int round = 0; round < 20000; round++) {
        size_t global[3];
        for (int axis = 0; axis < 3; axis++)
            global[axis] = test_random(&random) % (1 << test_random(&random) % 14);
        struct weft_kernel_description kernel = {.flags = round % 2 ? WEFT_KERNEL_USES_BARRIER : 0,
                                                 .private_bytes = UINT64_C(1)
                                                                  << test_random(&random) % 30};
        test_note("%zu x %zu x %zu", global[0], global[1], global[2]);
        struct weft_ndrange range =
            choose(&kernel, 1 + round % 64, global[0], global[1], global[2]);
        for (int axis = 0; axis < 3; axis++) {
            EXPECT_EQ(global[axis] % range.local[axis], 0);
            EXPECT_LE(range.local[axis], limits.work_item_sizes[axis]);
        }
        EXPECT_LE(range.local[0] * range.local[1] * range.local[2],
                  weft_largest_group(&kernel, &limits));
    }
}

TEST(chosen_local_sizes_suit_tiles_and_threads)
{
    struct weft_kernel_description plain = {0};
    EXPECT_EQ(choose(&plain, 4, 1 << 20, 1, 1).local[0], 256);
    EXPECT_EQ(choose(&plain, 4, 1000000, 1, 1).local[0] % 16, 0);
    EXPECT_EQ(choose(&plain, 4, 8, 1, 1).local[0], 2);
    struct weft_ndrange square = choose(&plain, 4, 1024, 1024, 1);
    EXPECT_GE(square.local[0], 16);
    EXPECT_GE(square.local[1], 4);
    struct weft_kernel_description cooperative = {.flags = WEFT_KERNEL_USES_BARRIER};
    EXPECT_EQ(choose(&cooperative, 4, 200, 1, 1).local[0], 200);
}
