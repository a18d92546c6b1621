#include "compiler/target/family.h"

#include "compiler/support/memory.h"
#include "compiler/support/text.h"

#include <stddef.h>

#define RATES(issue, vector, multiply, shuffle, divide, load, store) \
    .rates = {issue, vector, multiply, shuffle, divide, load, store}
#define LATENCIES(add_, multiply_add_, divide_, load_) \
    .add = (add_), .multiply_add = (multiply_add_), .divide = (divide_), .load = (load_)

static const struct weft_family families[] = {
    {
        .models = "generic",
        RATES(4, 3, 2, 1.5F, 0.2F, 2, 1),
        LATENCIES(3, 4, 12, 6),
        .datapath_bytes = 64,
        .window = 96,
        .cache_bytes = 32 << 10,
        .misprediction = 15,
        .locked = 30,
        .gather = 1.2F,
        .scatter = 2,
        .masked_store = 4,
        .unprefetched_line = 12,
        .gain_of_more_streams = 1,
    },
    {
        .models = "znver1 znver2",
        RATES(4.5F, 3, 2, 1.5F, 0.2F, 2, 1),
        LATENCIES(3, 5, 11, 7),
        .datapath_bytes = 32,
        .window = 80,
        .cache_bytes = 32 << 10,
        .misprediction = 18,
        .locked = 30,
        .gather = 2.2F,
        .scatter = 4,
        .masked_store = 18,
        .unprefetched_line = 12,
        .gain_of_more_streams = 1,
    },
    {
        .models = "znver3 znver4",
        RATES(5.5F, 3.5F, 2, 1.5F, 0.3F, 2.2F, 1.3F),
        LATENCIES(3, 4, 11, 7),
        .datapath_bytes = 32,
        .window = 100,
        .cache_bytes = 32 << 10,
        .misprediction = 14,
        .locked = 30,
        .gather = 1.3F,
        .scatter = 3,
        .masked_store = 8,
        .unprefetched_line = 12,
        .gain_of_more_streams = 1,
    },
    {
        .models = "znver5",
        RATES(6.5F, 4, 2, 2, 0.33F, 2.5F, 1.5F),
        LATENCIES(2, 4, 10, 7),
        .datapath_bytes = 64,
        .window = 160,
        .cache_bytes = 48 << 10,
        .misprediction = 16,
        .locked = 30,
        .gather = 1.4F,
        .scatter = 3,
        .masked_store = 8,
        .unprefetched_line = 10,
        .gain_of_more_streams = 1,
    },
    {
        .models = "core2 penryn nehalem westmere sandybridge ivybridge haswell broadwell skylake",
        RATES(4, 2.7F, 2, 1, 0.2F, 2, 1),
        LATENCIES(4, 4, 12, 6),
        .datapath_bytes = 32,
        .window = 80,
        .cache_bytes = 32 << 10,
        .misprediction = 16,
        .locked = 35,
        .gather = 1,
        .scatter = 2,
        .masked_store = 1,
        .unprefetched_line = 12,
        .gain_of_more_streams = 1,
    },
    {
        .models = "icelake-client tigerlake rocketlake alderlake raptorlake meteorlake arrowlake",
        RATES(5.5F, 3, 2, 1.3F, 0.2F, 2.5F, 2),
        LATENCIES(3, 4, 11, 7),
        .datapath_bytes = 32,
        .window = 100,
        .cache_bytes = 48 << 10,
        .misprediction = 17,
        .locked = 35,
        .gather = 0.6F,
        .scatter = 1,
        .masked_store = 1,
        .unprefetched_line = 12,
        .gain_of_more_streams = 1,
    },
    {
        /* Memory is far from these cores. An Ice Lake gains 15 to 40% from more streams. */
        .models = "skylake-avx512 icelake-server sapphirerapids emeraldrapids graniterapids",
        RATES(4.5F, 2.2F, 2, 1, 0.1F, 2, 1),
        LATENCIES(4, 4, 16, 7),
        .datapath_bytes = 64,
        .window = 96,
        .cache_bytes = 32 << 10,
        .misprediction = 17,
        .locked = 50,
        .gather = 0.65F,
        .scatter = 1,
        .masked_store = 1,
        .unprefetched_line = 16,
        .gain_of_more_streams = 1.25F,
    },
    {
        /* From the makers' guides, not measured. Four vector pipes, where the generic row is near
         * enough to the cores with two. */
        .models = "neoverse-v1 neoverse-v2 apple-m1 apple-m2",
        RATES(7, 4, 4, 4, 0.4F, 3, 2),
        LATENCIES(2, 4, 10, 6),
        .datapath_bytes = 16,
        .window = 160,
        .cache_bytes = 64 << 10,
        .misprediction = 12,
        .locked = 30,
        .unprefetched_line = 12,
        .gain_of_more_streams = 1,
    },
};

const struct weft_family *weft_family_of(const char *model)
{
    for (size_t i = 0; i < WEFT_COUNT(families); i++)
        if (weft_is_listed(families[i].models, model))
            return &families[i];
    return families;
}
