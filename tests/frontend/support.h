/* Builds in the test's own process, with results that last until the test ends. */
#ifndef WEFT_TESTS_FRONTEND_SUPPORT_H
#define WEFT_TESTS_FRONTEND_SUPPORT_H

#include "compiler/frontend/build.h"
#include "compiler/frontend/load.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <string.h>

#define SOURCE(...) #__VA_ARGS__

static inline struct weft_request request_for(const char *source, const char *options)
{
    return weft_source_request((struct weft_bytes){source, strlen(source)}, options);
}

static inline struct weft_reply answer(struct weft_request request)
{
    struct weft_reply reply;
    weft_run_build(test_allocate(sizeof(struct weft_build)), &request, &reply);
    return reply;
}

static inline struct weft_reply success(struct weft_request request)
{
    struct weft_reply reply = answer(request);
    EXPECT_THAT(reply.status == WEFT_REPLY_OK, "the build failed:\n%s", reply.log);
    return reply;
}

static inline const char *failure_log(const char *source, const char *options)
{
    struct weft_reply reply = answer(request_for(source, options));
    EXPECT_EQ(reply.status, WEFT_REPLY_FAILED);
    return reply.log;
}

static inline const struct weft_binary *binary_of(struct weft_reply reply)
{
    struct weft_binary *binary = test_allocate(sizeof *binary);
    EXPECT_EQ(weft_binary_read(reply.binary.data, reply.binary.size, binary), WEFT_IO_OK);
    return binary;
}

static inline const struct weft_binary *built(const char *source, const char *options)
{
    return binary_of(success(request_for(source, options)));
}

#endif
