/* A source is a stack of layers, each of which decodes the one below. */

#pragma once

#include "io/wpl-source.h"

#define WPL_SOURCE_HEAD_SIZE 4096
#define WPL_SOURCE_INPUT_SIZE (128 * 1024)

struct _WplSource
{
  /* Produces at least one byte, or 0 at the end, or -1. */
  gssize (*decode) (WplSource *self, guint8 *buffer, gsize size, GError **error);
  void (*finalize) (WplSource *self);

  WplSource *below;
  GCancellable *cancellable;
  WplWarnings warnings;
  guint64 produced;
  gboolean ended;

  char head[WPL_SOURCE_HEAD_SIZE + 1];
  gsize head_size;
  gsize head_used;
};

/* Each returns a layer for data that starts with @head, or NULL if it is not in that format. */
WplSource *wpl_gzip_source_try_new (const guint8 *head, gsize size);
WplSource *wpl_zstd_source_try_new (const guint8 *head, gsize size);
WplSource *wpl_wide_source_try_new (const guint8 *head, gsize size);

/* Ends the layer after the @pending bytes that the present call is about to return. */
void wpl_source_end_with_warning (WplSource *self, WplWarningCause cause, gsize pending);
