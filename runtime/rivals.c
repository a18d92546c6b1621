#include "runtime/rivals.h"

#include "abi/facts.h"
#include "runtime/settings.h"
#include "runtime/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Shorter launches are over before a round is. */
enum { SHORTEST_LAUNCH_NS = 200000 };

struct challenge {
    struct weft_routine *routine;
    const struct weft_variant *champion;
    uint32_t style;
};

const struct weft_variant *weft_rival_of(const struct weft_routine *routine,
                                         const struct weft_variant *variant)
{
    /* Both are read again after a change, so a rival never meets another's champion. */
    const struct weft_variant *rival = routine->contest.rival;
    return rival && routine->contest.champion == variant && routine->contest.rival == rival ? rival
                                                                                            : NULL;
}

static void end_challenge(struct challenge *challenge)
{
    weft_unclaim(&challenge->routine->compiling);
    weft_module_unref(challenge->routine->module);
    free(challenge);
}

static void *compile_rival(void *argument)
{
    struct challenge *challenge = argument;
    struct weft_routine *routine = challenge->routine;
    const struct weft_variant *champion = challenge->champion;
    struct weft_launch_facts facts = {0};
    struct weft_compile_failure failure;
    memcpy(facts.values, champion->values, routine->fact_count * sizeof *facts.values);
    struct weft_variant *rival = weft_routine_compile(
        routine, &facts, champion->assumed, WEFT_FACT_HOT | champion->style | challenge->style,
        WEFT_BACKGROUND, &failure);
    struct weft_contest *contest = &routine->contest;
    contest->lead = 0;
    contest->rounds = 0;
    contest->spent_ns = 0;
    contest->champion = champion;
    contest->rival = rival;
    end_challenge(challenge);
    return NULL;
}

static void challenge_champion(struct weft_routine *routine, struct weft_variant *champion)
{
    if (!weft_try_claim(&routine->compiling))
        return;
    uint32_t style = champion->untried & -champion->untried;
    struct challenge *challenge =
        style && !routine->contest.rival ? malloc(sizeof *challenge) : NULL;
    if (!challenge) {
        weft_unclaim(&routine->compiling);
        return;
    }
    champion->untried &= ~style;
    *challenge = (struct challenge){routine, champion, style};
    weft_module_ref(routine->module);
    if (!weft_thread_start("weft-compile", compile_rival, challenge))
        end_challenge(challenge);
}

static void judge(struct weft_routine *routine, struct weft_variant *rival)
{
    struct weft_contest *contest = &routine->contest;
    const struct weft_variant *champion = contest->champion;
    enum weft_verdict verdict = weft_contest_verdict(contest);
    if (verdict == WEFT_UNDECIDED || !atomic_compare_exchange_strong(&contest->rival, &rival, NULL))
        return;
    contest->spent_ns = 0;
    if (verdict == WEFT_RIVAL_WINS) {
        uint32_t pointless = rival->style & WEFT_STYLE_WIDER ? WEFT_STYLE_NARROWER : 0;
        rival->untried = champion->untried & rival->code.needs.styles & ~pointless;
        rival->on_trial = false;
    }
    if (weft_setting_lists(WEFT_SETTING_LOG, "variants"))
        fprintf(stderr, "weft: the rival of %s with style %#x %s\n", routine->kernel->name,
                rival->style, verdict == WEFT_RIVAL_WINS ? "wins" : "loses");
}

void weft_rivals_advance(struct weft_routine *routine, const struct weft_variant *variant,
                         uint64_t spent_ns)
{
    struct weft_variant *rival = routine->contest.rival;
    if (spent_ns < SHORTEST_LAUNCH_NS || (!rival && !variant->untried))
        return;
    routine->contest.spent_ns += spent_ns;
    if (rival)
        judge(routine, rival);
    else if (weft_contest_is_due(&routine->contest, routine->spent_ns, routine->compile_ns))
        challenge_champion(routine, (struct weft_variant *)variant);
}
