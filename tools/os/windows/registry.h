/* Where the ICD loader looks for drivers and layers on Windows. */
#ifndef WEFT_TOOLS_OS_WINDOWS_REGISTRY_H
#define WEFT_TOOLS_OS_WINDOWS_REGISTRY_H

#include <stdbool.h>
#include <windows.h>

/* In HKEY_LOCAL_MACHINE. The name of each value is a library's path. */
#define VENDORS_KEY "SOFTWARE\\Khronos\\OpenCL\\Vendors"
#define LAYERS_KEY "SOFTWARE\\Khronos\\OpenCL\\Layers"

struct registry_entry {
    char *library; /* null in the one that ends a list */
    bool is_number;
    DWORD number; /* 0 for a driver that is turned on; a layer's priority */
};

/* Empty if there is no such key. */
struct registry_entry *registry_read(const char *key);
void registry_free(struct registry_entry *entries);
bool registry_has_driver(const char *path);

/* The loader reads names in the application's code page, and splits variables at semicolons. This
 * is the path, or its short form if only that is safe from both. To be freed. */
char *name_for_loader(const char *path);
bool is_ascii(const char *text);

/* The loader then ignores OCL_ICD_FILENAMES and OPENCL_LAYERS. */
bool is_elevated(void);

#endif
