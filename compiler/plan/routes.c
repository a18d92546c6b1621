#include "compiler/plan/routes.h"

#include "compiler/ir/lanes.h"
#include "compiler/plan/windows.h"
#include "compiler/target/tuning.h"

#include <math.h>

static unsigned lanes_of(const struct weft_routing *r)
{
    return r->tile->along->request.lanes;
}

/* For all the elements of all lanes. */
static double registers(const struct weft_routing *r)
{
    return weft_vector_operations(r->tile->machine, (double)r->access->size * lanes_of(r)) *
           r->access->count;
}

static void add_moves(const struct weft_routing *r, struct weft_work *work, double count)
{
    weft_add_operations(work, r->loads ? WEFT_LOAD_UNIT : WEFT_STORE_UNIT, count);
}

/* Only AVX-512 picks from two whole registers at once, and not for bytes. */
static void add_permutes(const struct weft_routing *r, struct weft_work *work, double count)
{
    bool is_one = r->tile->machine->mask_registers && r->access->size > 1;
    weft_add_operations(work, WEFT_SHUFFLE_UNIT, count * (is_one ? 1 : 2));
    work->latency += r->tile->machine->family->add;
}

/* Each lane's offset goes from a vector to a scalar register. */
static void add_lane_addresses(const struct weft_routing *r, struct weft_work *work)
{
    if (r->access->offsets)
        return;
    weft_add_operations(work, WEFT_LOAD_UNIT, lanes_of(r));
    work->latency += r->tile->machine->family->load;
}

static bool has_stride(const struct weft_routing *r, int64_t elements)
{
    return r->access->stride == elements * r->access->size && (r->access->count == 1 || r->loads);
}

static bool contiguous(const struct weft_routing *r, struct weft_work *work)
{
    add_moves(r, work, registers(r));
    return has_stride(r, 1);
}

static bool reversed(const struct weft_routing *r, struct weft_work *work)
{
    add_moves(r, work, registers(r));
    add_permutes(r, work, registers(r));
    return has_stride(r, -1);
}

static bool transposed(const struct weft_routing *r, struct weft_work *work)
{
    unsigned length = WEFT_PIECE_BYTES / r->access->size;
    double pieces = (double)lanes_of(r) * r->access->count / length;
    add_moves(r, work, pieces);
    add_lane_addresses(r, work);
    weft_add_operations(work, r->loads ? WEFT_VECTOR_UNIT : WEFT_SHUFFLE_UNIT,
                        fmax(pieces - registers(r), 0));
    weft_add_operations(work, WEFT_SHUFFLE_UNIT, registers(r) * log2(length));
    return r->access->size >= 4 && r->access->count % length == 0 && lanes_of(r) >= length;
}

static bool interleaved(const struct weft_routing *r, struct weft_work *work)
{
    const struct weft_access *a = r->access;
    int64_t factor = a->stride % a->size ? 0 : a->stride / a->size;
    add_moves(r, work, registers(r) / a->count * (double)factor);
    add_permutes(r, work, registers(r) * (double)(factor - 1));
    return factor > 1 && (r->loads ? factor >= a->count && factor <= 4 : factor == a->count);
}

static bool permuted(const struct weft_routing *r, struct weft_work *work)
{
    const struct weft_access *a = r->access;
    if (!a->offsets || a->is_triple || !r->tile->choices->of[WEFT_CODE])
        return false;
    unsigned lanes = lanes_of(r), each = weft_lanes_in_register(r->tile->machine, a, lanes);
    for (unsigned lane = 0; lane < lanes; lane++)
        if (a->offsets[lane] % a->size)
            return false;
    double count =
        (double)weft_find_windows(r->tile->machine, a, lanes, 0, r->loads).count * lanes / each;
    add_moves(r, work, count);
    add_permutes(r, work, count * (r->loads ? a->count : fmax(a->count - 1, 1)));
    return true;
}

static bool triples(const struct weft_routing *r, struct weft_work *work)
{
    add_moves(r, work, 2 * registers(r));
    weft_add_operations(work, WEFT_SHUFFLE_UNIT, 3 * registers(r));
    return r->access->is_triple && r->access->stride == 3;
}

/* Each register of lanes picks its words from so many registers of memory. */
static bool add_lookups(const struct weft_routing *r, struct weft_work *work, double sources)
{
    const struct weft_machine *machine = r->tile->machine;
    const struct weft_access *a = r->access;
    double words = weft_vector_operations(machine, 4.0 * lanes_of(r)) * a->count;
    double permutes = ceil(sources / (machine->mask_registers ? 2 : 1)) * (a->is_triple ? 2 : 1);
    weft_add_operations(work, WEFT_SHUFFLE_UNIT, words * permutes);
    weft_add_operations(work, WEFT_VECTOR_UNIT,
                        words * (1.5 * permutes + (a->size < 4 || a->is_triple ? 3 : 0)));
    work->latency += 2 * machine->family->add;
    return r->loads && a->addressing == WEFT_OFFSETS && !a->offsets && a->size <= 4 &&
           machine->gather && lanes_of(r) * sizeof(int32_t) >= machine->vector_bytes;
}

