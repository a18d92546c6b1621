/* The examples. */
#include "tests/tools/common.h"

#include <limits.h>
#include <stdlib.h>

TEST(the_first_example_squares_its_numbers)
{
    EXPECT_STRING(EXITS(0, TEST_COMMAND(test_build_path("examples/first"))).out, "1 4 9 16\n");
}

TEST(mpi_ranks_keep_to_their_cores_and_share_one_cache, .settings = "WEFT_SPECIALISE=never")
{
    if (test_is_foreign())
        test_beyond_emulator("the MPI library is this machine's own");
    /* Debian gives the plain names to any one of its MPIs. */
    const char *suffix = test_has_program("mpicc.mpich") ? ".mpich" : "";
    EXITS(0, TEST_COMMAND(test_format("mpicc%s", suffix), "-Wall", "-Wextra", "-Werror",
                          test_source_path("examples/mpi.c"), "-lOpenCL", "-o", "pi"));
    for (int round = 0; round < 2; round++) {
        char *out = EXITS(0, WEFT("run", test_format("mpirun%s", suffix), "-launcher", "fork", "-n",
                                  "3", "--bind-to", "hwthread",
                                  test_emulated_program(realpath("pi", test_allocate(PATH_MAX)))))
                        .out;
        for (int rank = 0; rank < 3; rank++)
            EXPECT_CONTAINS(out, test_format("rank %d of 3, compute units: 1\n", rank));
        EXPECT_CONTAINS(out, "pi is 3.1415926536\n");
        /* The program and its kernel, once each. */
        EXPECT_CONTAINS(WEFT("cache").out, "Entries  2\n");
    }
}
