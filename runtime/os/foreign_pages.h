/* Memory that another driver or process hands over as a file. */
#ifndef WEFT_RUNTIME_OS_FOREIGN_PAGES_H
#define WEFT_RUNTIME_OS_FOREIGN_PAGES_H

#include "runtime/os/files.h"

struct weft_foreign_pages {
    void *mapping; /* for weft_pages_unmap */
    size_t mapped_bytes;
    char *data; /* after any header of the exporter's */
    size_t size;
    bool is_mesas; /* from one of Mesa's software drivers */
};

/* Maps the whole file, and leaves it open. Unless `shares_writes`, the file never changes. Returns
 * null, or what is wrong with the file, as in "is not open". */
const char *weft_foreign_pages_map(weft_file file, bool shares_writes,
                                   struct weft_foreign_pages *pages);

#endif