static bool table(const struct weft_routing *r, struct weft_work *work)
{
    double sources = ceil((double)r->access->table_bytes / r->tile->machine->vector_bytes);
    add_moves(r, work, fmax(sources - 2, 0) * registers(r));
    return add_lookups(r, work, sources) && sources > 0 && sources <= WEFT_MOST_TABLE_REGISTERS;
}

static bool window(const struct weft_routing *r, struct weft_work *work)
{
    add_moves(r, work,
              2 * weft_vector_operations(r->tile->machine, 4.0 * lanes_of(r)) * r->access->count);
    return add_lookups(r, work, 2);
}

static bool singly(const struct weft_routing *r, struct weft_work *work)
{
    double elements = (double)lanes_of(r) * r->access->count;
    add_moves(r, work, elements);
    add_lane_addresses(r, work);
    weft_add_operations(work, WEFT_SHUFFLE_UNIT, elements);
    work->latency += (float)log2(lanes_of(r)) * r->tile->machine->family->add;
    return !r->access->is_triple || !r->loads || !r->access->offsets;
}

static bool masked(const struct weft_routing *r, struct weft_work *work)
{
    const struct weft_machine *machine = r->tile->machine;
    add_moves(r, work, registers(r));
    if (!machine->mask_registers)
        work->stall = (float)registers(r) * (r->loads ? 1 : machine->family->masked_store);
    else
        weft_add_operations(work, WEFT_VECTOR_UNIT, registers(r));
    return has_stride(r, 1) &&
           (machine->mask_registers || (machine->masked_access && r->access->size >= 4));
}

static bool blended(const struct weft_routing *r, struct weft_work *work)
{
    weft_add_operations(work, WEFT_LOAD_UNIT, registers(r));
    weft_add_operations(work, WEFT_VECTOR_UNIT, registers(r));
    add_moves(r, work, registers(r));
    return !r->loads && has_stride(r, 1);
}

static bool gather(const struct weft_routing *r, struct weft_work *work)
{
    const struct weft_machine *machine = r->tile->machine;
    add_moves(r, work, 2 * registers(r));
    work->stall = (float)(lanes_of(r) * r->access->count) *
                  (r->loads ? machine->family->gather : machine->family->scatter);
    work->latency += machine->family->load;
    return r->access->size >= 4 && (!r->access->is_triple || (r->loads && !r->access->offsets)) &&
           (r->loads ? machine->gather : machine->mask_registers && r->access->count == 1);
}

static bool last_lane(const struct weft_routing *r, struct weft_work *work)
{
    add_moves(r, work, 2 * r->access->count);
    weft_add_operations(work, WEFT_ISSUE, 3);
    return true;
}

static bool each_lane(const struct weft_routing *r, struct weft_work *work)
{
    double active = fmax(lanes_of(r) * r->tile->density, 1);
    weft_add_operations(work, WEFT_ISSUE, 4 * active);
    weft_add_operations(work, WEFT_LOAD_UNIT, active * (r->access->count + 1));
    weft_add_operations(work, WEFT_STORE_UNIT, active * r->access->count);
    work->stall = r->tile->machine->family->misprediction / 2;
    work->size = WEFT_USUAL_CALL;
    return true;
}

bool weft_price_route(const struct weft_routing *r, enum weft_route route, struct weft_work *work)
{
    static bool (*const prices[WEFT_ROUTES])(const struct weft_routing *, struct weft_work *) = {
        [WEFT_TRIPLES] = triples,       [WEFT_TABLE] = table,
        [WEFT_CONTIGUOUS] = contiguous, [WEFT_REVERSED] = reversed,
        [WEFT_TRANSPOSED] = transposed, [WEFT_INTERLEAVED] = interleaved,
        [WEFT_PERMUTED] = permuted,     [WEFT_WINDOW] = window,
        [WEFT_SINGLY] = singly,         [WEFT_MASKED] = masked,
        [WEFT_BLENDED] = blended,       [WEFT_GATHER] = gather,
        [WEFT_LAST_LANE] = last_lane,   [WEFT_EACH_LANE] = each_lane,
    };
    *work = (struct weft_work){.latency = r->tile->machine->family->load};
    return prices[route](r, work);
}
