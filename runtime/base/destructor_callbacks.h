/* The application's destructor callbacks for one object. */
#ifndef WEFT_RUNTIME_BASE_DESTRUCTOR_CALLBACKS_H
#define WEFT_RUNTIME_BASE_DESTRUCTOR_CALLBACKS_H

#include <stdbool.h>

/* Each kind of object has its own type of callback, which its `call` casts back to. */
typedef void weft_any_function(void);
typedef void weft_callback_caller(weft_any_function *callback, void *object, void *user_data);

typedef _Atomic(struct weft_destructor_callback *) weft_destructor_callbacks;

/* Fails if memory runs out. */
bool weft_destructor_callbacks_add(weft_destructor_callbacks *list, weft_any_function *callback,
                                   void *user_data);

/* Calls and frees them all, the latest first. */
void weft_destructor_callbacks_run(weft_destructor_callbacks *list, weft_callback_caller *call,
                                   void *object);

#endif
