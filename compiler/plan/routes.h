/* When each route of access.h can be taken, and what it costs. */
#ifndef WEFT_COMPILER_PLAN_ROUTES_H
#define WEFT_COMPILER_PLAN_ROUTES_H

#include "compiler/plan/access.h"

struct weft_routing {
    const struct weft_lanes *tile;
    const struct weft_access *access;
    bool loads;
};

/* False if the route does not suit the access. */
bool weft_price_route(const struct weft_routing *r, enum weft_route route, struct weft_work *work);

#endif
