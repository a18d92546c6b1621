/* The figures that steer the compiler and are the same for every CPU: what it assumes of a kernel
 * where it cannot know, and how much code it will spend compile time on. None affects a result. */
#ifndef WEFT_COMPILER_TARGET_TUNING_H
#define WEFT_COMPILER_TARGET_TUNING_H

enum {
    WEFT_CACHE_LINE = 64,
    WEFT_SMALLEST_PAGE = 4096,
    /* What a prefetcher follows: steps of under so many bytes, in so many streams with some to
     * spare. Buffers of WEFT_UNCACHED_BYTES come from memory. */
    WEFT_FAR_BYTES = 2048,
    WEFT_MOST_STREAMS = 24,
    WEFT_UNCACHED_BYTES = 32 << 20,
    WEFT_PREFETCH_DISTANCE = 256,   /* in bytes, at least */
    WEFT_MEMORY_BYTES_IN_CYCLE = 8, /* for one core */
    WEFT_CACHED_BYTES_IN_CYCLE = 32,
};

/* Assumed of a kernel. */
enum {
    WEFT_USUAL_TRIPS = 16,
    WEFT_USUAL_CALL = 20,         /* instructions, in a call and in what the runtime does for one */
    WEFT_USUAL_SIZE = 4096,       /* of a row or a grid, in elements */
    WEFT_FEWEST_SHARING_ROWS = 4, /* for which packing may pay */
    WEFT_LONG_RUN = 64, /* iterations from which a vectorised loop's remainder matters little */
};
#define WEFT_GUARD_PASSED 0.75      /* the share of work-items that enter an `if` with no `else` */
#define WEFT_DATA_EQUAL 0.2         /* the share for which an `==` on data holds */
#define WEFT_LANES_USED_BY_RUN 0.75 /* by a vectorised loop, given its start and its remainder */
#define WEFT_STORES_PER_RELOAD 0.75 /* of values that are spilled */
#define WEFT_MISPREDICTED 0.1 /* the share of branches on data that the CPU predicts wrongly */
#define WEFT_EXIT_MISPREDICTED 0.75 /* likewise of the exits from a loop that ends on data */
#define WEFT_IDLE_BY_DOUBLING 0.2   /* further iterations of a divergent loop when lanes double */
#define WEFT_SPECULATION_FAILS 0.02 /* apart from the tile at the end of each row */
#define WEFT_WINDOW_FITS 0.7        /* for an address that moves on with the work-items */
#define WEFT_FAR_LINE_REUSED 0.3    /* of the cost of a miss, if other rows read the same line */
#define WEFT_STRIDE_HOLDS 0.85      /* for an address that is strided as a rule */

/* Registers that go to constants and passing values, and how badly a loop's sums spill. */
enum { WEFT_SPARE_REGISTERS = 2, WEFT_SPILLS_OF_CARRIED = 8 };

/* A tile's price rises by this much each time its code doubles, so that size must earn its keep. */
#define WEFT_PRICE_OF_DOUBLING 0.04
/* By how much memory slows a tile that is wider than a register, if it reads many streams. */
#define WEFT_PRICE_OF_WIDE_STREAMS 0.1
/* And by how much each doubling of its rows does, in a stencil over several planes. */
#define WEFT_PRICE_OF_STENCIL_ROWS 0.1
/* A region with less of the time gets less code, and no trials. */
#define WEFT_SHARE_THAT_MATTERS 0.1
/* The factor by which prices may be out. The tuner times other plans that are within it. */
#define WEFT_PRICE_ERROR 3.0
/* An alternative counts as so much dearer where the model is seldom wrong about the difference. */
#define WEFT_TRUST_IN_MODEL 1.3
/* Leaving prefetches out gains little at best, so that trial ranks as if it were so much dearer. */
#define WEFT_PRICE_OF_NO_PREFETCH 1.7
enum { WEFT_MOST_ALTERNATIVES = 8 };
/* Kernels are written, and their groups shaped, for lanes along x. */
#define WEFT_PRICE_OF_ANOTHER_AXIS 1.3

/* Limits on code, in LLVM instructions unless named otherwise. */
enum {
    WEFT_ALWAYS_INLINED = 48,
    WEFT_INLINING_GROWTH = 1500,
    WEFT_HOT_INLINING_GROWTH = 4000,
    /* A call hides its pointer arguments' targets and its waits from every later stage. */
    WEFT_OPAQUE_CALL_FACTOR = 8,
    WEFT_LARGEST_UNROLLED = 3000, /* a loop, to keep a private array in registers */
    WEFT_LARGEST_UNROLLED_IN_ALL = 12000,
    WEFT_LARGEST_SMALL_LOOP = 256,      /* worth unrolling a little */
    WEFT_LARGEST_COPIED_LOOP = 512,     /* worth a second copy, with no masks */
    WEFT_LARGEST_OPTIONAL_SPLIT = 2500, /* operations on the elements of vector types */
    WEFT_LARGEST_TILE = 6000,           /* of several vectors, or beside a fallback */
    WEFT_FORCED_TILE_FACTOR = 8,
    WEFT_MOST_UNROLLED_PIECES = 32, /* of a block copy */
    WEFT_MOST_UNROLLED_UPDATES = 4, /* of scattered places, by a tile's lanes */
    WEFT_MOST_PREFETCHES = 64,
    WEFT_MOST_REGION_COPIES = 3,          /* of one block */
    WEFT_MOST_VECTORISED_BRANCHES = 1000, /* the masks of more take quadratic time */
    WEFT_MOST_REGISTERS_OF_A_VALUE = 16,  /* in all lanes and copies of a tile */
    WEFT_MOST_OPTIMISED_LOOPS = 128,      /* in a body; LLVM's loop passes take cubic time */
    WEFT_MOST_INLINE_REGIONS = 32,
    WEFT_DEAREST_RECOMPUTED = 24, /* after a sync point, rather than saved */
    WEFT_COST_OF_RESTORING = 4,
    WEFT_FURTHEST_MOVE = 64,  /* of an access, to join another */
    WEFT_DEEPEST_SEARCH = 24, /* through operands */
    WEFT_SHALLOW_SEARCH = 8,  /* where the work doubles with each level */
};

/* Limits on memory, in bytes. */
enum {
    WEFT_MOST_VECTORISED_PRIVATE = 64 << 10, /* for each lane */
    WEFT_MOST_MERGED_BYTES = 256 << 10,      /* what merged groups keep should stay in the cache */
    WEFT_MOST_PACKED_BYTES = 512 << 10,
    WEFT_MOST_PRIVATISED_BYTES = 16 << 10, /* of a buffer; cleared and searched for every run */
    WEFT_MOST_PRIVATISED_BUFFERS = 4,
    WEFT_MOST_INTERLEAVED_LOCAL = 64 << 10, /* for each of the groups that run side by side */
};

/* Iterations of a loop before a work-item yields. Both are powers of two. */
enum { WEFT_SPINS_OF_A_WAIT = 64, WEFT_SPINS_OF_A_RETRY = 4096 };

/* A group that may be waiting offers its CPU to other threads after so many passes through
 * barriers, or so many rounds of yields. */
enum { WEFT_BARRIERS_PER_PAUSE = 1024, WEFT_YIELDS_PER_PAUSE = 8 };

#endif
