/* Each process serves one request at a time, so parallel builds get one each. */
#include "runtime/jit/compiler.h"

#include "runtime/base/allowance.h"
#include "runtime/base/settings.h"
#include "runtime/jit/cache.h"
#include "runtime/os/spawn.h"
#include "runtime/os/sync.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SERVERS = 16 };

struct server {
    bool running;
    bool busy;    /* then the rest belongs to the thread that is asking */
    bool greeted; /* its hello has been read */
    int socket;
    dev_t device; /* of the socket, which the application may close behind our back */
    ino_t inode;
    struct weft_hash identity;
};

/* Held while sockets are made and closed too, so that a forked child knows which to close. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t freed = PTHREAD_COND_INITIALIZER;
static struct server servers[MAX_SERVERS];

static char library_folder[PATH_MAX];

/* At load time, since the library's path may be relative to a folder that the application leaves.
 */
__attribute__((constructor)) static void find_library_folder(void)
{
    Dl_info library;
    if (dladdr(library_folder, &library) && realpath(library.dli_fname, library_folder))
        *strrchr(library_folder, '/') = '\0';
}

__attribute__((format(printf, 3, 4))) static void
fail(struct weft_answer *answer, enum weft_reply_status status, const char *format, ...)
{
    *answer = (struct weft_answer){
        .reply = {.status = status, .log = answer->failure, .dump = "", .report = ""}};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(answer->failure, sizeof answer->failure, format, arguments);
    va_end(arguments);
}

void weft_answer_free(struct weft_answer *answer)
{
    if (answer->storage)
        weft_record_free(&weft_reply_schema, &answer->reply);
    free(answer->storage);
}

static bool try_place(struct weft_compiler *compiler, const char *place)
{
    return snprintf(compiler->path, PATH_MAX, "%s/%s", library_folder, place) < PATH_MAX &&
           weft_compiler_identity(compiler->path, &compiler->identity);
}

bool weft_compiler_find(struct weft_compiler *compiler, struct weft_answer *answer)
{
    const char *chosen = weft_setting(WEFT_SETTING_COMPILER);
    if (chosen) {
        if (realpath(chosen, compiler->path) &&
            weft_compiler_identity(compiler->path, &compiler->identity))
            return true;
        fail(answer, WEFT_REPLY_FAILED,
             "error: cannot find the compiler that WEFT_COMPILER names, %.300s: %m\n", chosen);
        return false;
    }
    /* As installed, and as built. */
    if (try_place(compiler, "weft-compiler") || try_place(compiler, "../compiler/weft-compiler"))
        return true;
    fail(answer, WEFT_REPLY_FAILED,
         "error: cannot find the compiler, weft-compiler, in %.300s; reinstall Weft or set "
         "WEFT_COMPILER\n",
         library_folder);
    return false;
}

static bool owns_socket(const struct server *server)
{
    struct stat status;
    return fstat(server->socket, &status) == 0 && status.st_dev == server->device &&
           status.st_ino == server->inode;
}

/* The process exits when its socket closes. */
static void stop(struct server *server)
{
    if (server->running && owns_socket(server))
        close(server->socket);
    *server = (struct server){.busy = server->busy};
}

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void forget_parents_servers(void)
{
    for (size_t i = 0; i < MAX_SERVERS; i++) {
        servers[i].busy = false;
        stop(&servers[i]);
    }
    pthread_cond_init(&freed, NULL);
    drop_lock();
}

static void prepare_for_forks(void)
{
    pthread_atfork(take_lock, drop_lock, forget_parents_servers);
}

/* An application that has closed a standard stream may still write to its number. */
static int above_standard_streams(int file)
{
    if (file > STDERR_FILENO)
        return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    return moved;
}

/* Returns 0 or an errno value. */
static int start(struct server *server, const struct weft_compiler *compiler)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    int ours = above_standard_streams(ends[0]);
    int theirs = above_standard_streams(ends[1]);
    struct stat status;
    int error = EMFILE;
    if (ours >= 0 && theirs >= 0 && fstat(ours, &status) == 0)
        error = weft_spawn(compiler->path, WEFT_SERVE_FLAG, theirs);
    close(theirs);
    if (error) {
        close(ours);
        return error;
    }
    server->running = true;
    server->socket = ours;
    server->device = status.st_dev;
    server->inode = status.st_ino;
    server->identity = compiler->identity;
    return 0;
}

/* Null if enough are busy. Prefers one that is running. */
static struct server *choose_server(enum weft_priority priority)
{
    unsigned cpus = weft_compute_units();
    unsigned useful = cpus < MAX_SERVERS ? cpus + 1 : MAX_SERVERS;
    unsigned busy = 0;
    struct server *chosen = NULL;
    for (struct server *server = servers; server < servers + MAX_SERVERS; server++) {
        busy += server->busy;
        if (!server->busy && (!chosen || server->running > chosen->running))
            chosen = server;
    }
    return busy < (priority == WEFT_AWAITED ? useful : useful / 2) ? chosen : NULL;
}

