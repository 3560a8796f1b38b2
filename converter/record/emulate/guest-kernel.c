/* Finding where an emulated machine has loaded its kernel and modules.  The
   guest need not help: each page of code that runs is looked for in the files.
   Relocations and patches change it, so the likest one is taken.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/emulate/guest-kernel.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/input/address-space.h"
#include "converter/util/command.h"

/* The likeness that places a file, and that which a page keeps however many of
   its calls and returns are patched.  Unrelated code has about 0.05.  */
#define MIN_TO_PLACE 0.8
#define MIN_TO_KEEP 0.4

/* KASLR moves vmlinux by a multiple of this.  */
#define KASLR_STEP 0x10000

/* One in this many pages of vmlinux may be unlike the file, as those of thunks
   are.  */
#define PAGES_FOR_EACH_UNLIKE 50

/* Where an image starts.  */
struct placement
{
  const struct kernel_image *image; /* Null for none.  */
  uint64_t start;
};

struct guest_page
{
  struct placement placement;
  bool is_unlike; /* It lies in vmlinux, but has other code.  */
  bool has_run;
};

struct error *
guest_kernel_init (struct guest_kernel *guest, const char *const *paths)
{
  ARRAY_FOR_EACH (path, paths)
    {
      struct error *err = kernel_images_read (&guest->images, *path);
      if (err)
        return err;
    }
  ARRAY_FOR_EACH (image, guest->images)
    if (!image->is_module && guest->vmlinux)
      return error_new ("%s: a second kernel, after %s; give -b only the one "
                        "that boots",
                        image->mapping->path, guest->vmlinux->mapping->path);
    else if (!image->is_module)
      guest->vmlinux = image;
  return (guest->vmlinux
              ? NULL
              : error_new ("%s: no vmlinux there; give -b the directory in "
                           "which the kernel was built, or its vmlinux",
                           paths[0]));
}

static struct guest_page *
page_at (struct guest_kernel *guest, uint64_t address)
{
  void **slot = map_slot (&guest->pages, &address, sizeof address);
  if (!*slot)
    {
      *slot = XCNEW (struct guest_page);
      arrput (guest->all_pages, *slot);
    }
  return *slot;
}

static bool
same_placement (struct placement a, struct placement b)
{
  return a.image == b.image && a.start == b.start;
}

static bool
may_lie_at (const struct kernel_image *image, uint64_t start)
{
  return image->is_module || (start - image->link_address) % KASLR_STEP == 0;
}

/* Return the one placement that fits PAGE best, if it fits well.  A tie goes
   to the PRESENT one, or to none.  */
static struct placement
likest_placement (const struct guest_kernel *guest,
                  const struct code_page_record *page,
                  struct placement present)
{
  struct placement best = { 0 };
  double best_likeness = MIN_TO_PLACE;
  ARRAY_FOR_EACH (image, guest->images)
    for (uint64_t position = 0; position < image->size;
         position += CODE_PAGE_SIZE)
      {
        struct placement candidate = { image, page->address - position };
        double likeness
            = (may_lie_at (image, candidate.start)
                   ? kernel_image_likeness (image, position, page->bytes)
                   : 0);
        if (likeness > best_likeness
            || (likeness == best_likeness
                && same_placement (candidate, present)))
          {
            best = candidate;
            best_likeness = likeness;
          }
        else if (likeness == best_likeness && !same_placement (best, present))
          best = (struct placement){ 0 };
      }
  return best;
}

static bool
still_fits (struct placement placement, const struct code_page_record *page)
{
  if (!placement.image)
    return false;
  double likeness = kernel_image_likeness (
      placement.image, page->address - placement.start, page->bytes);
  return likeness < 0 || likeness >= MIN_TO_KEEP;
}

static void
map_image (struct guest_kernel *guest, struct placement placement,
           struct perf_file *file)
{
  struct mapping_record *mapping = placement.image->mapping;
  mapping->start = placement.start;
  mapping->size = placement.image->size;
  perf_file_write (file, &mapping->header);
  for (uint64_t at = 0; at < mapping->size; at += CODE_PAGE_SIZE)
    page_at (guest, placement.start + at)->placement = placement;
}

/* Say that the page at ADDRESS is of no file, as are those of BPF programs, or
   of no part that we keep.  */
static void
map_nothing (uint64_t address, struct perf_file *file)
{
  struct mapping_record mapping
      = { .header = { PERF_RECORD_MMAP2, PERF_RECORD_MISC_KERNEL, 0 },
          .pid = KERNEL_PID,
          .start = address,
          .size = CODE_PAGE_SIZE };
  mapping_set_path (&mapping, "//anon");
  perf_file_write (file, &mapping.header);
}

void
guest_kernel_place (struct guest_kernel *guest,
                    const struct code_page_record *page,
                    struct perf_file *file)
{
  struct guest_page *known = page_at (guest, page->address);
  struct placement present = known->placement;
  bool is_new = !known->has_run;
  known->has_run = true;
  if (present.image == guest->vmlinux)
    {
      if (!known->is_unlike && !still_fits (present, page))
        {
          known->is_unlike = true;
          map_nothing (page->address, file);
        }
      return;
    }

  /* A module's place is used again once it is unloaded.  */
  struct placement best = likest_placement (guest, page, present);
  if (best.image && !same_placement (best, present))
    map_image (guest, best, file);
  else if (!best.image
           && (present.image ? !still_fits (present, page) : is_new))
    {
      known->placement = best;
      map_nothing (page->address, file);
    }
}

struct error *
guest_kernel_finish (const struct guest_kernel *guest, const char *command)
{
  if (!guest->all_pages)
    return error_new ("%s: it emulated no code of a 64-bit kernel; check that "
                      "one boots, and leave out -enable-kvm and -accel kvm",
                      command);
  size_t like = 0, unlike = 0, modules = 0;
  ARRAY_FOR_EACH (page, guest->all_pages)
    if ((*page)->has_run && (*page)->placement.image == guest->vmlinux)
      ++*((*page)->is_unlike ? &unlike : &like);
  if (like == 0 || unlike > 1 + like / PAGES_FOR_EACH_UNLIKE)
    return error_new ("%s: another kernel ran; give -b the vmlinux of the "
                      "build that the machine boots",
                      guest->vmlinux->mapping->path);

  ARRAY_FOR_EACH (image, guest->images)
    modules += image->is_module && image->mapping->start;
  command_note ("the kernel ran %" PRIu64 " instructions and took %" PRIu64
                " branches; modules found: %zu",
                guest->totals.instructions, guest->totals.taken_branches,
                modules);
  return NULL;
}

void
guest_kernel_deinit (struct guest_kernel *guest)
{
  ARRAY_FOR_EACH (image, guest->images)
    kernel_image_deinit (image);
  arrfree (guest->images);
  ARRAY_FREE_ALL (guest->all_pages);
  map_deinit (&guest->pages);
}
