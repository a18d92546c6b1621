/* weft-compiler as a process. */
#include "abi/message.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct compiler {
    pid_t process;
    int socket;
};

static void receive(struct compiler compiler, const struct weft_schema *schema, void *message)
{
    static void *storage;
    free(storage);
    EXPECT_EQ(weft_message_receive(compiler.socket, schema, message, &storage), WEFT_IO_OK);
}

static struct compiler start(void)
{
    const char *path = test_build_path("compiler/weft-compiler");
    int ends[2];
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    struct compiler compiler = {fork(), ends[0]};
    if (compiler.process == 0) {
        dup2(ends[1], STDIN_FILENO);
        execl(path, path, WEFT_SERVE_FLAG, NULL);
        _exit(127);
    }
    close(ends[1]);
    struct weft_hello hello;
    struct weft_hash identity;
    receive(compiler, &weft_hello_schema, &hello);
    EXPECT_EQ(hello.protocol, WEFT_PROTOCOL_VERSION);
    EXPECT(weft_compiler_identity(test_format("%s/weft-compiler", test_build_path("compiler")),
                                  &identity));
    EXPECT(weft_hash_equal(&hello.identity, &identity));
    return compiler;
}

static void send_source(struct compiler compiler, const char *source)
{
    struct weft_request request = {
        .kind = WEFT_REQUEST_BUILD, .source = {source, strlen(source)}, .device_version = 300};
    EXPECT_EQ(weft_message_send(compiler.socket, &weft_request_schema, &request), WEFT_IO_OK);
}

static struct weft_reply build(struct compiler compiler, const char *source)
{
    send_source(compiler, source);
    struct weft_reply reply;
    receive(compiler, &weft_reply_schema, &reply);
    return reply;
}

static int stop(struct compiler compiler)
{
    int status;
    close(compiler.socket);
    EXPECT_EQ(waitpid(compiler.process, &status, 0), compiler.process);
    return status;
}

static char *repeated(const char *part, size_t count)
{
    char *text = test_allocate(strlen(part) * count + 1);
    for (char *end = text; count--;)
        end = stpcpy(end, part);
    return text;
}

/* A kernel whose body is `leaf` 10^digits times over. */
static const char *expanding(const char *leaf, int digits)
{
    const char *source = test_format("#define M0 %s\n", leaf);
    for (int i = 0; i < digits; i++)
        source =
            test_format("%s#define M%d%s\n", source, i + 1, repeated(test_format(" M%d", i), 10));
    return test_format("%skernel void k() { M%d }", source, digits);
}

TEST(server_outlives_errors_and_terminal_signals)
{
    struct compiler compiler = start();
    EXPECT_EQ(build(compiler, "nonsense").status, WEFT_REPLY_FAILED);
    kill(compiler.process, SIGINT);
    struct weft_request incomplete = {.kind = WEFT_REQUEST_KERNEL};
    struct weft_reply reply;
    EXPECT_EQ(weft_message_send(compiler.socket, &weft_request_schema, &incomplete), WEFT_IO_OK);
    receive(compiler, &weft_reply_schema, &reply);
    EXPECT_CONTAINS(reply.log, "does not understand");
    EXPECT_EQ(build(compiler, "kernel void k() {}").status, WEFT_REPLY_OK);
    EXPECT_EQ(stop(compiler), 0);
}

TEST(server_turns_a_crash_into_a_last_reply)
{
    struct compiler compiler = start();
    kill(compiler.process, SIGSEGV);
    struct weft_reply reply;
    receive(compiler, &weft_reply_schema, &reply);
    EXPECT_EQ(reply.status, WEFT_REPLY_FAILED);
    EXPECT_EQ(reply.flags, WEFT_REPLY_LAST | WEFT_REPLY_NOT_CACHEABLE);
    EXPECT_CONTAINS(reply.log, "the compiler crashed");
    EXPECT(WIFEXITED(stop(compiler)));
}

TEST(server_finishes_with_a_crash_though_its_socket_closes)
{
    struct compiler compiler = start();
    int status;
    /* While it is stopped, so that the crash and the closing reach it together. */
    kill(compiler.process, SIGSTOP);
    EXPECT_EQ(waitpid(compiler.process, &status, WUNTRACED), compiler.process);
    kill(compiler.process, SIGSEGV);
    close(compiler.socket);
    kill(compiler.process, SIGCONT);
    EXPECT_EQ(waitpid(compiler.process, &status, 0), compiler.process);
    EXPECT(WIFEXITED(status));
    EXPECT_EQ(WEXITSTATUS(status), 1);
}

