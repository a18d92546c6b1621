/* The application's destructor callbacks for one object. */
#ifndef WEFT_RUNTIME_FAREWELL_H
#define WEFT_RUNTIME_FAREWELL_H

#include <stdbool.h>

/* Each kind of object has its own type of callback, which its `call` casts back to. */
typedef void weft_any_function(void);
typedef void weft_farewell_caller(weft_any_function *callback, void *object, void *user_data);

typedef _Atomic(struct weft_farewell *) weft_farewells;

/* Fails if memory runs out. */
bool weft_farewells_add(weft_farewells *list, weft_any_function *callback, void *user_data);

/* Calls and frees them all, the latest first. */
void weft_farewells_run(weft_farewells *list, weft_farewell_caller *call, void *object);

#endif
