/* Kernels that pass packets through a pipe. */
#include "tests/harness/opencl.h"

static const char source[] = SOURCE(
    typedef struct {
        int value;
        char padding[12];
        int twice;
    } packet;

    packet pack(int value) { return (packet){value, {0}, 2 * value}; }

    int unpack(packet p) { return p.twice == 2 * p.value ? p.value : -2; }

    kernel void put(write_only pipe packet ring, global int *status) {
        packet p = pack(get_global_id(0));
        status[get_global_id(0)] = write_pipe(ring, &p);
    }

    kernel void take(read_only pipe packet ring, global int *out) {
        packet p;
        out[get_global_id(0)] = read_pipe(ring, &p) == 0 ? unpack(p) : -1;
    }

    kernel void measure(read_only pipe packet ring, global int *out) {
        out[0] = get_pipe_num_packets(ring);
        out[1] = get_pipe_max_packets(ring);
        out[2] = is_valid_reserve_id(reserve_read_pipe(ring, out[0] + 1));
        out[3] = is_valid_reserve_id(CLK_NULL_RESERVE_ID);
    }

    kernel void put_together(write_only pipe packet ring, global int *status) {
        reserve_id_t id = PASTE(GROUP, _reserve_write_pipe)(ring, SIZE);
        packet p = pack(get_global_id(0));
        status[get_global_id(0)] = is_valid_reserve_id(id) ? write_pipe(ring, id, INDEX, &p) : -1;
        PASTE(GROUP, _commit_write_pipe)(ring, id);
    }

    kernel void take_together(read_only pipe packet ring, global int *out) {
        reserve_id_t id = PASTE(GROUP, _reserve_read_pipe)(ring, SIZE);
        packet p;
        out[get_global_id(0)] = read_pipe(ring, id, INDEX, &p) == 0 ? unpack(p) : -1;
        PASTE(GROUP, _commit_read_pipe)(ring, id);
    });

enum { PACKET_SIZE = 20, CAPACITY = 1000, GROUP = 16 };

static cl_program build(const char *options)
{
    return test_build(
        test_format("#define PASTE_(a, b) a##b\n#define PASTE(a, b) PASTE_(a, b)\n%s", source),
        test_format("-cl-std=CL3.0 %s", options));
}

static const char by_work_group[] =
    "-DGROUP=work_group -DSIZE=get_local_size(0) -DINDEX=get_local_id(0)";
static const char by_sub_group[] =
    "-DGROUP=sub_group -DSIZE=get_sub_group_size() -DINDEX=get_sub_group_local_id()";

static cl_mem make_pipe(void)
{
    cl_int status = CL_SUCCESS;
    cl_mem ring = clCreatePipe(test_context(), 0, PACKET_SIZE, CAPACITY, NULL, &status);
    EXPECT_CL(status);
    return ring;
}

static cl_int *run(cl_program program, const char *name, cl_mem ring, size_t items, size_t group)
{
    size_t size = (items + 4) * sizeof(cl_int);
    cl_int *out = test_allocate(size);
    TEST_RUN(test_kernel_named(program, name), RANGE_1D(items, group), ARG_VALUE(cl_mem, ring),
             ARG_INOUT(out, size));
    return out;
}

/* What was taken is exactly what was accepted, and there are `count` of each. */
static void expect_delivery(cl_int *statuses, const cl_int *taken, size_t items, size_t count)
{
    size_t delivered = 0;
    for (size_t i = 0; i < items; i++) {
        if (taken[i] == -1)
            continue;
        EXPECT(taken[i] >= 0 && (size_t)taken[i] < items);
        EXPECT_EQ(statuses[taken[i]], 0);
        statuses[taken[i]] = -1;
        delivered++;
    }
    for (size_t i = 0; i < items; i++)
        EXPECT_LT(statuses[i], 0);
    EXPECT_EQ(delivered, count);
}

TEST(pipes_deliver_each_packet_once_and_refuse_when_full)
{
    cl_program program = build(by_work_group);
    cl_mem ring = make_pipe();
    const size_t rounds[] = {700, 1300, 1, 1000};
    for (size_t r = 0; r < COUNT_OF(rounds); r++) {
        size_t items = rounds[r], accepted = items < CAPACITY ? items : CAPACITY;
        cl_int *statuses = run(program, "put", ring, items, 0);
        EXPECT_ARRAY(run(program, "measure", ring, 1, 0), ((cl_int[]){accepted, CAPACITY, 0, 0}),
                     4);
        expect_delivery(statuses, run(program, "take", ring, items, 0), items, accepted);
    }
}

static void check_reservations(const char *options)
{
    cl_program program = build(options);
    cl_mem ring = make_pipe();
    /* The second round starts near the end of the ring, so a reservation wraps around it. */
    for (int round = 0; round < 2; round++) {
        size_t items = 70 * GROUP;
        cl_int *statuses = run(program, "put_together", ring, items, GROUP);
        cl_int *taken = run(program, "take_together", ring, items, GROUP);
        for (size_t i = 0; i < items; i++)
            EXPECT(taken[i] == -1 || taken[i] == taken[i - i % GROUP] + (cl_int)(i % GROUP));
        expect_delivery(statuses, taken, items, CAPACITY / GROUP * GROUP);
    }
}

TEST(work_groups_reserve_runs_of_packets)
{
    check_reservations(by_work_group);
}

TEST(sub_groups_reserve_runs_of_packets)
{
    check_reservations(by_sub_group);
}
