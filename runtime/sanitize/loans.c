#include "runtime/sanitize/loans.h"

#include "runtime/memory/memory.h"
#include "runtime/os/faults.h"
#include "runtime/os/page_use.h"
#include "runtime/os/pages.h"
#include "runtime/queue/callbacks.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/journal.h"
#include "runtime/sanitize/touches.h"

#include <string.h>

enum { MOST_LOANS = 256 }; /* a new one then ends an old one early */

/* Whoever takes a guard from FORBIDDEN to BUSY opens its pages. */
enum guard { OPEN, FORBIDDEN, BUSY, FAULTED };

struct loan {
    enum weft_loan_kind kind;
    struct weft_extent extent;
    struct weft_stamp stamp;
    const struct weft_caller *caller, *made;
    bool is_awaited; /* its pages are open, and their use is watched */
    uint64_t hash;   /* of the bytes outside `pages` */

    /* The signal handler uses only these. */
    _Atomic enum guard guard;
    _Atomic uintptr_t pages[2]; /* the start and the end */
    uintptr_t fault;
    struct weft_caller access;
};

/* Under the lock of order. */
static struct loan loans[MOST_LOANS];
static _Atomic size_t slot_count; /* no later one is in use */
static _Atomic uintptr_t openings;
static atomic_bool has_faults;

static void open_pages(struct loan *loan, enum guard next)
{
    weft_pages_allow((void *)loan->pages[0], loan->pages[1] - loan->pages[0]);
    openings++;
    loan->guard = next;
}

static bool take_guard(struct loan *loan)
{
    return atomic_compare_exchange_strong(&loan->guard, &(enum guard){FORBIDDEN}, BUSY);
}

static bool handle_fault(uintptr_t address, void *code)
{
    for (struct loan *loan = loans; loan < loans + MOST_LOANS; loan++) {
        if (loan->guard == OPEN || address < loan->pages[0] || address >= loan->pages[1])
            continue;
        if (loan->guard == BUSY)
            return true;
        if (!take_guard(loan))
            continue;
        loan->fault = address;
        loan->access = (struct weft_caller){.call = ""};
        loan->access.frame_count = weft_take_backtrace(code, loan->access.frames);
        open_pages(loan, FAULTED);
        has_faults = true;
        return true;
    }
    /* Another thread may have opened the page since. If not, the same fault will come again. */
    static _Atomic uintptr_t last_tried;
    uintptr_t attempt = address ^ openings << 47 ^ 1;
    return atomic_exchange(&last_tried, attempt) != attempt;
}

