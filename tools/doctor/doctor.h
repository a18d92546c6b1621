/* What the parts of weft doctor share. */
#ifndef WEFT_TOOLS_DOCTOR_H
#define WEFT_TOOLS_DOCTOR_H

#include "tools/common/command.h"
#include "tools/common/driver.h"

extern const struct command doctor_command;

/* A warning leaves OpenCL usable, and the exit status 0. */
enum verdict { FINE, WARNING, PROBLEM };

__attribute__((format(printf, 2, 3))) void doctor_say(enum verdict verdict, const char *format,
                                                      ...);
/* A command for a shell, which cures what was last said. */
__attribute__((format(printf, 1, 2))) void doctor_fix(const char *format, ...);

/* As shell_word, but not to be freed. The last four are valid. */
const char *doctor_word(const char *text);

/* Calls `examine` in a child process, so that a driver may crash, hang or exit, which is a problem
 * that is put down to `subject`. Returns what `examine` does, from 0 up, or else DID_NOT_RETURN. */
enum { DID_NOT_RETURN = -1 };
int doctor_isolate(const char *subject, int (*examine)(const void *data), const void *data);

/* The same for a second try, of which nothing is printed or counted. */
int doctor_isolate_quietly(int (*examine)(const void *data), const void *data);

/* loader.c */
enum loader_trait {
    LOADER_WORKS = 1,
    LOADER_IS_OCL_ICD = 2, /* which also takes a file in OCL_ICD_VENDORS, and OPENCL_VENDOR_PATH */
    LOADER_READS_FILENAMES = 4,
    LOADER_KNOWS_ICD_2 = 8,
    LOADER_READS_LAYERS = 16,
    LOADER_READS_LAYER_FILES = 32,
    LOADER_NEEDS_LAYER_PROPERTIES = 64,
};
/* With no working loader, the traits are those of the one that the fix installs. */
bool doctor_loader_has(enum loader_trait trait);
void doctor_examine_loader(void);
/* Through the loader, as an application would. Returns how many of them work. */
int doctor_try_devices(void);

/* layers.c. `listed_in` is what names it, or null for the environment. */
void doctor_examine_layer(const char *library, const char *listed_in);

/* driver.c */
struct listed_driver {
    const char *library;
    const char *listed_in; /* as for a layer */
    const char *label;     /* what the user knows it by */
    void *handle;
};
/* Returns whether it is Weft. */
bool doctor_examine_driver(const char *library, const char *listed_in);
void doctor_examine_device_filters(void);

/* kernel.c */
bool doctor_run_kernel(const cl_icd_dispatch *api, cl_platform_id platform, cl_device_id device);

/* weft.c */
void doctor_examine_weft(void);
void doctor_try_weft(void);

/* The rest is in the system's folder. */

/* The traits of the loader that a fix installs. */
extern const int doctor_usual_loader;
void doctor_examine_headers(void);
/* Returns whether Weft is among the drivers. */
bool doctor_examine_vendors(void);
void doctor_examine_layers(void);
/* If `examine`, which has failed, succeeds without layers, says so and returns true. */
bool doctor_blame_layers(int (*examine)(const void *data), const void *data);
void doctor_explain_unloadable(const struct listed_driver *driver, const char *reason);

/* `assignment` needs no quoting, and `remark` may be null. */
void doctor_fix_by_setting(const char *assignment, const char *remark);
void doctor_fix_by_unsetting(const char *variable);
void doctor_fix_by_unlisting_driver(const struct listed_driver *driver);
void doctor_fix_by_unlisting_layer(const char *library, const char *listed_in);
void doctor_fix_by_registering_weft(void);
void doctor_fix_by_resetting_weft(void);
void doctor_fix_by_using_weft(void);
/* `reason` is why it does not load, or null. */
void doctor_fix_loader(const char *reason);
void doctor_fix_lack_of_devices(const struct listed_driver *driver, const char *platform);
void doctor_fix_compiler(const char *path);
/* `open_folder` is the cache if others can write to it, and null if there is no place for one. */
void doctor_fix_cache(const char *open_folder);

#endif
