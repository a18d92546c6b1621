/* Functions of libraries that the application has loaded, which Weft does not link. */
#ifndef WEFT_RUNTIME_OS_LINUX_LIBRARY_H
#define WEFT_RUNTIME_OS_LINUX_LIBRARY_H

/* Null unless a loaded library with this soname, or one that it needs, has the function. The
 * library then stays loaded for good. */
void *weft_loaded_function(const char *soname, const char *name);

#endif
