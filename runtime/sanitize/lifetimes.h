/* Where each object was made and released. Its memory then stays in quarantine for a while, so that
 * a handle which is used too late still says so. */
#ifndef WEFT_RUNTIME_SANITIZE_LIFETIMES_H
#define WEFT_RUNTIME_SANITIZE_LIFETIMES_H

long weft_live_queue_count(void);
/* A forked child cannot tell its own objects from its parent's. */
void weft_forget_held_objects(void);

#endif