static struct server *borrow(enum weft_priority priority)
{
    static struct weft_once once;
    weft_once(&once, prepare_for_forks);
    take_lock();
    struct server *server;
    while (!(server = choose_server(priority)))
        pthread_cond_wait(&freed, &lock);
    server->busy = true;
    drop_lock();
    return server;
}

static void give_back(struct server *server, bool usable)
{
    take_lock();
    if (!usable)
        stop(server);
    server->busy = false;
    pthread_cond_broadcast(&freed);
    drop_lock();
}

static int restart(struct server *server, const struct weft_compiler *compiler)
{
    take_lock();
    stop(server);
    int error = start(server, compiler);
    drop_lock();
    return error;
}

static enum weft_io read_hello(struct server *server)
{
    struct weft_hello hello;
    void *storage;
    enum weft_io result =
        weft_message_receive(server->socket, &weft_hello_schema, &hello, &storage);
    if (result != WEFT_IO_OK)
        return result;
    server->greeted =
        hello.protocol == WEFT_PROTOCOL_VERSION && strcmp(hello.release, WEFT_VERSION) == 0;
    server->identity = hello.identity;
    weft_record_free(&weft_hello_schema, &hello);
    free(storage);
    return server->greeted ? WEFT_IO_OK : WEFT_IO_MALFORMED;
}

static enum weft_io exchange(struct server *server, const struct weft_request *request,
                             struct weft_answer *answer)
{
    enum weft_io result = weft_message_send(server->socket, &weft_request_schema, request);
    if (result == WEFT_IO_OK && !server->greeted)
        result = read_hello(server);
    if (result == WEFT_IO_OK)
        result = weft_message_receive(server->socket, &weft_reply_schema, &answer->reply,
                                      &answer->storage);
    return result;
}

static void explain(enum weft_io result, const char *path, struct weft_answer *answer)
{
    if (result == WEFT_IO_NO_MEMORY)
        fail(answer, WEFT_REPLY_NO_MEMORY, "error: out of memory\n");
    else if (result == WEFT_IO_TOO_LARGE)
        fail(answer, WEFT_REPLY_FAILED, "error: the program takes more than %u bytes\n",
             WEFT_MAX_RECORD_BYTES);
    else if (result == WEFT_IO_CLOSED)
        fail(answer, WEFT_REPLY_FAILED,
             "error: the compiler process died, or could not start; try running %.300s\n", path);
    else
        fail(answer, WEFT_REPLY_FAILED, "error: %.300s is not the compiler of Weft %s\n", path,
             WEFT_VERSION);
}

/* Returns whether the server is fit for another request. */
static bool ask(struct server *server, const struct weft_compiler *compiler,
                const struct weft_request *request, struct weft_answer *answer)
{
    /* One that has been waiting may have idled out, or been killed. */
    enum weft_io result = WEFT_IO_CLOSED;
    if (server->running && owns_socket(server))
        result = exchange(server, request, answer);
    if (result == WEFT_IO_CLOSED) {
        int error = restart(server, compiler);
        if (error) {
            fail(answer, error == ENOMEM ? WEFT_REPLY_NO_MEMORY : WEFT_REPLY_FAILED,
                 "error: cannot start the compiler, %.300s: %s\n", compiler->path,
                 strerrordesc_np(error));
            return false;
        }
        result = exchange(server, request, answer);
    }
    if (result != WEFT_IO_OK) {
        explain(result, compiler->path, answer);
        return false;
    }
    /* Cache keys name the file on disk, which may have been replaced since it was started. */
    if (!weft_hash_equal(&server->identity, &compiler->identity))
        answer->reply.flags |= WEFT_REPLY_NOT_CACHEABLE;
    return !(answer->reply.flags & WEFT_REPLY_LAST);
}

void weft_compiler_ask(const struct weft_compiler *compiler, const struct weft_request *request,
                       enum weft_priority priority, struct weft_answer *answer)
{
    struct server *server = borrow(priority);
    give_back(server, ask(server, compiler, request, answer));
}

void weft_compiler_anticipate(void)
{
    static atomic_flag done = ATOMIC_FLAG_INIT;
    struct weft_compiler compiler;
    struct weft_answer failure;
    if (atomic_flag_test_and_set(&done) || weft_cache_exists() ||
        !weft_compiler_find(&compiler, &failure))
        return;
    struct server *server = borrow(WEFT_AWAITED);
    give_back(server, server->running || restart(server, &compiler) == 0);
}

void weft_compiler_dismiss(void)
{
    take_lock();
    for (size_t i = 0; i < MAX_SERVERS; i++)
        if (!servers[i].busy)
            stop(&servers[i]);
    drop_lock();
}
