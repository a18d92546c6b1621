/* A pipe's memory: this header, then `capacity` packets. Valid as OpenCL C too.
 *
 * A new pipe's header is all zero but for its capacity. */
#ifndef WEFT_ABI_PIPE_H
#define WEFT_ABI_PIPE_H

/* Counts of packets since the pipe was made, each changed atomically. */
struct weft_pipe_end {
    __UINT64_TYPE__ reserved;
    __UINT64_TYPE__ committed;
    /* The other end may pass this many. It catches up whenever no reservation is open. */
    __UINT64_TYPE__ released;
} __attribute__((aligned(128)));

struct weft_pipe {
    struct weft_pipe_end writer, reader;
    unsigned int capacity;
};

/* What weft_rt_reserve_packets returns if there are too few packets, or too little room. */
#define WEFT_PIPE_REFUSED (~(__UINT64_TYPE__)0)

#endif
