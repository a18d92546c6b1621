/* The choices that the settings force on the compiler's planner. */
#ifndef WEFT_RUNTIME_JIT_PLAN_H
#define WEFT_RUNTIME_JIT_PLAN_H

/* As text, which only the compiler reads; or null. */
const char *weft_forced_plan(void);

#endif
