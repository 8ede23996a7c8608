/* Slices, as columns. A slice's id is its row. */

#pragma once

#include "model/wpl-time.h"

typedef guint32 WplSliceId;

#define WPL_NO_SLICE G_MAXUINT32

/* What a slice is, whatever its writer called it. */
typedef enum
{
  WPL_KIND_OTHER,
  WPL_KIND_REGION,     /* lines of source that the user marked */
  WPL_KIND_ANNOTATION, /* a record_function or an NVTX range */
  WPL_KIND_PYTHON,
  WPL_KIND_OPERATOR,
  WPL_KIND_BACKWARD, /* the autograd engine evaluating one node */
  WPL_KIND_API,      /* a call into the GPU runtime or driver, such as a launch */
  WPL_KIND_KERNEL,
  WPL_KIND_COLLECTIVE, /* an NCCL or RCCL kernel */
  WPL_KIND_COPY,
  WPL_KIND_MEMSET,
  WPL_KIND_GPU_ANNOTATION,
  WPL_KIND_SYNC,
  WPL_KIND_PROFILER, /* the profiler's own overhead, or its span over the capture */
  WPL_N_KINDS,
} WplKind;

typedef enum
{
  WPL_SLICE_INSTANT = 1 << 0,
  WPL_SLICE_UNFINISHED = 1 << 1, /* still open when the trace ended */
  WPL_SLICE_UNTIMED = 1 << 2,    /* its time was lost, so it sits at 0 */
  WPL_SLICE_CLIPPED = 1 << 3,    /* it began before the recording did */
} WplSliceFlags;

/* A place in the source. Strings that the trace does not know are NULL. */
typedef struct
{
  const char *file;
  const char *function;
  const char *region_id;
  guint first_line;
  guint last_line;
} WplSite;

/* What all slices of one name share. The strings are interned: equal text, equal pointer. */
typedef struct
{
  const char *name;
  const char *category;
  const WplSite *site;
  WplKind kind;
} WplLabel;

typedef struct
{
  guint32 count;
  gint64 *start;
  gint64 *duration;
  guint32 *label;
  WplSliceId *parent; /* the innermost slice around it on its track */
  WplSliceId *cause;  /* the launch of GPU work, or the forward operator of a backward one */
  guint32 *args;
  guint8 *flags;

  guint32 n_labels;
  WplLabel *labels;
} WplSlices;

static inline gint64
wpl_slice_end (const WplSlices *slices, WplSliceId id)
{
  return slices->start[id] + slices->duration[id];
}

static inline const WplLabel *
wpl_slice_label (const WplSlices *slices, WplSliceId id)
{
  return &slices->labels[slices->label[id]];
}

static inline WplKind
wpl_slice_kind (const WplSlices *slices, WplSliceId id)
{
  return wpl_slice_label (slices, id)->kind;
}

static inline gboolean
wpl_kind_is_kernel (WplKind kind)
{
  return kind == WPL_KIND_KERNEL || kind == WPL_KIND_COLLECTIVE;
}

/* Only these keep a GPU busy; annotations and synchronisations on its tracks do not. */
static inline gboolean
wpl_kind_is_gpu_work (WplKind kind)
{
  return wpl_kind_is_kernel (kind) || kind == WPL_KIND_COPY || kind == WPL_KIND_MEMSET;
}

/* WPL_KIND_COLLECTIVE or WPL_KIND_KERNEL. */
WplKind wpl_kind_of_kernel (const char *name);
const char *wpl_kind_get_title (WplKind kind);
