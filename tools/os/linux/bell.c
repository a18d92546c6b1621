#include "tools/os/bell.h"

#include "tools/base/messages.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    int fifo;
    void (*answer)(void);
    pthread_t listener;
    _Atomic bool is_closing;
} bell;

static void *listen_to_bell(void *unused)
{
    for (char rings[64]; !bell.is_closing && read(bell.fifo, rings, sizeof rings) > 0;)
        bell.answer();
    return unused;
}

void bell_open(const char *path, void (*answer)(void))
{
    if (mkfifo(path, 0600) != 0)
        die("cannot make %s: %m; set TMPDIR to another folder", path);
    bell.fifo = open(path, O_RDWR | O_CLOEXEC);
    if (bell.fifo < 0)
        die("cannot open %s: %m", path);
    bell.answer = answer;
    /* Signals are for the thread that waits for the program. */
    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    if (pthread_create(&bell.listener, NULL, listen_to_bell, NULL) != 0)
        die("cannot start a thread");
    pthread_sigmask(SIG_SETMASK, &former, NULL);
}

void bell_close(void)
{
    bell.is_closing = true;
    (void)!write(bell.fifo, "", 1);
    pthread_join(bell.listener, NULL);
    close(bell.fifo);
}