static uint64_t add_to_hash(uint64_t hash, uintptr_t start, uintptr_t end)
{
    for (uint64_t word; start < end; start += sizeof word) {
        word = 0;
        if (end - start >= sizeof word)
            memcpy(&word, (const void *)start, sizeof word);
        else
            memcpy(&word, (const void *)start, end - start);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

static uint64_t hash_of(const struct loan *loan)
{
    if (!loan->pages[1])
        return add_to_hash(1, loan->extent.start, loan->extent.end);
    return add_to_hash(add_to_hash(1, loan->extent.start, loan->pages[0]), loan->pages[1],
                       loan->extent.end);
}

static void report_fault(struct loan *loan)
{
    const char *call = loan->caller->call;
    size_t offset = loan->fault - loan->extent.start, size = loan->extent.end - loan->extent.start;
    loan->access.test = loan->kind == WEFT_LOAN_FREED ? NULL : loan->caller->test;
    struct weft_phrase message;
    struct weft_finding finding = {
        WEFT_FINDING_HOST_RACE,
        .stacks = {{"used by", weft_keep_caller(loan->access)}, {"enqueued by", loan->caller}}};
    if (loan->kind == WEFT_LOAN_FREED) {
        message = weft_say("the host uses shared memory that has been freed");
        finding.kind = WEFT_FINDING_RELEASED;
        finding.stacks[1].caption = "freed by";
        finding.stacks[2].caption = "made by";
        finding.stacks[2].caller = loan->made;
    } else {
        message = weft_say("host race: the host uses byte %zu of the %zu that %s %s, and has not "
                           "waited for that",
                           offset, size, call, loan->kind == WEFT_LOAN_MAP ? "maps" : "writes");
    }
    finding.message = message.text;
    weft_report(&finding, call);
}

static void report_change(const struct loan *loan, const char *verb)
{
    struct weft_phrase message = weft_say(
        "host race: the host %s some of the %zu bytes that %s %s, before it has waited for that",
        verb, loan->extent.end - loan->extent.start, loan->caller->call,
        loan->kind == WEFT_LOAN_SOURCE ? "reads"
        : loan->kind == WEFT_LOAN_MAP  ? "maps"
                                       : "writes");
    weft_report(&(struct weft_finding){WEFT_FINDING_HOST_RACE, message.text,
                                       .stacks = {{"enqueued by", loan->caller},
                                                  {"the change came before", weft_caller()}}},
                "change");
}

static void verify(const struct loan *loan)
{
    if (loan->is_awaited || loan->kind == WEFT_LOAN_FREED)
        return;
    if (!weft_pages_exist((const void *)loan->extent.start, loan->extent.end - loan->extent.start))
        report_change(loan, "frees");
    else if (hash_of(loan) != loan->hash)
        report_change(loan, "changes");
}

static void end_loan(struct loan *loan)
{
    if (take_guard(loan))
        open_pages(loan, OPEN);
    while (loan->guard == BUSY)
        continue;
    if (loan->guard == FAULTED)
        report_fault(loan);
    else
        verify(loan);
    loan->guard = OPEN;
    loan->kind = WEFT_NO_LOAN;
    while (slot_count && !loans[slot_count - 1].kind)
        slot_count--;
}

static void recall(struct weft_extent extent)
{
    for (struct loan *loan = loans; loan < loans + slot_count; loan++)
        if (loan->kind &&
            (weft_extents_meet(loan->extent, extent) ||
             weft_extents_meet((struct weft_extent){loan->pages[0], loan->pages[1]}, extent)))
            end_loan(loan);
}

void weft_recall_loans(struct weft_extent extent)
{
    if (!slot_count)
        return;
    weft_lock(&weft_order_lock);
    recall(extent);
    weft_unlock(&weft_order_lock);
}

void weft_report_faults(void)
{
    if (!has_faults || !atomic_exchange(&has_faults, false))
        return;
    weft_lock(&weft_order_lock);
    for (struct loan *loan = loans; loan < loans + slot_count; loan++)
        if (loan->guard == FAULTED)
            end_loan(loan);
    weft_unlock(&weft_order_lock);
}

/* The host has waited, so it must get its results even through a system call, which would fail on
 * forbidden pages. The outer pages are left out, since a CPU may fetch ahead into them. */
static bool watch_use(struct loan *loan)
{
    uintptr_t start = loan->pages[0] + weft_page_bytes(), end = loan->pages[1] - weft_page_bytes();
    if (loan->kind != WEFT_LOAN_RESULT || start >= end || !weft_looks_for(WEFT_FINDING_UNMAPPED) ||
        !take_guard(loan))
        return false;
    open_pages(loan, OPEN);
    if (!weft_forget_page_use((void *)start, end - start))
        return false;
    verify(loan);
    loan->pages[0] = start;
    loan->pages[1] = end;
    return loan->is_awaited = true;
}

/* Only of results that no command ever took, so that a page's stray mark alone is no finding. */
static void report_unmapped(struct weft_extent extent)
{
    for (const struct loan *loan = loans; loan < loans + slot_count; loan++)
        if (loan->kind && loan->is_awaited && weft_extents_meet(loan->extent, extent) &&
            weft_pages_were_used((void *)loan->pages[0], loan->pages[1] - loan->pages[0]))
            weft_report(&(struct weft_finding){WEFT_FINDING_UNMAPPED,
                                               "the host uses the memory of a CL_MEM_USE_HOST_PTR "
                                               "object, which a kernel has written, with no map or "
                                               "read since",
                                               .stacks = {{"enqueued by", loan->caller}}},
                        "");
}

void weft_close_loans(struct weft_extent extent)
{
    if (!slot_count)
        return;
    weft_lock(&weft_order_lock);
    report_unmapped(extent);
    recall(extent);
    weft_unlock(&weft_order_lock);
}

void weft_settle_loans(void)
{
    for (struct loan *loan = loans; loan < loans + slot_count; loan++) {
        if (!loan->kind || loan->kind == WEFT_LOAN_FREED || loan->is_awaited ||
            !weft_follows(weft_host_clock(), loan->stamp))
            continue;
        if (!watch_use(loan))
            end_loan(loan);
    }
}

void weft_abandon_loans(void)
{
    for (struct loan *loan = loans; loan < loans + slot_count; loan++) {
        if (loan->guard != OPEN)
            open_pages(loan, OPEN);
        loan->kind = WEFT_NO_LOAN;
    }
    slot_count = 0;
}

static struct loan *free_slot(void)
{
    static size_t turn;
    size_t slot = 0;
    while (slot < MOST_LOANS && loans[slot].kind)
        slot++;
    if (slot == MOST_LOANS)
        end_loan(&loans[slot = turn++ % MOST_LOANS]);
    slot_count = slot < slot_count ? slot_count : slot + 1;
    return &loans[slot];
}

static struct loan *lend(const struct weft_planned_loan *plan, const struct weft_caller *caller)
{
    uintptr_t page = weft_page_bytes();
    uintptr_t start = (plan->room.start + page - 1) & -page, end = plan->room.end & -page;
    bool guards = plan->kind != WEFT_LOAN_SOURCE && start < end &&
                  weft_pages_can_be_forbidden((void *)start) && weft_catch_faults(handle_fault);
    recall(plan->room);
    struct loan *loan = free_slot();
    loan->kind = plan->kind;
    loan->extent = plan->extent;
    loan->caller = caller;
    loan->is_awaited = false;
    loan->pages[0] = guards ? start : 0;
    loan->pages[1] = guards ? end : 0;
    loan->hash = plan->kind == WEFT_LOAN_FREED ? 0 : hash_of(loan);
    if (guards) {
        loan->guard = BUSY;
        weft_pages_forbid((void *)start, end - start);
        loan->guard = FORBIDDEN;
    }
    return loan;
}

void weft_make_loans(const struct weft_planned_loans *planned, const struct weft_node *node)
{
    for (enum weft_loan_kind kind = WEFT_LOAN_SOURCE; kind < WEFT_LOAN_FREED; kind++)
        for (size_t i = 0; i < planned->count && weft_knows_order(); i++)
            if (planned->all[i].kind == kind)
                lend(&planned->all[i], node->caller)->stamp = node->stamp;
}

/* Nothing else lies round the library's own storage, so even a small map can have whole pages. */
static struct weft_extent room_of(cl_mem memory, struct weft_extent extent)
{
    uintptr_t block = (uintptr_t)memory->storage.block, data = (uintptr_t)memory->data;
    if (block && extent.start == data)
        extent.start = block;
    if (block && extent.end == data + memory->size)
        extent.end = block + memory->storage.bytes;
    return extent;
}

void weft_plan_loan(enum weft_loan_kind kind, cl_mem memory, struct weft_extent extent)
{
    struct weft_planned_loans *planned = weft_activity()->loans;
    if (!kind || !planned || planned->count == WEFT_COUNT(planned->all) ||
        !weft_looks_for(WEFT_FINDING_HOST_RACE))
        return;
    extent = weft_host_extent(memory, extent);
    planned->all[planned->count++] =
        (struct weft_planned_loan){kind, extent, memory ? room_of(memory, extent) : extent};
}

void weft_guard_freed(const struct weft_storage *storage, const struct weft_caller *made)
{
    if (!weft_looks_for(WEFT_FINDING_RELEASED))
        return;
    const struct weft_caller *caller = weft_caller();
    struct weft_extent all = {(uintptr_t)storage->block,
                              (uintptr_t)storage->block + storage->bytes};
    weft_lock(&weft_order_lock);
    lend(&(struct weft_planned_loan){WEFT_LOAN_FREED, all, all}, caller)->made = made;
    weft_unlock(&weft_order_lock);
}

static bool is_read(const struct loan *loan)
{
    return loan->kind == WEFT_LOAN_TARGET && strstr(loan->caller->call, "Read");
}

/* A small read has no whole page to forbid, so this may be the only sign of a missing wait. */
__attribute__((destructor)) static void report_unawaited(void)
{
    if (!weft_checks)
        return;
    weft_await_callbacks(NULL);
    weft_report_faults();
    weft_lock(&weft_order_lock);
    for (const struct loan *loan = loans; loan < loans + slot_count; loan++)
        if (is_read(loan))
            weft_report(&(struct weft_finding){WEFT_FINDING_UNAWAITED,
                                               "nothing waits for this non-blocking read",
                                               .stacks = {{"enqueued by", loan->caller}}},
                        "");
    report_unmapped((struct weft_extent){0, UINTPTR_MAX});
    weft_abandon_loans();
    weft_unlock(&weft_order_lock);
}
