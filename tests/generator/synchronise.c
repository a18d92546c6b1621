/* The interpreter's collectives, locks and messages. */
#include "tests/generator/machine.h"
#include "tests/generator/protocols.h"

/* The work-items from `first` up to `end`, and the operand of each that is active. */
struct gathering {
    unsigned first, end;
    const union lane *operands;
};

static union lane shuffle(struct machine *machine, const struct node *node, struct gathering party,
                          unsigned item)
{
    uint64_t lane = (uint64_t)integer(machine, node->kids[1], item);
    if (node->number == SHUFFLE_XOR)
        lane ^= item - party.first;
    if (lane >= party.end - party.first || !is_active(machine, party.first + (unsigned)lane))
        refuse(machine, "a shuffle reads a lane that is not there");
    return party.operands[party.first + lane];
}

static union lane combine(struct machine *machine, const struct node *node, struct gathering party,
                          unsigned item)
{
    enum collective what = node->number;
    unsigned end = what == INCLUSIVE_SCAN ? item + 1 : what == EXCLUSIVE_SCAN ? item : party.end;
    union lane result = what <= EXCLUSIVE_SCAN ? lane_identity(node->operation, node->type.scalar)
                                               : (union lane){.bits = what == VOTE_ALL};
    for (unsigned other = party.first; other < end; other++) {
        if (!is_active(machine, other))
            continue;
        union lane operand = party.operands[other];
        switch (what) {
        case BROADCAST_FIRST: return operand;
        case BALLOT: result.bits |= (uint64_t)(operand.bits != 0) << (other - party.first); break;
        case VOTE_ANY: result.bits |= operand.bits != 0; break;
        case VOTE_ALL: result.bits &= operand.bits != 0; break;
        default:
            lane_operate(node->operation, node->type, (union lane[3]){result, operand}, &result);
        }
    }
    return result;
}

void run_collective(struct machine *machine, const struct node *node, struct team team)
{
    unsigned size = node->party == WORK_GROUP ? MAX_GROUP_ITEMS : machine->kernel->sub_group_size;
    union lane operands[MAX_GROUP_ITEMS] = {{0}};
    for (unsigned item = 0; item < team.end; item++) {
        if (is_active(machine, item))
            operands[item] = evaluate(machine, node->kids[0], item).lanes[0];
        else if (node->party != ACTIVE_LANES)
            refuse(machine, "a collective diverges");
    }
    for (unsigned item = team.first; item < team.end; item++) {
        unsigned first = item / size * size;
        struct gathering party = {first, first + size < team.end ? first + size : team.end,
                                  operands};
        if (is_active(machine, item))
            machine->items[item].result.lanes[0] =
                (node->kids[1] ? shuffle : combine)(machine, node, party, item);
    }
}

static uint8_t *word(struct machine *machine, struct location at, unsigned index, unsigned item,
                     uint64_t how)
{
    at.element += index;
    return use(machine, at, 0, item, how);
}

static struct location locate_cell(struct machine *machine, const struct node *node, unsigned item,
                                   int words)
{
    struct location at = locate(machine, node, item);
    if (at.element % words || machine->items[item].lock.object)
        refuse(machine, "a wait may never end");
    return at;
}

/* What is done under the lock commutes, so the order of its holders is no matter. */
void run_critical(struct machine *machine, const struct node *node, unsigned item)
{
    struct location at = locate_cell(machine, node, item, LOCK_WORDS);
    bool counts = lock_protocols[node->number].deals_tickets;
    uint64_t words[FIRST_GUARDED_WORD];
    for (unsigned i = 0; i < FIRST_GUARDED_WORD; i++) {
        uint8_t *bytes =
            word(machine, at, i, item, (uint64_t)USE_ATOMIC << (counts ? ADD : EXCHANGE));
        words[i] = lane_load(UINT, bytes).bits;
        lane_store(UINT, bytes, (union lane){.bits = words[i] + counts});
    }
    if (words[0] != (counts ? words[1] : 0))
        refuse(machine, "a wait may never end");
    machine->items[item].lock = at;
    if (run(machine, node->kids[1], (struct team){item, item + 1, NULL}).kind != NOTHING)
        refuse(machine, "a jump leaves a lock held");
    machine->items[item].lock.object = NULL;
}

static bool is_sent(struct machine *machine, struct location at, unsigned item)
{
    return lane_load(UINT, word(machine, at, 0, item, USE_MESSAGE)).bits;
}

/* A mailbox is filled only once, so every order that ends gives the same result. */
void run_send(struct machine *machine, const struct node *node, unsigned item)
{
    struct location at = locate_cell(machine, node, item, MAILBOX_WORDS);
    union lane value = evaluate(machine, node->kids[1], item).lanes[0];
    if (is_sent(machine, at, item))
        refuse(machine, "work-items race");
    lane_store(UINT, word(machine, at, 1, item, USE_MESSAGE), value);
    lane_store(UINT, word(machine, at, 0, item, USE_MESSAGE), (union lane){.bits = 1});
}

/* Each work-item sends from the mailboxes of its own number, so a wait knows whom to run first. */
void run_receive(struct machine *machine, const struct node *node, unsigned item)
{
    struct location at = locate_cell(machine, node, item, MAILBOX_WORDS);
    const uint64_t *local = machine->kernel->launch.local;
    if (!is_sent(machine, at, item))
        take_turn(machine, (unsigned)((uint64_t)at.element / MAILBOX_WORDS %
                                      (local[0] * local[1] * local[2])));
    if (!is_sent(machine, at, item))
        refuse(machine, "a wait may never end");
    struct value value = {{lane_load(UINT, word(machine, at, 1, item, USE_MESSAGE))}};
    transfer(machine, node->kids[1], item, &value, USE_WRITE);
}
