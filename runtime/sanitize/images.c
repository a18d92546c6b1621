/* Accesses to images. The built-ins themselves keep those that are outside from doing harm. */
#include "runtime/memory/memory.h"
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/races.h"

#include <math.h>
#include <string.h>

/* Null for an image that is no argument, as in a block. */
static const struct weft_watched *watched_image(const struct weft_runner *runner, cl_mem image,
                                                bool writes)
{
    const struct weft_watched *found = NULL;
    for (uint64_t i = WEFT_HANDLE_ARGUMENTS; i < weft_watch.object_count; i++)
        if (runner->usages[i].memory == image &&
            (!found || writes == (weft_write_grain(&runner->objects[i]) != 0)))
            found = &runner->objects[i];
    return found;
}

static struct weft_pixel shape_of(cl_mem image)
{
    const struct weft_image_descriptor *shape = &image->image.descriptor;
    struct weft_pixel pixel = {image, 3, .size = {shape->width, shape->height, shape->depth}};
    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        pixel.axes = 2, pixel.size[1] = shape->layers;
    else if (image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        pixel.size[2] = shape->layers;
    else if (image->type != CL_MEM_OBJECT_IMAGE3D)
        pixel.axes = image->type == CL_MEM_OBJECT_IMAGE2D ? 2 : 1;
    return pixel;
}

enum place { INSIDE, OUTSIDE, CLAMPED };

/* The nearest pixel. A read clamps an array's layer, and a sampler may clamp or wrap the rest. */
static enum place locate(struct weft_pixel *pixel, const double at[3], uint64_t sampler,
                         bool writes)
{
    cl_mem_object_type type = pixel->image->type;
    bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    enum place place = INSIDE;
    for (unsigned axis = 0; axis < pixel->axes; axis++) {
        bool is_layer = is_array && axis + 1 == pixel->axes;
        double size = (double)pixel->size[axis];
        double position =
            is_layer ? at[axis] + 0.5 : at[axis] * (sampler & WEFT_SAMPLER_NORMALIZED ? size : 1);
        pixel->at[axis] = (int64_t)floor(fmax(fmin(position, 0x1p62), -0x1p62));
        if (position >= 0 && position < size)
            continue;
        if (writes || (!is_layer && !(sampler & WEFT_SAMPLER_ADDRESS_MASK)))
            place = OUTSIDE;
        else if (place == INSIDE)
            place = CLAMPED;
    }
    return place;
}

static uintptr_t address_of(const struct weft_pixel *pixel)
{
    const struct weft_image *image = &pixel->image->image;
    bool has_rows = pixel->image->type != CL_MEM_OBJECT_IMAGE1D_ARRAY;
    return image->descriptor.pixels + pixel->at[0] * image->pixel_bytes +
           pixel->at[1] * (has_rows ? image->descriptor.row_pitch : image->descriptor.slice_pitch) +
           pixel->at[2] * image->descriptor.slice_pitch;
}

/* Whether a write repeats another's value is known only once the built-in has converted it. So the
 * access waits among the item's bytes, with the pixel as it was. */
static void prepare_write(const struct weft_access *access)
{
    struct weft_runner *runner = access->item->runner;
    struct weft_history *history = access->object->history;
    if (!history) {
        weft_require_order(runner);
        return;
    }
    uint64_t offset = access->address - history->start;
    for (uint64_t done = 0; done < access->size; done += UINT64_C(1) << history->shift)
        weft_cell_at(runner, history, (offset + done) >> history->shift, WEFT_WRITE);
    uint8_t *saved = weft_item_bytes(access->item);
    memcpy(saved, access, sizeof *access);
    memcpy(saved + sizeof *access, (const void *)access->address, access->size);
    access->item->writes_pixel = true;
    if (access->object->labels)
        memset(access->object->labels + (access->address - access->object->start), 0, access->size);
}

void weft_rt_sanitize_pixel_written(uint64_t item)
{
    struct weft_item *writer = (struct weft_item *)item;
    if (!writer->writes_pixel)
        return;
    struct weft_access access;
    writer->writes_pixel = false;
    memcpy(&access, weft_item_bytes(writer), sizeof access);
    weft_note_write(&access, weft_item_bytes(writer) + sizeof access);
}

void weft_rt_sanitize_pixel(uint64_t site, uint64_t item, uint64_t image, uint64_t sampler,
                            uint64_t x, uint64_t y, uint64_t z)
{
    struct weft_item *user = (struct weft_item *)item;
    struct weft_runner *runner = user->runner;
    cl_mem memory = (cl_mem)(image - offsetof(struct _cl_mem, image.descriptor));
    bool writes = weft_watch.sites[site].kind == WEFT_SITE_WRITE;
    const struct weft_watched *object = watched_image(runner, memory, writes);
    struct weft_pixel pixel = shape_of(memory);
    double at[3];
    memcpy(at, (uint64_t[]){x, y, z}, sizeof at);
    enum place place = locate(&pixel, at, sampler, writes);
    struct weft_access access = {site,   user->index,        user,
                                 object, address_of(&pixel), memory->image.pixel_bytes};
    if (place == OUTSIDE && weft_is_news(runner, site, WEFT_FINDING_OUT_OF_BOUNDS, WEFT_NO_SITE))
        weft_report_pixel(&access, &pixel);
    /* A filter or a clamp reads pixels that are not claimed here. */
    if (object ? object->history && !writes && (place != INSIDE || sampler & WEFT_SAMPLER_LINEAR)
               : writes)
        weft_require_order(runner);
    if (place != INSIDE || !object)
        return;
    if (object->cautions & WEFT_PARTLY_MAPPED &&
        weft_how_mapped(access.address, access.size) >=
            (writes ? WEFT_MAPPED_TO_READ : WEFT_MAPPED_TO_WRITE) &&
        weft_is_news(runner, site, WEFT_FINDING_MAPPED, WEFT_NO_SITE))
        weft_report_access(&access, WEFT_FINDING_MAPPED);
    weft_note_use(&access, writes ? WEFT_WRITES : WEFT_READS);
    if (writes)
        prepare_write(&access);
    else if (object->history)
        weft_note_read(&access);
}