/* Or the closing that answers its last reply would start a second exit inside the first. */
TEST(server_gives_up_with_its_socket_signal_blocked)
{
    struct compiler compiler = start();
    EXPECT_CONTAINS(build(compiler, expanding(";;;;", 9)).log, "tokens after preprocessing");
    const char *status = TEST_COMMAND("cat", test_format("/proc/%d/status", compiler.process)).out;
    EXPECT_CONTAINS(status, "SigBlk:");
    EXPECT(strtoull(strstr(status, "SigBlk:") + strlen("SigBlk:"), NULL, 16) >> (SIGIO - 1) & 1);
    EXPECT_EQ(WEXITSTATUS(stop(compiler)), 1);
}

TEST(server_takes_long_expressions_and_refuses_deep_ones)
{
    struct compiler compiler = start();
    const char *form = "kernel void k(global int *p, int a) { *p = %sa%s; }";
    EXPECT_EQ(build(compiler, test_format(form, repeated("a + ", 20000), "")).status,
              WEFT_REPLY_OK);
    EXPECT_CONTAINS(
        build(compiler, test_format(form, repeated("(", 100000), repeated(")", 100000))).log,
        "bracket nesting level exceeded");
    EXPECT_CONTAINS(build(compiler, test_format(form, repeated("!", 2000000), "")).log,
                    "nested too deeply");
    stop(compiler);
}

TEST(server_refuses_a_source_past_the_limit)
{
    struct compiler compiler = start();
    EXPECT_CONTAINS(build(compiler, repeated("                ", (4 << 20) + 1)).log,
                    "the limit is 64 MiB");
    stop(compiler);
}

TEST(server_stops_in_the_middle_of_a_build_that_nobody_wants)
{
    struct compiler compiler = start();
    send_source(compiler, expanding("", 12));
    EXPECT_EQ(stop(compiler), 0);
}

#ifndef __SANITIZE_ADDRESS__
TEST(server_reports_running_out_of_memory)
{
    test_beyond_emulator("qemu ignores this limit, and one set from outside starves qemu itself");
    struct compiler compiler = start();
    EXPECT_EQ(prlimit(compiler.process, RLIMIT_DATA, &(struct rlimit){1 << 26, 1 << 26}, NULL), 0);
    struct weft_reply reply = build(compiler, expanding("(void)(1 + 1);", 9));
    EXPECT_EQ(reply.status, WEFT_REPLY_NO_MEMORY);
    EXPECT_CONTAINS(reply.log, "ran out of memory");
    stop(compiler);
}

static long resident_pages(struct compiler compiler)
{
    return strtol(
        strchr(TEST_COMMAND("cat", test_format("/proc/%d/statm", compiler.process)).out, ' '), NULL,
        10);
}

TEST(server_does_not_grow)
{
    struct compiler compiler = start();
    /* Big enough that keeping any copy of it would show above one huge page. */
    const char *source = test_format("constant char text[] = \"%s\";"
                                     "kernel void k(global char *a) { *a = text[*a]; }",
                                     repeated("0123456789", 5000));
    long settled = 0;
    for (int i = 0; i < 150; i++) {
        EXPECT_EQ(build(compiler, source).status, WEFT_REPLY_OK);
        if (i == 10)
            settled = resident_pages(compiler);
    }
    EXPECT_LT((resident_pages(compiler) - settled) * sysconf(_SC_PAGESIZE), 3 << 20);
    stop(compiler);
}
#endif

TEST(command_line_reports_errors_and_writes_binaries)
{
    const char *path = test_build_path("compiler/weft-compiler");
    test_write_text("k.cl", "kernel void k() { N; }");
    struct test_outcome failed = TEST_COMMAND(path, "--source", "k.cl");
    EXPECT_EQ(failed.status, 1);
    EXPECT_CONTAINS(failed.err, "undeclared identifier 'N'");
    EXPECT_EQ(TEST_COMMAND(path, "--source", "k.cl", "--options", "-DN=", "-o", "k.bin").status, 0);
    EXPECT_STRING(test_format("%.7s", test_read_file("k.bin", NULL)), "WEFTBIN");
    EXPECT_EQ(TEST_COMMAND(path, "--source", "k.cl", "--local", "1,x").status, 2);
}
